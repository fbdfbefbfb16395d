"""A run's people and gaze, at even steps."""

from pathlib import Path

import numpy as np

from icu_gaze.analysis.scoring import NOBODY, RATE, Gaze
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.spreadsheets import text_of
from icu_gaze.recording.runs.reader import rows

HOLDS = 3  # steps for which a row of people.csv stands


class Timeline:
    """Its arrays have a column for each step, and a row for each of `ids`."""

    def __init__(self, folder: Path, name: str = "") -> None:
        name = name or str(folder)
        focus, people = list(rows(folder / "focus.csv")), list(rows(folder / "people.csv"))
        if not (focus and people):
            raise InputError(f"{name} is a run in which nobody was seen")
        try:
            self.ids = sorted({text_of(row["id"]) for row in people})
            number = {id_: i for i, id_ in enumerate(self.ids)}
            times = np.array([float(row["t"]) for row in focus])
            steps = np.arange(round(times[-1] * RATE) + 1)
            targets = np.array([number.get(text_of(row["target"]), NOBODY) for row in focus])
            latest = np.searchsorted(times, steps / RATE + 1e-6) - 1
            self.gaze: Gaze = np.where(latest < 0, NOBODY, targets[latest])
            self.speech = np.zeros((len(self.ids), len(steps)), bool)
            self.distance = np.full(self.speech.shape, np.inf)
            self.places = np.full((*self.speech.shape, 3), np.nan)
            for row in people:
                step = round(float(row["t"]) * RATE)
                at = number[text_of(row["id"])], slice(step, step + HOLDS)
                self.speech[at], self.distance[at] = float(row["speaking"]), float(row["distance"])
                self.places[at] = [float(row[axis]) for axis in "xyz"]
        except (KeyError, ValueError) as error:
            raise InputError(f"{name} is not a run that icu wrote: {error!r:.100}") from None

    def nearest(self) -> Gaze:
        return np.where(
            np.isfinite(self.distance).any(axis=0), self.distance.argmin(axis=0), NOBODY
        )

    def turns(self, id_: str) -> list[tuple[float, float]]:
        """When each stretch of their speech starts and ends."""
        speech = self.speech[self.ids.index(id_)].astype(int)
        edges = np.flatnonzero(np.diff(speech, prepend=0, append=0)) / RATE
        return [(float(start), float(end)) for start, end in edges.reshape(-1, 2)]
