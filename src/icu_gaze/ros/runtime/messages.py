"""Value types as live messages."""

import re
from array import array
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from rclpy.serialization import deserialize_message

from icu_gaze.core.errors import InputError
from icu_gaze.messages import cdr
from icu_gaze.messages.codec import Field, fill, layout_of, read

T = TypeVar("T")


def to_message(value: object, type_name: str = "") -> Any:
    """`value` as our message of its own name, or as a type such as `geometry_msgs/Point`."""
    return fill(_blank(type_name or f"icu_head/{type(value).__name__}"), value, _blank)


def to_bytes(value: object) -> bytes:
    """What `to_message` gives, already serialised. It is for people, events and the focus."""
    return _writer(type(value).__name__)(value)


def from_bytes(data: bytes, value_type: type[T]) -> T:
    """The inverse. A message that is of no use raises `InputError`."""
    value: T | None = read_fast(data, value_type)
    return value or read(deserialised(data, value_type), value_type)


def read_fast(data: bytes, value_type: type) -> Any:
    """The value straight from the bytes. None if it is invalid, and `read` then says why."""
    return _reader(value_type)(data)


def deserialised(data: bytes, value_type: type) -> Any:
    try:
        return deserialize_message(data, message_type(f"icu_head/{value_type.__name__}"))
    except RuntimeError:
        raise InputError(f"its bytes are not {value_type.__name__}") from None


@cache
def _writer(name: str) -> Callable[[Any], bytes]:
    return cdr.writer(f"icu_head/{name}", _layout)


@cache
def _reader(value_type: type) -> Callable[[bytes], Any]:
    return cdr.reader(f"icu_head/{value_type.__name__}", value_type, _layout)


def _layout(type_name: str) -> list[Field]:
    return layout_of(message_type(type_name))


def to_time(seconds: float) -> Any:
    return to_message(seconds, "builtin_interfaces/Time")


def to_duration(seconds: float) -> Any:
    return to_message(seconds, "builtin_interfaces/Duration")


def _blank(type_name: str) -> Any:
    return message_type(type_name)()


@cache
def message_type(type_name: str) -> Any:
    package, *_, name = type_name.split("/")
    try:
        return getattr(import_module(f"{package}.msg"), name)
    except (ImportError, AttributeError):
        raise InputError(f"the message type {type_name} is not installed") from None


def converted(source: Any, type_name: str) -> Any:
    """A message from a bag as a live one, field by field. Fields that it lacks stay at default."""
    message = _blank(type_name)
    for name, kind in message.get_fields_and_field_types().items():
        if (value := getattr(source, name, None)) is None:
            continue
        nested = re.search(r"\w+/\w+", kind)
        if nested and isinstance(value, list):
            value = [converted(item, nested[0]) for item in value]
        elif nested:
            value = converted(value, nested[0])
        elif isinstance(blank := getattr(message, name), array):
            value = array(blank.typecode, value.astype(blank.typecode).tobytes())
        elif isinstance(blank, bytes):
            value = bytes([value % 256])
        elif isinstance(blank, list):
            value = value.tolist() if hasattr(value, "tolist") else list(value)
        setattr(message, name, value)
    return message
