"""Where the nearest face is, on request, for a program that does not watch all the time."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from icu_gaze.config.weights import provide_vision
from icu_gaze.core.geometry import OPTICAL, Vec3
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.reopening import POLL
from icu_gaze.perception.video.sources import Recording, Webcam, device_of
from icu_gaze.perception.video.upright import upright_view

IMAGES = 12  # for one answer
PERIOD = 0.1  # seconds that each is taken to last, which gives the networks time for every one


class Spotter:
    """A camera, opened as the `camera` node would open it, and perception."""

    def __init__(self, camera: CameraNodeParams, perception: PerceptionParams) -> None:
        provide_vision(perception.models or perception.detector)
        self._params, self._perceiver = camera, Perceiver(perception)
        self._lens = Camera.load(Path(camera.intrinsics)) if camera.intrinsics else None
        self._source: Webcam | Recording
        if device := device_of(camera.source):
            self._source = Webcam(device, camera.width, camera.height, camera.fps)
        else:
            self._source = Recording(Path(camera.source).expanduser())

    def close(self) -> None:
        if isinstance(self._source, Webcam):
            self._source.close()

    def nearest(self) -> Vec3 | None:
        """The eyes in the upright picture's optical frame, if half the images show a face."""
        self._perceiver.reset()
        found = []
        for count, image in enumerate(islice(self._images(), IMAGES)):
            people = self._perceiver.step(self._frame(count * PERIOD, image)).people
            if faces := [each.position for each in people if each.visible and each.orientation]:
                found.append(OPTICAL.local(min(faces, key=Vec3.norm)))
        return Vec3(*np.median(found, axis=0).tolist()) if 2 * len(found) >= IMAGES else None

    def _images(self) -> Iterator[Pixels]:
        while True:
            if isinstance(self._source, Recording):
                yield from self._source
            elif (image := self._source.newest()) is None:
                time.sleep(POLL)
            else:
                yield image

    def _frame(self, stamp: float, image: Pixels) -> Frame:
        params = self._params
        view = upright_view(image, self._lens, params.hfov_deg, params.rotate, params.mirror)
        return Frame(stamp, *view, OPTICAL)
