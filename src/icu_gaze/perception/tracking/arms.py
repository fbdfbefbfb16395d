"""The recent past of an arm: the evidence for a hand's velocity and for gestures."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Z_AXIS, Vec3
from icu_gaze.core.people import Hand, Keypoint, Ray

HISTORY = 4.0  # seconds: the longest window that a parameter may ask for
FROM_BEHIND = 0.3  # cosine of the angle between where a chest faces and the line of sight


@dataclass(frozen=True)
class HandParams:
    """The parameters `tracking.hands.*` of the `perception` node."""

    confidence: float = number(0.6, 0, 1, "", "The least confidence of a wrist that is believed.")
    window: float = number(0.2, 0.05, 1, "s", "The time over which a hand's velocity is taken.")
    jitter: float = number(0.03, 0, 0.3, "m", "A hand that shifts less than this is still.")
    depth_jitter: float = number(
        0.1, 0, 1, "m", "The same along the line of sight, where skeletons are least sure."
    )
    hold: float = number(0.7, 0.05, 3, "s", "How long a skeleton and its gestures stay valid.")


class Posture(NamedTuple):
    """An arm at one moment, in the fixed frame."""

    stamp: float
    eyes: Vec3
    shoulder: Vec3
    elbow: Vec3
    wrist: Vec3
    outward: Vec3
    """Along the shoulders, away from the body on this side."""
    sight: Vec3
    """From the camera towards the person."""
    clear: bool
    """Whether the forearm's slope can be believed: the elbow shows, and not from behind."""
    other_shoulder: Vec3
    other_wrist: Vec3 | None
    fingertip: Vec3 | None
    """Of an open palm that is shown to the camera."""


class Arm:
    """The recent postures of one arm."""

    def __init__(self, side: Literal["left", "right"]) -> None:
        self.side = side
        self.ray: Ray | None = None
        """Along which it points."""
        self._postures: deque[Posture] = deque()
        other = "right" if side == "left" else "left"
        self._names = (f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist", f"{other}_shoulder")
        self._other_wrist = f"{other}_wrist"

    def see(
        self,
        stamp: float,
        points: Mapping[str, Keypoint],
        eyes: Vec3,
        sight: Vec3,
        params: HandParams,
        fingertip: Vec3 | None = None,
    ) -> None:
        if not all(name in points for name in self._names):
            return
        shoulder, elbow, wrist, opposite = (points[name] for name in self._names)
        if wrist.confidence < params.confidence and fingertip is None:
            return
        if self._postures and stamp - self._postures[-1].stamp > params.hold:
            self._postures.clear()
        joints = shoulder.position, elbow.position, wrist.position
        outward = (shoulder.position - opposite.position).unit()
        facing = outward.cross(Z_AXIS) * (1 if self.side == "left" else -1)
        clear = elbow.confidence >= params.confidence / 2 and facing.dot(sight) < FROM_BEHIND
        other = points.get(self._other_wrist)
        beside = other.position if other and other.confidence >= params.confidence / 2 else None
        self._postures.append(
            Posture(
                stamp, eyes, *joints, outward, sight, clear, opposite.position, beside, fingertip
            )
        )
        while stamp - self._postures[0].stamp > HISTORY:
            self._postures.popleft()

    @property
    def latest(self) -> Posture:
        return self._postures[-1]

    def is_seen(self, stamp: float, params: HandParams) -> bool:
        return bool(self._postures) and stamp - self.latest.stamp <= params.hold

    def is_known(self, stamp: float, params: HandParams) -> bool:
        """One sighting is not enough: the model invents wrists that it cannot see."""
        return len(self._postures) > 1 and self.is_seen(stamp, params)

    def recent(self, duration: float) -> list[Posture]:
        """The fewest postures that span the last `duration`, or all there are; oldest first."""
        postures: list[Posture] = []
        for posture in reversed(self._postures):
            postures.append(posture)
            if postures[0].stamp - posture.stamp >= duration - 1e-6:
                break
        return postures[::-1]

    def hand(self, params: HandParams) -> Hand:
        postures = self.recent(params.window)
        span = postures[-1].stamp - postures[0].stamp
        velocity, sight = _slope(postures), postures[-1].sight
        along = sight * velocity.dot(sight)
        across = _beyond(velocity - along, params.jitter / span)
        return Hand(
            self.side, postures[-1].wrist, across + _beyond(along, params.depth_jitter / span)
        )


def _slope(postures: list[Posture]) -> Vec3:
    """The wrist's velocity, by least squares."""
    middle = sum(posture.stamp for posture in postures) / len(postures)
    x = y = z = spread = 0.0
    for posture in postures:
        lead, wrist = posture.stamp - middle, posture.wrist - postures[0].wrist
        x, y, z = x + lead * wrist.x, y + lead * wrist.y, z + lead * wrist.z
        spread += lead * lead
    return Vec3(x, y, z) * (1 / spread)


def _beyond(velocity: Vec3, noise: float) -> Vec3:
    """What is left once the noise's power is taken out."""
    speed = velocity.norm()
    return velocity * math.sqrt(1 - (noise / speed) ** 2) if speed > noise else Vec3()
