"""The one loop of every run in one process. Only its source, body, clock and sinks differ."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from threading import RLock
from typing import Protocol

from icu_gaze.core.events import Events
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People, restamped
from icu_gaze.core.problems import Outcome
from icu_gaze.head.trajectory import Trajectory
from icu_gaze.session.clocks import Clock
from icu_gaze.session.input_guards import InputWatchdog, JointGuard
from icu_gaze.session.pipeline import Message, Pipeline

FIXED_FRAME = "odom"


@dataclass(frozen=True, slots=True)
class Decision:
    """One step of evaluation and attention in a run."""

    t: float
    """When it was made, which is the camera's latency after its stamp."""
    events: Events
    focus: Focus
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    """Of the commanded looks that ended in it, by id."""
    people: People | None = None
    """What it was made of, unless nothing came."""


@dataclass(frozen=True, slots=True)
class Tick:
    """One step of expression in a run: each joint, as commanded and as measured."""

    t: float
    commanded: Mapping[str, float]
    measured: Mapping[str, float]


Sink = Callable[[Decision | Tick], None]


class Source(Protocol):
    """Where people and side inputs come from. Its times count from the run's start."""

    def next_time(self) -> float | None:
        """Nothing more comes before this time. None once it has ended."""

    def deliver(self, session: "Session", t: float) -> Iterable[Decision | None]:
        """Hand over all that has come by `t`, and give the decisions that were made of it."""

    def base(self, t: float) -> Pose:
        """The URDF's root in the fixed frame."""


class Body(Protocol):
    """Whatever follows the trajectories: simulated servos, real ones, or a script's own."""

    positions: dict[str, float]
    """Of the joints for which they are known."""
    commanded: dict[str, float]

    def advance(self, t: float) -> None: ...

    def command(self, trajectory: Trajectory, t: float) -> None: ...


class Session:
    """Steps a pipeline. Iterating over it gives each decision and each tick, in order."""

    def __init__(
        self,
        pipeline: Pipeline,
        source: Source,
        body: Body,
        clock: Clock,
        sinks: Sequence[Sink] = (),
        input_timeout: float | None = None,
        lock: AbstractContextManager[object] | None = None,
    ) -> None:
        """With an `input_timeout`, the head rests when no people have come for that long."""
        self.pipeline, self.source, self.body, self.clock = pipeline, source, body, clock
        self.joints = pipeline.head.rest | body.positions
        """Where each joint was last known to be."""
        self.is_paused: Callable[[], bool] = lambda: False
        """Meanwhile nothing is commanded. Motion then starts again from the measured joints."""
        self.coast: Callable[[float, float], None] = lambda t, tick: None
        """Is called at a tick without a command, for a body that has no controller to go on."""
        self._sinks, self.input_timeout = sinks, input_timeout
        self._watchdog, self._joint_guard = InputWatchdog(), JointGuard(body.positions)
        self._lock, self._has_decided = lock or RLock(), False

    def __iter__(self) -> Iterator[Decision | Tick]:
        rate = self.pipeline.animator.params.rate
        for t, is_tick in self.clock.instants(
            rate, self.source.next_time, lambda: self._has_decided
        ):
            with self._lock:
                decisions = [each for each in self._decisions(t) if each]
            records: list[Decision | Tick] = (
                [*decisions, self._move(t)] if is_tick else [*decisions]
            )
            for record in records:
                for sink in self._sinks:
                    sink(record)
                yield record

    def tell(self, message: Message) -> None:
        """It may be called from any thread."""
        with self._lock:
            self.pipeline.tell(message)

    def see(self, people: People, t: float) -> Decision | None:
        """Decide on the people that came at `t`, unless they are out of order."""
        stamp = self._watchdog.admit(people.stamp, t)
        return None if stamp is None else self._decide(restamped(people, stamp), t)

    def _decisions(self, t: float) -> Iterator[Decision | None]:
        for decision in self.source.deliver(self, t):
            self._has_decided = True
            yield decision
        if self.input_timeout and self._watchdog.stands_in(t, self.input_timeout):
            yield self._decide(People(t, FIXED_FRAME), t, blind=True)

    def _decide(self, people: People, t: float, *, blind: bool = False) -> Decision:
        self.joints |= self.body.positions
        events = self.pipeline.evaluate(people, self.joints, self.source.base(t))
        events = replace(events, blind=True) if blind else events
        focus = self.pipeline.attend(events)
        outcomes = self.pipeline.attention.commands.outcomes
        return Decision(t, events, focus, outcomes, None if blind else people)

    def _move(self, t: float) -> Tick:
        body, animator, now = self.body, self.pipeline.animator, self.clock.start + t
        body.advance(now)
        self.joints |= body.positions
        with self._lock:  # not around the body's calls, which may wait for a thread that tells
            may_move = self._joint_guard.lets_move(
                animator, {} if self.is_paused() else body.positions
            )
            trajectory = may_move and self.pipeline.move(now, body.positions, self.source.base(t))
        if trajectory:
            body.command(animator.stamped(trajectory), now)
        else:
            self.coast(now, 1 / animator.params.rate)
        return Tick(t, dict(body.commanded), dict(self.joints))
