"""Raw audio that comes in pieces, as on a topic of audio_common."""

from dataclasses import dataclass
from typing import Any

from icu_gaze.audio.sources import FLOAT, PCM, RATES, decode
from icu_gaze.audio.voice import Samples
from icu_gaze.config.params import integer, text, updated
from icu_gaze.core.errors import InputError

ENCODINGS = {
    "S16LE": (PCM, 16),
    "S24LE": (PCM, 24),
    "S32LE": (PCM, 32),
    "U8": (PCM, 8),
    "F32LE": (FLOAT, 32),
    "F64LE": (FLOAT, 64),
}
UNCOMPRESSED = ("", "wave", "wav", "raw", "pcm")


@dataclass(frozen=True)
class AudioFormat:
    """The parameters `audio.*`, which hold until the topic's publisher gives its own format."""

    sample_rate: int = integer(16000, *RATES, "Of audio on a topic, in hertz.", read_only=True)
    channels: int = integer(1, 1, 64, "Of audio on a topic.", read_only=True)
    sample_format: str = text("S16LE", "Of audio on a topic.", *ENCODINGS, read_only=True)


class AudioStream:
    """Turns the pieces into samples. A piece may end in the middle of one."""

    def __init__(self, assumed: AudioFormat) -> None:
        self.format = assumed
        self._rest, self._fault = b"", ""

    def describe(self, info: Any) -> None:
        """Take an `AudioInfo`. After one that cannot be read, the sound is refused, not misread."""
        try:
            if info.coding_format.lower() not in UNCOMPRESSED:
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
        if described != self.format:
            self.format, self._rest = described, b""
        self._fault = ""

    def samples(self, piece: bytes) -> Samples:
        if self._fault:
            raise InputError(self._fault)
        kind, bits = ENCODINGS[self.format.sample_format]
        data = self._rest + piece if piece else b""
        whole = len(data) - len(data) % (self.format.channels * bits // 8)
        self._rest = data[whole:]
        return decode(data[:whole], kind, bits).reshape(-1, self.format.channels)
