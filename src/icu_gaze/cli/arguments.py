"""ROS's `name:=value`, on the command line."""

import argparse

from icu_gaze.core.errors import InputError


def assignments(arguments: list[str]) -> dict[str, str]:
    for argument in arguments:
        if not all(argument.partition(":=")[:2]):
            raise InputError(f"write arguments as name:=value, not '{argument}'")
    return dict(argument.split(":=", 1) for argument in arguments)


def add_remap(parser: argparse.ArgumentParser, form: str, meaning: str) -> None:
    parser.add_argument("--remap", action="append", default=[], metavar=form, help=meaning)


def remaps(arguments: list[str]) -> dict[str, str]:
    for argument in arguments:
        if not all(argument.partition(":=")):
            raise InputError(f"write a remap as one:=other, not '{argument}'")
    return assignments(arguments)
