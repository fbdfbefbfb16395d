"""Where the eyes go when they leave a partner: Eyes Alive's saccades, and the simpler models'."""

import math
from random import Random

DIRECTION_PERCENT = (15.54, 6.46, 17.69, 7.44, 16.80, 7.89, 20.38, 7.79)
"""Anticlockwise from the right, in steps of 45 degrees."""

SMALLEST_DEG = 0.1  # so that a look away is never no look away


def inferred(random: Random, largest_deg: float) -> tuple[float, float]:
    """magnitude = -6.9 ln(P / 15.7), for P uniform in (0, 15]; above the limit, drawn again."""
    # Narrowing P's range is the same as drawing again, and always ends.
    least_p = min(15.7 * math.exp(-largest_deg / 6.9), 15)
    magnitude = -6.9 * math.log(random.uniform(least_p, 15) / 15.7)
    (step,) = random.choices(range(8), DIRECTION_PERCENT)
    return _offset(magnitude, step * math.tau / 8)


def any_direction(random: Random, largest_deg: float) -> tuple[float, float]:
    return _offset(random.uniform(SMALLEST_DEG, largest_deg), random.uniform(0, math.tau))


def _offset(magnitude_deg: float, direction: float) -> tuple[float, float]:
    """Yaw to the left, and pitch upward."""
    magnitude = math.radians(magnitude_deg)
    return -magnitude * math.cos(direction), magnitude * math.sin(direction)
