"""A camera and perception, on a thread of their own, so that a slow image stalls nothing else."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from threading import Event

import cv2

from icu_gaze.core.errors import warn_once
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import People
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.params import DOZING, PerceptionNodeParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.reopening import POLL, ReopeningWebcam
from icu_gaze.perception.video.sources import Recording, device_of, looped
from icu_gaze.perception.video.upright import upright_view

LONGEST_CATCH_UP = 1.0  # seconds


class Eyesight:
    """Gives the people in each image that there is time for."""

    def __init__(self, camera: CameraNodeParams, perception: PerceptionNodeParams) -> None:
        cv2.setNumThreads(1)  # on pictures this small, more threads only add work
        self.focus, self.dozing = "", False
        self._params, self._stamp_offset = camera, perception.camera.stamp_offset
        self._calibration = Camera.load(Path(camera.intrinsics)) if camera.intrinsics else None
        device = device_of(camera.source)
        self._recording = None if device else Recording(Path(camera.source).expanduser())
        self._perceiver = Perceiver(perception, clock=time.perf_counter)
        self._webcam = ReopeningWebcam(device, camera) if device else None

    @property
    def is_live(self) -> bool:
        return self._recording is None

    def people(
        self,
        clock: Callable[[], float],
        place: Callable[[float], tuple[Pose, Vec3, bool]],
        stopped: Event,
    ) -> Iterator[People]:
        """`place` gives, for a time, the camera's pose, the eyes', and whether the two turn."""
        params, latest = self._params, -math.inf
        for image in self._captured(stopped) if self.is_live else self._played(stopped):
            if (stamp := clock() + self._stamp_offset) - latest < (DOZING if self.dozing else 1e-3):
                continue
            latest, (pose, eyes, on_head) = stamp, place(stamp)
            image, lens = upright_view(
                image, self._calibration, params.hfov_deg, params.rotate, params.mirror
            )
            frame = Frame(stamp, image, lens, pose, "odom", robot_eyes=eyes, on_head=on_head)
            yield self._perceiver.step(frame, self.focus)
            if fault := self._perceiver.measurements[frame.source].fault:
                warn_once(fault)

    def _captured(self, stopped: Event) -> Iterator[Pixels]:
        assert self._webcam is not None
        with closing(self._webcam) as webcam:
            while not stopped.wait(POLL):
                was_lost, image = webcam.problem, webcam.newest()
                if webcam.problem and not was_lost:
                    logging.warning("%s; trying again each second", webcam.problem)
                if image is not None:
                    yield image

    def _played(self, stopped: Event) -> Iterator[Pixels]:
        """In real time, so an image whose time has passed is left out."""
        assert self._recording is not None
        due = given = time.monotonic()
        for image, duration in looped(self._recording):
            if stopped.wait(due - time.monotonic()):
                return
            due += duration
            if (now := time.monotonic()) < due or now - given > DOZING:
                given, due = now, max(due, now - LONGEST_CATCH_UP)
                yield image
