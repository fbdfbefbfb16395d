"""Where a face is in a camera's image, as ROS4HRI's `roi` gives it."""

from itertools import product
from typing import Any

import numpy as np

from icu_gaze.core.geometry import Z_AXIS, Pose, Vec3
from icu_gaze.perception.video.camera import Camera

HALF_WIDTH, FOREHEAD, CHIN = 0.075, 0.06, -0.115  # metres from between an average adult's eyes


def lens_of(info: Any) -> Camera | None:
    """From a `CameraInfo`, unless that is of an uncalibrated camera."""
    if not any(info.k):
        return None
    lens = Camera.calibrated(
        info.width, info.height, list(info.k), list(info.d), info.distortion_model
    )
    roi = info.roi.x_offset, info.roi.y_offset, info.roi.width, info.roi.height
    return lens.cropped(*roi) if all(roi[2:]) else lens


def face_region(eyes: Vec3, camera: Pose, lens: Camera) -> list[float] | None:
    """Left, top, right and bottom, as shares of the image. None for a face that is outside it."""
    sight = eyes - camera.position
    side = Z_AXIS.cross(sight).unit()
    up = sight.unit().cross(side)
    offsets = product((-HALF_WIDTH, HALF_WIDTH), (FOREHEAD, CHIN))
    corners = np.array(
        [camera.local(eyes + side * across + up * above) for across, above in offsets]
    )
    if not corners[:, 2].min() > 0:
        return None
    shares = np.clip((lens.pixels(corners) + 0.5) / lens.size, 0, 1)
    first, last = shares.min(axis=0), shares.max(axis=0)
    return [*first.tolist(), *last.tolist()] if (first < last).all() else None
