"""Dataclasses as JSON, and back by their annotations. Reading creates only the declared types."""

import json
import math
from collections.abc import Callable
from dataclasses import field, fields, is_dataclass
from enum import Enum
from functools import cache
from random import Random
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from icu_gaze.core.errors import InputError, located, unknown
from icu_gaze.core.geometry import Vec3

T = TypeVar("T")


def unsaved(make: Callable[[], T]) -> T:
    """A field that is left out, since it is set or worked out again at each step."""
    return field(default_factory=make, metadata={"unsaved": True})


@cache
def saved_fields(kind: Any) -> dict[str, Any]:
    """The type of each field of a dataclass that is written."""
    hints = get_type_hints(kind)
    return {each.name: hints[each.name] for each in fields(kind) if "unsaved" not in each.metadata}


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain)


def checked(value: T) -> T:
    """A copy in plain types, or an `InputError` for a field that a recording could not hold."""
    return cast(T, typed(json.loads(to_json(value)), type(value)))


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Random):
        return value.getstate()
    if isinstance(value, set):
        return sorted(value)
    if not is_dataclass(value):
        raise InputError(f"{value!r} is not a plain number, text or list")
    members = {name: getattr(value, name) for name in saved_fields(value.__class__)}
    return {name: each.name if isinstance(each, Enum) else each for name, each in members.items()}


def typed(data: Any, hint: Any) -> Any:
    """Parsed JSON as the type `hint`. A field that it lacks keeps its default."""
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return None if data is None else typed(data, args[0])
    if origin is Literal:
        if data not in args:
            raise unknown("value", data, args)
        return data
    if origin is dict:
        return {key: typed(each, args[1]) for key, each in data.items()}
    if origin in (list, set) or ... in args:
        return origin(typed(each, args[0]) for each in data)
    if origin is tuple:
        return tuple(typed(*pair) for pair in zip(data, args, strict=True))
    if is_dataclass(hint):
        return _record(data, hint)
    if hint is Random:
        (random := Random()).setstate((data[0], tuple(data[1]), data[2]))
        return random
    if hasattr(hint, "_fields"):
        value = hint(*map(typed, data, get_type_hints(hint).values()))
        if hint is not Vec3 or value.is_finite():
            return value
    elif hint in (int, float, bool):
        if isinstance(data, int | float) and not math.isnan(data):
            return hint(data)
    elif isinstance(data, str):
        return data if hint is str else hint[data]
    raise InputError(f"{data!r:.60} is not a usable {hint.__name__}")


def _record(data: dict[str, Any], kind: Any) -> Any:
    hints, members = saved_fields(kind), {}
    for name, each in data.items():
        if name not in hints:
            raise unknown(f"field of {kind.__name__}", name, hints)
        with located(name):
            members[name] = typed(each, hints[name])
    return kind(**members)
