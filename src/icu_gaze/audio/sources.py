"""Samples from a WAV file or a microphone, with a column for each channel."""

import struct
import time
from pathlib import Path
from typing import Any

import numpy as np

from icu_gaze.audio.voice import Samples, tamed
from icu_gaze.core.errors import InputError, located, warn_once
from icu_gaze.core.system.limits import LARGEST_SOUND, read_file
from icu_gaze.core.system.quiet import quietly

PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
RATES = 8000, 384000  # hertz


class NoMicrophoneError(Exception):
    """The microphone is missing, busy or was unplugged."""


class Microphone:
    """An open microphone."""

    def __init__(self, name: str, channels: int = 1) -> None:
        """`name` is a device's number or part of its name, or else "default" or empty."""
        try:
            with quietly():
                import sounddevice  # fails where PortAudio is not installed
        except (ImportError, OSError) as error:
            raise NoMicrophoneError(f"{error}; install libportaudio2 and sounddevice") from None
        self._failure = sounddevice.PortAudioError
        # Only ALSA has a device by the name "default", and it may be for output alone.
        device = int(name) if name.isdecimal() else None if name in ("", "default") else name
        try:
            with quietly():
                self._stream: Any = sounddevice.InputStream(
                    device=device, channels=channels, latency=0.2
                )
                self._stream.start()
        except (self._failure, ValueError) as error:
            raise NoMicrophoneError(" ".join(str(error).split())) from None
        self.rate = int(self._stream.samplerate)

    def read(self) -> Samples:
        """All that has arrived, without waiting."""
        try:
            samples, _ = self._stream.read(self._stream.read_available)
        except self._failure as error:
            raise NoMicrophoneError(str(error)) from None
        return np.asarray(samples)

    def close(self) -> None:
        with quietly():
            self._stream.close()


def read_wav(path: Path) -> tuple[Samples, int]:
    """The channels' mean, and the rate."""
    frames, rate = read_channels(path)
    return frames.mean(axis=1, dtype=np.float32), rate


def read_channels(path: Path) -> tuple[Samples, int]:
    """The samples and the rate. Python's own `wave` cannot read float files."""
    with located(path):
        try:
            chunks = _chunks(read_file(path, LARGEST_SOUND), path)
            kind, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", chunks[b"fmt "])
            if kind == EXTENSIBLE:
                (kind,) = struct.unpack_from("<H", chunks[b"fmt "], 24)
            samples = decode(chunks[b"data"], kind, bits)
        except (KeyError, struct.error):
            raise InputError("not a WAV file") from None
        if not RATES[0] <= rate <= RATES[1] or not 0 < channels <= len(samples):
            raise InputError("holds no sound at a rate from 8 to 384 kHz")
    return samples[: len(samples) - len(samples) % channels].reshape(-1, channels), rate


def _chunks(content: bytes, path: Path) -> dict[bytes, bytes]:
    chunks, at = {}, 12
    while content[8:12] == b"WAVE" and at + 8 <= len(content):
        name, size = struct.unpack_from("<4sI", content, at)
        chunks[name] = content[at + 8 : at + 8 + size]
        # A recorder that streams cannot know the size, and writes a huge one.
        if name == b"data" and len(chunks[name]) < size < 2**31 - 2**16:
            share = len(chunks[name]) / size
            warn_once(f"{path} ends early, after {share:.0%} of its sound: it is cut short")
        at += 8 + size + size % 2
    return chunks


def decode(data: bytes, kind: int, bits: int) -> Samples:
    """Little-endian samples, of the kind `PCM` or `FLOAT`."""
    if bits not in {PCM: (8, 16, 24, 32), FLOAT: (32, 64)}.get(kind, ()):
        raise InputError("holds compressed sound; only PCM and float samples can be read")
    size = bits // 8
    count = len(data) // size
    if kind == FLOAT:
        return tamed(np.frombuffer(data, f"<f{size}", count))
    # Whatever their size, the bytes become the top of a 32-bit number.
    words = np.zeros((count, 4), np.uint8)
    words[:, 4 - size :] = np.frombuffer(data, np.uint8, count * size).reshape(count, size)
    if bits == 8:
        words[:, 3] ^= 0x80  # the only size that is stored without a sign
    return np.asarray(words.view("<i4").ravel() / 2**31, np.float32)


class Playback:
    """A file, read as a microphone would give it."""

    def __init__(self, path: Path) -> None:
        self._samples, self.rate = read_channels(path)
        self.channels = self._samples.shape[1]
        self._start, self._given = time.monotonic(), 0

    def read(self) -> Samples:
        due = int((time.monotonic() - self._start) * self.rate)
        indices, self._given = np.arange(max(self._given, due - self.rate), due), due
        return self._samples.take(indices, axis=0, mode="wrap")
