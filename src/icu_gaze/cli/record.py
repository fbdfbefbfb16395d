"""Record the running nodes into a rosbag2 folder, until Ctrl-C."""

import argparse
import json
import sys

from icu_gaze.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="BAG", help="a folder that does not exist")
    parser.add_argument("--images", action="store_true", help="record the camera's images too")
    parser.add_argument("--topics", nargs="+", default=[], help="further topics, such as audio")
    parser.add_argument("--namespace", default="", help="the robot's")
    add_remap(
        parser, "OURS:=ACTUAL", "where a topic really is, such as image_raw:=/oak/rgb/image_raw"
    )


def add_remap(parser: argparse.ArgumentParser, form: str, meaning: str) -> None:
    parser.add_argument("--remap", action="append", default=[], metavar=form, help=meaning)


def pairs(arguments: list[str]) -> dict[str, str]:
    for argument in arguments:
        if not all(argument.partition(":=")):
            raise InputError(f"write a remap as one:=other, not '{argument}'")
    return dict(argument.split(":=", 1) for argument in arguments)


def run(args: argparse.Namespace) -> int:
    from icu_gaze.ros.nodes.recorder import main

    params = {"out": args.out, "images": args.images, "topics": " ".join(args.topics)}
    sys.argv[1:] = ["--ros-args", "-r", f"__ns:=/{args.namespace.strip('/')}"]
    for name, value in params.items():
        sys.argv += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    for ours, actual in pairs(args.remap).items():
        sys.argv += ["-r", f"{ours}:={actual}"]
    return main()
