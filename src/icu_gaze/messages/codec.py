"""Value types to and from messages, matched by field name.

This is the one place that converts numbers: rclpy sends an int in a float field as garbage.
A value's `stamp` and `frame` are the message's header, and `None` is an empty bounded list.
"""

import math
import re
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from icu_gaze.core.errors import InputError, unknown
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.system.limits import LARGEST_NUMBER

T = TypeVar("T")
Blank = Callable[[str], Any]
"""Makes an empty message from a name such as `icu_head/Person`."""
Field = tuple[str, str, str]
"""Its name, its type, and whether it is a "list", "optional" or neither."""

UNIT_TOLERANCE = 1e-9  # a quaternion this near to unit length passes untouched, bit for bit
LEAST_NORM = 1e-6  # of a quaternion that is a rotation


def seconds(time: Any) -> float:
    """A Time or Duration message, in seconds."""
    return float(time.sec + time.nanosec / 1e9)


def split_seconds(value: float) -> tuple[int, int]:
    whole = math.floor(value)
    carry, nanosec = divmod(round((value - whole) * 1e9), 10**9)
    return whole + carry, nanosec


def fill(message: T, value: Any, blank: Blank) -> T:
    """Write `value` into an empty message."""
    target: Any = message
    if hasattr(target, "nanosec"):
        target.sec, target.nanosec = split_seconds(value)
        return message
    for name, kind, many in layout_of(target.__class__):
        if name == "header":
            fill(target.header.stamp, getattr(value, "stamp", 0.0), blank)
            target.header.frame_id = getattr(value, "frame", "")
        elif many:
            items = _items(getattr(value, name), optional=many == "optional")
            setattr(target, name, [_encode(kind, item, blank) for item in items])
        elif kind in _PRIMITIVES:
            setattr(target, name, _PRIMITIVES[kind](getattr(value, name)))
        else:
            fill(getattr(target, name), getattr(value, name), blank)
    return message


def read(message: Any, value_type: type[T]) -> T:
    """The value that a message holds. Fields that an older message lacks keep their defaults."""
    hint: Any = value_type
    value: T = _reader(hint)(message)
    return value


_PRIMITIVES: dict[str, type] = {
    "double": float,
    "float": float,
    "boolean": bool,
    "string": str,
    "int32": int,
}


@cache
def layout_of(message_type: Any) -> list[Field]:
    layout = []
    for name, kind in message_type.get_fields_and_field_types().items():
        if sequence := re.fullmatch(r"sequence<([^,]+)(, 1)?>", kind):
            layout.append((name, sequence[1], "optional" if sequence[2] else "list"))
        else:
            layout.append((name, kind, ""))
    return layout


def _items(value: Any, optional: bool) -> Any:
    return [] if value is None else [value] if optional else value


def _encode(kind: str, value: Any, blank: Blank) -> Any:
    return _PRIMITIVES[kind](value) if kind in _PRIMITIVES else fill(blank(kind), value, blank)


@cache
def _reader(hint: Any) -> Callable[[Any], Any]:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Literal:
        return lambda word: _choice(word, args)
    if origin in (Union, UnionType):
        inner = _reader(args[0])
        return lambda items: inner(items[0]) if len(items) else None
    if origin is tuple:
        inner = _reader(args[0])
        return lambda items: tuple(map(inner, items))
    if is_dataclass(hint) or hint is Pose:
        return _record_reader(hint)
    simple: dict[type, Callable[[Any], Any]] = {float: _number, Vec3: _vector, Quat: _rotation}
    return simple.get(hint, hint)


def _record_reader(record: Any) -> Callable[[Any], Any]:
    readers = {name: _reader(hint) for name, hint in get_type_hints(record).items()}

    def read_record(message: Any) -> Any:
        members: dict[str, Any] = {}
        header = getattr(message, "header", None)
        for name, reader in readers.items():
            if header is not None and name == "stamp":
                members[name] = seconds(header.stamp)
            elif header is not None and name == "frame":
                members[name] = header.frame_id.lstrip("/")
            elif hasattr(message, name):
                try:
                    members[name] = reader(getattr(message, name))
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None
        return record(**members)

    return read_record


def _choice(word: str, valid: tuple[str, ...]) -> str:
    if word not in valid:
        raise unknown("value", word, valid)
    return word


def _number(number: Any) -> float:
    if hasattr(number, "nanosec"):
        return seconds(number)
    if not abs(number) <= LARGEST_NUMBER:
        raise InputError(f"{number} is not a usable number")
    return float(number)


def _vector(point: Any) -> Vec3:
    return Vec3(_number(point.x), _number(point.y), _number(point.z))


def _rotation(quaternion: Any) -> Quat:
    parts = (*_vector(quaternion), _number(quaternion.w))
    norm = math.hypot(*parts)
    if norm < LEAST_NORM:
        raise InputError("a quaternion of zeros is not a rotation")
    return (
        Quat(*parts) if abs(norm - 1) < UNIT_TOLERANCE else Quat(*(part / norm for part in parts))
    )
