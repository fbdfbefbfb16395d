"""Where a target will be, a sensor's delay after it was measured.

The tracker's velocity is cautious, so that noise never reads as motion, and it trails a person who
turns round. It only starts this filter, which then learns velocity and acceleration from positions.
"""

import math
from dataclasses import dataclass

from icu_gaze.config.params import number, switch
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Vec3, clamp, easing

JUMP_SPEED = 3.0  # m/s off the expected velocity; that is a glitch or a new place, not a walk


@dataclass(frozen=True)
class ForecastParams:
    """The parameters `pursuit.forecast.*` of the `expression` node."""

    enabled: bool = switch(True, "Look where a moving target is now, not where it was measured.")
    horizon: float = number(0.5, 0, 2, "s", "The longest delay to predict across.")
    velocity_time: float = number(0.28, 0.02, 1, "s", "Time in which a new velocity is learnt.")
    acceleration_time: float = number(0.145, 0.1, 10, "s", "The same for an acceleration.")
    acceleration_life: float = number(0.8, 0.01, 2, "s", "How long an acceleration tends to last.")


class Forecast:
    """Learns a target's motion, and predicts its place."""

    def __init__(self, focus: Focus) -> None:
        self._latest = focus
        self._velocity, self._acceleration = focus.velocity, Vec3()

    def learn(self, focus: Focus, params: ForecastParams) -> None:
        before, self._latest = self._latest, focus
        dt = focus.measured - before.measured
        if not dt and focus.velocity == before.velocity:
            return
        if 1e-3 < dt < params.horizon:
            expected = self._velocity + self._acceleration * dt
            surprise = (focus.position - before.position) * (1 / dt) - expected
            if surprise.norm() < JUMP_SPEED:
                self._velocity = expected + surprise * easing(dt, params.velocity_time)
                self._acceleration *= math.exp(-dt / params.acceleration_life)
                self._acceleration += surprise * (easing(dt, params.acceleration_time) ** 2 / dt)
                return
        self._velocity, self._acceleration = focus.velocity, Vec3()

    def at(self, t: float, params: ForecastParams) -> tuple[Vec3, Vec3]:
        """The position and the velocity."""
        focus, velocity, acceleration = self._latest, self._velocity, self._acceleration
        if not params.enabled:
            return focus.position, Vec3()
        if focus.is_person:  # people keep to the floor, so a change of height is mostly noise
            velocity, acceleration = Vec3(*velocity[:2]), Vec3(*acceleration[:2])
        ahead = clamp(t - focus.measured, 0.0, params.horizon)
        position = focus.position + (velocity + acceleration * (ahead / 2)) * ahead
        return position, velocity + acceleration * ahead if ahead < params.horizon else Vec3()
