"""The camera node: a webcam, a stream, or a video that loops."""

from functools import partial
from pathlib import Path

import cv2
from sensor_msgs.msg import CameraInfo, Image

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, clamp
from icu_gaze.head.model import Head
from icu_gaze.head.mount import fixed_camera
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.reopening import POLL, ReopeningWebcam
from icu_gaze.perception.video.sources import Recording, device_of, looped
from icu_gaze.perception.video.upright import upright_view
from icu_gaze.perception.video.warp import warped
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.images import image_message, info_message
from icu_gaze.ros.runtime.node import IcuNode
from icu_gaze.ros.runtime.tf import TfBroadcaster, listen_to_tf

FIXED_FRAME = "fixed_camera_optical_frame"
SILENCE = 1.0  # seconds without a new pose of the head, after which that is news


class CameraNode(IcuNode[CameraNodeParams]):
    """The `camera` node."""

    def __init__(self) -> None:
        super().__init__("camera")
        cv2.setNumThreads(1)
        params = self.params
        self._source = HeadSource(self, params.head)
        self._head: Head | None = None
        self._calibration = Camera.load(Path(params.intrinsics)) if params.intrinsics else None
        self._webcam: ReopeningWebcam | None = None
        self._drawn_at = self._due = 0.0
        if device := device_of(params.source):
            self._webcam = ReopeningWebcam(device, params)
            self.create_timer(POLL, partial(self._capture, self._webcam))
        else:
            recording = Recording(Path(params.source).expanduser())
            images = looped(recording)
            self._player = self.create_timer(1 / recording.fps, lambda: self._play(*next(images)))
        self._images = self.create_publisher(Image, "image_raw", 1)
        self._infos = self.create_publisher(CameraInfo, "camera_info", 1)
        if params.mount == "head":
            self._transforms = listen_to_tf(self)
        else:
            self._static_tf = TfBroadcaster(self, static=True)
        if self._source.head:
            self._attach(self._source.head)

    def close(self) -> None:
        if self._webcam:
            self._webcam.close()

    def _attach(self, head: Head) -> None:
        params, self._head = self.params, head
        self._mount = params.frame_prefix + head.mount_link
        if params.mount == "fixed":
            self._frame = params.frame_prefix + FIXED_FRAME
            link, pose = fixed_camera(head)
            self._static_tf.send(self.now(), [(params.frame_prefix + link, self._frame, pose)])
        elif head.camera_link:
            self._frame = params.frame_prefix + head.camera_link
        else:
            raise InputError(f"mount:=head needs a 'camera' link in the profile of '{params.head}'")

    def _capture(self, webcam: ReopeningWebcam) -> None:
        image = webcam.newest()
        self.health.report("webcam", webcam.problem, error=True)
        if image is not None:
            self._publish(image)

    def _play(self, image: Pixels, duration: float) -> None:
        started = self.now()
        self._publish(image)
        self._due = clamp(self._due + duration, started, started + duration)
        self._player.timer_period_ns = round(1e9 * max(self._due - self.now(), POLL))
        self._player.reset()

    def _publish(self, image: Pixels) -> None:
        if (head := self._source.head) is None:
            return
        if head is not self._head:
            self._attach(head)
        stamp, (height, width) = self.now(), image.shape[:2]
        if self._calibration:
            self.health.report("shape", self._calibration.mismatch(width, height))
        params = self.params
        image, camera = upright_view(
            image, self._calibration, params.hfov_deg, params.rotate, params.mirror
        )
        if self.params.mount == "head" and self.params.warp:
            if (view := self._as_the_head_sees(head, image, camera, stamp)) is None:
                return
            image, stamp = view
        message = image_message(image, stamp, self._frame)
        self._infos.publish(info_message(camera, message.header))
        self._images.publish(message)

    def _as_the_head_sees(
        self, head: Head, image: Pixels, camera: Camera, now: float
    ) -> tuple[Pixels, float] | None:
        """The view from the head's latest pose, with that pose's time. None if it is not new.

        Under a later stamp, an old view would make everyone seem to move as the head did.
        """
        frames = self._mount, self._frame
        if not self._transforms.connects(*frames):
            missing = "no transform from '{}' to '{}'".format(*frames)
            self.health.report("tf", missing, "no_transform", quiet=True)
            return image, now
        stamp = min(self._transforms.known_until(*frames), now)
        if stamp == self._drawn_at:
            if now - stamp > SILENCE:
                self.health.report("tf", "no picture: the head's pose has stopped arriving on /tf")
            return None
        self._drawn_at = stamp
        self.health.clear("tf")
        home = head.face_at_rest @ OPTICAL
        pose = home.inverse() @ self._transforms.lookup(*frames, stamp)
        return warped(image, camera, self.params.scene_distance, camera, pose), stamp
