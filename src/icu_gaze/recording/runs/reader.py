"""The one reader of a run's folder, as this release or an earlier one wrote it."""

import csv
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError, not_among
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.system.limits import LARGEST_URDF, read_file
from icu_gaze.core.system.spreadsheets import text_of
from icu_gaze.messages.migration import role_of
from icu_gaze.recording.runs.writer import FROM_FACE, MARKS, TERMS, write_run

Row = dict[str, str]
Columns = dict[str, NDArray[np.float64]]
NOTHING, AWAY = "(nothing)", "(looking away)"
NAMES = {"target", "id", "person", "user", "partner", "role", "gesture"}  # never numbers
SHUT = 0.7  # of the lids' way; no expression lowers them this far


def rows(path: Path, needed: str = "t") -> Iterator[Row]:
    """Those of a CSV file, with each cell as the text that was meant."""
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            reader = csv.DictReader(file, restval="")
            if needed not in (reader.fieldnames or ()):
                raise InputError(f"{path} has no column '{needed}'")
            for row in reader:
                yield {text_of(name): text_of(cell) for name, cell in row.items() if name}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def typed_rows(path: Path, needed: str = "t") -> list[dict[str, Any]]:
    """For a data frame: a column of numbers holds floats, with None where a cell is empty."""
    table: list[dict[str, Any]] = list(rows(path, needed))
    for column in (table[0].keys() if table else set()) - NAMES:
        with suppress(ValueError):
            numbers = [float(row[column]) if row[column] else None for row in table]
            for row, number in zip(table, numbers, strict=True):
                row[column] = number
    return table


class FocusRow(NamedTuple):
    t: float
    target: str
    kind: str
    cause: str
    force: float
    reason: str
    averted: bool
    position: Vec3
    latency: float
    role: str
    """The robot's in a conversation, and empty outside one."""

    @property
    def looks_at(self) -> str:
        return AWAY if self.averted else self.target or NOTHING


class LookRow(NamedTuple):
    """An unbroken stretch with the eyes on one target. A glance away ends it."""

    target: str
    start: float
    length: float


class PersonRow(NamedTuple):
    t: float
    id: str
    position: Vec3
    distance: float
    speaking: bool
    from_face: Vec3 | None
    """The first release did not record it."""


class EventRow(NamedTuple):
    t: float
    target: str
    won: bool
    parts: dict[str, float]
    """The force, and each term that it has times its weight."""


class UtteranceRow(NamedTuple):
    person: str
    start: float
    end: float
    to_robot: float


