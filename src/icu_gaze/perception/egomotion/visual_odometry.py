"""How a camera turned between two images, by the optical flow of the background."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np

from icu_gaze.core.geometry import Vec3
from icu_gaze.perception.networks.models import Pixels, Points
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.window import Spot

SIDE = 160  # pixels along the longer side of the picture that is compared
WINDOW = 15  # of those, around each corner
MOST_CORNERS, LEAST_CORNERS = 48, 5
FLAT = 0.4  # grey levels of contrast; a bare wall's noise is not raised above this
ROUND_TRIP = 0.5  # pixels of that picture by which a corner may miss its start, followed back
UNLIKE = 0.7  # of its contrast; a corner that changes more between images is only noise
OUTLIER, OUTLIER_SHARE = 0.004, 0.2  # radians off the others' turn, and a share of that turn
BODY = 2.2, 1.5  # face widths beside and above the eyes


class Matches(NamedTuple):
    """The pixels of the same corners in two images."""

    before: Points
    after: Points

    def rotation(self, camera: Camera) -> Vec3 | None:
        """The camera's turn about its own axes, in radians. None if the corners disagree."""
        before, after = (_unit(camera.rays(pixels)) for pixels in self)
        # For a turn w, before - after = w x (before + after) / 2, which is linear in w.
        (x, y, z), slides = ((before + after) / 2).T, before - after
        crossing = np.array([[0 * x, z, -y], [-z, 0 * x, x], [y, -x, 0 * x]]).transpose(2, 0, 1)
        turn = np.array([-np.median(slides[:, 1] / z), np.median(slides[:, 0] / z), 0.0])
        for leeway in (2, 1):
            misses = np.linalg.norm(crossing @ turn - slides, axis=1)
            agree = misses < leeway * (OUTLIER + OUTLIER_SHARE * np.linalg.norm(turn))
            if agree.sum() < max(LEAST_CORNERS, len(agree) / 2):
                return None
            equations = crossing[agree].reshape(-1, 3), slides[agree].reshape(-1, 1)
            turn = cv2.solve(*equations, flags=cv2.DECOMP_QR)[1].ravel()
        return Vec3(*turn.tolist())


class VisualOdometry:
    """Follows corners from each image to the next."""

    def __init__(self) -> None:
        self._image: Pixels | None = None
        self._texture: Pixels | None = None

    def skip(self, image: Pixels) -> None:
        """Only keep the image, at no cost, in case the camera is about to turn."""
        self._image, self._texture = image, None

    def match(self, image: Pixels, walkers: Iterable[Spot]) -> Matches | None:
        """With the image before, leaving out the `walkers` in that one."""
        earlier, before, after = self._image, self._texture, _texture(image)
        self._image, self._texture = image, after
        if earlier is None or earlier.shape != image.shape:
            return None
        before = _texture(earlier) if before is None else before
        scale = np.divide(after.shape[::-1], image.shape[1::-1])
        background = np.zeros_like(before)
        background[WINDOW // 2 : -WINDOW // 2, WINDOW // 2 : -WINDOW // 2] = 1
        for u, v, width in (np.multiply(spot, scale[0]) for spot in walkers):
            edges = u - BODY[0] * width, u + BODY[0] * width, v - BODY[1] * width
            left, right, top = np.clip(edges, 0, SIDE).astype(int)
            background[top:, left:right] = 0
        start = cv2.goodFeaturesToTrack(before, MOST_CORNERS, 0.01, WINDOW / 2, mask=background)
        if start is None or len(start) < LEAST_CORNERS:
            return None
        # A quick turn slides the picture further than the flow can follow without a hint.
        shift = 2 * np.array(cv2.phaseCorrelate(_coarse(before), _coarse(after))[0], np.float32)
        end, found = _followed(before, after, start, shift)
        back, returned = _followed(after, before, end, -shift)
        sure = found & returned & (np.abs(back - start).max(axis=(1, 2)) < ROUND_TRIP)
        if sure.sum() < LEAST_CORNERS:
            return None
        return Matches(*((each[sure, 0] + 0.5) / scale - 0.5 for each in (start, end)))


def _texture(image: Pixels) -> Pixels:
    """Small, and with its contrast evened out, so that a change of exposure is no movement."""
    size = [
        max(2 * WINDOW, round(each * SIDE / max(image.shape[:2]))) for each in image.shape[1::-1]
    ]
    step = max(1, image.shape[1] // (4 * size[0]))
    grey = cv2.cvtColor(image[::step, ::step], cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cv2.GaussianBlur(small, (3, 3), 0) - cv2.blur(small, (WINDOW, WINDOW))
    contrast = cv2.blur(np.abs(detail), (WINDOW, WINDOW)) + FLAT
    return np.asarray(np.clip(128 + 40 * detail / contrast, 0, 255), np.uint8)


def _coarse(texture: Pixels) -> Any:
    return cv2.pyrDown(texture).astype(np.float32) - 128


def _followed(before: Pixels, after: Pixels, start: Any, shift: Any) -> tuple[Any, Any]:
    enough = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02
    end, found, residuals = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        start,
        start + shift,
        winSize=(WINDOW, WINDOW),
        maxLevel=1,
        criteria=enough,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    last = np.subtract(after.shape[::-1], 1)
    inside = ((end >= 0) & (end <= last)).all(axis=(1, 2))
    columns, rows = np.nan_to_num(start[:, 0]).clip(0, last).astype(int).T
    strength = cv2.blur(cv2.absdiff(before, np.full_like(before, 128)), (WINDOW, WINDOW))
    changes = np.where(found, residuals, np.inf).ravel()
    return end, inside & (changes < UNLIKE * strength[rows, columns])


def _unit(rays: Points) -> Points:
    return np.asarray(rays / np.linalg.norm(rays, axis=1, keepdims=True))
