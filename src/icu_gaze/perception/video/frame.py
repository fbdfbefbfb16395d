"""One image, with all that is known of how it was taken."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icu_gaze.audio.loudness import Loudness
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Ray
from icu_gaze.perception.networks.models import Pixels, Points
from icu_gaze.perception.tracking.detection import Sighting, SoundBearing
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.window import Spot

PATCH = 9  # depth samples along each side of a patch
LEAST_VALID = 0.2  # of them; fewer are the noisy rim of a hole
ALONG_RAY = np.arange(
    0.3, 6, 0.04
)  # metres from a wrist, beyond the hand, where a surface is sought
THICKNESS = 0.15  # metres; a ray that is further behind a surface passes behind it


@dataclass(frozen=True)
class Depth:
    """An image of z, aligned with the colour image. It may have another resolution."""

    values: NDArray[Any]
    unit: float
    """Metres for each count."""

    def fits(self, image: Pixels) -> bool:
        (rows, columns), (height, width) = self.values.shape, image.shape[:2]
        return math.isclose(columns / rows, width / height, rel_tol=0.01)


@dataclass(frozen=True)
class Frame:
    """One image, with its camera, pose and depth."""

    stamp: float
    image: Pixels
    camera: Camera
    pose: Pose
    """The optical frame in the fixed frame, at `stamp`."""
    fixed_frame: str = ""
    depth: Depth | None = None
    robot_eyes: Vec3 | None = None
    voice: bool | None = None
    on_head: bool = False
    """These three are as in `Sighting`."""
    waited: float = 0.0
    """By how many seconds it came later than this camera's images can."""
    source: str = ""
    """Which camera took it, where there are several. The main one has no name."""
    sounds: tuple[SoundBearing, ...] = ()
    """As in `Sighting`."""
    newest_pose: tuple[float, Pose] | None = None
    """A later time than `stamp`, and the pose then. It lets stamps that are too early be mended."""
    pose_error: float = 0.0
    """As in `Sighting`. `Perceiver` works it out."""
    loudness: Loudness | None = None
    """As in `Sighting`."""

    def sighting(self, source: object) -> Sighting:
        """Its view, with nobody detected yet."""
        return Sighting(
            self.stamp,
            self.fixed_frame,
            self.pose,
            (),
            *self.camera.fov,
            self.robot_eyes,
            self.voice,
            self.on_head,
            source,
            self.sounds,
            self.pose_error,
            self.loudness,
        )

    def pixels(self, *points: Vec3) -> Points:
        """Where points of the fixed frame appear."""
        return self.camera.pixels(np.array([self.pose.local(point) for point in points]))

    def directions(self, pixels: Points) -> list[Vec3]:
        """Where pixels look, as unit vectors of the fixed frame."""
        rays = self.camera.rays(pixels).tolist()
        return [self.pose.orientation.rotate(Vec3(*ray).unit()) for ray in rays]

    def bearing(self, spot: Spot) -> tuple[Vec3, float]:
        """A face's direction in the fixed frame, and its width as an angle."""
        eyes, below = self.directions(np.array([spot[:2], (spot.u, spot.v + spot.width)]))
        return eyes, max(eyes.distance(below), 1e-6)

    def measured_z(self, pixel: Points, radius: float) -> float | None:
        """The depth sensor's median around a pixel, or None in a hole."""
        if self.depth is None:
            return None
        values = self.depth.values
        scale = values.shape[1] / self.camera.width
        left, top = (max(0, math.floor((at - radius) * scale)) for at in pixel)
        right, bottom = (max(0, math.ceil((at + radius) * scale) + 1) for at in pixel)
        stride = max(1, round(2 * radius * scale / PATCH))
        patch = values[top:bottom:stride, left:right:stride]
        valid = patch[np.isfinite(patch) & (patch > 0)]
        if valid.size <= LEAST_VALID * patch.size:
            return None
        return float(np.median(valid)) * self.depth.unit

    def surface_on(self, ray: Ray) -> Vec3 | None:
        """Where a ray of the fixed frame first meets what the depth sensor sees."""
        if self.depth is None:
            return None
        start, ahead = (np.array(self.pose.local(ray.origin + ray.direction * k)) for k in (0, 1))
        points = start + np.outer(ALONG_RAY, ahead - start)
        reaches, points = ALONG_RAY[points[:, 2] > THICKNESS], points[points[:, 2] > THICKNESS]
        values = self.depth.values
        pixels = self.camera.pixels(points) if len(points) else np.zeros((0, 2))
        u, v = (pixels * values.shape[1] / self.camera.width).round().astype(int).T
        shown = (u >= 0) & (u < values.shape[1]) & (v >= 0) & (v < values.shape[0])
        behind = points[shown, 2] - values[v[shown], u[shown]] * self.depth.unit
        inside = (behind >= 0) & (behind < THICKNESS)
        hits = reaches[shown][:-1][inside[:-1] & inside[1:]]  # one pixel alone may be noise
        return ray.origin + ray.direction * float(hits[0]) if len(hits) else None
