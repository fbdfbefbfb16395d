"""What a camera gives, in real time: a webcam, a stream, a video, or a script's own images."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from icu_gaze.audio.sources import Soundtrack
from icu_gaze.audio.voice import Samples
from icu_gaze.config.plugins import Plugins
from icu_gaze.core.errors import InputError
from icu_gaze.core.health import Health
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.params import DOZING
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.encodings import depth_from
from icu_gaze.perception.video.frame import Depth
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.reopening import ReopeningWebcam
from icu_gaze.perception.video.sources import Recording, device_of, image_files, read_depth

Images = Iterable[Pixels | tuple[Pixels, Any]]
"""RGB arrays, each perhaps paired with its aligned depth or with the `Camera` that took it."""
LONGEST_CATCH_UP = 1.0  # seconds
LONGEST_WAIT = 0.1  # seconds for an image, before it is asked whether the run has ended


class Exposure(NamedTuple):
    """An image, with its depth and its lens if the source gives them."""

    image: Pixels
    depth: Depth | None = None
    lens: Camera | None = None


class Shots:
    """One camera's, until `stopped` is set."""

    def __init__(
        self,
        params: CameraNodeParams,
        health: Health,
        stopped: Event,
        images: Images | None = None,
        depth: Path | None = None,
    ) -> None:
        """Without a script's own `images`, it opens `params.source`."""
        self.hear: Callable[[Samples, int], None] | None = None
        """Takes a video's own sound, in step with its pictures."""
        self.is_wanted: Callable[[], bool] = lambda: True
        """Asked once as each image comes."""
        self.video: Path | None = None
        self._health, self._stopped = health, stopped
        if images is None and re.fullmatch(r"[\w.]{2,}:\w+", params.source):
            images = Plugins().create("source", params.source, "__iter__")
        if images is not None:
            self.each: Iterator[Exposure] = (_checked(each) for each in images if self.is_wanted())
        elif device := device_of(params.source):
            self.each = self._captured(ReopeningWebcam(device, params, lambda: self.is_wanted()))
        else:
            self.video = Path(params.source).expanduser()
            depths = image_files(depth) if depth else []
            self.each = self._played(self.video, Recording(self.video), depths)
        if depth and not self.video:
            raise InputError(f"{depth}: a folder of depth images goes only with a recording")

    @property
    def has_sound(self) -> bool:
        return bool(self.video and Soundtrack.of(self.video))

    def _captured(self, webcam: ReopeningWebcam) -> Iterator[Exposure]:
        with closing(webcam):
            while not self._stopped.is_set():
                image = webcam.newest(LONGEST_WAIT)
                lost = webcam.problem and f"{webcam.problem}; trying again each second"
                self._health.report("webcam", lost, "no_images", error=True)
                if image is not None:
                    yield Exposure(image)

    def _played(self, path: Path, recording: Recording, depths: list[Path]) -> Iterator[Exposure]:
        """It loops. An image whose time has passed is left out, but its sound is not."""
        start = given = time.monotonic()
        while True:
            sound, t = Soundtrack.of(path) if self.hear else None, 0.0
            for index, (t, unpack) in enumerate(recording.packed()):
                if self._stopped.wait(start + t - time.monotonic()):
                    return
                if sound and self.hear and len(samples := sound.until(t)):
                    self.hear(samples, sound.rate)
                if depths and index >= len(depths):
                    raise InputError(f"{depths[0].parent}: no depth image for frame {index}")
                now = time.monotonic()
                if now < start + t + 1 / recording.fps or now - given > DOZING:
                    given, start = now, max(start, now - t - LONGEST_CATCH_UP)
                    if self.is_wanted():
                        yield _aligned(
                            Exposure(unpack(), read_depth(depths[index]) if depths else None)
                        )
            start += t + 1 / recording.fps


def _checked(given: Pixels | tuple[Pixels, Any]) -> Exposure:
    """A copy, since a script may fill the same arrays again."""
    image, depth = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    pixels = np.array(image, order="C")
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
        found = f"{pixels.dtype} of shape {pixels.shape}"
        raise InputError(f"an image must be uint8 of shape (height, width, 3) in RGB, not {found}")
    if depth is None or isinstance(depth, Camera):
        return Exposure(pixels, lens=depth)
    values = np.array(depth, order="C")
    if values.ndim != 2 or not values.size or values.dtype not in (np.uint16, np.float32):
        found = f"{values.dtype} of shape {values.shape}"
        raise InputError(f"depth must be rows of uint16 millimetres or float32 metres, not {found}")
    return _aligned(Exposure(pixels, depth_from(values)))


def _aligned(shot: Exposure) -> Exposure:
    if shot.depth and not shot.depth.fits(shot.image):
        raise InputError("the depth is not of the colour image's shape, so it is not aligned")
    return shot
