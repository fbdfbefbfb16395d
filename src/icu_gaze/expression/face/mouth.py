"""The robot's own speech: how far the mouth is open, and which sounds are stressed."""

import math
from collections import deque
from dataclasses import dataclass
from random import Random

from icu_gaze.config.params import number, switch
from icu_gaze.core.geometry import easing

STALE = 0.2  # s without a level, after which the voice is taken to be silent
GRACE = 0.25  # s that the first level may come after the robot is said to speak
QUIET = 0.02  # of full scale; the mouth opens fully for no quieter voice
HISS = 0.1  # of the peak
MEMORY = 3.0  # s over which a peak is forgotten
STRESS = 0.85  # of the peak
ACCENT_PAUSE = 1.2  # s


@dataclass(frozen=True)
class MouthParams:
    """The parameters `mouth.*` of the `expression` node."""

    offset: float = number(
        0, 0, 2, "s", "How long the sound takes from speech_level to the air.", common=True
    )
    opening: float = number(1, 0, 1, "", "How far the loudest sound opens the jaw.")
    accents: bool = switch(True, "Dip the head and raise the brows a little on stressed sounds.")


class Mouth:
    """Follows the loudness of the robot's voice, or makes up syllables if it is not told it."""

    def __init__(self) -> None:
        self.opening = 0.0
        """From 0 to 1."""
        self.stressed = False
        self._new_level: float | None = None
        self._waiting: deque[tuple[float, float]] = deque()
        self._level, self._peak = 0.0, QUIET
        self._time = self._heard = self._played = self._silent = self._accented = -math.inf
        self._syllable = -math.inf, -math.inf, 0.0

    def hear(self, level: float) -> None:
        self._new_level = level

    def step(self, t: float, speaking: bool, random: Random, params: MouthParams) -> None:
        dt, self._time = t - self._time, t
        if self._new_level is not None:
            self._waiting.append((t + params.offset, self._new_level))
            self._heard, self._new_level = t, None
        while self._waiting and self._waiting[0][0] <= t + 1e-6:
            self._played, self._level = t, self._waiting.popleft()[1]
        if not speaking or math.isinf(dt):
            self._silent = t
        before = self.opening
        if t - self._silent > GRACE and self._heard < self._silent - 1:
            self.opening = self._babble(t, random)
        else:
            level = self._level if t - self._played < STALE else 0.0
            self._peak = max(level, QUIET, self._peak * (1 - easing(dt, MEMORY)))
            self.opening = max(0.0, (level / self._peak - HISS) / (1 - HISS))
        rose = before < STRESS <= self.opening
        self.stressed = params.accents and rose and t - self._accented > ACCENT_PAUSE
        if self.stressed:
            self._accented = t

    def _babble(self, t: float, draw: Random) -> float:
        """About five syllables a second, with a pause now and then."""
        if t >= self._syllable[1]:
            loudness = draw.uniform(0.35, 1.0) if draw.random() > 0.12 else 0.0
            self._syllable = t, t + draw.uniform(0.14, 0.28), loudness
        start, end, loudness = self._syllable
        return loudness * math.sin(math.pi * (t - start) / (end - start))
