"""Sound in; voice activity and its direction out."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from icu_gaze.audio.direction import ArrayParams, DirectionFinder
from icu_gaze.audio.loudness import Loudness
from icu_gaze.audio.microphone import Microphone
from icu_gaze.audio.sources import Playback
from icu_gaze.audio.stream import AudioFormat
from icu_gaze.audio.voice import STEP, Samples, VoiceDetector, VoiceParams
from icu_gaze.config.params import integer, text
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.health import Health

PERIOD = 0.05  # seconds between reads of a microphone
DEAF_AFTER = 1.0  # seconds without sound


@dataclass(frozen=True)
class VoiceNodeParams(VoiceParams):
    """All parameters of the `voice` node."""

    source: str = text(
        "default",
        "A .wav file, which loops; topic:NAME; or a microphone: its number, part of its name, "
        "or default.",
        read_only=True,
    )
    channel: int = integer(
        -1, -1, 63, "The channel in which to listen for a voice. -1 mixes them.", read_only=True
    )
    audio: AudioFormat = AudioFormat()
    array: ArrayParams = ArrayParams()

    @property
    def channels_needed(self) -> int:
        return max(self.channel + 1, *(each + 1 for each in self.array.channels), 1)

    def check_channels(self, channels: int) -> None:
        if channels < (needed := self.channels_needed):
            raise InputError(
                f"channel and array.* need {needed} channels, but the sound has {channels}"
            )


def open_sound(params: VoiceNodeParams) -> Playback | Microphone:
    """The file or the microphone that `source` names."""
    path = Path(params.source).expanduser()
    if not (path.suffix.lower() == ".wav" or path.is_file()):
        wants_all = bool(params.array.positions) and params.array.first_channel < 0
        return Microphone(params.source, params.channels_needed, wants_all)
    playback = Playback(path)
    with located(path):
        params.check_channels(playback.channels)
    return playback


class Heard(NamedTuple):
    """What some samples held."""

    voice: bool
    azimuth: float | None
    """In radians from the array's x to its y, if these samples completed an estimate."""


class Hearing:
    """A `VoiceDetector` and, for an array, a `DirectionFinder` that is given only speech."""

    def __init__(self, rate: int, channels: int, params: VoiceNodeParams) -> None:
        params.check_channels(channels)
        self.shape = rate, channels
        self.detector = VoiceDetector(rate, params)
        self._channel, self._microphones = params.channel, params.array.channels
        self.array_problem = ""
        """Why an array gives no direction, if it gives none."""
        if params.array.first_channel < 0 < (count := len(self._microphones)) < channels:
            self.array_problem = (
                f"{channels} channels came for {count} microphones, so no direction is given: "
                "set array.first_channel, such as 1 after a processed channel"
            )
        has_array = self._microphones and not self.array_problem
        self._finder = DirectionFinder(rate, params.array) if has_array else None

    def hear(self, samples: Samples, *, robot_speaking: bool = False) -> Heard:
        mono = samples.mean(axis=1) if self._channel < 0 else samples[:, self._channel]
        voice = self.detector.hear(mono, robot_speaking=robot_speaking)
        if self._finder and not voice:
            self._finder.forget()
        # Echo is cancelled in one channel only, so the array would point at the loudspeaker.
        if self._finder and self.detector.sounding:
            return Heard(voice, self._finder.hear(samples[:, self._microphones]))
        return Heard(voice, None)

    def steps(self, recording: Samples) -> Iterator[tuple[float, Heard]]:
        """Go through a recording a step at a time. Each time is that of the step's start."""
        rate = self.shape[0]
        for step in range(int(len(recording) / rate / STEP + 1e-9)):
            start, end = (round(each * STEP * rate) for each in (step, step + 1))
            yield step * STEP, self.hear(recording[start:end])


class Listener:
    """`Hearing` of live sound, which may change its form, stop, and come back."""

    def __init__(self, params: VoiceNodeParams, health: Health) -> None:
        self.params, self.robot_speaking, self._health = params, False, health
        self._hearing: Hearing | None = None
        self._heard_at = -math.inf

    @property
    def voice(self) -> bool | None:
        """None while no sound comes, and lips alone must show speech."""
        is_deaf = time.monotonic() - self._heard_at > DEAF_AFTER
        return self._hearing.detector.active if self._hearing and not is_deaf else None

    @property
    def loudness(self) -> Loudness | None:
        return self._hearing.detector.loudness if self._hearing and self.voice else None

    def read(self, source: Playback | Microphone) -> list[tuple[Samples, int]]:
        deaf = source.problem and f"no microphone, so lips alone show speech: {source.problem}"
        self._health.report("microphone", deaf, "no_microphone")
        return source.read()

    def hear(self, samples: Samples, rate: int) -> float | None:
        """Returns an azimuth, if these samples completed one."""
        hearing, health = self._hearing, self._health
        if hearing is None or hearing.shape != (rate, samples.shape[1]):
            hearing = self._hearing = Hearing(rate, samples.shape[1], self.params)
            health.report("detector", hearing.detector.problem)
            health.report("array", hearing.array_problem)
        hearing.detector.params = self.params
        heard = hearing.hear(samples, robot_speaking=self.robot_speaking)
        self._heard_at = time.monotonic()
        health.values["level (dBFS)"] = round(hearing.detector.level)
        health.values["noise floor (dBFS)"] = round(hearing.detector.floor)
        return heard.azimuth
