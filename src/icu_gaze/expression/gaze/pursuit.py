"""The point to look at: the focus, brought up to the present and rid of its noise.

A moving target is pursued smoothly, with a saccade to catch up when it gets away. A still one is
averaged for a moment and then held, since a servo that follows noise hums.
"""

import math
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Vec3, easing
from icu_gaze.expression.gaze.forecast import Forecast, ForecastParams

EYE_SPACING = 0.07  # m; it turns a difference in distance into one of vergence
NEAREST = 0.1  # m
SPEED_SMOOTHING = 0.1  # s
STOPPING_TIME = 0.5  # s of stillness that end a pursuit; someone who turns round pauses for less


@dataclass(frozen=True)
class PursuitParams:
    """The parameters `pursuit.*` of the `expression` node."""

    forecast: ForecastParams = ForecastParams()
    smoothing: float = number(
        0.02, 0, 1, "s", "Time in which pursuit corrects a small error.", common=True
    )
    catch_up: float = number(0.05, 0.005, 1, "rad", "A larger error is corrected by a saccade.")
    saccade_gap: float = number(0.2, 0, 2, "s", "The least time between two such saccades.")
    start_speed: float = number(0.08, 0, 2, "rad/s", "A faster target is pursued.")
    start_distance: float = number(0.026, 0, 0.5, "rad", "So is one that strays further.")
    settle_time: float = number(
        1.2, 0.6, 10, "s", "How long a still target is averaged, then held."
    )
    dead_band: float = number(
        0.006, 0, 0.2, "rad", "How far that average may drift unheeded.", common=True
    )


def apart(a: Vec3, b: Vec3, eyes: Vec3) -> float:
    """The angle between two points as seen from `eyes`, vergence included."""
    a, b = a - eyes, b - eyes
    nearer = 1 / max(a.norm(), NEAREST) - 1 / max(b.norm(), NEAREST)
    return math.hypot(a.angle_to(b), EYE_SPACING * nearer)


class Pursuit:
    """Follows one target, in the fixed frame."""

    def __init__(self, t: float, focus: Focus) -> None:
        self.point = self._mean = self._held = focus.position
        self.slew = Vec3()
        """The velocity of `point`, which includes making up for its error."""
        self.leap = 0.0
        """The angle by which `point` jumped in this step."""
        self.moving = False
        self._trend = focus.velocity
        self._forecast = Forecast(focus)
        self._still_for = 0.0
        self._leapt_at, self._moved_at = t, -math.inf

    @property
    def velocity(self) -> Vec3:
        """The target's, smoothed."""
        return self._trend if self.moving else Vec3()

    def step(
        self, t: float, dt: float, focus: Focus, eyes: Vec3, lead: float, params: PursuitParams
    ) -> None:
        """Aim `lead` seconds ahead, to make up for the servos. The first step's `dt` is 0."""
        self.point += self.slew * dt
        self._forecast.learn(focus, params.forecast)
        self._watch_stillness(t, dt, focus, eyes, params)
        goal = focus.position if self._still_for < STOPPING_TIME else self._held
        self.slew = Vec3()
        if self.moving:
            goal, self.slew = self._forecast.at(t + lead, params.forecast)
        error, self.leap = apart(goal, self.point, eyes), 0.0
        # Waiting out the gap for a gross error would send the eyes sliding across the room.
        may_leap = t - self._leapt_at >= params.saccade_gap or error > 3 * params.catch_up
        if not dt or error < 1e-6:
            self.point = goal
        elif error > params.catch_up and may_leap:
            self.point, self.leap, self._leapt_at = goal, error, t
        else:
            self.slew += (goal - self.point) * (easing(dt, params.smoothing) / dt)

    def _watch_stillness(
        self, t: float, dt: float, focus: Focus, eyes: Vec3, params: PursuitParams
    ) -> None:
        self._trend = self._trend.toward(focus.velocity, easing(dt, SPEED_SMOOTHING))
        speed = self._trend.norm() / max(focus.position.distance(eyes), NEAREST)
        if speed > params.start_speed and t - focus.measured < params.forecast.horizon:
            self._moved_at = t
        self.moving = t - self._moved_at < STOPPING_TIME
        if t == self._moved_at or apart(focus.position, self._mean, eyes) > params.start_distance:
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
