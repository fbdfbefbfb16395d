"""The colours of the body below a head."""

from itertools import product

import cv2
import numpy as np

from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.tracking.appearance import Appearance
from icu_gaze.perception.video.window import Spot

# Head, chest, belly and legs: from and to how far below the eyes, and half as wide, in face widths.
BANDS = ((-0.6, 0.5, 0.35), (1.5, 2.6, 0.6), (2.6, 4.0, 0.6), (5.0, 7.0, 0.5))
_SAMPLES = np.array(
    [
        list(product(np.linspace(-half, half, 5), np.linspace(start, end, 5)))
        for start, end, half in BANDS
    ]
)
_HIPS = 4.0  # face widths below the eyes; the legs do not lean with the trunk


def appearance(image: Pixels, head: Spot, lean: float = 0.0) -> Appearance:
    """Each band's median. `lean` is how far right the body goes for each pixel down."""
    across, down = _SAMPLES[..., 0], _SAMPLES[..., 1]
    columns = np.rint(head.u + (across + lean * np.minimum(down, _HIPS)) * head.width).astype(int)
    rows = np.rint(head.v + down * head.width).astype(int)
    inside = rows.clip(0, image.shape[0] - 1), columns.clip(0, image.shape[1] - 1)
    shown = ((rows == inside[0]) & (columns == inside[1])).sum(axis=1) > rows.shape[1] / 2
    lab = np.sort(cv2.cvtColor(image[inside], cv2.COLOR_RGB2LAB), axis=1)[:, rows.shape[1] // 2]
    return tuple(
        (lightness / 2.55, red - 128.0, yellow - 128.0) if shows else None
        for (lightness, red, yellow), shows in zip(lab.tolist(), shown, strict=True)
    )
