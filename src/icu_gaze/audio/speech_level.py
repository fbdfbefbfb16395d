"""The loudness of the robot's own speech, at the pace at which it plays."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icu_gaze.audio.stream import AudioFormat
from icu_gaze.audio.voice import Samples
from icu_gaze.core.errors import InputError

WINDOW = 0.02  # seconds; two periods of a low voice
LATE = 0.04  # seconds for which the last level bridges a wait for the next piece
LONGEST = 600.0  # seconds of sound that may wait


@dataclass(frozen=True)
class SpeechMeterNodeParams:
    """All parameters of the `speech_meter` node."""

    audio: AudioFormat = AudioFormat()


class _Piece(NamedTuple):
    end: float
    rate: int
    samples: Samples


class SpeechMeter:
    """Plays sound in silence. It may come all at once, or piece by piece as it is due."""

    def __init__(self) -> None:
        self._pieces: deque[_Piece] = deque()
        self._end = -math.inf

    def stop(self) -> None:
        self._pieces.clear()
        self._end = -math.inf

    def add(self, samples: Samples, rate: int, now: float) -> None:
        """Sound that plays after what came before, or else from now. None at all stops it."""
        if not len(samples):
            self.stop()
            return
        end = max(now, self._end) + len(samples) / rate
        if end - now > LONGEST:
            raise InputError(f"more than {LONGEST:g} s of sound would be waiting")
        self._end = end
        self._pieces.append(_Piece(end, rate, samples.reshape(len(samples), -1).mean(axis=1)))

    def left(self, now: float) -> float:
        return max(0.0, self._end - now)

    def level(self, now: float) -> float | None:
        """The RMS amplitude of what plays now, from 0 to 1. None once it is over."""
        pieces = self._pieces
        while pieces and now >= pieces[0].end + (LATE if len(pieces) == 1 else 0):
            pieces.popleft()
        if not pieces:
            return None
        end, rate, samples = pieces[0]
        if end - now > len(samples) / rate + WINDOW:  # it has not begun
            return 0.0
        size = round(WINDOW * rate)
        start = len(samples) - max(round((end - now) * rate), size)
        return float(np.sqrt(np.mean(samples[max(start, 0) :][:size] ** 2)))
