"""Our nodes. Each is a module in `nodes/` with a `Params` class and a `main` function."""

from importlib import import_module
from typing import Any

# Those that are slowest to import come last.
NODES = (
    "event_evaluator",
    "selective_attention",
    "expression",
    "simulator",
    "state_publisher",
    "narrator",
    "puzzle",
    "recorder",
    "voice",
    "camera",
    "perception",
)

# What a node tells `icu launch` through its output.
READY = "ICU_NODE_READY"
"""A line that it prints once it is up, if the variable of this name is set."""
COMPLAINT = "error: "
"""Begins the line in which it names bad input before it ends."""


def default_params(node: str) -> Any:
    return import_module(f"icu_gaze.ros.nodes.{node}").Params()
