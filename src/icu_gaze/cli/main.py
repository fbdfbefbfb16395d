"""The `icu` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from icu_gaze import __version__
from icu_gaze.config.resources import has_nodes
from icu_gaze.core.errors import InputError
from icu_gaze.core.privacy import keep_ros_local, redacted
from icu_gaze.core.system.outputs import protecting
from icu_gaze.core.system.stopping import INTERRUPTED

ON_FILES = (
    *("track", "listen", "simulate", "replay", "repair"),
    *("report", "render", "sweep", "score", "fit"),
)
ON_A_HEAD = ("launch", "run", "param", "doctor", "head", "calibrate", "record", "play", "study")
NAMES = (*ON_A_HEAD, "service", "models", *ON_FILES)
NEED_ROS = ("launch", "record", "play", "study")
WITHOUT_ROS = (
    "this installation has no ROS nodes. Use icu run for a camera, or icu simulate for a scenario. "
    'To add the nodes, run this in a clone: pip install ".[ros]". On a computer that has ROS 2, '
    "build a workspace instead, as docs/installing.md says"
)
OUTPUTS = ("out", "annotated", "check", "words")
"""The arguments that name what a command may write. Whatever else they name is an input."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(redacted(message))


def main(argv: Sequence[str] | None = None) -> int:
    keep_ros_local()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its pool would spin on every core
    gc.set_threshold(10_000)  # the usual 700 searches the imports for cycles again and again
    if isinstance(sys.stdout, TextIOWrapper):  # a person's name may not fit the locale
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="icu: %(message)s")
    parser = _Parser(prog="icu", description="Believable gaze for a robot head.")
    parser.add_argument("--version", action="version", version=f"icu {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    argv = sys.argv[1:] if argv is None else argv
    # Loading them all takes longer than some commands do.
    modules = {name: command(name) for name in set(argv[:1]) & set(NAMES) or NAMES}
    for name, module in modules.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))
    args, late = parser.parse_known_args(argv)
    args.words = argv[1:]
    # argparse takes no more positional arguments once an option has come.
    if args.command == "study" and all(":=" in each for each in late):
        args.arguments = [*args.arguments, *late]
    elif late:
        parser.error(f"unrecognized arguments: {' '.join(late)}")
    try:
        if args.command in NEED_ROS:
            from icu_gaze.ros.building import compile_messages

            compile_messages()
            if not has_nodes():
                raise InputError(WITHOUT_ROS)
        with protecting(*_inputs(args)):
            return int(modules[args.command].run(args))
    except (KeyboardInterrupt, BrokenPipeError):
        return INTERRUPTED
    except (InputError, OSError) as error:  # the latter such as no room for a temporary file
        print(redacted(f"icu {args.command}: {error}"), file=sys.stderr)
        return 1


def command(name: str) -> ModuleType:
    return import_module(f"icu_gaze.cli.{'data' if name in ON_FILES else 'robot'}.{name}")


def _inputs(args: argparse.Namespace) -> Iterator[Path | str]:
    """A word such as `lobby` may name something bundled, and by chance a folder of results too."""
    for name, given in vars(args).items():
        if name in OUTPUTS or name in ("kind", "action") or name.endswith("command"):
            continue
        for each in given if isinstance(given, list) else [given]:
            if isinstance(each, Path) or (isinstance(each, str) and not os.path.isdir(each)):  # noqa: PTH112
                yield each
