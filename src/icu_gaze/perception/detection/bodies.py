"""Skeletons in 3D, from pose landmarks."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import KEYPOINTS, Keypoint
from icu_gaze.perception.detection.heads import FACE_WIDTH
from icu_gaze.perception.networks.models import Figure, Points
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot, Window, slant

LANDMARKS = [0, 11, 12, 13, 14, 15, 16, 23, 24]  # BlazePose's numbers for KEYPOINTS
_WRISTS = [KEYPOINTS.index(f"{side}_wrist") for side in ("left", "right")]
_ARM_PARENTS = {13: 11, 14: 12, 15: 13, 16: 14}
_EYES = [2, 5]
_LIPS = [9, 10]
_FINGERS = [17, 18, 19, 20, 21, 22]
_TRUNK = [2, 5, 7, 8, 11, 12, 23, 24]  # eyes, ears, shoulders and hips
FINGER_LENGTH = 0.1  # metres
MARGIN = 1.25  # around the body's circle, as the network was trained


@dataclass(frozen=True)
class BodyParams:
    """The parameters `body.*` of the `perception` node."""

    confidence: float = number(0.5, 0.01, 0.99, "", "The least score of a skeleton.")
    trunk_tolerance: float = number(
        0.4, 0, 2, "m", "Depth further than this from a joint's guessed place is something else's."
    )
    arm_tolerance: float = number(
        0.12, 0, 2, "m", "The same for elbows and wrists, which are thin and have a body behind."
    )


class Stance(NamedTuple):
    """The axis that the pose network wants its picture aligned to, from between the eyes.

    It is kept in the fixed frame and in face widths, so it stays true when the camera turns.
    """

    hips: Vec3 = Vec3(0.0, 0.0, -4.3)
    top: Vec3 = Vec3(0.0, 0.0, 1.5)

    @staticmethod
    def seen(axis: Points, spot: Spot, frame: Frame) -> "Stance":
        eyes, width = frame.bearing(spot)
        ends = (end * (1 / end.dot(eyes)) - eyes for end in frame.directions(axis))
        return Stance(*(end * (1 / width) for end in ends))

    def window(self, spot: Spot, frame: Frame) -> Window:
        eyes, width = frame.bearing(spot)
        return window_on(frame.pixels(*(frame.pose.position + eyes + end * width for end in self)))


class PosedBody(NamedTuple):
    """A figure, in pixels of the image."""

    figure: Figure
    pixels: Points
    axis: Points
    spot: Spot
    """The head, sized by the trunk: its shape in pixels over its shape in metres."""

    @staticmethod
    def placed(figure: Figure, window: Window) -> "PosedBody":
        pixels = window.to_image(figure.points)
        seen, metric = (shape[_TRUNK, :2].var(axis=0).sum() for shape in (pixels, figure.metric))
        u, v = pixels[_EYES].mean(axis=0).tolist()
        spot = Spot(u, v, max(1.0, math.sqrt(seen / max(metric, 1e-6)) * FACE_WIDTH))
        return PosedBody(figure, pixels, window.to_image(figure.axis), spot)

    @property
    def hides_lips(self) -> bool:
        """Whether a hand is near enough to cover them. The landmarks are knuckles, not tips."""
        seen = self.pixels[_FINGERS][self.figure.confidences[_FINGERS] >= 0.5]
        gaps = np.linalg.norm(seen - self.pixels[_LIPS].mean(axis=0), axis=1)
        return bool((gaps < FINGER_LENGTH / FACE_WIDTH * self.spot.width).any())

    def skeleton(
        self, eyes: Vec3, others: list[Spot], frame: Frame, params: BodyParams
    ) -> tuple[Keypoint, ...]:
        """The keypoints in the optical frame, for a head at `eyes` among the `others`."""
        pixels = self.pixels[LANDMARKS]
        depths = self._depths(eyes, frame, params)
        points = frame.camera.rays(pixels) * depths[:, None]
        shown = [frame.camera.shows(u, v) for u, v in pixels.tolist()]
        # The network invents what lies outside the image, and may be sure of it.
        confidences = self.figure.confidences[LANDMARKS] * shown
        for index in _WRISTS:
            wrist = Spot(pixels[index, 0], pixels[index, 1], 0.0)
            if any(wrist.overlaps(other, 1.4) for other in others):
                confidences[index] = 0.0  # a neighbour's neck passes for a hand
        return tuple(
            Keypoint(name, Vec3(*point), confidence)
            for name, point, confidence in zip(
                KEYPOINTS, points.tolist(), confidences.tolist(), strict=True
            )
        )

    def _depths(self, eyes: Vec3, frame: Frame, params: BodyParams) -> Points:
        """Each keypoint's z: the sensor's, where it is near the guess from the joint before."""
        guesses = self.figure.metric[:, 2]
        radius = 0.03 * frame.camera.fx / eyes.z
        depths: dict[int, float] = {}
        for joint in LANDMARKS:
            if parent := _ARM_PARENTS.get(joint):
                guess = depths[parent] + guesses[joint] - guesses[parent]
            else:
                guess = eyes.z + guesses[joint] - guesses[_EYES].mean()
            z = frame.measured_z(self.pixels[joint], radius)
            tolerance = params.arm_tolerance if parent else params.trunk_tolerance
            depths[joint] = z if z and abs(z - guess) < tolerance else max(guess, eyes.z / 3)
        return np.array(list(depths.values()))


def window_on(axis: Points) -> Window:
    hips, top = axis
    side = max(1.0, 2 * MARGIN * math.dist(hips, top))
    return Window(hips[0], hips[1], side, slant(hips, top) + math.pi / 2)
