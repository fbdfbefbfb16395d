"""Skeletons in 3D, from pose landmarks."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.params import number
from icu_gaze.core.people import KEYPOINTS, Keypoint
from icu_gaze.perception.frame import Frame
from icu_gaze.perception.heads import FACE_WIDTH
from icu_gaze.perception.models import Figure, Points
from icu_gaze.perception.window import Spot, Window, slant

LANDMARKS = [0, 11, 12, 13, 14, 15, 16, 23, 24]  # BlazePose's numbers for KEYPOINTS
_EYES = [2, 5]
_TRUNK = [2, 5, 7, 8, 11, 12, 23, 24]  # eyes, ears, shoulders and hips
MARGIN = 1.25  # around the body's circle, as the network was trained


@dataclass(frozen=True)
class BodyParams:
    confidence: float = number(0.5, 0.01, 0.99, "", "The least score of a skeleton.")
    depth_tolerance: float = number(
        0.4, 0, 2, "m", "Depth further than this from a joint's guessed place is something else's."
    )


class Stance(NamedTuple):
    """The axis that the pose network wants its picture aligned to, from between the eyes.

    It is kept in the fixed frame and in face widths, so it stays true when the camera turns.
    """

    hips: Vec3 = Vec3(0.0, 0.0, -4.3)
    top: Vec3 = Vec3(0.0, 0.0, 1.5)

    @staticmethod
    def seen(axis: Points, spot: Spot, frame: Frame) -> "Stance":
        eyes, hips, top, below = (
            frame.pose.orientation.rotate(Vec3(*ray).unit())
            for ray in frame.camera.rays(
                np.array([spot[:2], *axis, (spot.u, spot.v + spot.width)])
            ).tolist()
        )
        width = eyes.distance(below)
        return Stance(*((end * (1 / end.dot(eyes)) - eyes) * (1 / width) for end in (hips, top)))

    def window(self, spot: Spot, frame: Frame) -> Window:
        eyes, below = (
            frame.pose.orientation.rotate(Vec3(*ray).unit())
            for ray in frame.camera.rays(
                np.array([spot[:2], (spot.u, spot.v + spot.width)])
            ).tolist()
        )
        width = eyes.distance(below)
        return window_on(frame.pixels(*(frame.pose.position + eyes + end * width for end in self)))


class Body(NamedTuple):
    """A figure, in pixels of the image."""

    pixels: Points
    figure: Figure
    axis: Points

    @staticmethod
    def placed(figure: Figure, window: Window) -> "Body":
        return Body(window.to_image(figure.points), figure, window.to_image(figure.axis))

    @property
    def spot(self) -> Spot:
        """The head, sized by the trunk: its shape in pixels over its shape in metres."""
        pixels, metric = self.pixels[_TRUNK], self.figure.metric[_TRUNK, :2]
        scale = math.sqrt(pixels.var(axis=0).sum() / max(metric.var(axis=0).sum(), 1e-6))
        u, v = self.pixels[_EYES].mean(axis=0).tolist()
        return Spot(u, v, max(1.0, scale * FACE_WIDTH))

    def skeleton(self, eyes: Vec3, frame: Frame, params: BodyParams) -> tuple[Keypoint, ...]:
        """The keypoints in the optical frame, for a head at `eyes`."""
        pixels = self.pixels[LANDMARKS]
        behind = self.figure.metric[LANDMARKS, 2] - self.figure.metric[_EYES, 2].mean()
        depths = np.maximum(eyes.z + behind, eyes.z / 3)
        radius = 0.03 * frame.camera.fx / eyes.z
        for index, pixel in enumerate(pixels):
            z = frame.measured_z(pixel, radius)
            if z is not None and abs(z - depths[index]) < params.depth_tolerance:
                depths[index] = z
        points = frame.camera.rays(pixels) * depths[:, None]
        # The network invents what lies outside the image, and may be sure of it.
        confidences = self.figure.confidences[LANDMARKS] * frame.camera.shows(pixels)
        return tuple(
            Keypoint(name, Vec3(*point), confidence)
            for name, point, confidence in zip(
                KEYPOINTS, points.tolist(), confidences.tolist(), strict=True
            )
        )


def window_on(axis: Points) -> Window:
    hips, top = axis
    side = max(1.0, 2 * MARGIN * math.dist(hips, top))
    return Window(hips[0], hips[1], side, slant(hips, top) + math.pi / 2)
