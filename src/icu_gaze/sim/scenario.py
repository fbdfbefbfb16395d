"""A scenario: who is where and doing what, as functions of time."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Annotated, Literal

from icu_gaze.config.yaml_files import between
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.requests import Conversation, Gesture, LookAt, Speech
from icu_gaze.core.signals import Signal
from icu_gaze.core.task import ObjectOfInterest, Sound, TaskProgress


@dataclass(frozen=True)
class Path:
    """Straight lines between timed points. Beyond its ends it stays still."""

    times: tuple[float, ...] = ()
    points: tuple[Vec3, ...] = ()

    @staticmethod
    def still(point: Vec3) -> "Path":
        """There throughout."""
        return Path((-1e9, 1e9), (point, point))

    def covers(self, t: float) -> bool:
        return bool(self.times) and self.times[0] <= t <= self.times[-1]

    def at(self, t: float) -> Vec3:
        if self.points[0] is self.points[-1] and len(self.points) <= 2:
            return self.points[0]
        after = bisect_right(self.times, t)
        if after in (0, len(self.times)):
            return self.points[max(after - 1, 0)]
        start, end = self.times[after - 1 : after + 1]
        return self.points[after - 1].toward(self.points[after], (t - start) / (end - start))

    def velocity(self, t: float, window: float = 0.02) -> Vec3:
        return (self.at(t + window / 2) - self.at(t - window / 2)) * (1 / window)


@dataclass(frozen=True)
class Intervals:
    """Stretches of time that do not overlap, each perhaps about a point."""

    starts: tuple[float, ...] = ()
    ends: tuple[float, ...] = ()
    points: tuple[Vec3, ...] = ()

    def __contains__(self, t: float) -> bool:
        return self._index(t) is not None

    def point(self, t: float) -> Vec3 | None:
        index = self._index(t)
        return None if index is None else self.points[index]

    def _index(self, t: float) -> int | None:
        index = bisect_right(self.starts, t) - 1
        return index if index >= 0 and t < self.ends[index] else None


@dataclass(frozen=True)
class ScriptedPerson:
    """One person of a scenario, with their path and conduct."""

    id: str
    path: Path
    looking: Intervals = Intervals()
    speaking: Intervals = Intervals()
    waving: Intervals = Intervals()
    hand_raised: Intervals = Intervals()
    grabbing: Intervals = Intervals()
    pointing: Intervals = Intervals()
    facing: Intervals = Intervals()
    left_hand: Path = Path()
    right_hand: Path = Path()
    looking_at: tuple[tuple[str, Intervals], ...] = ()
    """Other people, by id."""


@dataclass(frozen=True)
class Prop:
    """One object of a scenario, with its path."""

    object: ObjectOfInterest
    path: Path


@dataclass(frozen=True)
class CameraSetup:
    """The simulated camera's place, view and faults."""

    mount: Literal["fixed", "head"] = "fixed"
    hfov_deg: Annotated[float, between(1, 360)] = 0.0
    """0 stands for all round if it is fixed, and for a webcam's view on the head."""
    latency: Annotated[float, between(0, 10)] = 0.0
    noise_deg: Annotated[float, between(0, 45)] = 0.0
    rate: Annotated[float, between(1, 200)] = 30.0
    skeleton_rate: Annotated[float, between(2, 200)] = 10.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "hfov_deg", self.hfov_deg or (70.0 if self.on_head else 360.0))

    @property
    def on_head(self) -> bool:
        return self.mount == "head"


ScriptedInput = TaskProgress | Speech | LookAt | Sound | Emotion | Signal | Conversation | Gesture


@dataclass(frozen=True)
class Scenario:
    """The people, objects and messages of a simulation, over time."""

    duration: float
    camera: CameraSetup = CameraSetup()
    people: tuple[ScriptedPerson, ...] = ()
    objects: tuple[Prop, ...] = ()
    base: Path = Path((0.0,), (Vec3(),))
    """Its points are x, y and yaw."""
    script: tuple[tuple[float, ScriptedInput], ...] = ()
    """What other software says, and when, in order."""

    @property
    def drives(self) -> bool:
        return any(point != Vec3() for point in self.base.points)

    def base_pose(self, t: float, height: float = 0.0) -> Pose:
        x, y, yaw = self.base.at(t)
        return Pose(Vec3(x, y, height), Quat.about(Z_AXIS, yaw))
