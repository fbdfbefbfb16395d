"""Small shifts of gaze between a person's eyes and mouth."""

import math
from dataclasses import dataclass
from random import Random

from icu_gaze.config.params import number, switch
from icu_gaze.core.chance import around

# Metres to the left of the point between someone's eyes, and above it.
CENTRE, MOUTH = (0.0, 0.0), (0.0, -0.07)
EYES = ((0.03, 0.0), (-0.03, 0.0))
NEAREST = 1.0  # m; closer up, the shifts grow no larger, or they would read as looking away


@dataclass(frozen=True)
class FixationParams:
    """The parameters `fixation.*` of the `expression` node."""

    enabled: bool = switch(True, "Look from one of a person's eyes to the other, and to the mouth.")
    dwell: float = number(1.2, 0.2, 10, "s", "The mean time on each.")
    mouth_chance: float = number(0.25, 0, 1, "", "How often a look at an eye leads to the mouth.")
    size: float = number(1, 0, 3, "", "Scales the shifts; 1 suits an adult's face.")


class Fixation:
    """Chooses where on a face the gaze rests."""

    def __init__(self) -> None:
        self._spot = CENTRE
        self._until: float | None = None
        self._offset = 0.0, 0.0

    def offset(
        self, t: float, distance: float, random: Random, params: FixationParams
    ) -> tuple[float, float]:
        """The yaw and pitch to add while looking at a face that keeps still."""
        if self._until is not None and t >= self._until:
            if self._spot in EYES and random.random() < params.mouth_chance:
                self._spot = MOUTH
            else:
                self._spot = random.choice([eye for eye in EYES if eye != self._spot])
        if self._until is None or t >= self._until:
            self._until = t + around(random, params.dwell, 0.5)
            scale = params.size / max(distance, NEAREST)
            self._offset = math.atan(self._spot[0] * scale), math.atan(self._spot[1] * scale)
        return self._offset

    def rest(self) -> None:
        self._spot, self._until = CENTRE, None
