"""Audio that comes in pieces, as on a topic of audio_common: bare samples, or MP3."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from icu_gaze.audio.sources import RATES, samples_of
from icu_gaze.audio.voice import Samples
from icu_gaze.config.params import integer, text, updated
from icu_gaze.core.errors import InputError

BYTES = {"S16LE": 2, "S24LE": 3, "S32LE": 4, "U8": 1, "F32LE": 4, "F64LE": 8}
CODINGS = ("", "wave", "wav", "raw", "pcm", "mp3")
MP3_FRAME = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")


@dataclass(frozen=True)
class AudioFormat:
    """The parameters `audio.*`, which hold until the topic's publisher gives its own format."""

    sample_rate: int = integer(16000, *RATES, "Of audio on a topic, in hertz.", read_only=True)
    channels: int = integer(1, 1, 64, "Of audio on a topic.", read_only=True)
    sample_format: str = text("S16LE", "Of audio on a topic.", *BYTES, read_only=True)


class AudioStream:
    """Turns the pieces into samples. A piece may end in the middle of one."""

    def __init__(self, assumed: AudioFormat) -> None:
        self.format, self.rate = assumed, assumed.sample_rate
        """`rate` is that of the latest samples."""
        self.is_described = self._is_mp3 = self._began_as_mp3 = False
        self._decoder: Any = None
        self._rest, self._fault = b"", ""

    def describe(self, info: Any) -> None:
        """Take an `AudioInfo`. After one that cannot be read, the sound is refused, not misread."""
        coding = info.coding_format.lower()
        try:
            if coding not in CODINGS:
                raise InputError(f"it is {info.coding_format}; give its publisher format:=wave")
            given = {
                "sample_rate": info.sample_rate,
                "channels": info.channels,
                "sample_format": info.sample_format.upper().replace("_", ""),
            }
            described = updated(self.format, {name: v for name, v in given.items() if v})
        except InputError as error:
            self._fault = str(error)
            return
        self._switch(described, coding == "mp3")
        self.is_described, self._fault = True, ""

    def samples(self, piece: bytes) -> Samples:
        import av

        if self._fault:
            raise InputError(self._fault)
        if not self.is_described:  # which audio_capture does only every five seconds
            before, self._began_as_mp3 = self._began_as_mp3, bool(MP3_FRAME.match(piece))
            self._switch(self.format, before and self._began_as_mp3)
        if not piece:
            self._decoder, self._rest = None, b""
            return np.zeros((0, self.format.channels), np.float32)
        if self._decoder is None:
            codec = "mp3" if self._is_mp3 else f"pcm_{self.format.sample_format.lower()}"
            self._decoder = av.CodecContext.create(codec, "r")
            self._decoder.sample_rate = self.format.sample_rate
            self._decoder.layout = f"{self.format.channels} channels"
        try:
            packets = self._decoder.parse(piece) if self._is_mp3 else self._whole(piece)
            frames = [frame for each in packets for frame in self._decoder.decode(av.Packet(each))]
        except av.FFmpegError:
            raise InputError("its MP3 is damaged") from None
        self.rate = self._decoder.sample_rate
        return samples_of(frames, self._decoder.layout.nb_channels)

    def _switch(self, format_: AudioFormat, is_mp3: bool) -> None:
        if (format_, is_mp3) != (self.format, self._is_mp3):
            self.format, self._is_mp3, self._decoder, self._rest = format_, is_mp3, None, b""

    def _whole(self, piece: bytes) -> list[bytes]:
        data = self._rest + piece
        whole = len(data) - len(data) % (self.format.channels * BYTES[self.format.sample_format])
        self._rest = data[whole:]
        return [data[:whole]] if whole else []
