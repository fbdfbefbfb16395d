"""A bag's images, through perception. Like `icu track`, it schedules by count, so it repeats."""

import math
from typing import Any

from icu_gaze.bags.reader import Bag, Record
from icu_gaze.core.people import People
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.mount import CameraMount
from icu_gaze.head.profile import Head
from icu_gaze.perception.camera import Camera
from icu_gaze.perception.encodings import decode_colour, decode_compressed, decode_depth
from icu_gaze.perception.frame import Frame
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.wire.codec import seconds


class Sight:
    def __init__(self, bag: Bag, transforms: Transforms, head: Head, params: Any) -> None:
        """`params` are the perception node's."""
        self._bag, self._params = bag, params
        self._mount = CameraMount(
            transforms, head, params.frame_prefix, params.fixed_frame, params.camera.optical
        )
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
        params = self._params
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

        stamp = taken + params.camera.stamp_offset
        own = (params.camera.frame or image.header.frame_id).lstrip("/")
        place = self._mount.place(own, stamp)
        return Frame(
            stamp,
            pixels,
            camera,
            place.camera,
            place.fixed_frame,
            depth if depth and depth.fits(pixels) else None,
            place.robot_eyes,
            self._voice,
            on_head=place.on_head,
        )
