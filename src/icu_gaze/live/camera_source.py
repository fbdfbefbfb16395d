"""A camera and perception as a session's source. On their own thread, they stall nothing else."""

import logging
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

import cv2
import numpy as np

from icu_gaze.core.errors import InputError, warn_once
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import People
from icu_gaze.head.model import Head
from icu_gaze.head.mount import fixed_camera, turns_with_gaze
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.params import DOZING, PerceptionNodeParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.reopening import POLL, ReopeningWebcam
from icu_gaze.perception.video.sources import Recording, device_of, looped
from icu_gaze.perception.video.upright import upright_view
from icu_gaze.session.clocks import WallClock
from icu_gaze.session.loop import FIXED_FRAME, Decision, Session, Tick

LONGEST_CATCH_UP = 1.0  # seconds
POSES = 100  # ticks for which the joints are remembered, to place an image by


class CameraSource:
    """Gives the people in each image that there is time for."""

    def __init__(
        self,
        head: Head,
        clock: WallClock,
        camera: CameraNodeParams,
        perception: PerceptionNodeParams,
        images: Iterable[Pixels] | None,
        has_real_joints: bool,
    ) -> None:
        """Without a script's own `images`, it opens `camera.source`."""
        cv2.setNumThreads(1)  # on pictures this small, more threads only add work
        self._head, self._clock, self._params = head, clock, camera
        self._stamp_offset = perception.camera.stamp_offset
        self._calibration = Camera.load(Path(camera.intrinsics)) if camera.intrinsics else None
        self._perceiver = Perceiver(perception, clock=time.perf_counter)
        is_live = True
        if images is not None:
            self._images: Iterator[Pixels] = map(_checked, images)
        elif device := device_of(camera.source):
            self._images = self._captured(ReopeningWebcam(device, camera))
        else:
            self._images, is_live = self._played(Recording(Path(camera.source).expanduser())), False
        # A video, or a camera beside a simulated head, stays put however the neck turns.
        link = head.camera_link
        self._turns = bool(has_real_joints and is_live and link and turns_with_gaze(head, link))
        self._mount = (link, Pose()) if self._turns else fixed_camera(head)
        self._seen: SimpleQueue[People] = SimpleQueue()
        self._ticks: deque[Tick] = deque([Tick(-math.inf, head.rest, head.rest)], maxlen=POSES)
        self._focus, self._is_asleep = "", False

    def next_time(self) -> float:
        return math.inf

    def deliver(self, session: Session, t: float) -> Iterator[Decision | None]:
        while not self._seen.empty():
            yield session.see(self._seen.get(), t)

    def base(self, t: float) -> Pose:
        return Pose(Vec3(0.0, 0.0, self._head.root_height))  # the fixed frame is on the floor

    def follow(self, record: Decision | Tick) -> None:
        """A sink: perception needs the joints, and spends its time by the focus."""
        if isinstance(record, Tick):
            self._ticks.append(record)
        else:
            self._focus = record.focus.target
            self._is_asleep = record.focus.conversation.state == "asleep"

    def perceive(self) -> None:
        """Runs until the clock stops or the images end."""
        latest = -math.inf
        for image in self._images:
            if self._clock.stopped.is_set():
                break
            stamp = self._clock.now() + self._stamp_offset
            if stamp - latest >= (DOZING if self._is_asleep else 1e-3):
                latest = stamp
                self._seen.put(self._perceiver.step(self._frame(image, stamp), self._focus))
                if fault := self._perceiver.measurements[""].fault:
                    warn_once(fault)
        del self._images  # which closes a generator, and so the camera that it holds

    def _frame(self, image: Pixels, stamp: float) -> Frame:
        params, head, base, (link, offset) = self._params, self._head, self.base(stamp), self._mount
        joints = min(self._ticks.copy(), key=lambda tick: abs(tick.t - stamp)).measured
        image, lens = upright_view(
            image, self._calibration, params.hfov_deg, params.rotate, params.mirror
        )
        pose = base @ head.robot.pose(link, joints) @ offset
        eyes = base.apply(head.gaze(joints).origin)
        return Frame(stamp, image, lens, pose, FIXED_FRAME, robot_eyes=eyes, on_head=self._turns)

    def _captured(self, webcam: ReopeningWebcam) -> Iterator[Pixels]:
        with closing(webcam):
            while not self._clock.stopped.wait(POLL):
                was_lost, image = webcam.problem, webcam.newest()
                if webcam.problem and not was_lost:
                    logging.warning("%s; trying again each second", webcam.problem)
                if image is not None:
                    yield image

    def _played(self, recording: Recording) -> Iterator[Pixels]:
        """In real time, so an image whose time has passed is left out."""
        due = given = time.monotonic()
        for image, duration in looped(recording):
            if self._clock.stopped.wait(due - time.monotonic()):
                return
            due += duration
            if (now := time.monotonic()) < due or now - given > DOZING:
                given, due = now, max(due, now - LONGEST_CATCH_UP)
                yield image


def _checked(image: Pixels) -> Pixels:
    """A copy, since a script may fill the same array again."""
    pixels = np.array(image, order="C")
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
        found = f"{pixels.dtype} of shape {pixels.shape}"
        raise InputError(f"an image must be uint8 of shape (height, width, 3) in RGB, not {found}")
    return pixels
