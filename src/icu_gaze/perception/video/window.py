"""The square part of an image that a network is shown."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np

from icu_gaze.perception.networks.models import Pixels, Points

MIN_SLICED = 180  # pixels; in a smaller window, rounding to whole pixels would show
GREY = (128, 128, 128)


class Spot(NamedTuple):
    """Where a head is in the image."""

    u: float
    v: float
    """Between the eyes."""
    width: float
    """Of the face, in pixels."""

    def overlaps(self, other: "Spot", share: float = 0.7) -> bool:
        return math.dist(self[:2], other[:2]) < share * max(self.width, other.width)

    def covers(self, other: "Spot") -> bool:
        """Whether `other` lies where the upright body of this head would be."""
        return abs(other.u - self.u) < 1.5 * self.width and 0 < other.v - self.v < 10 * self.width


class Window(NamedTuple):
    """A square of the image, by its centre, side and angle."""

    u: float
    v: float
    """The centre."""
    side: float
    angle: float = 0.0
    """Clockwise, as the image is seen."""

    def cut(
        self,
        image: Pixels,
        size: int,
        hidden: Iterable[Spot] = (),
        *,
        smear: bool = False,
        rough: bool = False,
    ) -> Pixels:
        """The window as a picture `size` pixels wide, with the `hidden` heads greyed out.

        Beyond the image it is black, as detectors expect, or has the edge's colours if `smear`.
        A `rough` one may have aliasing.
        """
        # Warping is dear and resizing cheap, so warp at about the image's own resolution: finer
        # for a large window, to tame aliasing, but at a cost that 4K does not raise.
        fine = 2 * size if self.side > 3 * size else min(size, math.ceil(2 * self.side))
        fine = size if rough else fine
        picture = self._warped(image, fine, smear)
        if fine != size:
            picture = cv2.resize(picture, (size, size))
        cos, sin, zoom = math.cos(self.angle), math.sin(self.angle), size / self.side
        for spot in hidden:
            right, down, width = (
                (spot.u - self.u) * zoom,
                (spot.v - self.v) * zoom,
                spot.width * zoom,
            )
            x, y = size / 2 + cos * right + sin * down, size / 2 + cos * down - sin * right
            radii = round(0.65 * width), round(0.9 * width)
            cv2.ellipse(picture, (round(x), round(y)), radii, 0, 0, 360, GREY, cv2.FILLED)
        return np.asarray(picture, np.uint8)

    def _warped(self, image: Pixels, fine: int, smear: bool) -> Any:
        if not (self.angle or smear) and self.side >= MIN_SLICED:
            # A search's window is upright, and a slice costs a fifth of a warp.
            side = round(self.side)
            left, top = (round(each + 0.5 - side / 2) for each in self[:2])
            inside = image[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
            picture = np.zeros((fine, fine, 3), np.uint8)
            x, y = (round(max(-each, 0) * fine / side) for each in (left, top))
            rows, columns = (round(each * fine / side) for each in inside.shape[:2])
            if (place := picture[y : y + rows, x : x + columns]).size:
                place[:] = cv2.resize(inside, place.shape[1::-1])
            return picture
        axes = self._axes() / fine
        origin = np.array(self[:2]) - axes.sum(axis=0) * (fine - 1) / 2
        return cv2.warpAffine(
            image,
            np.column_stack([axes.T, origin]),
            (fine, fine),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE if smear else cv2.BORDER_CONSTANT,
        )

    def to_image(self, points: Points) -> Points:
        """Points of the picture, from 0 to 1, as pixels of the image."""
        return np.asarray((points[:, :2] - 0.5) @ self._axes() + self[:2])

    def _axes(self) -> Points:
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])


def slant(start: Points, end: Points) -> float:
    """The angle of a line between two pixels, as `Window` takes it."""
    return math.atan2(end[1] - start[1], end[0] - start[0])
