"""Samples from a file, with a column for each channel. FFmpeg decodes them."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from icu_gaze.audio.voice import Samples, tamed
from icu_gaze.core.errors import InputError, located, warn_once
from icu_gaze.core.system.limits import LARGEST_SOUND, read_file
from icu_gaze.core.system.media import open_media

RATES = 8000, 384000  # hertz
WAV_HEADER = re.compile(rb"RIFF.{4}WAVE", re.DOTALL)


def read_wav(path: Path) -> tuple[Samples, int]:
    """The channels' mean, and the rate."""
    frames, rate = read_channels(path)
    return frames.mean(axis=1, dtype=np.float32), rate


def read_channels(path: Path) -> tuple[Samples, int]:
    """The samples and the rate. A speech server's file may be several, one after another."""
    with located(path):
        content = read_file(path, LARGEST_SOUND)
        starts = [header.start() for header in WAV_HEADER.finditer(content)]
        if starts[:1] != [0]:
            raise InputError("not a WAV file")
        pieces = [_read_piece(content[a:b]) for a, b in pairwise([*starts, len(content)])]
        if len({(samples.shape[1], rate) for samples, rate in pieces}) > 1:
            raise InputError("its pieces differ in their rate or their channels")
        samples, rate = np.concatenate([samples for samples, _ in pieces]), pieces[0][1]
        if not (len(samples) and RATES[0] <= rate <= RATES[1]):
            raise InputError("holds no sound at a rate from 8 to 384 kHz")
    # A recorder that streams cannot know the size, and writes a huge one.
    claimed = starts[-1] + 8 + int.from_bytes(content[starts[-1] + 4 :][:4], "little")
    if len(content) + len(b"RIFFsize") < claimed <= LARGEST_SOUND:
        share = len(content) / claimed
        warn_once(f"{path} ends early, after {share:.0%} of its sound: it is cut short")
    return samples, rate


def _read_piece(content: bytes) -> tuple[Samples, int]:
    import av  # few runs read sound

    try:
        with open_media(BytesIO(content), format="wav") as container:
            sound = container.streams.audio[0]
            if not sound.codec_context or not sound.codec_context.name.startswith("pcm_"):
                raise InputError("holds compressed sound; only PCM and float samples can be read")
            frames = []
            with suppress(av.InvalidDataError):  # a file that was cut may end within a sample
                for frame in container.decode(sound):
                    frames.append(frame)
            return samples_of(frames, sound.layout.nb_channels), sound.rate
    except av.FFmpegError:
        raise InputError("not a WAV file") from None


def samples_of(frames: Iterable[Any], channels: int) -> Samples:
    """PyAV's frames, in any format."""
    from av import AudioResampler

    to_floats = AudioResampler("flt")
    floats = [each.to_ndarray().ravel() for frame in frames for each in to_floats.resample(frame)]
    return tamed(np.concatenate([np.zeros(0, np.float32), *floats])).reshape(-1, channels)


class Playback:
    """A file, which loops, read as a `Microphone` would give it."""

    problem = ""

    def __init__(self, path: Path) -> None:
        self._samples, self.rate = read_channels(path)
        self.channels = self._samples.shape[1]
        self._start, self._given = time.monotonic(), 0

    def read(self) -> list[tuple[Samples, int]]:
        due = int((time.monotonic() - self._start) * self.rate)
        indices, self._given = np.arange(max(self._given, due - self.rate), due), due
        return [(self._samples.take(indices, axis=0, mode="wrap"), self.rate)]

    def close(self) -> None:
        """It holds nothing open."""
