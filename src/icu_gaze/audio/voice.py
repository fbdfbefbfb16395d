"""Voice activity: whether someone other than the robot is speaking."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

from icu_gaze.audio.silero import BLOCK, RATE, Silero
from icu_gaze.config.params import number, switch, text
from icu_gaze.core.errors import InputError

Samples = NDArray[np.float32]
"""From -1 to 1. Several channels are columns."""

STEP = BLOCK / RATE  # seconds
BAND = (200, 3500)  # hertz; mains hum lies below, and the hiss of fans above
FLOOR_SHARE = 10  # the floor is this percentile of recent levels: the gaps between words
SILENCE = -100.0  # dBFS; quieter than this is a muted input, not a room
RELEASE = 0.7  # of `probability`, which is enough for a voice to go on
SURE_AFTER = 2 * STEP  # of `onset`, which has passed by the time that the network is sure

_TAPER = np.hanning(BLOCK)
_BINS = slice(math.ceil(BAND[0] * STEP), math.floor(BAND[1] * STEP) + 1)


@dataclass(frozen=True)
class VoiceParams:
    """The parameters of `VoiceDetector`."""

    threshold_db: float = number(
        8, 1, 60, "dB", "For the loudness rule: how far above the noise floor a voice is."
    )
    floor_time: float = number(8, 1, 120, "s", "How much of the past sets the noise floor.")
    onset: float = number(0.09, 0, 1, "s", "How long a sound must last. Clicks are shorter.")
    hold: float = number(0.5, 0, 5, "s", "How long activity lasts through a pause.")
    echo: float = number(0.4, 0, 5, "s", "How long the robot's voice is heard after it stops.")
    detector: str = text(
        "silero",
        "What tells a voice. Without its weights, silero gives way to loudness.",
        "silero",
        "loudness",
        read_only=True,
    )
    probability: float = number(
        0.3, 0.01, 0.99, "", "How sure Silero must be of a voice. Less hears more."
    )
    echo_cancelled: bool = switch(
        False, "The microphone removes the robot's voice, so listen while the robot speaks."
    )


class VoiceDetector:
    """Says whether a voice is heard in the latest samples."""

    def __init__(self, rate: int, params: VoiceParams) -> None:
        self.params = params
        self.level = self.floor = SILENCE
        """In dBFS."""
        self.problem = ""
        """Why the loudness rule stands in for the network, if it does."""
        self._network: Silero | None = None
        try:
            self._network = Silero() if params.detector == "silero" else None
        except InputError as error:
            self.problem = f"any loud sound counts as a voice, because {error}"
        # The better qualities hold back a tenth of a second or more.
        self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="LQ")
        self._rest: Samples = np.zeros(0, np.float32)
        self._levels: deque[float] = deque()
        self._sounded_for = 0.0
        self._since_voice = self._since_robot = math.inf

    @property
    def active(self) -> bool:
        return self._since_voice <= self.params.hold

    @property
    def sounding(self) -> bool:
        """A voice is in the very latest samples, and the robot's is not."""
        return self._since_voice == 0 and self._since_robot > self.params.echo

    def hear(self, samples: Samples, *, robot_speaking: bool = False) -> bool:
        """Take the next samples of one channel, however many, and say whether someone speaks."""
        resampled = self._resampler.resample_chunk(tamed(samples))
        samples = np.concatenate([self._rest, resampled])
        whole = len(samples) - len(samples) % BLOCK
        self._rest = samples[whole:]
        for block in samples[:whole].reshape(-1, BLOCK):
            self._judge(block, robot_speaking)
        return self.active

    def _judge(self, block: Samples, robot_speaking: bool) -> None:
        params, self.level = self.params, _level_of(block)
        self._since_robot = 0.0 if robot_speaking else self._since_robot + STEP
        if self._since_robot <= params.echo and not params.echo_cancelled:
            self._sounded_for, self._since_voice = 0.0, math.inf  # nor may it raise the floor
            return
        self._follow_floor()
        if self._network:
            least = params.probability * (RELEASE if self.active else 1)
            sounds = self._network.probability(block) > least
        else:
            sounds = self.level > self.floor + params.threshold_db
        self._sounded_for = self._sounded_for + STEP if sounds else 0.0
        onset = params.onset - (SURE_AFTER if self._network else 0)
        voiced = sounds and self._sounded_for >= onset - 1e-9
        self._since_voice = 0.0 if voiced else self._since_voice + STEP

    def _follow_floor(self) -> None:
        if self.level > SILENCE:
            self._levels.append(self.level)
            while len(self._levels) * STEP > self.params.floor_time:
                self._levels.popleft()
            self.floor = sorted(self._levels)[len(self._levels) * FLOOR_SHARE // 100]


def tamed(samples: Samples) -> Samples:
    """One sample that is no number, or is huge, would stay in a network's memory for ever."""
    finite = np.where(np.isfinite(samples), samples, 0)
    return np.asarray(finite.clip(-1, 1), np.float32)


def _level_of(block: Samples) -> float:
    spectrum = np.abs(np.fft.rfft((block - block.mean()) * _TAPER)[_BINS]) ** 2
    power = 2 * spectrum.sum() / (BLOCK * (_TAPER @ _TAPER))
    return 10 * math.log10(max(power, 1e-12))
