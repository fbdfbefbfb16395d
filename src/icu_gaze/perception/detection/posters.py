"""Faces that never move against their background, which are pictures."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.geometry import Vec3
from icu_gaze.perception.detection import flow, heads
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot, Window

SPAN = 2.6  # face widths across a patch
PERIOD = 0.4  # seconds between comparisons
SOON = 0.25  # the same for a picture, while a voice may be its own
SHIFT = 0.025  # of the face's width; less is no movement
LEAST_SHIFT = 0.3  # pixels of the image; less is noise
BLINK = 0.08  # of the contrast within a face
HIDDEN = 1.5  # seconds for which a face may look different before it is taken for another
MEMORY = 120.0  # seconds for which a face that is not found is kept
MOVES_OF_A_PERSON = 3  # in a row, which make a picture a person again; one may be a passer-by
ROUGHLY, EXACTLY = (0.5, 1.7), (0.2, 1.2)  # face widths aside, and a ratio of distances
MOST = 50
MOST_PATIENCE = 20  # times `still_time`; each movement buys someone two more

_FACE = list(product((-0.3, -0.1, 0.1, 0.3), (-0.15, 0.05, 0.3, 0.5)))
_AROUND = [(1.05 * math.cos(a), 1.05 * math.sin(a)) for a in np.linspace(0, math.tau, 20, False)]
_FEATURES = np.s_[27:48, 22:42]  # the eyes and the mouth, in a patch
_POINTS = np.array(_FACE + _AROUND) / SPAN + 0.5


@dataclass
class _Face:
    eyes: Vec3
    patch: Pixels
    taken: float
    compared: float
    moves: int
    still: float = 0.0
    """For how long it has been seen not to move."""
    moves_in_a_row: int = 0
    is_picture: bool = False

    def is_at(self, eyes: Vec3, lens: Vec3, aside: float, nearer: float) -> bool:
        sight, known = eyes - lens, self.eyes - lens
        ratio = sight.norm() / max(known.norm(), 1e-6)
        in_line = sight.distance(known * ratio) < aside * heads.FACE_WIDTH
        return in_line and 1 / nearer < ratio < nearer


class Posters:
    """Remembers how the faces that keep their place looked, and says which are pictures."""

    def __init__(self) -> None:
        self._faces: list[_Face] = []

    def judge(
        self,
        frame: Frame,
        spot: Spot,
        moves: int,
        still_time: float,
        alone: bool,
        is_passed: bool = False,
    ) -> tuple[bool, bool]:
        """Whether the face at `spot` is a picture, and whether it has just been seen to move.

        Whoever brings a face to a new place brings their `moves` with it. If it is `alone`,
        no passer-by can have caused a movement, and if it `is_passed`, one will have.
        """
        now = frame.stamp
        eyes = frame.pose.apply(heads.from_spot(spot, Window(*spot), frame).detection.position)
        self._faces = [each for each in self._faces[-MOST:] if now - each.compared < MEMORY]
        lens = frame.pose.position
        face = next((each for each in self._faces if each.is_at(eyes, lens, *ROUGHLY)), None)
        # A walker's track may slip onto a picture, but a walker seldom stops exactly over one.
        in_front = face and face.is_picture and moves and not face.is_at(eyes, lens, *EXACTLY)
        period = SOON if frame.voice and face and face.is_picture else PERIOD
        if face and now - face.compared < period and not in_front:
            return face.is_picture, False
        width = heads.spot_at(frame, face.eyes, 1.0).width if face else spot.width
        patch = flow.patch(frame.image, Window(spot.u, spot.v, SPAN * width))
        if face is None:
            self._faces.append(_Face(eyes, patch, now, now, moves))
            return False, False
        face.compared, face.moves, age = now, max(face.moves, moves), now - face.taken
        moved = _has_moved(face.patch, patch, width)
        moved = None if moved and is_passed else moved
        has_shifted = not face.is_at(eyes, lens, *EXACTLY)
        if in_front and moved is not False:
            return False, False  # someone has walked up and hides it
        # Each is compared with the last, so that a screen's slow zoom is no movement.
        if moved is not None or age > HIDDEN:
            face.eyes = face.eyes if face.is_picture and moved is None else eyes
            face.patch, face.taken = patch, now
        if moved is False:
            face.still, face.moves_in_a_row = face.still + min(age, HIDDEN), 0
            face.is_picture |= face.still >= still_time * min(1 + 2 * face.moves, MOST_PATIENCE)
            return face.is_picture, False
        if age > HIDDEN and has_shifted and not face.is_picture:  # it may be someone else's by now
            face.still = 0.0
        moved = bool(moved) and (age <= HIDDEN or (alone and face.is_picture))
        face.moves_in_a_row += moved
        if moved and (alone or face.moves_in_a_row >= MOVES_OF_A_PERSON or not face.is_picture):
            face.still, face.moves, face.is_picture = 0.0, face.moves + 1, False
        return face.is_picture, moved and not face.is_picture


def _has_moved(before: Pixels, after: Pixels, width: float) -> bool | None:
    """None if they do not compare. What a turn of the camera does to the whole is no movement."""
    points, sure = flow.flow(before, after, _POINTS)
    on_face = sure[: len(_FACE)]
    if on_face.mean() < 0.7:
        return None
    least = max(SHIFT, LEAST_SHIFT / width) / SPAN
    old, new = _POINTS[sure], points[sure]
    warp, _ = cv2.estimateAffine2D(old, new, method=cv2.LMEDS)
    if warp is None:
        return None
    strays = np.linalg.norm(old @ warp[:, :2].T + warp[:, 2] - new, axis=1) > least
    face, around = strays[: on_face.sum()], strays[on_face.sum() :]
    # The fit follows either the face or what is around it, and a passer-by moves only part of that.
    if face.sum() >= 3 or (around.size >= 6 and around.mean() > 0.5):
        return True
    return _has_changed(before, after, warp)


def _has_changed(before: Pixels, after: Pixels, warp: NDArray[Any]) -> bool:
    """A blink or a word changes a few pixels of the face far more than noise changes the rest."""
    warp = np.column_stack([warp[:, :2], warp[:, 2] * flow.SIDE])
    aligned = cv2.warpAffine(
        after, warp, after.shape, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    change = cv2.blur(aligned.astype(np.float32) - before, (3, 3))[_FEATURES]
    change = np.abs(change - np.median(change))
    contrast = float(np.ptp(before[_FEATURES]))
    return bool(change.max() > max(BLINK * contrast, 7 * np.median(change)))
