"""Optical flow around a head, which costs a tenth of a network."""

from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from icu_gaze.perception.networks.models import Pixels, Points
from icu_gaze.perception.video.window import Spot, Window

SIDE = 64  # pixels of a patch
SPAN = 5.0  # face widths across a patch that follows someone
DROP = 0.7  # face widths from the eyes down to its middle
_HEAD = [(u, v) for u in (-0.25, 0, 0.25) for v in (-0.3, 0.1, 0.5)]
_CHEST = [(u, v) for u in (-0.5, 0, 0.5) for v in (1.4, 2.0)]
_FOLLOWED = (np.array(_HEAD + _CHEST) - (0, DROP)) / SPAN + 0.5


def patch(image: Pixels, window: Window) -> Pixels:
    return np.asarray(
        cv2.cvtColor(window.cut(image, SIDE, smear=True), cv2.COLOR_RGB2GRAY), np.uint8
    )


def flow(before: Pixels, after: Pixels, points: Points) -> tuple[Points, NDArray[np.bool_]]:
    """Where points of a patch, from 0 to 1, have gone, and which of them also lead back."""
    enough = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02
    follow: Any = partial(cv2.calcOpticalFlowPyrLK, winSize=(9, 9), maxLevel=2, criteria=enough)
    start: Any = (points * SIDE - 0.5).astype(np.float32)
    end, found, _ = follow(before, after, start, None)
    back, returned, _ = follow(after, before, end, None)
    sure = (found & returned).ravel().astype(bool) & (np.abs(back - start).max(axis=1) < 0.7)
    return (end.astype(float) + 0.5) / SIDE, sure


def carried(before: Pixels, was: Spot, after: Pixels, expected: Spot) -> Spot | None:
    """Where the head has gone from one image to the next. None if it is lost or hidden."""
    old, new = (Window(u, v + DROP * width, SPAN * width) for u, v, width in (was, expected))
    points, sure = flow(patch(before, old), patch(after, new), _FOLLOWED)
    shifts = (points - _FOLLOWED)[sure]
    if len(shifts) < len(points) / 2:
        return None
    shift = np.median(shifts, axis=0)
    if (np.abs(shifts - shift).max(axis=1) < 1.2 / SIDE).sum() < 0.4 * len(points):
        return None
    right, down = (shift * new.side).tolist()
    return Spot(expected.u + right, expected.v + down, expected.width)
