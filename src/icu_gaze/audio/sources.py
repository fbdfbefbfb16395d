"""Samples from a file, with a column for each channel. FFmpeg decodes them."""

import re
import time
from collections.abc import Iterable, Iterator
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
COMPRESSED = "mp3,ogg,flac"
JITTER = 0.005  # seconds by which a file may round its stamps
WAV_HEADER = re.compile(rb"RIFF.{4}WAVE", re.DOTALL)


def read_wav(path: Path) -> tuple[Samples, int]:
    """The channels' mean, and the rate."""
    frames, rate = read_channels(path)
    return frames.mean(axis=1, dtype=np.float32), rate


def read_channels(path: Path) -> tuple[Samples, int]:
    """The samples and the rate."""
    with located(path):
        samples, rate = sound_in(content := read_file(path, LARGEST_SOUND))
    last = max((header.start() for header in WAV_HEADER.finditer(content)), default=None)
    # A recorder that streams cannot know the size, and writes a huge one.
    claimed = 0 if last is None else last + 8 + int.from_bytes(content[last + 4 :][:4], "little")
    if len(content) + len(b"RIFFsize") < claimed <= LARGEST_SOUND:
        share = len(content) / claimed
        warn_once(f"{path} ends early, after {share:.0%} of its sound: it is cut short")
    return samples, rate


def sound_in(content: bytes) -> tuple[Samples, int]:
    """A file's samples and rate. A speech server's WAV may be several, one after another."""
    starts = [header.start() for header in WAV_HEADER.finditer(content)]
    if starts[:1] == [0]:
        pieces = [_read_piece(content[a:b]) for a, b in pairwise([*starts, len(content)])]
    else:
        pieces = [_read_compressed(content)]
    if len({(samples.shape[1], rate) for samples, rate in pieces}) > 1:
        raise InputError("its pieces differ in their rate or their channels")
    samples, rate = np.concatenate([samples for samples, _ in pieces]), pieces[0][1]
    if not (len(samples) and RATES[0] <= rate <= RATES[1]):
        raise InputError("holds no sound at a rate from 8 to 384 kHz")
    return samples, rate


def _read_compressed(content: bytes) -> tuple[Samples, int]:
    from av import FFmpegError

    try:
        with open_media(BytesIO(content), options={"format_whitelist": COMPRESSED}) as container:
            sound, frames, size = container.streams.audio[0], [], 0
            for frame in container.decode(sound):
                frames.append(frame)
                if (size := size + 2 * frame.samples * frame.layout.nb_channels) > LARGEST_SOUND:
                    raise InputError(f"it unpacks to over {LARGEST_SOUND / 1e6:.0f} MB")
            return samples_of(frames, sound.layout.nb_channels), sound.rate
    except (FFmpegError, IndexError):
        raise InputError("not a WAV file, nor MP3, Ogg or FLAC") from None


def _read_piece(content: bytes) -> tuple[Samples, int]:
    import av  # few runs read sound

    try:
        with open_media(BytesIO(content), format="wav") as container:
            sound = container.streams.audio[0]
            if not sound.codec_context or not sound.codec_context.name.startswith("pcm_"):
                raise InputError("holds compressed sound; only PCM and float samples can be read")
            bits = int(re.sub(r"\D", "", sound.codec_context.name) or 8)  # as in pcm_s24le
            step, frames = bits // 8 * sound.layout.nb_channels, []
            for packet in container.demux(sound):
                # A cut file may end within a sample, and PyAV 17 then drops the whole packet.
                if whole := bytes(packet)[: packet.size - packet.size % step]:
                    frames += sound.decode(av.Packet(whole))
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


class Soundtrack:
    """One pass over a video's sound, in step with its pictures."""

    def __init__(self, container: Any) -> None:
        picture, sound = container.streams.video[0], container.streams.audio[0]
        self.rate: int = sound.rate
        self._channels, self._given, self.has_ended = sound.layout.nb_channels, 0, False
        self._pieces = self._decoded(
            container, float((picture.start_time or 0) * picture.time_base)
        )
        self._waiting: Samples = np.zeros((0, self._channels), np.float32)

    @classmethod
    def of(cls, video: Path) -> "Soundtrack | None":
        """None if it has no sound that can be decoded, or is a folder of images."""
        if video.is_file():
            container = open_media(str(video.resolve()))
            sound = next(iter(container.streams.audio), None)
            if sound and sound.codec_context and RATES[0] <= sound.rate <= RATES[1]:
                return cls(container)
            container.close()
        return None

    def until(self, t: float) -> Samples:
        """What has not been given yet, up to `t` seconds after the first picture."""
        count = max(0, round(t * self.rate) - self._given)
        while len(self._waiting) < count and (piece := next(self._pieces, None)) is not None:
            self._waiting = np.concatenate([self._waiting, piece])
        samples, self._waiting = self._waiting[:count], self._waiting[count:]
        self._given, self.has_ended = self._given + count, len(samples) < count
        return samples

    def _decoded(self, container: Any, start: float) -> Iterator[Samples]:
        """Each piece goes where its stamp says, so that no gap or lead shifts the rest."""
        from av import FFmpegError

        place = 0
        with container, suppress(FFmpegError):
            for frame in container.decode(audio=0):
                if (frame.rate, frame.layout.nb_channels) != (self.rate, self._channels):
                    return
                gap = 0 if frame.time is None else round((frame.time - start) * self.rate) - place
                gap *= abs(gap) > JITTER * self.rate
                for silent in range(gap, 0, -self.rate):
                    yield np.zeros((min(silent, self.rate), self._channels), np.float32)
                piece = samples_of([frame], self._channels)[max(0, -gap) :]
                place += max(0, gap) + len(piece)
                yield piece
