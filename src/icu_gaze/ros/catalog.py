"""Our nodes. Each is a module in `nodes/` with a `Params` class and a `main` function."""

from importlib import import_module
from pathlib import Path
from typing import Any

_SLOW_TO_IMPORT = ("view", "voice", "camera", "perception")
_MODULES = [file.stem for file in sorted(Path(__file__).with_name("nodes").glob("[a-z]*.py"))]
NODES = tuple(sorted(_MODULES, key=_SLOW_TO_IMPORT.__contains__))
"""The slow ones come last, for searches that import one after another."""

# What a node tells `icu launch` through its output.
READY = "ICU_NODE_READY"
"""A line that it prints once it is up, if the variable of this name is set."""
COMPLAINT = "error: "
"""Begins the line in which it names bad input before it ends."""
BAD_INPUT = 2
"""Its exit code then."""


def default_params(node: str) -> Any:
    return import_module(f"icu_gaze.ros.nodes.{node}").Params()
