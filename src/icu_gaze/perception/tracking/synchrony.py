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
KEPT = 0.9  # of what was learnt, after each further stretch of speech
PHRASE_GAP = 0.5  # seconds without moving lips, which end such a stretch
SUREST_OFFSET = 8.0  # log odds, so that an offset which changes is found again
LONGEST_STEP = 0.2  # seconds that one sample may stand for

Gaps = Iterable[tuple[float, float]]
"""Times, each with the logarithm of the gap between the lips."""


class Synchrony:
    """Learns the offset, and how well mouths fit here, and weighs each mouth over its doubt."""

    def __init__(self) -> None:
        self._learnt = self._lesson = np.zeros((len(CORRELATIONS), len(OFFSETS)))
        self._began = self._stamp = -math.inf

    @property
    def offset(self) -> float:
        """The likeliest, in seconds by which the sound is late."""
        return float(OFFSETS[self._belief().max(axis=0).argmax()])

    def evidence(self, mouths: Mapping[str, Gaps], sound: Loudness) -> dict[str, float]:
        """For each mouth, the log odds that the voice is its own."""
        if not mouths:
            return {}
        if abs(sound.end - self._began) > WINDOW or sound.end - self._stamp > PHRASE_GAP:
            self._learn()
            self._began = sound.end
        fits = np.array([_fit(gaps, sound) for gaps in mouths.values()])
        self._stamp = sound.end
        self._lesson = np.logaddexp(np.logaddexp.reduce(fits), 0.0)  # anyone's voice, or nobody's
        odds = np.logaddexp.reduce(fits + self._belief(), axis=(1, 2))
        return dict(zip(mouths, odds.tolist(), strict=True))

    def _learn(self) -> None:
        """Only once a stretch is over, or a mouth would vouch for the offset that suits it."""
        learnt = KEPT * self._learnt + self._lesson
        self._learnt = np.maximum(learnt - learnt.max(), -SUREST_OFFSET)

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
