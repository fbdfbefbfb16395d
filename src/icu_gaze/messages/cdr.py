"""Values straight to and from a message's bytes, for the topics that flow all the time.

That is ten times cheaper than by way of message objects. It gives what `codec.py` gives, but
reads only a message with nothing wrong in it: `codec.py` then says what is wrong.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import attrgetter
from struct import Struct, pack
from struct import error as StructError  # noqa: N812
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from icu_gaze.core.geometry import Quat, Vec3
from icu_gaze.core.system.limits import LARGEST_NUMBER
from icu_gaze.messages.codec import UNIT_TOLERANCE, Field, split_seconds

Layout = Callable[[str], Sequence[Field]]
"""The fields of a type of message, by a name such as `icu_head/Person`."""
Read = Callable[[bytes, int], tuple[Any, int]]
"""The value at an offset, and the offset after it."""
Write = Callable[[bytearray, Any], None]

START = b"\0\1\0\0"  # little-endian CDR; each field is aligned from the end of this
TIMES = ("builtin_interfaces/Time", "builtin_interfaces/Duration")
VECTORS = ("geometry_msgs/Point", "geometry_msgs/Vector3")
_COUNT, _TIME = Struct("<I"), Struct("<iI")
_NUMBER, _VECTOR, _ROTATION = Struct("<d"), Struct("<3d"), Struct("<4d")
_PADDING = [bytes(count) for count in range(8)]
_new = tuple.__new__


def reader(type_name: str, value_type: Any, layout: Layout) -> Callable[[bytes], Any]:
    """A function that gives the value in a message's bytes, or None if anything is amiss."""
    read = _reader(type_name, value_type, layout)

    def read_message(data: bytes) -> Any:
        if data[:2] == START[:2]:
            with suppress(ValueError, IndexError, StructError):
                return read(bytes(data[4:]), 0)[0]
        return None

    return read_message


def writer(type_name: str, layout: Layout) -> Callable[[Any], bytes]:
    write = _writer(type_name, layout)

    def write_message(value: Any) -> bytes:
        write(out := bytearray(), value)
        return START + out

    return write_message


def _reader(kind: str, hint: Any, layout: Layout) -> Read:
    if get_origin(hint) is Literal:
        return _choice_reader(get_args(hint))
    return _READERS.get(kind) or _record_reader(kind, hint, layout)


def _record_reader(kind: str, record: Any, layout: Layout) -> Read:
    hints, names = get_type_hints(record), []
    readers: list[Read] = []
    for name, of, many in layout(kind):
        if name == "header":
            names += ["stamp", "frame"]
            readers += [_read_time, _read_frame]
        else:
            hint = get_args(hints[name])[0] if many else hints[name]
            optional = get_origin(hints[name]) in (Union, UnionType)
            names.append(name)
            each = _reader(of, hint, layout)
            readers.append(_list_reader(each, optional) if many else each)
    members = tuple(zip(names, readers, strict=True))

    def read_record(data: bytes, at: int) -> tuple[Any, int]:
        values = {}
        for name, read in members:
            values[name], at = read(data, at)
        return record(**values), at

    return read_record


def _list_reader(read: Read, optional: bool) -> Read:
    def read_list(data: bytes, at: int) -> tuple[Any, int]:
        at += -at % 4
        (count,), at, items = _COUNT.unpack_from(data, at), at + 4, []
        for _ in range(count):
            item, at = read(data, at)
            items.append(item)
        return (items[0] if items else None) if optional else tuple(items), at

    return read_list


def _choice_reader(valid: tuple[str, ...]) -> Read:
    def read_choice(data: bytes, at: int) -> tuple[str, int]:
        word, at = _read_text(data, at)
        return valid[valid.index(word)], at

    return read_choice


def _read_text(data: bytes, at: int) -> tuple[str, int]:
    at += -at % 4 + 4
    end = at + _COUNT.unpack_from(data, at - 4)[0]
    if data[end - 1] or end == at:
        raise ValueError
    return data[at : end - 1].decode(), end


def _read_frame(data: bytes, at: int) -> tuple[str, int]:
    frame, at = _read_text(data, at)
    return frame.lstrip("/"), at


def _read_time(data: bytes, at: int) -> tuple[float, int]:
    at += -at % 4
    sec, nanosec = _TIME.unpack_from(data, at)
    return sec + nanosec / 1e9, at + 8


def _read_number(data: bytes, at: int) -> tuple[float, int]:
    at += -at % 8
    if not abs(number := _NUMBER.unpack_from(data, at)[0]) <= LARGEST_NUMBER:
        raise ValueError
    return number, at + 8


def _read_vector(data: bytes, at: int) -> tuple[Vec3, int]:
    at += -at % 8
    if not math.hypot(*(parts := _VECTOR.unpack_from(data, at))) <= LARGEST_NUMBER:
        raise ValueError
    return _new(Vec3, parts), at + 24


def _read_rotation(data: bytes, at: int) -> tuple[Quat, int]:
    at += -at % 8
    if not abs(math.hypot(*(parts := _ROTATION.unpack_from(data, at))) - 1) < UNIT_TOLERANCE:
        raise ValueError
    return _new(Quat, parts), at + 32


_READERS: dict[str, Read] = {
    "string": _read_text,
    "double": _read_number,
    "boolean": lambda data, at: (data[at] != 0, at + 1),
    "geometry_msgs/Quaternion": _read_rotation,
    **dict.fromkeys(VECTORS, _read_vector),
    **dict.fromkeys(TIMES, _read_time),
}


def _writer(kind: str, layout: Layout) -> Write:
    if kind in _WRITERS:
        return _WRITERS[kind]
    members: list[tuple[Callable[[Any], Any], Write]] = []
    for name, of, many in layout(kind):
        if name == "header":
            members += [(attrgetter("stamp"), write_time), (attrgetter("frame"), write_text)]
        else:
            each = _writer(of, layout)
            members.append((attrgetter(name), _list_writer(each, many) if many else each))

    def write_record(out: bytearray, value: Any) -> None:
        for member, write in members:
            write(out, member(value))

    return write_record


def _list_writer(write: Write, many: str) -> Write:
    def write_list(out: bytearray, value: Any) -> None:
        items = () if value is None else (value,) if many == "optional" else value
        write_count(out, len(items))
        for item in items:
            write(out, item)

    return write_list


def write_count(out: bytearray, count: int) -> None:
    out += _PADDING[-len(out) % 4] + _COUNT.pack(count)


def write_text(out: bytearray, text: str) -> None:
    encoded = text.encode() + b"\0"
    out += _PADDING[-len(out) % 4] + _COUNT.pack(len(encoded)) + encoded


def write_time(out: bytearray, seconds: float) -> None:
    out += _PADDING[-len(out) % 4] + _TIME.pack(*split_seconds(seconds))


def write_numbers(out: bytearray, numbers: Sequence[float]) -> None:
    """Without their count."""
    if numbers:
        out += _PADDING[-len(out) % 8] + pack(f"<{len(numbers)}d", *numbers)


_WRITERS: dict[str, Write] = {
    "string": write_text,
    "double": lambda out, number: out.extend(_PADDING[-len(out) % 8] + _NUMBER.pack(number)),
    "float": lambda out, number: out.extend(_PADDING[-len(out) % 4] + pack("<f", number)),
    "boolean": lambda out, switch: out.append(bool(switch)),
    "geometry_msgs/Quaternion": write_numbers,
    **dict.fromkeys(VECTORS, write_numbers),
    **dict.fromkeys(TIMES, write_time),
}