class Run:
    """One run. Each file is read when it is first needed."""

    def __init__(self, folder: Path, name: str = "") -> None:
        """`name` is what messages and titles call it."""
        self.folder, self.name = folder, name or str(folder)

    def rows(self, file: str) -> Iterator[Row]:
        return rows(self.folder / file)

    def table(self, name: str) -> list[dict[str, Any]]:
        """The rows of one of its CSV files, such as `people`."""
        if f"{name}.csv" not in MARKS:
            raise not_among("table", name, [f[:-4] for f in MARKS if f.endswith(".csv")])
        return typed_rows(self.folder / f"{name}.csv", "person" if name == "utterances" else "t")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.table("focus"))

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Blames the folder for a column or a key that is missing, or holds the wrong thing."""
        try:
            yield
        except InputError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.name} is not a run that icu wrote: {error!r:.100}") from None

    @cached_property
    def focus(self) -> list[FocusRow]:
        with self.parsing():
            found = list(map(_focus_row, self.rows("focus.csv")))
        if not found:
            raise InputError(f"{self.name} holds no decision")
        return found

    @cached_property
    def people(self) -> list[PersonRow]:
        with self.parsing():
            return list(map(_person_row, self.rows("people.csv")))

    @cached_property
    def events(self) -> list[EventRow]:
        with self.parsing():
            return list(map(_event_row, self.rows("events.csv")))

    @cached_property
    def utterances(self) -> list[UtteranceRow]:
        """The releases before this file have none."""
        if not (file := self.folder / "utterances.csv").exists():
            return []
        with self.parsing():
            return [
                UtteranceRow(row["person"], *(float(row[n]) for n in UtteranceRow._fields[1:]))
                for row in rows(file, "to_robot")
            ]

    @cached_property
    def joints(self) -> Columns:
        return self._columns("joints.csv")

    @cached_property
    def commands(self) -> Columns:
        return self._columns("commands.csv")

    @cached_property
    def head(self) -> Any:
        """Its gaze joints and a lid. Since the second release, its URDF and anatomy too."""
        return self._json("head.json")

    def video(self) -> tuple[Path, float] | None:
        """The one that was replayed, and its camera's horizontal field of view in degrees."""
        made = self._json("run.json")
        try:
            return Path(made["video"]), float(made["parameters"]["perception"]["hfov_deg"])
        except (KeyError, TypeError, ValueError):
            return None

    @property
    def duration(self) -> float:
        return self.focus[-1].t

    @cached_property
    def stretches(self) -> list[tuple[FocusRow, float]]:
        """The first row and the length of each unbroken attention to one target for one cause."""
        return self._split(lambda row: (row.target, row.cause))

    @cached_property
    def looks(self) -> list[LookRow]:
        """Every figure and table counts these, which fill the run without a gap."""
        parts = self._split(lambda row: row.looks_at)
        return [LookRow(first.looks_at, first.t, length) for first, length in parts]

    @property
    def gaze(self) -> dict[str, float]:
        """The seconds spent looking at each target."""
        return {target: sum(lengths) for target, lengths in self.dwells().items()}

    def dwells(self) -> dict[str, list[float]]:
        """The length of each look, by target."""
        found: dict[str, list[float]] = {}
        for look in self.looks:
            found.setdefault(look.target, []).append(look.length)
        return found

    def blinks(self) -> list[float]:
        """When the lids shut."""
        lid = self.head.get("lid")
        if not lid or lid["joint"] not in self.joints:
            return []
        shut = (self.joints[lid["joint"]] - lid["open"]) / (lid["closed"] - lid["open"]) > SHUT
        return [*map(float, self.joints["t"][1:][shut[1:] & ~shut[:-1]])]

    def share_at_partner(self, role: str) -> float | None:
        """Of the steps in which the robot was speaking, or listening. None if there were none."""
        at_partner = [not row.averted for row in self.focus if row.role == role]
        return sum(at_partner) / len(at_partner) if at_partner else None

    def _split(self, key: Callable[[FocusRow], object]) -> list[tuple[FocusRow, float]]:
        edges = [*(next(group) for _, group in groupby(self.focus, key)), self.focus[-1]]
        return [(first, after.t - first.t) for first, after in pairwise(edges)]

    def _columns(self, file: str) -> Columns:
        found: dict[str, list[float]] = {"t": []}
        with self.parsing():
            for row in self.rows(file):
                for name, cell in row.items():
                    found.setdefault(name, []).append(float(cell))
        return {name: np.array(values) for name, values in found.items()}

    def _json(self, file: str) -> Any:
        path = self.folder / file
        try:
            return json.loads(read_file(path, 2 * LARGEST_URDF)) if path.exists() else {}
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError):
            raise InputError(f"{path}: it is not the JSON that icu wrote") from None


@contextmanager
def open_run(source: Path) -> Iterator[Run]:
    """A run's own folder or, for a bag, a temporary one with what its nodes did."""
    from icu_gaze.recording.bags.context import read_context
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.recording.bags.writer import METADATA
    from icu_gaze.recording.replay.as_recorded import live_run

    if (source / "focus.csv").exists() and not (source / METADATA).exists():
        yield Run(source)
        return
    if not source.exists():
        raise InputError(f"{source}: no such bag or run")
    if source.is_dir() and not {".yaml", ".mcap", ".db3"} & {f.suffix for f in source.iterdir()}:
        raise InputError(f"{source} is neither a run's folder nor a bag")
    with TemporaryDirectory() as scratch:
        with Bag(source) as bag:
            head = read_context(bag).head()
            write_run(live_run(bag, head), head, Path(scratch))
        yield Run(Path(scratch), str(source))


def _point(row: Row, axes: tuple[str, str, str] = ("x", "y", "z")) -> Vec3:
    return Vec3(*(float(row[axis]) for axis in axes))


def _focus_row(row: Row) -> FocusRow:
    role = row.get("role", role_of(row["reason"]))  # the first release has only the reason
    return FocusRow(
        t := float(row["t"]),
        row["target"],
        row["kind"],
        row["cause"],
        float(row["force"]),
        row["reason"],
        averted=bool(float(row["averted"])),
        position=_point(row),
        latency=t - float(row["stamp"]),
        role=role if float(row["in_conversation"]) else "",
    )


def _person_row(row: Row) -> PersonRow:
    distance, speaking = float(row["distance"]), bool(float(row["speaking"]))
    from_face = _point(row, FROM_FACE) if FROM_FACE[0] in row else None
    return PersonRow(float(row["t"]), row["id"], _point(row), distance, speaking, from_face)


def _event_row(row: Row) -> EventRow:
    terms = (term for term in TERMS if row[f"{term}_f"])
    parts = {term: float(row[f"{term}_f"]) * float(row[f"{term}_weight"]) for term in terms}
    parts["force"] = float(row["force"])
    return EventRow(float(row["t"]), row["target"], row["won"] == "1", parts)
