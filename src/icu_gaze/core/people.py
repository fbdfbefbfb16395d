"""People as perception reports them. The messages of the same names describe each field."""

from dataclasses import dataclass, replace
from typing import Literal

from icu_gaze.core.geometry import Quat, Vec3

KEYPOINTS = (
    "nose",
    "left_shoulder",
    "right_shoulder",
    "left_elbow",
    "right_elbow",
    "left_wrist",
    "right_wrist",
    "left_hip",
    "right_hip",
)
POINTED_AT = "pointed_at"
"""One more keypoint, where a depth camera has found a surface along the pointing ray."""


@dataclass(frozen=True, slots=True)
class Keypoint:
    """One named point of a skeleton."""

    name: str
    position: Vec3
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Hand:
    """Where one hand is, and how it moves."""

    side: Literal["left", "right"]
    position: Vec3
    velocity: Vec3 = Vec3()


@dataclass(frozen=True, slots=True)
class Ray:
    """A half-line, such as the one along which someone points."""

    origin: Vec3
    direction: Vec3


@dataclass(frozen=True, slots=True)
class Person:
    """One tracked person. The position is between their eyes, in the fixed frame."""

    id: str
    position: Vec3
    velocity: Vec3 = Vec3()
    orientation: Quat | None = None
    visible: bool = True
    last_seen: float = 0.0
    skeleton: tuple[Keypoint, ...] = ()
    skeleton_stamp: float = 0.0
    hands: tuple[Hand, ...] = ()
    looking: bool = False
    speaking: bool = False
    waving: bool = False
    hand_raised: bool = False
    grabbing: bool = False
    pointing: Ray | None = None


@dataclass(frozen=True, slots=True)
class People:
    """Everyone who is seen or remembered at one moment."""

    stamp: float
    frame: str
    people: tuple[Person, ...] = ()
    head_camera_fov: float = 0.0
    unseen_voice: bool | None = None
    """Whether a voice fits nobody in view; None without a microphone. It has its own topic."""


def restamped(people: People, stamp: float) -> People:
    """The times within come from the same clock as the header's, so they move with it."""
    if not (shift := stamp - people.stamp):
        return people

    def moved(time: float) -> float:
        return min(time + shift, stamp) if time else 0.0

    persons = (
        replace(each, last_seen=moved(each.last_seen), skeleton_stamp=moved(each.skeleton_stamp))
        for each in people.people
    )
    return replace(people, stamp=stamp, people=tuple(persons))
