"""Joint trajectories, and the curves that `joint_trajectory_controller` draws through them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Point(NamedTuple):
    """As `trajectory_msgs/JointTrajectoryPoint`: a value for each joint, or none at all."""

    time: float
    """Since the trajectory's start."""
    positions: tuple[float, ...]
    velocities: tuple[float, ...] = ()
    accelerations: tuple[float, ...] = ()
    effort: tuple[float, ...] = ()


@dataclass(frozen=True, slots=True)
class Trajectory:
    """Timed points for some joints, as in `trajectory_msgs/JointTrajectory`."""

    joints: tuple[str, ...]
    points: tuple[Point, ...]
    stamp: float = 0.0
    """When it starts; 0 means on arrival."""

    def only(self, joints: Sequence[str]) -> Trajectory:
        """The same motion for some of the joints, in their order."""
        if tuple(joints) == self.joints:
            return self
        columns = [self.joints.index(name) for name in joints]

        def pick(values: tuple[float, ...]) -> tuple[float, ...]:
            return tuple(values[i] for i in columns) if values else ()

        points = (Point(point.time, *map(pick, point[1:])) for point in self.points)
        return Trajectory(tuple(joints), tuple(points), self.stamp)

    def next_positions(self, now: float) -> dict[str, float]:
        """Those of the first point that lies ahead."""
        passed = now - (self.stamp or now)
        ahead = next((point for point in self.points if point.time > passed + 1e-6), self.points[0])
        return dict(zip(self.joints, ahead.positions, strict=True))

    def sample(self, time: float, start: Point) -> Point:
        """The set point `time` after the start, for a controller that took over at `start`."""
        before = start
        for point in self.points:
            if time < point.time - 1e-9:
                return interpolate(before, point, time)
            before = point
        still = (0.0,) * len(self.joints)
        ended = time > before.time + 1e-9
        velocities = still if ended else before.velocities or still
        return Point(time, before.positions, velocities, () if ended else before.accelerations)


def interpolate(a: Point, b: Point, time: float) -> Point:
    """Linear between positions, cubic with velocities, and quintic with accelerations too."""
    span, t = b.time - a.time, time - a.time
    if t <= 0:
        return a._replace(time=time)
    if a.velocities and b.velocities and b.accelerations:
        return _quintic(a, b, time)
    if a[1:3] == b[1:3] and a.velocities and not any(a.velocities):
        return Point(time, a.positions, a.velocities)
    positions, velocities = [], []
    if a.velocities and b.velocities:
        for p, v, q, w in zip(a.positions, a.velocities, b.positions, b.velocities, strict=True):
            mean = (q - p) / span
            square, cube = (3 * mean - 2 * v - w) / span, (v + w - 2 * mean) / (span * span)
            positions.append(p + t * (v + t * (square + t * cube)))
            velocities.append(v + t * (2 * square + 3 * t * cube))
    else:
        for p, q in zip(a.positions, b.positions, strict=True):
            positions.append(p + (q - p) * t / span)
            velocities.append((q - p) / span)
    return Point(time, tuple(positions), tuple(velocities))


class Quintic:
    """The curve of least jerk between two states, each a position, velocity and acceleration."""

    __slots__ = ("_terms",)

    def __init__(self, start: Sequence[float], end: Sequence[float], span: float) -> None:
        (p, v, a), (q, w, b) = start, end
        gap = (q - p - v * span - a * span**2 / 2) / span**3
        speed, push = (w - v - a * span) / span**2, (b - a) / span
        self._terms = (
            p,
            v,
            a / 2,
            10 * gap - 4 * speed + push / 2,
            (-15 * gap + 7 * speed - push) / span,
            (6 * gap - 3 * speed + push / 2) / span**2,
        )

    def at(self, t: float) -> tuple[float, float, float]:
        a, b, c, d, e, f = self._terms
        return (
            a + t * (b + t * (c + t * (d + t * (e + t * f)))),
            b + t * (2 * c + t * (3 * d + t * (4 * e + t * 5 * f))),
            2 * c + t * (6 * d + t * (12 * e + t * 20 * f)),
        )


def _quintic(a: Point, b: Point, time: float) -> Point:
    accelerations = a.accelerations or (0.0,) * len(a.positions)
    starts = zip(a.positions, a.velocities, accelerations, strict=True)
    ends = zip(b.positions, b.velocities, b.accelerations, strict=True)
    curves = (Quintic(*pair, b.time - a.time) for pair in zip(starts, ends, strict=True))
    return Point(time, *zip(*(curve.at(time - a.time) for curve in curves), strict=True))
