"""Pointing a ray with a few hinges, whatever their order, signs and offsets.

Everything is described once, with the head at rest, in one frame. A pose is then just a turn about
each hinge in order (the product of exponentials), and the URDF's own frames no longer matter.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from icu_gaze.core.geometry import Pose, Quat, Vec3, clamp, wrap_angle
from icu_gaze.core.people import Ray

Role = Literal["roll", "tilt", "pan"]
ROLES: tuple[Role, ...] = ("roll", "tilt", "pan")  # about x, y and z

PERPENDICULAR = 1e-3  # the most cosine between two axes that count as at right angles
SKEW_PASSES = 6  # hinges that are not at right angles need a few rounds
GIMBAL_LOCK = 0.25  # the sine of the angle from its axis within which a hinge cannot steer a ray


def role_of(axis: Vec3) -> Role:
    """What a hinge does to a face that looks along x with z up."""
    return ROLES[max(range(3), key=lambda i: abs(axis[i]))]


@dataclass(frozen=True, slots=True)
class Hinge:
    """One turning joint. Its angle is 0 at rest, and grows leftward for pan and upward for tilt."""

    joint: str
    """The driven joint that turns it."""
    role: Role
    origin: Vec3
    axis: Vec3
    gain: float
    """Angle per unit of the driven joint: 1 or -1, unless it is a mimic."""
    rest: float
    low: float
    high: float

    def angle(self, position: float) -> float:
        return (position - self.rest) * self.gain

    def position(self, angle: float) -> float:
        return self.rest + angle / self.gain

    def motion(self, angle: float) -> Pose:
        turn = Quat.about(self.axis, angle)
        return Pose(self.origin - turn.rotate(self.origin), turn)

    def turn(self, point: Vec3, angle: float) -> Vec3:
        return self.origin + Quat.about(self.axis, angle).rotate(point - self.origin)


class _Sweep:
    """A ray as seen down the axis of a hinge that turns it."""

    def __init__(self, hinge: Hinge, ray: Ray) -> None:
        self._hinge = hinge
        self._side = hinge.axis.cross(ray.direction)
        self._ahead = self._side.cross(hinge.axis)
        self._centre = hinge.origin.dot(self._ahead), hinge.origin.dot(self._side)
        self._miss = (ray.origin - hinge.origin).dot(self._side)  # by which it passes the axis
        self._authority = min(1.0, self._side.dot(self._side) / GIMBAL_LOCK**2)

    def angle_to(self, point: Vec3, near: float) -> float:
        """The angle, nearest to `near`, at which the ray meets `point`."""
        x, y = point.dot(self._ahead) - self._centre[0], point.dot(self._side) - self._centre[1]
        angle = math.atan2(y, x) - math.asin(clamp(self._miss / (math.hypot(x, y) or 1), -1, 1))
        angle = near + wrap_angle(angle - near)
        return clamp(angle, self._hinge.low, self._hinge.high) * self._authority


class Chain:
    """Hinges, the outermost first, that carry a ray."""

    def __init__(self, hinges: Sequence[Hinge], ray: Ray) -> None:
        self.hinges = tuple(hinges)
        self.ray = ray
        self.by_role = {hinge.role: hinge for hinge in hinges}
        self._sweeps = [_Sweep(hinge, ray) for hinge in hinges]
        axes = [hinge.axis for hinge in hinges if hinge.role != "roll"]
        self._square = all(
            abs(a.dot(b)) < PERPENDICULAR for a, b in combinations([*axes, ray.direction], 2)
        )

    def reach(self, role: Role) -> tuple[float, float]:
        hinge = self.by_role.get(role)
        return (hinge.low, hinge.high) if hinge else (0.0, 0.0)

    def motion(self, positions: Mapping[str, float]) -> Pose:
        """How what the chain carries has moved from rest."""
        pose = None
        for hinge in self.hinges:
            if angle := hinge.angle(positions[hinge.joint]):
                pose = hinge.motion(angle) if pose is None else pose @ hinge.motion(angle)
        return pose or Pose()

    def aim(self, point: Vec3, *, near_pan: float = 0.0, roll: float = 0.0) -> dict[str, float]:
        """Joint positions that put the ray through `point`, or as near as the limits allow.

        The answer depends on the arguments alone, so a still point can never give a moving head.
        """
        start = {"pan": near_pan, "tilt": 0.0, "roll": roll}
        angles = [clamp(start[h.role], h.low, h.high) for h in self.hinges]
        for _ in range(1 if self._square and not roll else SKEW_PASSES):
            seen = point
            for i, hinge in enumerate(self.hinges):
                if hinge.role != "roll":
                    angles[i] = self._sweep(i, angles).angle_to(seen, angles[i])
                if angles[i] and hinge is not self.hinges[-1]:
                    seen = hinge.turn(seen, -angles[i])
        return {h.joint: h.position(angle) for h, angle in zip(self.hinges, angles, strict=True)}

    def _sweep(self, index: int, angles: Sequence[float]) -> _Sweep:
        """The ray at one hinge, as the hinges within have turned it."""
        if not any(angles[index + 1 :]):
            return self._sweeps[index]
        ray = self.ray
        for i in range(len(angles) - 1, index, -1):
            motion = self.hinges[i].motion(angles[i])
            ray = Ray(motion.apply(ray.origin), motion.orientation.rotate(ray.direction))
        return _Sweep(self.hinges[index], ray)
