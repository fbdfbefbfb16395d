"""Voice activity: whether someone other than the robot is speaking."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

from icu_gaze.audio.loudness import Loudness
from icu_gaze.audio.silero import BLOCK, RATE, Silero
from icu_gaze.config.params import number, switch, text
from icu_gaze.core.errors import InputError

Samples = NDArray[np.float32]
"""From -1 to 1. Several channels are columns."""

STEP = BLOCK / RATE  # seconds
BAND = (200, 3500)  # hertz; mains hum lies below, and the hiss of fans above
FLOOR_SHARE = 10  # the floor is this percentile of recent levels: the gaps between words
SILENCE = -100.0  # dBFS; quieter than this is a muted input, not a room
RELEASE = 0.5  # of `probability`, which is enough for a voice to go on
SURE_AFTER = 2 * STEP  # of `onset`, which has passed by the time that the network is sure
CLEAR, CLEAR_IN_MUSIC = 13, 230  # times the odds of `probability`, at which a voice is clear
TRUST = 5.0  # seconds after that, in which a fainter one counts
MUSIC = 0.15  # correlation of the harmonics with those two steps before; speech glides more
STEADINESS_EASING = 1 / 8  # for each step
HARMONICS = slice(3, 100)  # bins, from 90 to 3100 Hz
VOWELS = (500, 1500)  # hertz; the level here rises most surely as a mouth opens
RECENT = 75  # steps of `Loudness`

_TAPER = np.hanning(BLOCK)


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
        self._vowels: deque[float] = deque(maxlen=RECENT)
        self._steps, self._sounded_for = 0, 0.0
        self._since_voice = self._since_robot = self._since_clear = math.inf
        self._harmonics = deque([_harmonics_of(np.zeros(BLOCK // 2 + 1))] * 3, maxlen=3)
        self._steadiness = 0.0

    @property
    def loudness(self) -> Loudness | None:
        """While a voice is heard. Its time is counted from the first sample."""
        if not self.active:
            return None
        return Loudness((self._steps - 0.5) * STEP, self._since_voice, STEP, tuple(self._vowels))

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
        params, spectrum = self.params, _spectrum_of(block)
        self.level, self._steps = _level_in(spectrum, BAND), self._steps + 1
        self._since_robot = 0.0 if robot_speaking else self._since_robot + STEP
        if self._since_robot <= params.echo and not params.echo_cancelled:
            self._sounded_for, self._since_voice = 0.0, math.inf  # nor may it raise the floor
            self._vowels.append(SILENCE)
            return
        self._vowels.append(_level_in(spectrum, VOWELS))
        self._follow_floor()
        if self._network:
            sounds = self._is_speech(self._network.probability(block), spectrum)
        else:
            sounds = self.level > self.floor + params.threshold_db
        self._sounded_for = self._sounded_for + STEP if sounds else 0.0
        onset = params.onset - (SURE_AFTER if self._network else 0)
        voiced = sounds and self._sounded_for >= onset - 1e-9
        self._since_voice = 0.0 if voiced else self._since_voice + STEP

    def _is_speech(self, probability: float, spectrum: NDArray[np.float64]) -> bool:
        """A note or a bark leaves the network half sure, so a voice must once be clear."""
        self._harmonics.append(_harmonics_of(spectrum))
        likeness = float(self._harmonics[0] @ self._harmonics[-1])
        self._steadiness += STEADINESS_EASING * (likeness - self._steadiness)
        least = self.params.probability
        odds = least / (1 - least) * (CLEAR_IN_MUSIC if self._steadiness > MUSIC else CLEAR)
        self._since_clear = 0.0 if probability > odds / (1 + odds) else self._since_clear + STEP
        return self._since_clear <= TRUST and probability > least * (RELEASE if self.active else 1)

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


def _spectrum_of(block: Samples) -> NDArray[np.float64]:
    spectrum = np.abs(np.fft.rfft((block - block.mean()) * _TAPER)) ** 2
    return np.asarray(2 * spectrum / (BLOCK * (_TAPER @ _TAPER)))


def _level_in(spectrum: NDArray[np.float64], band: tuple[int, int]) -> float:
    power = spectrum[math.ceil(band[0] * STEP) : math.floor(band[1] * STEP) + 1].sum()
    return 10 * math.log10(max(power, 1e-12))


def _harmonics_of(spectrum: NDArray[np.float64]) -> NDArray[np.float64]:
    """The spectrum's peaks without its slopes, as a unit vector."""
    logs = np.log(spectrum[HARMONICS] + 1e-15)
    peaks = np.convolve(logs, (-1, -1, 4, -1, -1), "valid")
    return np.asarray(peaks / (np.linalg.norm(peaks) + 1e-3))
