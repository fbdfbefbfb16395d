"""What other software says about the world and the robot's goals in it."""

from dataclasses import dataclass
from typing import Literal

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.system.limits import LONGEST_GAZE

Verdict = Literal["correct", "incorrect", "punishable", ""]


@dataclass(frozen=True, slots=True)
class ObjectOfInterest:
    """A thing that may draw the gaze. Its weight and dwell are for idle looks."""

    id: str
    position: Vec3
    velocity: Vec3 = Vec3()
    weight: float = 1.0
    dwell: float = 0.0
    dwell_spread: float = 0.0

    def __post_init__(self) -> None:
        if min(self.weight, self.dwell, self.dwell_spread) < 0:
            raise InputError(f"object '{self.id}' has a negative weight or dwell")


@dataclass(frozen=True, slots=True)
class Objects:
    """All the objects of interest, in one frame."""

    stamp: float
    frame: str
    objects: tuple[ObjectOfInterest, ...] = ()


@dataclass(frozen=True, slots=True)
class Hint:
    """The object that a user should notice. Without an object, it withdraws the hint."""

    user: str = ""
    object: str = ""
    urgent: bool = False


@dataclass(frozen=True, slots=True)
class TaskProgress:
    """What one user's act does to the robot's goals, from -1 (harm) to 1 (help)."""

    user: str = ""
    object: str = ""
    progress: float = 0.0
    done: bool = False
    verdict: Verdict = ""
    cause: str = ""
    gaze_time: float = 0.0
    hint: Hint | None = None

    def __post_init__(self) -> None:
        if not -1 <= self.progress <= 1:
            raise InputError(f"progress must be from -1 to 1, not {self.progress}")
        if not 0 <= self.gaze_time <= LONGEST_GAZE:
            raise InputError(f"gaze_time must be from 0 to {LONGEST_GAZE} s, not {self.gaze_time}")


@dataclass(frozen=True, slots=True)
class Sound:
    """A sound that was heard, by its direction."""

    direction: Vec3
    """From the head, in the fixed frame."""


NO_OBJECTS = Objects(0.0, "")
