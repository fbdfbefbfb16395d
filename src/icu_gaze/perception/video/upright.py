"""Turning a frame upright, since the networks find only heads that are up, and unmirroring it."""

import math
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, wrap_angle
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame

QUARTER = math.pi / 2
TOLERATED = math.radians(55)  # of roll; over 45, so that a camera held near that does not flicker
LEAST_LEVEL = 0.35  # the cosine of the pitch; a camera that looks straight down has no upright
_TURNS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


def quarters_to_upright(camera: Pose, before: int) -> int:
    """The clockwise quarter turns that a camera's image needs, given those of its last one."""
    right, down, _ = camera.orientation.inverse().rotate(-Z_AXIS)
    roll = math.atan2(right, down)
    stays = abs(wrap_angle(roll - before * QUARTER)) < TOLERATED
    return before if stays or math.hypot(right, down) < LEAST_LEVEL else round(roll / QUARTER) % 4


def turned_image(image: NDArray[Any], quarters: int) -> NDArray[Any]:
    if quarters % 4 == 0:
        return image
    # OpenCV would take big-endian depth for its own byte order.
    return cv2.rotate(image.astype(image.dtype.newbyteorder("="), copy=False), _TURNS[quarters % 4])


def turned_pose(camera: Pose, quarters: int) -> Pose:
    """The optical frame of the turned image."""
    return camera @ Pose(orientation=Quat.about(Z_AXIS, -quarters * QUARTER))


def turned(frame: Frame, quarters: int) -> Frame:
    """The same view of the world, with the image turned clockwise."""
    if quarters % 4 == 0:
        return frame
    depth, newest = frame.depth, frame.newest_pose
    return replace(
        frame,
        image=turned_image(frame.image, quarters),
        camera=frame.camera.turned(quarters),
        pose=turned_pose(frame.pose, quarters),
        newest_pose=newest and (newest[0], turned_pose(newest[1], quarters)),
        depth=depth and replace(depth, values=turned_image(depth.values, quarters)),
    )


def mirrored(frame: Frame) -> Frame:
    """With left and right swapped, which undoes a camera that mirrors. The pose stays."""
    depth = frame.depth
    return replace(
        frame,
        image=_mirrored_image(frame.image),
        camera=frame.camera.mirrored(),
        depth=depth and replace(depth, values=np.fliplr(depth.values)),
    )


def upright_view(
    image: Pixels, calibration: Camera | None, hfov_deg: float, rotate: int, mirror: bool = False
) -> tuple[Pixels, Camera]:
    """A source's image and its lens, turned clockwise by `rotate` degrees and then mirrored."""
    (height, width), quarters = image.shape[:2], rotate // 90
    if calibration:
        lens = calibration.fitted(width, height)
    else:
        lens = Camera.from_fov(width, height, math.radians(hfov_deg))
    image, lens = turned_image(image, quarters), lens.turned(quarters)
    return (_mirrored_image(image), lens.mirrored()) if mirror else (image, lens)


def _mirrored_image(image: Pixels) -> Pixels:
    return np.asarray(cv2.flip(image, 1), np.uint8)
