"""Which networks to run on this image, when there is no time to run them all."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

from icu_gaze.config.params import integer, number

Kind = Literal["flow", "face", "skeleton", "face search", "body search", "shape search"]

TYPICAL_COSTS: dict[Kind, float] = {  # seconds, on one core of a recent desktop
    "flow": 0.0005,
    "face": 0.002,
    "skeleton": 0.007,
    "face search": 0.004,
    "body search": 0.008,
    "shape search": 0.009,
}
COST_EASING = 0.05  # for each job
MOST_CUT = 0.6  # of an image's time; on a slow computer, every image has waited
FRAME_JITTER = 0.2  # of the time between images; without it, jitter would bring jobs forward


@dataclass(frozen=True)
class BudgetParams:
    """The parameters `budget.*` of the `perception` node."""

    load: float = number(
        0.7, 0.05, 4, "", "The share of a core that the networks may take.", common=True
    )
    frame_time: float = number(0.05, 0.005, 2, "s", "The most that they may take on one image.")
    walker_rate: float = number(
        30, 2, 120, "Hz", "For the places of walkers, and for new arrivals."
    )
    focus_rate: float = number(15, 2, 120, "Hz", "For the face of the person in focus.")
    face_rate: float = number(7.5, 2, 120, "Hz", "For everyone else's face.")
    arm_rate: float = number(10, 1, 120, "Hz", "For the skeletons of people who move their arms.")
    busy_arms: int = integer(2, 0, 20, "How many people get that rate at once.")
    small_group: int = integer(4, 0, 50, "With no more than this many in view, one more does.")
    arm_shift: float = number(0.06, 0.01, 1, "m", "A wrist that shifts this far has moved.")
    arm_time: float = number(1, 0, 10, "s", "How long arms keep that rate after they come to rest.")
    turned_rate: float = number(6, 2, 120, "Hz", "For people who show no face, and stand still.")
    skeleton_period: float = number(0.44, 0.01, 5, "s", "For all other skeletons.")
    arrival_time: float = number(0.3, 0, 10, "s", "How long someone counts as a new arrival.")


class Job(NamedTuple):
    """One run of a network that is wanted every `period` seconds."""

    kind: Kind
    target: Hashable
    period: float
    weight: float = 1.0


class Scheduler:
    """Chooses the jobs for each image, within the budget."""

    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        """With a clock it learns what jobs cost here. Without, it counts, and is repeatable."""
        self._clock = clock
        self._costs = dict(TYPICAL_COSTS)
        self._done: dict[tuple[Kind, Hashable], float] = {}
        self._stamp: float | None = None

    def choose(
        self, jobs: Iterable[Job], stamp: float, params: BudgetParams, waited: float = 0.0
    ) -> list[Job]:
        """The jobs that cannot wait for the next image, most overdue first, while time lasts.

        The time that this image has `waited` counts as spent, or the next would wait as well.
        """
        dt = 0.0 if self._stamp is None else stamp - self._stamp
        allowance = min(params.load * dt, params.frame_time) if dt > 0 else params.frame_time
        allowance -= min(waited, MOST_CUT * allowance)
        self._stamp, next_image = stamp, stamp + (1 - FRAME_JITTER) * dt
        jobs = list(jobs)
        self._done = {job[:2]: self._done.get(job[:2], stamp - 1.5 * job.period) for job in jobs}

        def lateness(job: Job) -> float:
            return (next_image - self._done[job[:2]]) / job.period

        chosen: list[Job] = []
        for job in sorted(jobs, key=lambda job: -lateness(job) * job.weight):
            if lateness(job) > 1 and (self._costs[job.kind] <= allowance or not chosen):
                allowance -= self._costs[job.kind]
                self._done[job[:2]] = stamp
                chosen.append(job)
        return chosen

    @contextmanager
    def timing(self, job: Job) -> Iterator[None]:
        start = self._clock() if self._clock else 0.0
        yield
        if self._clock:
            self._costs[job.kind] += COST_EASING * (self._clock() - start - self._costs[job.kind])
