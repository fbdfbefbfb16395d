"""What a face shows over time: looking at the robot, and speaking."""

import math
from collections import deque
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.geometry import X_AXIS, Quat, Vec3, easing, wrap_angle
from icu_gaze.perception.tracking.swings import swings

CLOSED_LIPS = 0.04  # added to every gap, so that the flicker of closed lips is no large factor
LEAD = 0.2  # seconds by which speech begins before its first syllable shows
REST = 0.8  # seconds
GAPS_KEPT = 3.0  # seconds: the longest window that a parameter may ask for


@dataclass(frozen=True)
class LookingParams:
    """The parameters `tracking.looking.*` of the `perception` node."""

    angle: float = number(
        0.31,
        0.02,
        1.5,
        "rad",
        "A head turned less than this from the robot is looking at it.",
        common=True,
    )
    hysteresis: float = number(0.05, 0, 0.5, "rad", "How much further it must turn to stop.")
    pitch_weight: float = number(
        0.6, 0, 1, "", "How much a tilt counts beside a turn: people look down with their eyes."
    )
    smoothing: float = number(0.05, 0, 2, "s", "Time constant for the head's orientation.")
    hold: float = number(0.6, 0, 5, "s", "How long an orientation lasts once the face is hidden.")


@dataclass(frozen=True)
class SpeakingParams:
    """The parameters `tracking.speaking.*` of the `perception` node."""

    movement: float = number(
        1.45, 1.05, 5, "", "The factor by which the lips' gap grows or shrinks in a syllable."
    )
    window: float = number(
        1.2, 0.3, GAPS_KEPT, "s", "The time in which lips must both open and close."
    )
    pause: float = number(0.3, 0.05, 2, "s", "Lips that rest this long have stopped.")
    hold: float = number(0.25, 0, 3, "s", "How long speaking lasts after its last sign.")
    match_deg: float = number(
        15, 0, 90, "degrees", "Someone this near a voice's bearing is speaking. 0 turns it off."
    )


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
        self.told = -math.inf
        """When a source that knows last said that they speak."""
        self._gaps: deque[tuple[float, float]] = deque()
        self._spoke = self._silent = self._began = -math.inf

    @property
    def gaps_in_speech(self) -> list[tuple[float, float]]:
        """Times and the gap's logarithm. Lips that were still said nothing of the last speaker."""
        return [each for each in self._gaps if each[0] >= self._began - LEAD]

    @property
    def rests_briefly(self) -> bool:
        """Lips may all but rest for a word or two."""
        return bool(self._gaps) and self._gaps[-1][0] - self._spoke <= REST

    def hear(self, stamp: float) -> None:
        self.told = self._spoke = stamp

    def see(self, stamp: float, gap: float, voice: bool | None, params: SpeakingParams) -> None:
        """A breath or a smile moves the lips one way. Speech moves them to and fro."""
        self._gaps.append((stamp, math.log(gap + CLOSED_LIPS)))
        while stamp - self._gaps[0][0] > GAPS_KEPT:
            self._gaps.popleft()
        recent = [each for each in self._gaps if stamp - each[0] <= params.window]
        moves = swings([gap for _, gap in recent], math.log(params.movement))
        self._silent = stamp if voice is False else self._silent
        moved = recent[moves[-1]][0] if len(moves) >= 2 else -math.inf
        # Lips that last moved before a silence do not explain the voice that follows it.
        if stamp - moved <= params.pause and moved > self._silent:
            self._began = recent[moves[0]][0] if stamp - self._spoke > REST else self._began
            self._spoke = stamp

    def active(self, stamp: float, params: SpeakingParams) -> bool:
        return stamp - self._spoke <= params.hold
