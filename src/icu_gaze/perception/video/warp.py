"""A moving camera, simulated with real pixels."""

import cv2
import numpy as np

from icu_gaze.core.geometry import Pose
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.window import GREY


def warped(image: Pixels, filmed_by: Camera, distance: float, viewer: Camera, pose: Pose) -> Pixels:
    """What `viewer` sees if the image hangs like a screen, `distance` before where it was filmed.

    `pose` is the viewer's optical frame in that of the camera that filmed it.
    """
    x, y, z = pose.position
    onto_screen = np.array([[distance - z, 0, x], [0, distance - z, y], [0, 0, distance]])
    rays = pose.orientation.matrix() @ cv2.invert(viewer.matrix)[1]
    view = cv2.warpPerspective(
        image,
        filmed_by.matrix @ onto_screen @ rays,
        viewer.size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=GREY,
    )
    # A homography would also show the screen, upside down, to whatever faces away from it.
    across, down, offset = rays[2]
    columns, rows = np.arange(viewer.width) * across, np.arange(viewer.height) * down + offset
    if columns.min() + rows.min() <= 0:
        view[rows[:, None] + columns <= 0] = GREY
    return np.asarray(view, np.uint8)
