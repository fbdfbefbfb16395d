"""The YAML files that people write, checked against dataclasses that declare their keys.

msgspec checks each value against its annotation. It is given one value at a time, so that an error
can name the user's own keys, and what would be valid.
"""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec
import yaml

from icu_gaze.config.yaml_text import parse_yaml
from icu_gaze.core.errors import InputError, located, shown, unknown
from icu_gaze.core.system.limits import read_file

T = TypeVar("T")
VERSION = 1  # of scenarios, head profiles, servo files and studies
LARGE = 1e6  # no length, time or weight that someone means is larger
YAML_1_1 = re.compile(r"(?i)yes|no|on|off|[-+]?\d[\d.]*[_:][\d_:.]{1,20}")


def read_yaml(path: Path, most: Mapping[str, int] | None = None) -> Any:
    return parse_yaml(read_file(path), most)


def yaml_1_1_meaning(value: object) -> object:
    """Where no text is expected, yes, 1_000 and 1:30 still mean what they do in YAML 1.1."""
    return yaml.safe_load(value) if isinstance(value, str) and YAML_1_1.fullmatch(value) else value


def between(low: float = -LARGE, high: float = LARGE) -> msgspec.Meta:
    """The range of a number. A plain `float` has the widest."""
    return msgspec.Meta(ge=low, le=high)


def row(columns: str) -> msgspec.Meta:
    """For a tuple of numbers, one for each of the comma-separated `columns`."""
    count = len(columns.split(","))
    return msgspec.Meta(min_length=count, max_length=count, description=columns)


Number = Annotated[float, between()]
Row = tuple[Number, ...]
Point = Annotated[Row, row("x, y, z")]


def checked_file(data: object, kind: type[T]) -> T:
    """The version comes first, since a later format would have other keys."""
    members = _members(data, "")
    if (version := members.pop("version", VERSION)) != VERSION:
        cause = ": a later release wrote this file" if isinstance(version, int) else ""
        raise InputError(f"version must be {VERSION}, not {shown(version)}{cause}")
    record: T = checked(members, kind)
    return record


def checked(data: object, kind: Any, place: str = "") -> Any:
    """`data` as the type `kind`. A key without a value counts as absent."""
    origin, args = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return checked(data, args[0], place)
    if is_dataclass(kind):
        return _record(_members(data, place), kind, place)
    if origin is Mapping:
        return {k: checked(v, args[1], f"{place}.{k}") for k, v in _members(data, place).items()}
    if origin is tuple and ... in args:
        if not isinstance(data, list):
            raise InputError(f"{place} must be a list, not {shown(data)}")
        return tuple(checked(each, args[0], f"{place}[{i}]") for i, each in enumerate(data))
    kind = Number if kind is float else kind
    try:
        return data if kind is Any else msgspec.convert(_as_meant(data, kind), kind)
    except (msgspec.ValidationError, OverflowError):
        raise InputError(f"{place} must be {_accepts(kind)}, not {shown(data)}") from None


def _members(data: object, place: str) -> dict[str, Any]:
    if data is None:
        raise InputError(f"{place or 'the file'} is empty")
    if not (isinstance(data, dict) or data == []):
        raise InputError(f"{place or 'the file'} must hold 'key: value' pairs, not {shown(data)}")
    return {key: value for key, value in dict(data).items() if value is not None}


def _record(members: dict[str, Any], kind: Any, place: str) -> Any:
    prefix, keys, values = place and f"{place}.", _keys(kind), {}
    for key, value in members.items():
        if key not in keys:
            raise unknown(f"{place} key".lstrip(), key, keys)
        field, hint = keys[key]
        values[field.name] = checked(value, hint, prefix + key)
    for key, (field, _) in keys.items():
        if key not in members and field.default is field.default_factory is MISSING:
            raise InputError(f"{prefix}{key} is missing")
    with located(place) if place else nullcontext():
        return kind(**values)


@cache
def _keys(kind: Any) -> dict[str, tuple[Any, Any]]:
    """Each field and its annotation. The field `from_` has the key `from`."""
    hints = get_type_hints(kind, include_extras=True)
    return {field.name.rstrip("_"): (field, hints[field.name]) for field in fields(kind)}


def _as_meant(value: object, kind: Any) -> object:
    """People type 1.10 for an id, 1e6 for a whole number and yes for true."""
    is_text = kind is str or get_origin(kind) is Literal
    if isinstance(value, list) and not is_text:
        return [_as_meant(each, float) for each in value]
    value = value if is_text else yaml_1_1_meaning(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if is_text:
        return repr(value)
    return int(value) if int in (kind, *get_args(kind)) and value % 1 == 0 else float(value)


def _accepts(kind: Any) -> str:
    match msgspec.inspect.type_info(kind):
        case msgspec.inspect.Metadata(extra_json_schema={"description": columns}):
            return f"[{columns}], a list of numbers"
        case msgspec.inspect.LiteralType():
            return " or ".join(filter(None, get_args(kind)))
        case msgspec.inspect.IntType(ge=low, le=high):
            return f"a whole number from {low} to {high}"
        case msgspec.inspect.FloatType(ge=low, le=high):
            return f"a number from {low:.10g} to {high:.10g}"
    return "true or false" if kind is bool else "text"
