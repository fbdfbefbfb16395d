"""How long a saccade takes and how it speeds up: the main sequence."""

import math
from dataclasses import dataclass

from icu_gaze.config.params import number, text
from icu_gaze.expression.curves import PEAK_SPEED, State, smooth_step

CUBIC_PEAK_SPEED, CUBIC_PEAK_ACCELERATION = 1.5, 6.0
BELL_PEAK_SPEED, BELL_PEAK_ACCELERATION = 3.01, 13.8
MARGIN = 0.98  # of the servos' limits, which leaves a little for the neck's turning


@dataclass(frozen=True)
class SaccadeParams:
    """The parameters `saccade.*` of the `expression` node."""

    profile: str = text(
        "human", "A fit to recorded saccades, or the Eyes Alive model.", "human", "eyes_alive"
    )
    slowdown: float = number(
        1, 0.5, 10, "", "Stretches every saccade; large eyes look better so.", common=True
    )


def human_duration(degrees: float) -> float:
    return 0.018 + 0.0026 * degrees


def human_peak_speed(degrees: float) -> float:
    """In degrees a second."""
    return 493 * -math.expm1(-degrees / 5.6)


def eyes_alive_duration(degrees: float) -> float:
    return 0.025 + 0.0024 * degrees


def eyes_alive_progress(u: float) -> State:
    """The integral of the speed `exp(-π/4 (x - 3)²)` over six frames centred on x = 1..6."""
    scale = math.sqrt(math.pi) / 2
    x = 0.5 + 6 * u
    first, last = math.erf(scale * (0.5 - 3)), math.erf(scale * (6.5 - 3))
    speed = math.exp(-math.pi / 4 * (x - 3) ** 2)
    return (math.erf(scale * (x - 3)) - first) / (last - first), 6 * speed / (last - first)


class Saccade:
    """One jump of the eyes, as a function of time."""

    def __init__(
        self, t: float, amplitude: float, crossing: float, ramp: float, params: SaccadeParams
    ) -> None:
        """`crossing` is distance over top speed for the slowest joint, `ramp` over acceleration."""
        degrees = max(math.degrees(amplitude), 1e-3)
        self._bell = params.profile == "eyes_alive"
        if self._bell:
            duration = eyes_alive_duration(degrees) * params.slowdown
            peak, push = BELL_PEAK_SPEED, BELL_PEAK_ACCELERATION
        else:
            duration = human_duration(degrees) * params.slowdown
            # Between a cubic and a minimum-jerk curve lies one with just the human peak speed.
            # Slow servos get the cubic, which is the quicker at a given peak.
            wanted = human_peak_speed(degrees) * human_duration(degrees) / degrees
            allowed = MARGIN * duration / max(crossing, 1e-9)
            peak = max(CUBIC_PEAK_SPEED, min(wanted, allowed, PEAK_SPEED))
            push = CUBIC_PEAK_ACCELERATION  # no blend of the two has a higher one
        self._quintic_share = (peak - CUBIC_PEAK_SPEED) / (PEAK_SPEED - CUBIC_PEAK_SPEED)
        self.start = t
        self.duration = max(duration, peak * crossing / MARGIN, math.sqrt(push * ramp / MARGIN))
        self.end = t + self.duration

    def remainder(self, t: float, distance: float, velocity: float) -> State:
        """What is left of an error of `distance` that was growing at `velocity` at the start."""
        u = (t - self.start) / self.duration
        if u >= 1 - 1e-9:
            return 0.0, 0.0
        done, speed = self._progress(u)
        return (
            distance * (1 - done) + velocity * self.duration * u * (1 - u) ** 2,
            -distance * speed / self.duration + velocity * (1 - u) * (1 - 3 * u),
        )

    def _progress(self, u: float) -> State:
        if self._bell:
            return eyes_alive_progress(u)
        done, speed = smooth_step(u)
        return (
            done + self._quintic_share * (u**3 * (10 - 15 * u + 6 * u * u) - done),
            speed + self._quintic_share * (30 * (u * (1 - u)) ** 2 - speed),
        )
