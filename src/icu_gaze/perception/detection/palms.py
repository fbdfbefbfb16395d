"""Open palms that are shown to the camera, which the pose network cannot tell from a fist."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Keypoint
from icu_gaze.perception.detection.bodies import PosedBody
from icu_gaze.perception.networks.models import HAND_SIDE, Mesh, Pixels, Points
from icu_gaze.perception.video.exposure import exposed
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Window

RETRY = 0.25  # seconds between tries, until a palm is found
FOLLOWED = 0.5  # seconds after one, in which it is sought with each skeleton
WINDOW = 0.4  # metres around the knuckles
LOWEST = 0.12  # metres from the shoulder down to the knuckles of a hand that is up
APART = 0.25  # metres; hands that are closer are busy with each other
LEAST_WRIST, LEAST_HAND = 0.3, 0.5  # scores
OPEN = 1.0  # times as far from the wrist as its middle joint is a straight finger's tip
UPRIGHT = 0.7  # cosine of the hand's lean
FLAT = 0.2  # of its length, which a palm that faces the camera is at least wide

# BlazePose's shoulder, wrist and knuckles; and which way the thumb lies across a shown palm.
_ARMS = {"left": (11, 15, [17, 19], -1), "right": (12, 16, [18, 20], 1)}
_WRIST, _INDEX, _MIDDLE, _LITTLE, _FINGERTIP = 0, 5, 9, 17, 12  # the hand network's numbers
_TIPS, _JOINTS = [8, 12, 16], [6, 10, 14]


class Palms:
    """Runs the hand network on one person's hands, while they are up."""

    def __init__(self) -> None:
        self._tried = dict.fromkeys(_ARMS, -math.inf)
        self._found = dict.fromkeys(_ARMS, -math.inf)

    def shown(
        self, frame: Frame, body: PosedBody, z: float, network: Callable[[Pixels], Mesh]
    ) -> Iterator[Keypoint]:
        """The middle fingertip of each, named for its side, on a person at the depth `z`."""
        now, metre = frame.stamp, frame.camera.fx / z
        for side, (*_, knuckles, thumb) in _ARMS.items():
            is_due = now - self._found[side] <= FOLLOWED or now - self._tried[side] >= RETRY
            u, v = body.pixels[knuckles].mean(axis=0)
            if is_due and frame.camera.shows(u, v) and _is_up_alone(body, side, metre):
                self._tried[side], window = now, Window(u, v, WINDOW * metre)
                hand = network(exposed(window.cut(frame.image, HAND_SIDE, smear=True)))
                if hand.score >= LEAST_HAND and _is_shown(hand.points[:, :2], thumb):
                    self._found[side] = now
                    ray = frame.camera.rays(window.to_image(hand.points[[_FINGERTIP]]))[0]
                    yield Keypoint(side, Vec3(*(ray * z).tolist()), hand.score)


def _is_up_alone(body: PosedBody, side: str, metre: float) -> bool:
    shoulder, wrist, knuckles, _ = _ARMS[side]
    pixels, wrists = body.pixels, [each[1] for each in _ARMS.values()]
    is_up = pixels[knuckles, 1].mean() < pixels[shoulder, 1] + LOWEST * metre
    are_apart = math.dist(*pixels[wrists]) > APART * metre
    return bool(is_up and are_apart and body.figure.confidences[wrist] >= LEAST_WRIST)


def _is_shown(points: Points, thumb: int) -> bool:
    """Open, upright and facing the camera. A phone or a cup is held with the back of it outward."""
    points = points - points[_WRIST]
    reach = np.linalg.norm(points, axis=1)
    (x, y), (across_x, across_y) = points[_MIDDLE], points[_INDEX] - points[_LITTLE]
    return bool(
        (reach[_TIPS] > OPEN * reach[_JOINTS]).all()
        and -points[_FINGERTIP, 1] > UPRIGHT * reach[_FINGERTIP]
        and thumb * (x * across_y - y * across_x) > FLAT * reach[_MIDDLE] ** 2
    )
