"""Reading the YAML files that people write, with errors that say where and what."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from icu_gaze.config.params import Declaration
from icu_gaze.config.yaml_text import parse_yaml as parse_yaml
from icu_gaze.core.errors import InputError, shown, unknown
from icu_gaze.core.system.limits import read_file

LARGE = 1e6  # no length, time or weight that someone means is larger
OLDER = re.compile(r"(?i)yes|no|on|off|[-+]?\d[\d.]*[_:][\d_:.]{1,20}")


def read_yaml(path: Path, most: Mapping[str, int] | None = None) -> Any:
    return parse_yaml(read_file(path), most)


def older_meaning(value: object) -> object:
    """Where no text is expected, yes, 1_000 and 1:30 still mean what they do in YAML 1.1."""
    return yaml.safe_load(value) if isinstance(value, str) and OLDER.fullmatch(value) else value


class Section:
    """A mapping with known keys. A getter checks its value, and requires it unless defaulted."""

    def __init__(self, data: object, keys: Iterable[str], place: str = "") -> None:
        self._prefix = f"{place}." if place else ""
        if data is None:
            raise InputError(f"{place or 'the file'} is empty")
        if not isinstance(data, dict):
            raise InputError(
                f"{place or 'the file'} must hold 'key: value' pairs, not {shown(data)}"
            )
        keys = list(keys)
        for key in data:
            if key not in keys:
                raise unknown(f"{place} key".lstrip(), key, keys)
        self._data = {key: value for key, value in data.items() if value is not None}

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self._prefix}{key} {problem}")

    def number(
        self, key: str, default: float | None = None, low: float = -LARGE, high: float = LARGE
    ) -> float:
        return float(self._checked(key, default, Declaration(0.0, "", range=(low, high))))

    def text(self, key: str, default: str | None = None, choices: Iterable[str] = ()) -> str:
        return str(self._checked(key, default, Declaration("", "", choices=tuple(choices))))

    def switch(self, key: str, default: bool) -> bool:
        return bool(self._checked(key, default, Declaration(False, "")))

    def texts(self, key: str) -> tuple[str, ...]:
        rule = Declaration("", "")
        return tuple(self._check(key, item, rule) for item in self._list(key))

    def row(self, key: str, columns: str) -> tuple[float, ...]:
        """A list of numbers, one for each of the comma-separated `columns`."""
        return self._row(key, self._data.get(key), columns)

    def rows(self, key: str, columns: str) -> list[tuple[float, ...]]:
        return [self._row(f"{key}[{i}]", row, columns) for i, row in enumerate(self._list(key))]

    def section(self, key: str, keys: Iterable[str]) -> Section:
        return Section(self._data.get(key, {}), keys, self._prefix + key)

    def sections(self, key: str, keys: Iterable[str]) -> list[Section]:
        items = enumerate(self._list(key))
        return [Section(item, keys, f"{self._prefix}{key}[{i}]") for i, item in items]

    def _checked(self, key: str, default: object, rule: Declaration) -> Any:
        if key in self._data:
            return self._check(key, self._data[key], rule)
        if default is None:
            raise self.error(key, "is missing")
        return default

    def _check(self, key: str, value: object, rule: Declaration) -> Any:
        if not isinstance(rule.default, str):
            value = older_meaning(value)
        elif isinstance(value, float):  # an id such as 1.10
            value = repr(value)
        return rule.check(self._prefix + key, value)

    def _list(self, key: str) -> list[object]:
        items = self._data.get(key, [])
        if not isinstance(items, list):
            raise self.error(key, f"must be a list, not {shown(items)}")
        return items

    def _row(self, key: str, row: object, columns: str) -> tuple[float, ...]:
        if not isinstance(row, list) or len(row) != len(columns.split(",")):
            raise self.error(key, f"must be [{columns}], not {shown(row)}")
        checked = Declaration((), "", range=(-LARGE, LARGE)).check(
            self._prefix + key, [*map(older_meaning, row)]
        )
        assert isinstance(checked, tuple)
        return checked
