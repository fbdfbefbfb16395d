"""When a session steps: as fast as it can, or in real time."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from threading import Event
from typing import Protocol

LONGEST_GAP = 10.0  # seconds without input that are simulated; the rest is skipped


class Clock(Protocol):
    """Chooses the times of a session's steps, which count from its start."""

    start: float
    """The stamp of that start."""

    def instants(
        self, rate: float, next_input: Callable[[], float | None], has_decided: Callable[[], bool]
    ) -> Iterator[tuple[float, bool]]:
        """Each time, and whether the joints are commanded then, as they are at `rate`."""


@dataclass
class SimulatedClock:
    """Leaps from each input or tick to the next, so that a run repeats exactly."""

    duration: float = math.inf
    start: float = 0.0
    first_tick: float | None = 0.0
    """None is the time of the first decision."""

    def instants(
        self, rate: float, next_input: Callable[[], float | None], has_decided: Callable[[], bool]
    ) -> Iterator[tuple[float, bool]]:
        origin, ticks = math.inf if self.first_tick is None else self.first_tick, 0
        while (due := next_input()) is not None:
            if origin + ticks / rate < due - LONGEST_GAP:
                origin, ticks = due - LONGEST_GAP, 0
            if (t := min(tick := origin + ticks / rate, due)) >= self.duration:
                return
            yield t, t == tick
            ticks += t == tick
            if origin == math.inf and has_decided():
                origin = t


class WallClock:
    """Ticks in real time until it is stopped. Inputs are taken at the next tick."""

    start = 0.0

    def __init__(self) -> None:
        self.stopped, self._began = Event(), time.monotonic()
        self.first_tick = math.inf
        self.rate = math.nan
        """It may be changed while the clock ticks."""

    def now(self) -> float:
        return time.monotonic() - self._began

    def instants(self, rate: float, *_: object) -> Iterator[tuple[float, bool]]:
        due, self.rate, self.first_tick = 0.0, rate, self.now()
        while not self.stopped.wait(due - self.now()):
            t = self.now()
            due = max(due + 1 / self.rate, t)
            yield t, True
