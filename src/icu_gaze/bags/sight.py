"""A bag's images, through perception. Like `icu track`, it schedules by count, so it repeats."""

import math
from typing import Any

from icu_gaze.bags.reader import Bag, Record
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.core.people import People
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.profile import Head
from icu_gaze.perception.camera import Camera
from icu_gaze.perception.encodings import decode_colour, decode_compressed, decode_depth
from icu_gaze.perception.frame import Frame
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.wire.codec import seconds


class Sight:
    def __init__(self, bag: Bag, transforms: Transforms, head: Head, params: Any) -> None:
        """`params` are the perception node's."""
        self._bag, self._transforms, self._head, self._params = bag, transforms, head, params
        self._perceiver = Perceiver(params)
        self._calibration: Camera | None = None
        self._depth: Any = None
        self._voice: bool | None = None

    def see(self, record: Record) -> People | None:
        message = self._bag.decode(record)
        if record.topic == "voice_activity":
            self._voice = bool(message.data)
        elif record.topic == "depth/image_raw":
            self._depth = message
        elif record.topic != "camera_info":
            return self._perceiver.step(self._frame(message))
        elif any(message.k):
            lens = list(message.k), list(message.d), message.distortion_model
            self._calibration = Camera.calibrated(message.width, message.height, *lens)
        return None

    def _frame(self, image: Any) -> Frame:
        params, head, transforms = self._params, self._head, self._transforms
        raw = hasattr(image, "encoding")
        pixels = decode_colour(image) if raw else decode_compressed(image.data)
        height, width = pixels.shape[:2]
        camera = Camera.from_fov(width, height, math.radians(params.hfov_deg))
        if self._calibration:
            camera = self._calibration.resized(width, height)
        taken, depth = seconds(image.header.stamp), None
        if self._depth is not None:
            in_step = (
                abs(seconds(self._depth.header.stamp) - taken) <= params.camera.depth_tolerance
            )
            aligned = self._depth.header.frame_id in ("", image.header.frame_id)
            depth = decode_depth(self._depth) if in_step and aligned else None

        stamp, prefix = taken + params.camera.stamp_offset, params.frame_prefix
        own = (params.camera.frame or image.header.frame_id).lstrip("/")
        fixed = transforms.fixed_frame(params.fixed_frame, head.robot.root, prefix)
        face = head.face_in_root
        if transforms.connects(fixed, prefix + head.mount_link):
            face = transforms.lookup(fixed, prefix + head.mount_link, stamp) @ head.face_at_rest
        pose = face @ OPTICAL
        if transforms.connects(fixed, own):
            pose = transforms.lookup(fixed, own, stamp)
            pose = pose if params.camera.optical else pose @ OPTICAL
        return Frame(
            stamp,
            pixels,
            camera,
            pose,
            fixed,
            depth if depth and depth.fits(pixels) else None,
            face.position,
            self._voice,
            on_head=transforms.hangs_from(own, prefix + head.skull_link),
        )
