"""The robot's camera, microphones and loudspeaker, whichever connection they now come through."""

import logging
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import cv2
import numpy as np
import soxr
from numpy.typing import NDArray
from reachy_mini.media.camera_utils import intrinsics_for_size

from icu_gaze import Camera, InputError
from icu_gaze.integrations.reachy_mini.link import DaemonLink

Samples = NDArray[np.float32]
NO_MEDIA = "its daemon runs with --no-media, or GStreamer lacks a plugin"
IDLE = 0.01  # seconds between asking a camera that gave nothing
MOST_READ = 0.1  # seconds of sound in one read
PLAYING_DELAY = 0.25  # seconds through the SDK's pipeline; with less, `stop` cuts the last sound


def images(link: DaemonLink) -> Iterator[tuple[Any, Camera]]:
    warn = cache(logging.warning)
    lens = cache(Camera.calibrated)
    while not link.closed.is_set():
        camera = getattr(media := link.media, "camera", None)
        if camera is None or (frame := camera.read()) is None:
            if media and camera is None and media is link.media:
                warn(f"Reachy Mini gives no images: {NO_MEDIA}. --source names another camera")
            link.closed.wait(IDLE)
            continue
        specs, size = camera.camera_specs, frame.shape[1::-1]
        crops = (each.value[3] for each in specs.available_resolutions if each.value[:2] == size)
        # `camera.K` is scaled as if every camera had been calibrated at the size of the Lite's.
        k = intrinsics_for_size(specs.K, next(crops, 1.0), size)
        yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), lens(*size, tuple(k.flat), tuple(specs.D))


class Microphones:
    """They lie in a row across the head, and so cannot tell front from back."""

    def __init__(self, link: DaemonLink) -> None:
        self._link, self.problem = link, ""

    def read(self) -> list[tuple[Samples, int]]:
        audio = getattr(media := self._link.media, "audio", None)
        self.problem = NO_MEDIA if media and audio is None else ""
        if audio is None:
            return []
        rate, blocks, count = audio.get_input_audio_samplerate(), [], 0
        # Each call waits for a block, so a live microphone would never run out of them.
        while count < MOST_READ * rate and (block := audio.get_audio_sample()) is not None:
            blocks.append(block)
            count += len(block)
        return [(np.concatenate(blocks), rate)] if blocks else []

    def azimuth(self) -> float | None:
        """A voice is taken to be in front. If it is behind, that is still the right way to turn."""
        with suppress(OSError, ValueError):  # a USB transfer failed
            if (media := self._link.media) and (heard := media.get_DoA()):
                from_the_left, is_speech = heard
                if is_speech and math.isfinite(from_the_left):
                    return math.asin(math.cos(from_the_left))
        return None


class Loudspeaker:
    """The robot's `Speaker`."""

    def __init__(self, link: DaemonLink) -> None:
        self._link = link
        self._resampler: Any = None

    def play(self, samples: Samples, rate: int) -> float:
        if getattr(media := self._link.media, "audio", None) is None:
            cause = NO_MEDIA if media else "its daemon does not answer"
            raise InputError(f"Reachy Mini cannot play sound: {cause}; pass play=False")
        if self._resampler is None:  # a speech keeps one rate, and ends with `stop`
            wanted = media.get_output_audio_samplerate()
            self._resampler = soxr.ResampleStream(rate, wanted, 1, quality="LQ")
        if len(sound := self._resampler.resample_chunk(samples.astype(np.float32))):
            media.push_audio_sample(sound)
        return PLAYING_DELAY

    def stop(self) -> None:
        resampler, self._resampler = self._resampler, None
        if resampler and (audio := getattr(self._link.media, "audio", None)):
            audio.clear_player()
