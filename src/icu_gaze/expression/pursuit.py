"""The point to look at: the focus, brought up to the present and rid of its noise.

A moving target is pursued smoothly, with a saccade to catch up when it gets away. A still one is
averaged for a moment and then held, since a servo that follows noise hums.
"""

import math
from dataclasses import dataclass

from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Vec3, clamp, easing
from icu_gaze.core.params import number, switch

EYE_SPACING = 0.07  # m; it turns a difference in distance into one of vergence
NEAREST = 0.1  # m
SPEED_SMOOTHING = 0.1  # s
STOPPING_TIME = 0.3  # s of stillness that end a pursuit
MAX_ACCELERATION = 4.0  # m/s²; nobody sets off faster, so more is a glitch of the tracker


@dataclass(frozen=True)
class PursuitParams:
    predict: bool = switch(True, "Look where a moving target is now, not where it was measured.")
    horizon: float = number(0.5, 0, 2, "s", "The longest delay to predict across.")
    acceleration_gain: float = number(
        0.7, 0, 1, "", "How far to trust that a target keeps speeding up or slowing down."
    )
    acceleration_time: float = number(0.15, 0.02, 2, "s", "Time over which that is averaged.")
    smoothing: float = number(0.04, 0, 1, "s", "Time in which pursuit corrects a small error.")
    catch_up: float = number(0.05, 0.005, 1, "rad", "A larger error is corrected by a saccade.")
    saccade_gap: float = number(0.2, 0, 2, "s", "The least time between two such saccades.")
    start_speed: float = number(0.08, 0, 2, "rad/s", "A faster target is pursued.")
    start_distance: float = number(0.026, 0, 0.5, "rad", "So is one that strays further.")
    settle_time: float = number(1, 0.3, 10, "s", "How long a still target is averaged, then held.")
    dead_band: float = number(0.006, 0, 0.2, "rad", "How far that average may drift unheeded.")


def apart(a: Vec3, b: Vec3, eyes: Vec3) -> float:
    """The angle between two points as seen from `eyes`, vergence included."""
    a, b = a - eyes, b - eyes
    nearer = 1 / max(a.norm(), NEAREST) - 1 / max(b.norm(), NEAREST)
    return math.hypot(a.angle_to(b), EYE_SPACING * nearer)


class Pursuit:
    """Follows one target, in the fixed frame."""

    def __init__(self, t: float, focus: Focus, lead: float, params: PursuitParams) -> None:
        self.velocity = self.slew = Vec3()
        """Of the target, and of `point`, which also makes up for errors."""
        self.leap = 0.0
        """The angle by which `point` jumped in this step."""
        self.moving = False
        self._trend = focus.velocity
        self._acceleration = Vec3()
        self._latest = focus
        self._mean = self._held = focus.position
        self._still_for = 0.0
        self._leapt_at = t
        self.point = self._predict(t, focus, lead, params)[0]

    def step(
        self, t: float, dt: float, focus: Focus, eyes: Vec3, lead: float, params: PursuitParams
    ) -> None:
        """Aim `lead` seconds ahead, to make up for the servos."""
        self.point += self.slew * dt
        self._watch_velocity(focus, params)
        self._watch_stillness(t, dt, focus, eyes, params)
        goal, self.velocity = self._held, Vec3()
        if self._still_for < STOPPING_TIME:
            goal, self.velocity = self._predict(t, focus, lead, params)
        error, self.leap = apart(goal, self.point, eyes), 0.0
        # Waiting out the gap for a gross error would send the eyes sliding across the room.
        may_leap = t - self._leapt_at >= params.saccade_gap or error > 3 * params.catch_up
        if error > params.catch_up and may_leap:
            self.point, self.leap, self._leapt_at = goal, error, t
        elif error < 1e-6:
            self.point = goal
        self.slew = self.velocity
        if dt:
            self.slew += (goal - self.point) * (easing(dt, params.smoothing) / dt)

    def _predict(
        self, t: float, focus: Focus, lead: float, params: PursuitParams
    ) -> tuple[Vec3, Vec3]:
        if not params.predict:
            return focus.position, Vec3()
        age = t + lead - focus.measured
        ahead = clamp(age, 0.0, params.horizon)
        gained = self._acceleration * (params.acceleration_gain * ahead)
        position = focus.position + (focus.velocity + gained * 0.5) * ahead
        return position, focus.velocity + gained if age < params.horizon else Vec3()

    def _watch_velocity(self, focus: Focus, params: PursuitParams) -> None:
        dt = focus.measured - self._latest.measured
        if dt > 0:
            change = (focus.velocity - self._latest.velocity) * (1 / max(dt, 1e-3))
            change *= MAX_ACCELERATION / max(MAX_ACCELERATION, change.norm())
            self._acceleration = self._acceleration.toward(
                change, easing(dt, params.acceleration_time)
            )
        self._latest = focus

    def _watch_stillness(
        self, t: float, dt: float, focus: Focus, eyes: Vec3, params: PursuitParams
    ) -> None:
        self._trend = self._trend.toward(focus.velocity, easing(dt, SPEED_SMOOTHING))
        speed = self._trend.norm() / max(focus.position.distance(eyes), NEAREST)
        self.moving = speed > params.start_speed and t - focus.measured < params.horizon
        if self.moving or apart(focus.position, self._mean, eyes) > params.start_distance:
            self._mean, self._still_for = focus.position, 0.0
        elif dt:
            self._still_for += dt
            share = min(1.0, dt / min(self._still_for, params.settle_time))
            self._mean = self._mean.toward(focus.position, share)
        settled = self._still_for > params.settle_time
        if settled and apart(self._mean, self._held, eyes) > params.dead_band:
            self._still_for, settled = STOPPING_TIME, False
        if not settled:
            self._held = self._mean
