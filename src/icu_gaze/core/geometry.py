"""Points, rotations and poses.

They are tuples of plain floats: immutable, comparable, and at this size faster than arrays.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from transforms3d import euler, quaternions

GIMBAL_LOCK = 1e-8  # rad from a pitch of 90 degrees, within which yaw and roll are one
_new = tuple.__new__  # half the cost of a NamedTuple's own constructor, where that counts


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def wrap_angle(angle: float) -> float:
    """The same angle, between -pi and pi."""
    return math.remainder(angle, math.tau)


def easing(dt: float, time_constant: float) -> float:
    """The share of the way that a first-order lag covers in `dt`, whatever the rate of steps."""
    return -math.expm1(-dt / time_constant) if time_constant > 0 else 1.0


class Vec3(NamedTuple):
    """A point or a direction, in metres."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    @staticmethod
    def from_angles(yaw: float, pitch: float) -> Vec3:
        """The unit vector `yaw` to the left of +x and `pitch` above it."""
        level = math.cos(pitch)
        return _new(Vec3, (level * math.cos(yaw), level * math.sin(yaw), math.sin(pitch)))

    def __add__(self, other: Vec3) -> Vec3:  # type: ignore[override]
        return _new(Vec3, (self.x + other.x, self.y + other.y, self.z + other.z))

    def __sub__(self, other: Vec3) -> Vec3:
        return _new(Vec3, (self.x - other.x, self.y - other.y, self.z - other.z))

    def __mul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return _new(Vec3, (self.x * factor, self.y * factor, self.z * factor))

    def __rmul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return self * factor

    def __neg__(self) -> Vec3:
        return _new(Vec3, (-self.x, -self.y, -self.z))

    def dot(self, other: Vec3) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec3) -> Vec3:
        (x, y, z), (u, v, w) = self, other
        return _new(Vec3, (y * w - z * v, z * u - x * w, x * v - y * u))

    def norm(self) -> float:
        return math.hypot(*self)

    def distance(self, other: Vec3) -> float:
        return math.dist(self, other)

    def unit(self) -> Vec3:
        """This direction at unit length. The zero vector stays zero."""
        norm = math.hypot(*self)
        return self * (1 / norm) if norm > 1e-12 else Vec3()

    def toward(self, other: Vec3, share: float) -> Vec3:
        (x, y, z), (u, v, w) = self, other
        return _new(Vec3, (x + (u - x) * share, y + (v - y) * share, z + (w - z) * share))

    def angle_to(self, other: Vec3) -> float:
        (x, y, z), (u, v, w) = self, other
        across = math.hypot(y * w - z * v, z * u - x * w, x * v - y * u)
        return math.atan2(across, x * u + y * v + z * w)

    def angles(self) -> tuple[float, float]:
        """Yaw and pitch, as `from_angles` takes them."""
        return math.atan2(self.y, self.x), math.atan2(self.z, math.hypot(self.x, self.y))

    def is_finite(self) -> bool:
        return math.isfinite(self.norm())


X_AXIS, Y_AXIS, Z_AXIS = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)


