"""The side inputs that a step recorded as JSON, as values again."""

import json
from dataclasses import is_dataclass
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from icu_gaze.core.errors import InputError
from icu_gaze.core.events import SideInput
from icu_gaze.core.geometry import Vec3
from icu_gaze.pipeline import Message

TYPES = {kind.__name__: kind for kind in get_args(Message)}


def recorded(side_input: SideInput) -> Message | dict[str, object]:
    """A message, or the parameters that changed."""
    try:
        data = json.loads(side_input.value)
        value: Message | dict[str, object] = (
            dict(data) if side_input.name == "parameters" else _value(data, TYPES[side_input.name])
        )
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(f"a recorded {side_input.name} is unreadable: {error}") from None
    return value


def _value(data: Any, hint: Any) -> Any:
    origin, args = get_origin(hint), get_args(hint)
    if data is None:
        return None
    if origin in (Union, UnionType):
        return _value(data, args[0])
    if origin is tuple:
        return tuple(_value(item, args[0]) for item in data)
    if hint is Vec3:
        return Vec3(*data)
    if is_dataclass(hint):
        hints, make = get_type_hints(hint), hint
        return make(**{k: _value(v, hints[k]) for k, v in data.items() if k in hints})  # type: ignore[operator]
    return data
