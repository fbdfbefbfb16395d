"""What a face shows over time: looking at the robot, and speaking."""

import math
from collections import deque
from dataclasses import dataclass

from icu_gaze.core.geometry import X_AXIS, Quat, Vec3, easing, wrap_angle
from icu_gaze.core.params import number


@dataclass(frozen=True)
class LookingParams:
    angle: float = number(
        0.35, 0.02, 1.5, "rad", "A head turned less than this from the robot is looking at it."
    )
    hysteresis: float = number(0.07, 0, 0.5, "rad", "How much further it must turn to stop.")
    pitch_weight: float = number(
        0.6, 0, 1, "", "How much a tilt counts beside a turn: people look down with their eyes."
    )
    smoothing: float = number(0.05, 0, 2, "s", "Time constant for the head's orientation.")
    hold: float = number(0.6, 0, 5, "s", "How long an orientation lasts once the face is hidden.")


@dataclass(frozen=True)
class SpeakingParams:
    movement: float = number(
        0.012, 0.001, 0.2, "", "Deviation of the lips' gap, over the eyes' width, that is speech."
    )
    window: float = number(0.4, 0.1, 2, "s", "The time over which that deviation is taken.")
    hold: float = number(0.25, 0, 3, "s", "How long speaking lasts through a pause.")


class Looking:
    """The head's orientation, and whether it points at the robot."""

    def __init__(self) -> None:
        self.orientation: Quat | None = None
        self.active = False
        self.stamp = -math.inf

    def see(self, stamp: float, orientation: Quat, params: LookingParams) -> None:
        share = easing(stamp - self.stamp, params.smoothing)
        self.orientation = (self.orientation or orientation).toward(orientation, share)
        self.stamp = stamp

    def judge(self, stamp: float, to_robot: Vec3, params: LookingParams) -> None:
        if self.orientation is None or stamp - self.stamp > params.hold:
            self.orientation, self.active = None, False
            return
        yaw, pitch = self.orientation.rotate(X_AXIS).angles()
        robot_yaw, robot_pitch = to_robot.angles()
        turn = wrap_angle(yaw - robot_yaw) * math.cos(robot_pitch)
        away = math.hypot(turn, (pitch - robot_pitch) * params.pitch_weight)
        self.active = away < params.angle + params.hysteresis * self.active


class Speaking:
    """Speech, from a source that knows or from the lips."""

    def __init__(self) -> None:
        self._gaps: deque[tuple[float, float]] = deque()
        self._spoke = -math.inf

    def hear(self, stamp: float) -> None:
        self._spoke = stamp

    def see(self, stamp: float, gap: float, voice: bool | None, params: SpeakingParams) -> None:
        self._gaps.append((stamp, gap))
        while stamp - self._gaps[0][0] > params.window and len(self._gaps) > 3:
            self._gaps.popleft()
        if len(self._gaps) < 3 or stamp - self._gaps[0][0] > 3 * params.window or voice is False:
            return
        gaps = [gap for _, gap in self._gaps]
        mean = sum(gaps) / len(gaps)
        if math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / len(gaps)) > params.movement:
            self._spoke = stamp

    def active(self, stamp: float, params: SpeakingParams) -> bool:
        return stamp - self._spoke <= params.hold
