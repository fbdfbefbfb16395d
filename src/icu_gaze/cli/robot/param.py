"""Read or change the parameters of a running node, or of icu run."""

import argparse
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import reduce
from typing import Any

from icu_gaze.config import param_files
from icu_gaze.config.resources import has_nodes
from icu_gaze.config.yaml_text import ros_text, ros_value
from icu_gaze.core.errors import InputError, located

ACTIONS = {
    "list": ("name every parameter, the commonly tuned ones first", ()),
    "get": ("print a value", ("name",)),
    "describe": ("print what a parameter does and takes", ("name",)),
    "set": ("change a value", ("name", "value")),
    "dump": ("print all values as a parameter file", ()),
    "load": ("apply a parameter file, whole or not at all", ("file",)),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, (summary, arguments) in ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        for argument in ("node", *arguments):
            action.add_argument(argument)


def run(args: argparse.Namespace) -> int:
    with _params_of(args.node) as node:
        match args.action:
            case "list":
                common, rest = node.tiers()
                if common and sys.stdout.isatty():  # a script gets the names alone
                    common, rest = ["Commonly tuned:", *common], ["\nThe rest:", *rest]
                print(*common, *rest, sep="\n")
            case "get":
                print(_yaml(node.get([args.name])[args.name]))
            case "describe":
                value = node.get([args.name])[args.name]
                description, accepted, is_read_only = node.describe(args.name)
                print(f"{args.name}: {_yaml(value)}\n{description}")
                when = " It is set at start only." if is_read_only else ""
                print(f"It takes {accepted or 'any value'}.{when}")
            case "set":
                value = ros_value(args.value)
                node.set({args.name: args.value if value is None else value})
                print("Set parameter successful")
            case "dump":
                section = {param_files.PARAMETERS: _nested(node.get(node.names()))}
                print(ros_text({node.name: section}), end="")
            case "load":
                print(f"Set {_load(node, args.file)} parameters")
    return 0


def _params_of(name: str) -> AbstractContextManager[Any]:
    """A name without a namespace is that of a part of `icu run`, if one is running."""
    from icu_gaze.live.remote import RunParams, running

    space, runs = name.strip("/").rpartition("/")[0], running()
    if runs and space in ("", *(run.name for run in runs)):
        return nullcontext(RunParams(runs, name))
    if not has_nodes():
        raise InputError(f"no icu run with '{name}' is running for this user")
    from icu_gaze.ros.tools.param import remote_params

    return remote_params(name)


def _load(node: Any, name: str) -> int:
    path = param_files.locate(name)
    param_files.check(path)
    with located(path):
        changes = param_files.select(param_files.read(path), node.name, dict.fromkeys(node.names()))
        if not changes:
            raise InputError(f"holds nothing for {node.name}")
        # Some of ROS's own are read-only, and refuse even the value that they have.
        present = node.get(list(changes))
        node.set({name: value for name, value in changes.items() if value != present[name]})
    return len(changes)


def _nested(values: dict[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for name, value in values.items():
        *groups, leaf = name.split(".")
        reduce(lambda branch, group: branch.setdefault(group, {}), groups, tree)[leaf] = value
    return tree


def _yaml(value: object) -> str:
    return ros_text(value, default_flow_style=True).removesuffix("...\n").strip()