class Quat(NamedTuple):
    """A rotation, in ROS's order of components."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0

    @staticmethod
    def about(unit_axis: Vec3, angle: float) -> Quat:
        """Every joint needs it at every tick. benchmarks/rotations.py shows why it is our own."""
        (x, y, z), sine = unit_axis, math.sin(angle / 2)
        return _new(Quat, (x * sine, y * sine, z * sine, math.cos(angle / 2)))

    @staticmethod
    def from_rpy(roll: float, pitch: float, yaw: float) -> Quat:
        """URDF's convention: about the fixed x, y and z axes in turn."""
        return _from_wxyz(euler.euler2quat(roll, pitch, yaw))

    @staticmethod
    def from_matrix(matrix: ArrayLike) -> Quat:
        """The rotation nearest to a 3x3 matrix, with `w` not negative."""
        return _from_wxyz(quaternions.mat2quat(np.asarray(matrix, dtype=float)))

    @staticmethod
    def facing(direction: Vec3) -> Quat:
        """The rotation without roll that turns +x to `direction`."""
        yaw, pitch = direction.angles()
        return Quat.about(Z_AXIS, yaw) @ Quat.about(Y_AXIS, -pitch)

    def __matmul__(self, other: Quat) -> Quat:
        (x, y, z, w), (a, b, c, d) = self, other
        product = (
            w * a + x * d + y * c - z * b,
            w * b - x * c + y * d + z * a,
            w * c + x * b - y * a + z * d,
            w * d - x * a - y * b - z * c,
        )
        return _new(Quat, product)

    def inverse(self) -> Quat:
        return _new(Quat, (-self.x, -self.y, -self.z, self.w))

    def rotate(self, vector: Vec3) -> Vec3:
        (x, y, z, w), (a, b, c) = self, vector
        p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
        turned = a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p
        return _new(Vec3, turned)

    def toward(self, other: Quat, share: float) -> Quat:
        """Part of the shortest turn to `other`."""
        x, y, z, w = self.inverse() @ other
        if (sine := math.hypot(x, y, z)) <= 1e-12:
            return self
        half = share * wrap_angle(2 * math.atan2(sine, w)) / 2
        scale = math.sin(half) / sine
        return self @ _new(Quat, (x * scale, y * scale, z * scale, math.cos(half)))

    def angle_to(self, other: Quat) -> float:
        x, y, z, w = self.inverse() @ other
        return 2 * math.atan2(math.hypot(x, y, z), abs(w))

    def matrix(self) -> NDArray[np.float64]:
        return np.asarray(quaternions.quat2mat((self.w, self.x, self.y, self.z)))

    def rpy(self) -> tuple[float, float, float]:
        """Roll, pitch and yaw, as `from_rpy` takes them."""
        matrix = self.matrix()
        if math.hypot(*matrix[:2, 0]) < GIMBAL_LOCK:  # the library would take rounding for a yaw
            matrix[:2, 0] = 0.0
        roll, pitch, yaw = euler.mat2euler(matrix)
        return roll, pitch, yaw


def _from_wxyz(parts: NDArray[np.float64]) -> Quat:
    """transforms3d puts `w` first."""
    w, x, y, z = parts.tolist()
    return Quat(x, y, z, w)


class Pose(NamedTuple):
    """A frame as its parent sees it. `parent_from_a @ a_from_b` is `parent_from_b`."""

    position: Vec3 = Vec3()
    orientation: Quat = Quat()

    def __matmul__(self, other: Pose) -> Pose:
        return _new(Pose, (self.apply(other.position), self.orientation @ other.orientation))

    def apply(self, point: Vec3) -> Vec3:
        """A point of this frame, in the parent frame."""
        ((i, j, k), (x, y, z, w)), (a, b, c) = self, point  # `rotate` and a sum, in one call
        p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
        a, b, c = a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p
        return _new(Vec3, (i + a, j + b, k + c))

    def local(self, point: Vec3) -> Vec3:
        """A point of the parent frame, in this frame."""
        ((i, j, k), (x, y, z, w)), (a, b, c) = self, point
        a, b, c = a - i, b - j, c - k
        p, q, r = 2 * (z * b - y * c), 2 * (x * c - z * a), 2 * (y * a - x * b)
        turned = a + w * p - y * r + z * q, b + w * q - z * p + x * r, c + w * r - x * q + y * p
        return _new(Vec3, turned)

    def inverse(self) -> Pose:
        back = self.orientation.inverse()
        return _new(Pose, (-back.rotate(self.position), back))

    def toward(self, other: Pose, share: float) -> Pose:
        return Pose(
            self.position.toward(other.position, share),
            self.orientation.toward(other.orientation, share),
        )


OPTICAL = Pose(orientation=Quat(-0.5, 0.5, -0.5, 0.5))
"""An optical frame (z forward, x right, y down) in its body frame (x forward, y left, z up)."""
