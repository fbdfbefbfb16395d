"""The robot's own speech: its sound in pieces, the loudspeaker, and the levels for the mouth."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterable, Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from icu_gaze.audio.sources import RATES, read_wav, sound_in
from icu_gaze.audio.speech_level import SpeechMeter
from icu_gaze.audio.voice import Samples, tamed
from icu_gaze.core.errors import InputError, shown
from icu_gaze.core.requests import SpeechLevel

Audio = str | Path | bytes | Iterable[Any] | AsyncIterable[Any]
LEVEL_PERIOD = 0.02  # seconds
MOUTH_LEAD = 0.05  # seconds that a jaw takes to answer a level
PIECE = 10  # seconds; a longer sound is taken in parts, so that little of it waits


class Spoken(NamedTuple):
    """How much of a speech was heard, so that a transcript can be trimmed to it."""

    seconds: float
    finished: bool


class Speaker(Protocol):
    """A loudspeaker. No method may block for long."""

    def play(self, samples: Samples, rate: int) -> float:
        """Queue mono floats. Returns the seconds until sound is heard that finds no queue."""

    def stop(self) -> None:
        """Drop what has not been played."""


class LipSync:
    """Gives the level of the sound that plays now, however its pieces come."""

    def __init__(self, tell: Callable[[SpeechLevel], None]) -> None:
        self._tell, self._meter, self._lock = tell, SpeechMeter(), threading.Lock()
        self._is_moving = False

    def add(self, samples: Samples, rate: int, delay: float = MOUTH_LEAD) -> None:
        """`delay` is the time until it is heard, if nothing plays."""
        with self._lock:
            self._meter.add(samples, rate, time.monotonic() + delay)
            if not self._is_moving:
                self._is_moving = True
                threading.Thread(target=self._move, daemon=True).start()

    def left(self) -> float:
        """The seconds until it has all been heard."""
        with self._lock:
            return self._meter.left(time.monotonic())

    def stop(self) -> None:
        with self._lock:
            self._meter.stop()

    def _move(self) -> None:
        while True:
            with self._lock:
                level = self._meter.level(time.monotonic() + MOUTH_LEAD)
                self._is_moving = is_moving = self._meter.left(time.monotonic()) > 0
            self._tell(SpeechLevel(level or 0.0))
            if not is_moving:
                return
            time.sleep(LEVEL_PERIOD)


class DefaultSpeaker:
    """The computer's own output, which is open only while there is speech."""

    def __init__(self) -> None:
        self._stream: Any = None
        self._waiting: deque[Samples] = deque()

    def play(self, samples: Samples, rate: int) -> float:
        try:
            import sounddevice  # fails where PortAudio is not installed
        except OSError as error:
            raise InputError(f"{error}; install libportaudio2, or pass play=False") from None
        try:
            if self._stream is None:
                self._stream = sounddevice.OutputStream(rate, channels=1, callback=self._fill)
                self._stream.start()
        except sounddevice.PortAudioError as error:
            raise InputError(f"cannot play sound: {error}; pass play=False") from None
        self._waiting.append(samples)
        return float(self._stream.latency)

    def stop(self) -> None:
        if self._stream is not None:
            self._stream.close()
        self._stream = None
        self._waiting.clear()

    def _fill(self, out: Samples, *_: object) -> None:
        out[:], at = 0, 0
        while self._waiting and at < len(out):
            piece = self._waiting.popleft()
            taken, rest = piece[: len(out) - at], piece[len(out) - at :]
            out[at : at + len(taken), 0], at = taken, at + len(taken)
            if len(rest):
                self._waiting.appendleft(rest)


def pieces_of(audio: Audio, rate: int | None) -> Iterator[tuple[Samples, int]]:
    """Mono floats and their rate. A file says its own, and bare samples need `rate`."""
    if isinstance(audio, str | Path):
        samples, rate = read_wav(Path(audio).expanduser())
        chunks: Iterable[Samples] = [samples]
    elif isinstance(audio, bytes | bytearray) and (rate is None or audio[:4] == b"RIFF"):
        channels, rate = sound_in(bytes(audio))
        chunks = [channels.mean(axis=1, dtype=np.float32)]
    elif not isinstance(rate, int | np.integer) or not RATES[0] <= rate <= RATES[1]:
        raise InputError(f"chunks of sound need a rate from 8000 to 384000, not {shown(rate)}")
    elif isinstance(audio, AsyncIterable):
        chunks = _floats(_in_own_loop(audio))
    elif isinstance(audio, Iterable):
        is_whole = isinstance(audio, bytes | bytearray | memoryview | np.ndarray)
        chunks = _floats([audio] if is_whole else audio)
    else:
        raise InputError(f"audio must be a path, a file's bytes or chunks, not {shown(audio)}")
    for chunk in chunks:
        for start in range(0, len(chunk), PIECE * rate):
            yield chunk[start : start + PIECE * rate], int(rate)


def awaited(chunks: AsyncIterable[Any], wait_for: Callable[[Any], Any]) -> Iterator[Any]:
    """`wait_for` runs a coroutine in the loop that the chunks belong to."""
    iterator = aiter(chunks)

    async def next_one() -> Any:
        return await anext(iterator, None)

    with suppress(CancelledError):
        while (chunk := wait_for(next_one())) is not None:
            yield chunk


def _in_own_loop(chunks: AsyncIterable[Any]) -> Iterator[Any]:
    with closing(asyncio.new_event_loop()) as loop:
        yield from awaited(chunks, loop.run_until_complete)


def _floats(chunks: Iterable[Any]) -> Iterator[Samples]:
    """A network may cut a chunk in the middle of a sample."""
    rest = b""
    for chunk in chunks:
        if isinstance(chunk, bytes | bytearray | memoryview):
            data = rest + bytes(chunk)
            rest, chunk = data[len(data) // 2 * 2 :], np.frombuffer(data, "<i2", len(data) // 2)
        is_array = isinstance(chunk, np.ndarray) and chunk.size == max(chunk.shape, default=1)
        if not is_array or not (chunk.dtype == np.int16 or chunk.dtype.kind == "f"):
            raise InputError(f"a chunk must be 16-bit mono samples or floats, not {shown(chunk)}")
        yield tamed(chunk.ravel() / (2**15 if chunk.dtype == np.int16 else 1))
