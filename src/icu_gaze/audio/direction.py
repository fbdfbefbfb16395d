"""Where a voice comes from, by a microphone array and pyroomacoustics."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from icu_gaze.audio.voice import Samples
from icu_gaze.config.params import integer, numbers, text
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import wrap_angle

SNAPSHOT = 0.016  # seconds
WINDOW = 16  # snapshots in one estimate
BAND = (300, 3500)  # hertz
GRID = math.radians(2)
APART = 0.005  # metres; microphones nearer than this are at one place


@dataclass(frozen=True)
class ArrayParams:
    """The parameters `array.*` of the `voice` node."""

    positions: tuple[float, ...] = numbers(
        -1, 1, "m", "x and y of each microphone, in the order of their channels.", read_only=True
    )
    first_channel: int = integer(
        -1, -1, 63, "The channel of the first of them. -1: there are no others.", read_only=True
    )
    frame: str = text("", "The frame that they are given in. Empty means the fixed frame.")

    def __post_init__(self) -> None:
        if self.positions and (len(self.positions) % 2 or len(self.positions) < 4):
            raise InputError(
                "array.positions needs x and y for each of two or more microphones, "
                f"not {len(self.positions)} numbers"
            )
        if self.positions and np.ptp(np.reshape(self.positions, (-1, 2)), axis=0).max() < APART:
            raise InputError("array.positions puts every microphone at one place")

    @property
    def channels(self) -> range:
        first = max(0, self.first_channel)
        return range(first, first + len(self.positions) // 2)


class DirectionFinder:
    """The azimuth of the strongest voice, in each quarter of a second of speech."""

    def __init__(self, rate: int, array: ArrayParams) -> None:
        try:
            from pyroomacoustics.doa import NormMUSIC
        except ImportError:
            raise InputError("a microphone array needs: pip install pyroomacoustics") from None
        places = np.reshape(array.positions, (-1, 2))
        self._size = 2 * round(SNAPSHOT * rate / 2)
        self._music = NormMUSIC(places.T, rate, self._size, azimuth=_azimuths(places))
        self._kept: Samples = np.zeros((0, len(places)), np.float32)

    def forget(self) -> None:
        self._kept = self._kept[:0]

    def hear(self, samples: Samples) -> float | None:
        """Take speech, with a column for each microphone. An answer comes once there is enough."""
        self._kept = np.concatenate([self._kept, samples])[-WINDOW * self._size :]
        if len(self._kept) < WINDOW * self._size:
            return None
        snapshots = self._kept.T.reshape(-1, WINDOW, self._size) * np.hanning(self._size)
        self.forget()
        if not snapshots.any(axis=(1, 2)).all():  # a dead microphone
            return None
        spectra = np.fft.rfft(snapshots).transpose(0, 2, 1)
        self._music.locate_sources(spectra, freq_range=BAND)
        grid = self._music.grid
        return wrap_angle(float(grid.azimuth[np.argmax(grid.values)]))


def _azimuths(places: NDArray[np.float64]) -> NDArray[np.float64]:
    """Microphones in a line hear its two sides alike. The side towards x is then taken."""
    _, spreads, axes = np.linalg.svd(places - places.mean(axis=0))
    if spreads[1] > APART:
        return np.arange(0, math.tau, GRID)
    x, y = max(axes[1].tolist(), (-axes[1]).tolist())
    return math.atan2(y, x) + np.arange(-math.pi / 2, math.pi / 2 + GRID / 2, GRID)
