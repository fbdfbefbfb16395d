"""Decoding a video file or a stream into the pictures that a player would show."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from icu_gaze.core.errors import InputError, located
from icu_gaze.core.system.media import open_media
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.encodings import check_size
from icu_gaze.perception.video.upright import turned_image

USUAL_FPS = 30.0
TIMEOUT = 5.0  # seconds that a stream has to connect, and to send each image
STREAM_OPTIONS = {"rtsp_flags": "prefer_tcp"}  # a lost datagram smears all until the next key frame


class Video:
    """One pass over a video, whose first frame has been decoded."""

    def __init__(self, source: Path | str) -> None:
        """A string is a URL."""
        with located(source):
            container = _open(source)
            stream = container.streams.video[0]
            stream.codec_context.thread_count = 1  # each further thread holds an image back
            check_size(max(1, stream.width), max(1, stream.height))
            self._frames = _decoded(container, stream)
            if (first := next(filter(None, self._frames), None)) is None:
                raise InputError("holds no frame that can be decoded")
            self._first = first
            pixel_aspect = stream.sample_aspect_ratio or 1
            self._size = round(first.width * pixel_aspect), first.height
            check_size(*self._size)
        fps = float(stream.guessed_rate or 0)
        self.fps = fps if 0 < fps <= 1000 else USUAL_FPS
        seconds = max(0, container.duration or 0) / av.time_base
        self.length: int = stream.frames or round(seconds * self.fps)
        """The number of frames that it claims to hold, or 0."""
        self.damaged = 0
        """How many have been left out since the first."""

    def packed(self) -> Iterator[tuple[float, Callable[[], Pixels]]]:
        """Each image's seconds since the first, and what gives it upright, with square pixels."""
        first, converter = self._first, VideoReformatter()
        quarters = -round(first.rotation / 90)  # a phone stores its picture sideways

        def unpack(frame: Any) -> Pixels:
            rgb = converter.reformat(
                frame, *self._size, "rgb24", interpolation="BICUBIC", threads=1
            )
            return turned_image(np.ascontiguousarray(rgb.to_ndarray()), quarters)

        t, start = -1 / self.fps, first.time or 0.0
        for frame in chain([first], self._frames):
            if frame is None:
                self.damaged += 1
                continue
            stamp = (frame.time or 0.0) - start
            t = stamp if stamp > t else t + 1 / self.fps  # some frames carry no time
            yield t, partial(unpack, frame)


def _open(source: Path | str) -> Any:
    """FFmpeg's own messages are left out, since they quote a URL with its password."""
    with suppress(av.FFmpegError):
        if isinstance(source, Path):
            container = open_media(str(source.resolve()))
        else:
            container = open_media(source, container_options=STREAM_OPTIONS, timeout=TIMEOUT)
        if container.streams.video and container.streams.video[0].codec_context:
            return container
        container.close()
    if isinstance(source, Path):
        raise InputError("not a video that FFmpeg can read")
    cure = "check the address, the password and that the camera is on"
    raise InputError(f"no video comes from there; {cure}")


def _decoded(container: Any, stream: Any) -> Iterator[Any]:
    """Each frame, or None for a damaged one, until the file or connection ends or breaks off."""
    with container, suppress(av.FFmpegError):
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                yield None
