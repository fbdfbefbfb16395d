"""A stage's state as JSON, and back.

Restoring fills in a newly built stage, attribute by attribute, so a state saved by an earlier
release still loads: what it lacks keeps its starting value. Only our own classes are ever created.
Parameters, functions and plugins are not state.
"""

import json
from collections import deque
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from random import Random
from typing import Any

from icu_gaze.core.errors import InputError

OURS = ("icu_gaze.core.", "icu_gaze.evaluation.", "icu_gaze.attention.")
NOT_STATE = ("params", "_params", "fairness", "inbox", "in_order", "_task", "_plugins")
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "list": list, "set": set}


def save(stage: object) -> str:
    return json.dumps(_Saver().save(stage), separators=(",", ":"))


def restore(stage: object, text: str) -> None:
    try:
        _Restorer().restore(json.loads(text), stage)
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ImportError,
        RecursionError,
    ) as error:
        raise InputError(f"the saved state cannot be restored: {error!r}") from None


class _Saver:
    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def save(self, value: Any) -> Any:
        kind = type(value)
        name = f"{kind.__module__}:{kind.__qualname__}"
        if isinstance(value, Enum):
            return {"class": name, "member": value.name}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, dict):
            return {"dict": [[self.save(k), self.save(v)] for k, v in value.items()]}
        if isinstance(value, deque):
            return {"deque": [*map(self.save, value)], "maxlen": value.maxlen}
        if kind.__name__ in COLLECTIONS:
            return {kind.__name__: [*map(self.save, value)]}
        if isinstance(value, tuple) or _is_frozen(kind):
            return {"class": name, "value": self._members(value)}
        if id(value) in self._numbers:
            return {"same": self._numbers[id(value)]}
        number = self._numbers[id(value)] = len(self._numbers)
        if isinstance(value, Random):
            return {"number": number, "random": self.save(value.getstate())}
        return {"number": number, "class": name, "members": self._members(value)}

    def _members(self, value: Any) -> dict[str, Any]:
        names = _names(type(value)) or vars(value)
        return {name: self.save(getattr(value, name)) for name in names if name not in NOT_STATE}


class _Restorer:
    def __init__(self) -> None:
        self._objects: dict[int, Any] = {}

    def restore(self, data: Any, fresh: Any = None) -> Any:
        match data:
            case {"same": number}:
                return self._objects[number]
            case {"dict": pairs}:
                restored = fresh if isinstance(fresh, dict) else {}
                items = [
                    (key := self.restore(k), self.restore(v, restored.get(key))) for k, v in pairs
                ]
                restored.clear()
                restored.update(items)
                return restored
            case {"deque": items, "maxlen": maxlen}:
                return deque(map(self.restore, items), maxlen)
            case {"number": number, "random": state}:
                random = self._objects[number] = fresh if isinstance(fresh, Random) else Random()
                random.setstate(self.restore(state))
                return random
            case {"class": name, "member": member}:
                return _class(name)[member]
            case {"class": name, "value": members}:
                kind = _class(name)
                known = _names(kind)
                if not known:
                    raise TypeError(f"{name} is not a value")
                return kind(**{k: self.restore(v) for k, v in members.items() if k in known})
            case {"number": number, "class": name, "members": members}:
                kind = _class(name)
                target = self._objects[number] = (
                    fresh if type(fresh) is kind else object.__new__(kind)
                )
                for key, value in members.items():
                    setattr(target, key, self.restore(value, getattr(target, key, None)))
                return target
            case dict():
                ((kind, items),) = data.items()
                return COLLECTIONS[kind](map(self.restore, items))
        return data


def _is_frozen(kind: Any) -> bool:
    return bool(is_dataclass(kind) and kind.__dataclass_params__.frozen)  # type: ignore[union-attr]


def _names(kind: Any) -> tuple[str, ...]:
    return (
        tuple(f.name for f in fields(kind)) if is_dataclass(kind) else getattr(kind, "_fields", ())
    )


def _class(name: str) -> Any:
    module, _, attribute = name.partition(":")
    kind = getattr(import_module(module), attribute) if module.startswith(OURS) else None
    if not isinstance(kind, type) or kind.__module__ != module:
        raise TypeError(f"{name} is not a class of a stage")
    return kind
