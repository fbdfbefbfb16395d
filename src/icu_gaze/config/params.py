"""Parameters, each declared once as a field of a frozen dataclass.

The declaration drives validation, the ROS descriptor, the checking of files and the reference
page. A field that holds another such dataclass is a group: its members get dotted names. A rule
across several parameters goes in `__post_init__`, and raises `InputError`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache, reduce
from itertools import pairwise
from typing import Any, TypeVar, cast

from icu_gaze.core.errors import InputError, shown, unknown
from icu_gaze.core.privacy import redacted

Value = bool | int | float | str | tuple[float, ...]
P = TypeVar("P")


@dataclass(frozen=True)
class Declaration:
    """One parameter's default, help and valid values."""

    default: Value
    help: str
    unit: str = ""
    range: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    read_only: bool = False
    common: bool = False
    """One of the few that most users tune, which lists show first."""

    @property
    def description(self) -> str:
        return self.help + " Commonly tuned." * self.common

    def accepts(self) -> str:
        """What the parameter takes, in words."""
        if self.choices:
            return " or ".join(self.choices)
        if self.range is None:
            return "true or false" if isinstance(self.default, bool) else "text"
        kinds = {int: "a whole number", float: "a number", tuple: "a list of numbers"}
        low, high = self.range
        return f"{kinds[type(self.default)]} from {low:.10g} to {high:.10g} {self.unit}".rstrip()

    def check(self, name: str, value: object) -> Value:
        """The value in the declared type: people type 2 for 2.0, and 0 for a device's name."""
        match self.default, value:
            case bool(), bool():
                return value
            case (bool(), _) | (_, bool()):
                pass
            case int(), int() | float() if self._in_range(value) and value == int(value):
                return int(value)
            case float(), int() | float() if self._in_range(value):
                return float(value)
            case str(), str() | int() if not self.choices or value in self.choices:
                return str(value)
            case tuple(), Sequence() if not isinstance(value, str):
                if all(map(self._in_range, value)):
                    return tuple(map(float, value))
        raise InputError(f"{name} must be {self.accepts()}, not {shown(value)}")

    def _in_range(self, value: object) -> bool:
        assert self.range is not None
        number = isinstance(value, int | float) and not isinstance(value, bool)
        return number and self.range[0] <= value <= self.range[1]  # type: ignore[operator]


def _declare(default: Any, help: str, **rest: Any) -> Any:
    return field(default=default, metadata={"declaration": Declaration(default, help, **rest)})


def number(default: float, low: float, high: float, unit: str, help: str, **options: bool) -> float:
    """Here and below, the options are `read_only` and `common`."""
    return cast(float, _declare(float(default), help, unit=unit, range=(low, high), **options))


def integer(default: int, low: int, high: int, help: str, **options: bool) -> int:
    return cast(int, _declare(default, help, range=(low, high), **options))


def numbers(low: float, high: float, unit: str, help: str, **options: bool) -> tuple[float, ...]:
    """A list of numbers, empty by default."""
    return cast(tuple[float, ...], _declare((), help, unit=unit, range=(low, high), **options))


def switch(default: bool, help: str, **options: bool) -> bool:
    return cast(bool, _declare(default, help, **options))


def text(default: str, help: str, *choices: str, **options: bool) -> str:
    return cast(str, _declare(default, help, choices=choices, **options))


def declarations(params: object) -> dict[str, Declaration]:
    """Every parameter of a class or of its instance, by dotted name."""
    params_type: Any = params if isinstance(params, type) else type(params)
    return _declarations(params_type)


@cache
def _declarations(params_type: Any) -> dict[str, Declaration]:
    found = {}
    for member in fields(params_type):
        if is_dataclass(member.default):
            for name, declaration in declarations(member.default).items():
                # A group may be given other defaults than its class has.
                default = _value(member.default, name)
                found[f"{member.name}.{name}"] = replace(declaration, default=default)
        else:
            found[member.name] = member.metadata["declaration"]
    return found


def values(params: object) -> dict[str, Value]:
    return {name: _value(params, name) for name in declarations(params)}


def updated(params: P, changes: Mapping[str, object]) -> P:
    """A copy with all the changes, given by dotted name, or an `InputError` and none of them."""
    declared = declarations(params)
    for name in changes:
        if name not in declared:
            raise unknown("parameter", name, declared)
    checked = {name: declared[name].check(name, value) for name, value in changes.items()}
    return _replace(params, checked)


def tuned(params: P, asked: Mapping[str, object]) -> tuple[P, dict[str, Value]]:
    """Like `updated`, while running. It also gives the values that did change."""
    old = values(params)
    # A dump that is loaded again must not put `***` in the place of a password.
    hidden = {n: old[n] for n, v in asked.items() if n in old and redacted(old[n]) == v != old[n]}
    params = updated(params, {**asked, **hidden})
    changes = {name: value for name, value in values(params).items() if value != old[name]}
    for name in changes:
        if declarations(params)[name].read_only:
            raise InputError(f"{name} is set at start only")
    return params, changes


def require_rising(params: object, group: str, *names: str) -> None:
    """For `__post_init__`: none of these members is less than the one before it."""
    for low, high in pairwise(names):
        if (least := getattr(params, low)) > (value := getattr(params, high)):
            raise InputError(
                f"{group}.{high} ({value:g}) must be at least {group}.{low} ({least:g})"
            )


def is_topic_name(name: str) -> bool:
    """Or a namespace, which ROS spells alike."""
    return re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", name, re.ASCII) is not None


def _value(params: object, dotted_name: str) -> Any:
    return reduce(getattr, dotted_name.split("."), params)


def _replace(params: P, changes: Mapping[str, Value]) -> P:
    members: dict[str, Any] = {}
    groups: dict[str, dict[str, Value]] = {}
    for name, value in changes.items():
        head, dot, rest = name.partition(".")
        if dot:
            groups.setdefault(head, {})[rest] = value
        else:
            members[name] = value
    for group, inner in groups.items():
        members[group] = _replace(getattr(params, group), inner)
    return replace(params, **members)  # type: ignore[type-var]


@dataclass(frozen=True)
class RobotParams:
    """The parameters that tell a node which robot it is on."""

    head: str = text("bit", "The head profile: a file, or a bundled one's name.", read_only=True)
    frame_prefix: str = text("", "Put before every frame of this robot.", read_only=True)
