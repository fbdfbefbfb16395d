"""A run's people and gaze, at even steps."""

import numpy as np

from icu_gaze.analysis.scoring import NOBODY, RATE, Gaze
from icu_gaze.core.errors import InputError
from icu_gaze.recording.runs.reader import Run

HOLDS = 3  # steps for which a row of people.csv stands


class Timeline:
    """Its arrays have a column for each step, and a row for each of `ids`."""

    def __init__(self, run: Run) -> None:
        if not run.people:
            raise InputError(f"{run.name} is a run in which nobody was seen")
        self.ids = sorted({row.id for row in run.people})
        number = {id_: i for i, id_ in enumerate(self.ids)}
        with run.parsing():
            steps = np.arange(round(run.duration * RATE) + 1)
            starts = [round(row.t * RATE) for row in run.people]
        targets = np.array([number.get(row.looks_at, NOBODY) for row in run.focus])
        latest = np.searchsorted([row.t for row in run.focus], steps / RATE + 1e-6) - 1
        self.gaze: Gaze = np.where(latest < 0, NOBODY, targets[latest])
        self.speech = np.zeros((len(self.ids), len(steps)), bool)
        self.distance = np.full(self.speech.shape, np.inf)
        for row, start in zip(run.people, starts, strict=True):
            at = number[row.id], slice(start, start + HOLDS)
            self.speech[at], self.distance[at] = row.speaking, row.distance

    def nearest(self) -> Gaze:
        return np.where(
            np.isfinite(self.distance).any(axis=0), self.distance.argmin(axis=0), NOBODY
        )

    def turns(self, id_: str) -> list[tuple[float, float]]:
        """When each stretch of their speech starts and ends."""
        speech = self.speech[self.ids.index(id_)].astype(int)
        edges = np.flatnonzero(np.diff(speech, prepend=0, append=0)) / RATE
        return [(float(start), float(end)) for start, end in edges.reshape(-1, 2)]
