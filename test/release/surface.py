"""What a program may rely on, a line for each thing.

At a release, `python test/release/surface.py > test/release/kept/COMMIT.txt` keeps it.
"""

import argparse
import inspect
import re
from dataclasses import is_dataclass
from pathlib import Path
from pkgutil import resolve_name
from xml.etree import ElementTree

import icu_gaze
from icu_gaze.cli import main
from icu_gaze.cli.main import NAMES
from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.params import declarations
from icu_gaze.messages.topics import RECORDED

ROOT = Path(icu_gaze.__file__).parents[2]
DOCUMENTED = "client:Robot live.runner:Runner evaluation.tasks.bins:PickInOrder"


def parameters():
    for node in NODES:
        for name, declared in declarations(default_params(node)).items():
            yield f"parameter {node} {name} {type(declared.default).__name__}"
            yield from (f"parameter {node} {name} = {choice}" for choice in declared.choices)


def flags(parser=None, command="icu"):
    if parser is None:
        for name in NAMES:
            main.command(name).add_arguments(own := argparse.ArgumentParser(add_help=False))
            yield from flags(own, f"icu {name}")
        return
    for place, action in enumerate(parser._get_positional_actions()):
        yield f"flag {command} argument {place + 1}"
        if isinstance(action.choices, dict):
            for name, inner in action.choices.items():
                yield from flags(inner, f"{command} {name}")
    yield from (f"flag {command} {flag}" for flag in parser._option_string_actions)


def launch_arguments():
    for file in sorted(ROOT.glob("launch/**/*.xml")):
        name = file.relative_to(ROOT / "launch")
        yield f"launch {name}"
        for arg in ElementTree.parse(file).getroot().findall("arg"):
            yield f"launch {name} {arg.get('name')}"
            yield from (f"launch {name} {arg.get('name')} = {each.get('value')}" for each in arg)


def topics():
    """By the reference page, which test_docs holds to what real nodes subscribe and publish."""
    for section in (ROOT / "docs/reference.md").read_text().split("\n## "):
        for topic, way, kind in re.findall(r"\| `(\S+)` \| (reads|writes) \| `(\S+)` \|", section):
            yield f"topic {section.split()[0]} {way} {topic} {kind}"
    yield from (f"topic recorder reads {topic}" for topic in RECORDED)


def messages():
    """All fields on one line: one more would change the bytes that old bags hold."""
    for file in sorted([*ROOT.glob("msg/*.msg"), *ROOT.glob("action/*.action")]):
        lines = (line.partition("#")[0].split()[:2] for line in file.read_text().splitlines())
        yield f"message {file.name}: {', '.join(' '.join(words) for words in lines if words)}"


def interfaces():
    return [*parameters(), *flags(), *launch_arguments(), *topics(), *messages()]


def arguments(function):
    """Their names in order. One that has a default ends in `=`."""
    found = inspect.signature(function).parameters.values()
    return [each.name + "=" * (each.default is not each.empty) for each in found]


def python_names():
    names = [f"icu_gaze.{name}" for name in DOCUMENTED.split()]
    for name in (*names, *(f"icu_gaze:{name}" for name in icu_gaze.__all__)):
        for suffix, member in _members(resolve_name(name)):
            is_called = inspect.isfunction(member) or _is_record(member)
            listed = f"({', '.join(arguments(member))})" if is_called else ""
            yield f"python {name}{suffix}{listed}"


def _is_record(thing):
    return isinstance(thing, type) and (is_dataclass(thing) or hasattr(thing, "_fields"))


def _members(thing):
    yield "", thing
    for name, member in vars(thing).items() if isinstance(thing, type) else ():
        is_public = not name.startswith("_") or (name == "__init__" and not _is_record(thing))
        is_code = isinstance(member, property | staticmethod) or inspect.isfunction(member)
        if is_public and (is_code or isinstance(member, thing)):
            yield f".{name}", getattr(thing, name)


if __name__ == "__main__":
    print("\n".join(sorted({*interfaces(), *python_names()})))
