"""A video file that every browser plays: H.264 and AAC, with its index in front."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import av

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.media import open_media
from icu_gaze.perception.networks.models import Pixels

RATE = 30  # frames a second
QUALITY = {"crf": "18", "preset": "veryfast"}
BT601, BT709, SRGB = 6, 1, 13  # FFmpeg's codes; untagged, each browser guesses its own colours


def write_mp4(
    path: Path, pictures: Iterable[Pixels], note: str, sound: Path | None = None, start: float = 0.0
) -> float:
    """Returns its length. The `sound` is that file's, from `start` seconds into its picture."""
    try:
        with av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as file:
            file.metadata["comment"] = note
            video: Any = file.add_stream("libx264", RATE, options=QUALITY)
            audio = file.add_stream("aac", 48_000) if sound and _has_sound(sound) else None
            codec, length = video.codec_context, 0
            codec.colorspace, codec.color_primaries, codec.color_trc = BT601, BT709, SRGB
            for length, picture in enumerate(pictures, 1):
                if length == 1:
                    video.height, video.width = picture.shape[:2]
                frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                frame.pts = length - 1
                file.mux(video.encode(frame))
            if not length:
                raise InputError("there is no picture in that stretch of time")
            file.mux(video.encode())
            if sound and audio:
                _copy_sound(sound, start, length / RATE, file, audio)
            return length / RATE
    except av.FFmpegError as error:
        raise InputError(f"cannot make the video: {error.strerror}") from None


def _has_sound(source: Path) -> bool:
    with open_media(str(source.resolve())) as file:
        return bool(file.streams.audio)


def _copy_sound(source: Path, start: float, length: float, file: Any, audio: Any) -> None:
    with open_media(str(source.resolve())) as original:
        picture: Any = original.streams.video[0]
        start += float((picture.start_time or 0) * picture.time_base)
        pts = None
        for frame in original.decode(audio=0):
            if (t := (frame.time or 0.0) - start) >= length:
                break
            if t >= 0:
                pts = round(t * frame.sample_rate) if pts is None else pts
                frame.pts, frame.time_base = pts, Fraction(1, frame.sample_rate)
                pts += frame.samples
                file.mux(audio.encode(frame))
    file.mux(audio.encode())
