"""The parts of a run in one process. Each bears the name of the node that does its job with ROS."""

import logging
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from threading import RLock
from typing import Any, Generic, TypeVar

from icu_gaze.config.params import tuned
from icu_gaze.core.errors import not_among
from icu_gaze.core.health import Health

P = TypeVar("P")
Status = tuple[int, str, list[tuple[str, str]]]
REPORT_PERIOD = 1.0  # seconds


@dataclass
class Part(Generic[P]):
    """One part's parameters and health."""

    params: P
    adopt: Callable[[P], object] = lambda _: None
    """Hands new parameters on, or refuses them with `InputError`."""
    check_health: Callable[[], None] = lambda: None
    health: Health = field(default_factory=lambda: Health(logging.getLogger()))
    statuses: deque[Status] = field(default_factory=lambda: deque(maxlen=2))
    """The latest two. A problem that only one of them has was an incident."""


class Parts(dict[str, Part[Any]]):
    """By name. Any thread may change their parameters."""

    def __init__(self) -> None:
        self.lock = RLock()
        """The stages step under it, so that no step sees two sets of parameters."""
        self._reported = -REPORT_PERIOD

    def __missing__(self, name: str) -> Part[Any]:
        raise not_among("node", name, self)

    def add(self, name: str, params: P) -> Part[P]:
        return self.setdefault(name, Part(params))

    def tune(self, name: str, asked: Mapping[str, object]) -> None:
        """All of the changes or, with an `InputError`, none."""
        with self.lock:
            part = self[name]
            params, changes = tuned(part.params, asked)
            if changes:
                part.adopt(params)
                part.params = params

    def report(self, t: float) -> None:
        if t >= self._reported + REPORT_PERIOD:
            self._reported = t
            for part in self.values():
                part.check_health()
                part.statuses.append(part.health.status())
