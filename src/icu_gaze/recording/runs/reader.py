"""A run's CSV files, and the figures that can be read off them."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.spreadsheets import text_of
from icu_gaze.messages.migration import role_of

Row = dict[str, str]
NOTHING = "(nothing)"
SHUT = 0.7  # of the lids' way; no expression lowers them this far


def rows(path: Path, needed: str = "t") -> Iterator[Row]:
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            reader = csv.DictReader(file, restval="")
            if needed not in (reader.fieldnames or ()):
                raise InputError(f"{path} has no column '{needed}'")
            yield from reader
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


@dataclass(frozen=True)
class Stretch:
    """Unbroken attention to one target, for one cause."""

    start: float
    end: float
    target: str
    kind: str
    cause: str
    force: float
    reason: str


class Run:
    """One run, as read from its CSV files."""

    def __init__(self, folder: Path, name: str) -> None:
        self.name, self.duration = name, 0.0
        try:
            self._read(folder)
        except (KeyError, ValueError, IndexError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{name} is not a run that icu wrote: {error!r}") from None

    def _read(self, folder: Path) -> None:
        self.stretches: list[Stretch] = []
        self.gaze: dict[str, float] = defaultdict(float)
        """The seconds spent on each target."""
        self.at_partner: dict[str, list[bool]] = {"listening": [], "speaking": []}
        latencies = []
        starts: list[Row] = []
        gazed_at = ""
        for row in rows(folder / "focus.csv"):
            target, on = text_of(row["target"]) or NOTHING, not float(row["averted"])
            if not starts or any(starts[-1][key] != row[key] for key in ("target", "cause")):
                starts.append(row)
            if gazed_at:
                self.gaze[gazed_at] += float(row["t"]) - self.duration
            gazed_at = target if on else "(looking away)"
            role = row["role"] if "role" in row else role_of(row["reason"])
            if role and float(row["in_conversation"]):
                self.at_partner[role].append(on)
            latencies.append(float(row["t"]) - float(row["stamp"]))
            self.duration = float(row["t"])
        if not starts:
            raise InputError(f"{self.name} holds no decision")
        ends = [float(row["t"]) for row in starts[1:]] + [self.duration]
        for row, end in zip(starts, ends, strict=True):
            about = text_of(row["target"]) or NOTHING, row["kind"], text_of(row["cause"])
            reason = text_of(row["reason"])
            self.stretches.append(
                Stretch(float(row["t"]), end, *about, float(row["force"]), reason)
            )
        self.latencies = np.array(latencies)
        self.events = list(rows(folder / "events.csv"))
        self.joints, self.commands = (columns(folder / n) for n in ("joints.csv", "commands.csv"))
        described = folder / "head.json"
        self.head = json.loads(described.read_text()) if described.exists() else {}

    def dwells(self) -> dict[str, list[float]]:
        """The length of each unbroken look, by target."""
        found: dict[str, list[float]] = {}
        for target, group in groupby(self.stretches, lambda stretch: stretch.target):
            found.setdefault(target, []).append(sum(each.end - each.start for each in group))
        return found

    def blinks(self) -> list[float]:
        """When the lids shut."""
        lid = self.head.get("lid")
        if not lid or lid["joint"] not in self.joints:
            return []
        shut = (self.joints[lid["joint"]] - lid["open"]) / (lid["closed"] - lid["open"]) > SHUT
        return [*map(float, self.joints["t"][1:][shut[1:] & ~shut[:-1]])]

    def share_at_partner(self, role: str) -> float | None:
        return fmean(self.at_partner[role]) if self.at_partner[role] else None


def columns(path: Path, names: Iterable[str] = ()) -> dict[str, NDArray[np.float64]]:
    """Those of these names, or else all, as numbers."""
    found: dict[str, list[float]] = {"t": []}
    for row in rows(path):
        for name in names or row:
            found.setdefault(text_of(name), []).append(float(row[name]))
    return {name: np.array(values) for name, values in found.items()}
