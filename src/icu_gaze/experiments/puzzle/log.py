"""One CSV file for each game. docs/puzzle.md describes the columns."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, fields
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import get_args

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.spreadsheets import CsvTable
from icu_gaze.experiments.puzzle.state import Outcome


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of a game's log."""

    t: float
    event: str
    seat: int | None = None
    user: str = ""
    tile: str = ""
    letter: str = ""
    progress: float | None = None
    verdict: str = ""
    treasures: int | None = None
    detail: str = ""


class GameLog:
    """One game's log. Each entry is on disk at once, and no earlier log is overwritten."""

    def __init__(self, folder: Path, scene: str, condition: str) -> None:
        self._folder, self._scene = folder, scene
        self.condition = condition
        """That of the rows from now on."""
        with _writing_in(folder):
            self.path = self._claim(condition)
            self._write("a", ["scene", "condition", *(field.name for field in fields(Entry))])

    def rename(self, condition: str) -> None:
        if not self.path.name.startswith(f"{self._scene}-{condition}-"):
            with _writing_in(self._folder):
                self.path = self.path.replace(self._claim(condition))

    def add(self, entry: Entry) -> None:
        t, *rest = astuple(entry)
        try:
            self._write("a", [self._scene, self.condition, f"{t:.3f}", *rest])
        except OSError as error:
            raise InputError(f"cannot write to {self.path}: {error.strerror}") from None

    def _claim(self, condition: str) -> Path:
        for number in count(1):
            path = self._folder / f"{self._scene}-{condition}-{number:03}.csv"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        return path

    def _write(self, mode: str, row: list[object]) -> None:
        with self.path.open(mode, newline="", encoding="utf-8") as file:
            CsvTable(file).add(row)


def check_folder(folder: Path) -> None:
    with _writing_in(folder):
        TemporaryFile(dir=folder).close()


def words_in(log: Path) -> list[str]:
    """Those of a game that was logged."""
    starts = (row for row in _rows(log) if row.get("event") == "start")
    return [word for row in starts for word in (row.get("detail") or "").split()]


def length_of(log: Path) -> float | None:
    """The game's own time at its end, if it came to one."""
    ends = (*filter(None, get_args(Outcome)), "abandoned")
    return next((float(row["t"]) for row in _rows(log) if row.get("event") in ends), None)


def _rows(log: Path) -> list[dict[str, str]]:
    with log.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"cannot write a log in {folder}: {error.strerror}") from None
