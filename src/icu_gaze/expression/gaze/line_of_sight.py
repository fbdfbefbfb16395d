"""A target as the head sees it: in front of the face, and on one side even when it is behind."""

import math
from typing import NamedTuple

from icu_gaze.core.geometry import Vec3, wrap_angle
from icu_gaze.head.model import Head

CLEARANCE = 0.12  # m from the face, within which nothing can be looked at
SIDE_HYSTERESIS = 0.5  # rad by which the other way round must be better before the head swings


class Bearing(NamedTuple):
    """A point in the head's `home` frame. Its yaw may pass ±π, and so tells which way to turn."""

    yaw: float
    pitch: float
    distance: float

    @property
    def point(self) -> Vec3:
        return Vec3.from_angles(self.yaw, self.pitch) * self.distance


def bearing_of(head: Head, point: Vec3, near_yaw: float) -> Bearing:
    """The bearing whose yaw is nearest to `near_yaw`."""
    yaw, pitch = point.angles()
    nearest = head.neck.ray.origin.norm() + CLEARANCE
    return Bearing(near_yaw + wrap_angle(yaw - near_yaw), pitch, max(point.norm(), nearest))


def way_round(head: Head, bearing: Bearing, hysteresis: float = SIDE_HYSTERESIS) -> Bearing:
    """The same bearing, or the one a full turn away if the neck gets nearer to that."""
    low, high = head.neck.reach("pan")
    other = bearing.yaw - math.copysign(math.tau, bearing.yaw - (low + high) / 2)

    def shortfall(yaw: float) -> float:
        return max(low - yaw, yaw - high, 0.0)

    # A neck that reaches all round has no shortfall the other way, so count only half the margin.
    margin = hysteresis if shortfall(other) else hysteresis / 2
    better = shortfall(other) + margin < shortfall(bearing.yaw)
    return bearing._replace(yaw=other) if better else bearing


def eye_reach(head: Head) -> tuple[tuple[float, float], tuple[float, float]]:
    """The yaw and the pitch through which all the eyes can turn together."""
    pans, tilts = ([eye.reach(role) for eye in head.eyes] for role in ("pan", "tilt"))
    return _common(pans), _common(tilts)


def _common(ranges: list[tuple[float, float]]) -> tuple[float, float]:
    return max((r[0] for r in ranges), default=0.0), min((r[1] for r in ranges), default=0.0)
