"""What ros2_control's `joint_trajectory_controller` does with a message, from Humble on.

It is set up as in config/controllers: no partial goals, no moving end, and each message continues
from the last set point.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from icu_gaze.core.errors import InputError, unknown
from icu_gaze.head.trajectory import Point, Trajectory

STILL = 2.0**-23  # single precision's epsilon, which the controller takes for zero


class Controller:
    """An ideal trajectory controller, which gives a set point for any moment."""

    def __init__(self, joints: Sequence[str], positions: Sequence[float]) -> None:
        self.joints = tuple(joints)
        self._start = Point(0.0, tuple(positions), (0.0,) * len(joints))
        self._trajectory = Trajectory(self.joints, ())
        self._began = 0.0

    def command(self, trajectory: Trajectory, t: float) -> None:
        """Replace the running trajectory, or raise `InputError` and keep it."""
        check(trajectory, self.joints, t)
        began = trajectory.stamp or t
        self._start = self.set_point(t)._replace(time=t - began)
        self._trajectory, self._began = trajectory.only(self.joints), began

    def set_point(self, t: float) -> Point:
        return self._trajectory.sample(t - self._began, self._start)


def check(trajectory: Trajectory, joints: Sequence[str], now: float) -> None:
    """The controller's own checks, and one more: it would pass NaN on to the hardware."""
    for name in trajectory.joints:
        if name not in joints:
            raise unknown("joint", name, joints, "wrong_head")
    if len(trajectory.joints) != len(joints) or len(set(trajectory.joints)) != len(joints):
        raise InputError(f"a trajectory must name each of {list(joints)} once", "wrong_head")
    if not trajectory.points:
        raise InputError("a trajectory needs at least one point")
    for i, point in enumerate(trajectory.points):
        _check_point(i, point, len(joints))
    for i, (before, point) in enumerate(pairwise(trajectory.points), 1):
        if point.time <= before.time:
            raise InputError(f"point {i} at {point.time:g} s is not after {before.time:g} s")
    last = trajectory.points[-1]
    for name, velocity in zip(trajectory.joints, last.velocities, strict=False):
        if abs(velocity) > STILL:
            raise InputError(f"joint '{name}' ends with a velocity of {velocity:g}, not 0")
    if trajectory.stamp and trajectory.stamp + last.time < now:
        raise InputError(f"the trajectory ended {now - trajectory.stamp - last.time:g} s ago")


def _check_point(index: int, point: Point, count: int) -> None:
    for name in ("positions", "velocities", "accelerations"):
        values = getattr(point, name)
        if len(values) != count and (values or name == "positions"):
            raise InputError(f"point {index} has {len(values)} {name} for {count} joints")
        if not math.isfinite(sum(values, point.time)):
            raise InputError(f"point {index} has {name} or a time that are not finite")
    if point.effort:
        raise InputError(f"point {index} has efforts, which a position controller refuses")
