"""Value types as live messages."""

from functools import cache
from importlib import import_module
from typing import Any

from icu_gaze.wire.codec import fill


def to_message(value: object, type_name: str = "") -> Any:
    """`value` as our message of its own name, or as a type such as `geometry_msgs/Point`."""
    return fill(_blank(type_name or f"icu_head/{type(value).__name__}"), value, _blank)


def to_time(seconds: float) -> Any:
    return to_message(seconds, "builtin_interfaces/Time")


def to_duration(seconds: float) -> Any:
    return to_message(seconds, "builtin_interfaces/Duration")


def _blank(type_name: str) -> Any:
    return _message_type(type_name)()


@cache
def _message_type(type_name: str) -> Any:
    package, name = type_name.split("/")
    return getattr(import_module(f"{package}.msg"), name)
