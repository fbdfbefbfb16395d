"""Where the picture changes, which is where somebody new may be."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.window import Spot, Window

SIDE = 160  # pixels along the thumbnail's longer side
PERIOD = 0.09  # seconds between comparisons
CONTRAST = 14  # grey levels, above a camera's noise
SPECK = 4  # pixels of the thumbnail; fewer are noise
EVERYWHERE = 0.6  # of the picture; then it is the camera that moves
SHORTEST = 0.2  # of the picture's height, for a moving shape to be taken for a body
# What a known person may move, in face widths to each side of their eyes, above them and below.
WALKER, STANDER = (1.9, 1.3, 11.0), (4.5, 3.5, 11.0)
MOVING_SHARE = 0.1  # of the pixels of a head and trunk, which change if it moves
TRIED = 0.5  # seconds for which a shape that was no body is left alone


class Changes:
    """Compares thumbnails, and keeps when each place last changed."""

    def __init__(self) -> None:
        self.latest = -math.inf
        """When anything last did."""
        self._stamp, self._scale = -math.inf, 1.0
        self._grey = self._moving = self._unexplained = np.zeros((1, 1), np.uint8)
        self._changed = np.zeros((1, 1))
        self._latest_in: dict[Window, float] = {}
        self._tried: list[tuple[float, Window]] = []

    def see(self, stamp: float, image: Pixels, known: Iterable[tuple[Spot, bool]]) -> None:
        """The `known` heads, each with whether it walks, explain the change around them."""
        if stamp - self._stamp < PERIOD:
            return
        before, self._grey, self._stamp = self._grey, thumbnail(image), stamp
        self._scale = self._grey.shape[1] / image.shape[1]
        if before.shape != self._grey.shape:
            before, self._changed = self._grey, np.full(self._grey.shape, stamp, float)
            self.latest, self._latest_in = stamp, {}
        self._moving = (cv2.absdiff(self._grey, before) > CONTRAST).astype(np.uint8)
        self._unexplained = self._moving.copy()
        if cv2.countNonZero(self._moving) >= SPECK:
            for (u, v, width), walks in known:
                aside, above, below = (each * width for each in (WALKER if walks else STANDER))
                self._unexplained[self._box(u - aside, v - above, u + aside, v + below)] = 0
            self.latest = stamp
            if cv2.countNonZero(self._unexplained) >= SPECK:
                blobs = cv2.boxFilter(self._unexplained, -1, (3, 3), normalize=False) >= SPECK
                self._changed[blobs] = stamp
                self._latest_in.clear()

    def since(self, window: Window) -> float:
        """Seconds since a change there that nobody explains."""
        if window not in self._latest_in:
            u, v, half = window.u, window.v, window.side / 2
            box = self._changed[self._box(u - half, v - half, u + half, v + half)]
            self._latest_in[window] = float(box.max(initial=-math.inf))
        return self._stamp - self._latest_in[window]

    def is_moving(self, head: Spot) -> bool:
        """Whether that head and its trunk move across the picture."""
        u, v, width = head
        box = self._moving[self._box(u - width, v - width, u + width, v + 4 * width)]
        return bool(box.size and cv2.countNonZero(box) > MOVING_SHARE * box.size)

    def shape(self) -> Window | None:
        """The pose network's window on the tallest upright shape that moves and is not known."""
        mask, height = self._unexplained, len(self._unexplained)
        if cv2.countNonZero(mask) < SHORTEST * height or self._moving.mean() > EVERYWHERE:
            return None
        self._tried = [(t, each) for t, each in self._tried if self._stamp - t < TRIED]
        solid = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((9, 3), np.uint8))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(solid)
        windows: list[Window] = []
        for label in np.flatnonzero(boxes[1:, cv2.CC_STAT_HEIGHT] >= SHORTEST * height) + 1:
            windows += self._figures(labels == label, boxes[label])
        untried = (
            each
            for each in windows
            if not any(abs(each.u - other.u) < 0.08 * each.side for _, other in self._tried)
        )
        return max(untried, key=lambda each: each.side, default=None)

    def tried(self, window: Window) -> None:
        self._tried.append((self._stamp, window))

    def _figures(self, shape: NDArray[np.bool_], box: NDArray[Any]) -> Iterator[Window]:
        """People who overlap make one shape, with a peak for each head."""
        bottom = box[cv2.CC_STAT_TOP] + box[cv2.CC_STAT_HEIGHT]
        tall = np.where(shape.any(axis=0), bottom - shape.argmax(axis=0), 0)
        mass = shape.sum(axis=0)
        while (size := tall.max()) >= max(SHORTEST * len(shape), 0.6 * box[cv2.CC_STAT_HEIGHT]):
            peak, reach = int(tall.argmax()), math.ceil(0.14 * size)
            near = np.arange(max(0, peak - reach), min(len(tall), peak + reach + 1))
            if mass[near].sum() > 0.04 * size**2:
                middle = np.average(near, weights=mass[near])
                yield Window(
                    *(
                        each / self._scale
                        for each in (middle + 0.5, bottom - 0.48 * size, 1.3 * size)
                    )
                )
            tall[near] = 0

    def _box(self, *corners: float) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(each * self._scale)) for each in corners)
        return slice(top, bottom + 1), slice(left, right + 1)


def thumbnail(image: Pixels) -> Pixels:
    """Grey, and at a cost that does not grow with the image."""
    scale = SIDE / max(image.shape[:2])
    width, height = (max(1, round(scale * each)) for each in image.shape[1::-1])
    samples = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
    return np.asarray(
        cv2.resize(cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY), (width, height)), np.uint8
    )
