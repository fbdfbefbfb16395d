"""How well each mouth keeps time with the sound, whose offset from the picture is unknown."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from icu_gaze.audio.loudness import Loudness

OFFSETS = np.linspace(-0.3, 0.3, 31)  # seconds by which the sound may be late
USUAL_OFFSET = 0.2  # seconds; their standard deviation
WINDOW = 2.0  # seconds of lips that are compared
SYLLABLE = 0.1  # seconds; slower changes are those of a whole phrase, which any two share
RANGE = 30.0  # dB below the loudest, under which all is silence
# A mouth's correlation with its own voice, as Fisher's z: close by, and in noise or far away.
CORRELATIONS, THEIR_ODDS = np.array([[0.85], [0.4]]), np.log([[0.8], [0.2]])
INDEPENDENT = 10.0  # samples in a second of speech
FEWEST = 5  # samples of the lips
OFFSET_MEMORY = 20.0  # seconds of speech
SUREST_OFFSET = 8.0  # log odds, so that an offset which changes is found again
LONGEST_STEP = 0.2  # seconds that one image, or one sample, may stand for

Gaps = Iterable[tuple[float, float]]
"""Times, each with the logarithm of the gap between the lips."""


class Synchrony:
    """Learns the offset, and how well mouths fit here, and weighs each mouth over its doubt."""

    def __init__(self) -> None:
        self._learnt = np.zeros((len(CORRELATIONS), len(OFFSETS)))
        self._stamp = -math.inf

    @property
    def offset(self) -> float:
        """The likeliest, in seconds by which the sound is late."""
        return float(OFFSETS[self._belief().max(axis=0).argmax()])

    def evidence(self, mouths: Mapping[str, Gaps], sound: Loudness) -> dict[str, float]:
        """For each mouth, the log odds that the voice is its own."""
        dt, self._stamp = min(max(sound.end - self._stamp, 0.0), LONGEST_STEP), sound.end
        if not mouths:
            return {}
        fits, belief = np.array([_fit(gaps, sound) for gaps in mouths.values()]), self._belief()
        # Each moment stays in the window for a while, and must count only once.
        anyone_or_nobody = np.logaddexp(np.logaddexp.reduce(fits), 0.0)
        self._learnt += dt * (anyone_or_nobody / WINDOW - self._learnt / OFFSET_MEMORY)
        self._learnt = np.maximum(self._learnt - self._learnt.max(), -SUREST_OFFSET)
        odds = np.logaddexp.reduce(fits + belief, axis=(1, 2))
        return dict(zip(mouths, odds.tolist(), strict=True))

    def _belief(self) -> NDArray[np.float64]:
        belief = self._learnt + THEIR_ODDS - (OFFSETS / USUAL_OFFSET) ** 2 / 2
        return np.asarray(belief - np.logaddexp.reduce(belief, axis=None))


def _fit(gaps: Gaps, sound: Loudness) -> NDArray[np.float64]:
    """For each correlation and offset, the log likelihood ratio of the voice being its own."""
    recent = [each for each in gaps if sound.end - each[0] <= WINDOW]
    if len(recent) < FEWEST:
        return np.zeros((len(CORRELATIONS), len(OFFSETS)))
    times, lips = (np.array(recent) - (sound.end, 0.0)).T
    floor, when = max(sound.levels) - RANGE, times[:, None] + OFFSETS
    heard = np.arange(1 - len(sound.levels), 1) * sound.step
    levels = np.interp(when, heard, np.maximum(sound.levels, floor) - floor)
    # Lips are sampled unevenly, and the sound of their latest movement may be yet to come.
    spans = np.minimum(np.gradient(times), LONGEST_STEP)
    weights = spans[:, None] * (when <= 0)
    nearby = np.exp(-(((times[:, None] - times) / SYLLABLE) ** 2) / 2) * spans
    nearby /= nearby.sum(axis=1, keepdims=True)
    weights *= nearby @ levels > 1.0  # a breath between sentences says nothing of who speaks
    x, y = (lips - nearby @ lips)[:, None], levels - nearby @ levels
    xy, xx, yy = ((weights * product).sum(axis=0) for product in (x * y, x * x, y * y))
    z = np.arctanh(np.clip(xy / np.sqrt(xx * yy + 1e-12), -0.9, 0.9))
    samples = INDEPENDENT * weights.sum(axis=0)
    return np.asarray(samples * CORRELATIONS * (z - CORRELATIONS / 2))
