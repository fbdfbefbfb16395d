"""The camera's geometry: pixels to rays and back."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.system.limits import read_file
from icu_gaze.perception.networks.models import Points

FISHEYE_MODELS = ("equidistant", "fisheye")
WIDEST = math.radians(85)  # from the axis; a ray is a point at z = 1
FOLDING = 0.6  # of its most pixels for each degree; with fewer, a lens's model is turning back
_NO_MOTION = np.zeros(3)
_CONVERGED = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 0.01  # pixels


@dataclass(frozen=True)
class Camera:
    """A camera's intrinsics: its size, focal lengths, centre and distortion."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    """In OpenCV's order, as ROS has it."""
    fisheye: bool = False

    def __post_init__(self) -> None:
        numbers = (self.fx, self.fy, self.cx, self.cy, *self.distortion)
        if not all(map(math.isfinite, numbers)) or min(self.fx, self.fy, *self.size) <= 0:
            raise InputError("the focal lengths and the image's size must be positive numbers")
        if len(self.distortion) not in ((4,) if self.fisheye else (0, 4, 5, 8, 12, 14)):
            raise InputError(f"no lens model has {len(self.distortion)} distortion coefficients")

    @staticmethod
    @lru_cache(maxsize=8)  # so that what a camera has worked out outlasts each image
    def from_fov(width: int, height: int, hfov: float) -> Camera:
        focal = width / 2 / math.tan(hfov / 2)
        return Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @staticmethod
    def calibrated(
        width: int, height: int, k: list[float], distortion: list[float], model: str = ""
    ) -> Camera:
        """From the fields of a `CameraInfo`."""
        fisheye = model in FISHEYE_MODELS
        bent = tuple(map(float, distortion)) if fisheye or any(distortion) else ()
        if fisheye and len(bent) == 8 and not any(bent[2:4]):
            bent = bent[:2] + bent[4:]  # Orbbec leaves room for two tangential terms
        if fisheye and not any(bent[4:]):
            bent = bent[:4]
        fx, fy, cx, cy = (float(k[index]) for index in (0, 4, 2, 5))
        camera = Camera(int(width), int(height), fx, fy, cx, cy, bent, fisheye)
        folded = bool(bent) and camera._trusted[1] < max(width / fx, height / fy) / 4
        if folded or not (camera.shows(cx, cy) and fx > width / 20):
            raise InputError(f"the calibration fits no lens that takes {width}x{height} images")
        return camera

    @staticmethod
    def load(path: Path) -> Camera:
        """From ROS's calibration YAML, or Open3D's JSON."""
        with located(path):
            data = _read(path)
            try:
                if "intrinsic_matrix" in data:
                    by_rows = np.reshape(data["intrinsic_matrix"], (3, 3)).T.ravel().tolist()
                    return Camera.calibrated(data["width"], data["height"], by_rows, [])
                return Camera.calibrated(
                    data["image_width"],
                    data["image_height"],
                    data["camera_matrix"]["data"],
                    data.get("distortion_coefficients", {}).get("data", []),
                    data.get("distortion_model", ""),
                )
            except InputError:
                raise
            except (AttributeError, LookupError, TypeError, ValueError):
                raise InputError("neither ROS's calibration YAML nor Open3D's JSON") from None

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @cached_property
    def matrix(self) -> Points:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], float)

    @cached_property
    def fov(self) -> tuple[float, float]:
        """The full horizontal and vertical angles, about the axis, that hold the whole image."""
        edges = [(0, self.cy), (self.width, self.cy), (self.cx, 0), (self.cx, self.height)]
        left, right, top, bottom = np.arctan(self.rays(np.array(edges, float) - 0.5))
        return 2 * float(max(right[0], -left[0])), 2 * float(max(bottom[1], -top[1]))

    def resized(self, width: int, height: int) -> Camera:
        """The same lens, for an image that was scaled after calibration."""
        if (width, height) == self.size:
            return self
        x, y = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * x - 0.5, (self.cy + 0.5) * y - 0.5
        return replace(
            self, width=width, height=height, fx=self.fx * x, fy=self.fy * y, cx=cx, cy=cy
        )

    def cropped(self, left: float, top: float, width: int, height: int) -> Camera:
        return replace(self, width=width, height=height, cx=self.cx - left, cy=self.cy - top)

    def fitted(self, width: int, height: int) -> Camera:
        """For an image of any size. One of another shape is taken to be cut from the middle."""
        if not self.mismatch(width, height):
            return self.resized(width, height)
        scale = max(width / self.width, height / self.height)
        whole = self.resized(round(self.width * scale), round(self.height * scale))
        return whole.cropped((whole.width - width) / 2, (whole.height - height) / 2, width, height)

    def mismatch(self, width: int, height: int) -> str:
        """What `fitted` has to assume, if anything."""
        stored = self.width / self.height
        shown = stored * self.fy / self.fx  # an anamorphic video, once its pixels are square
        if any(math.isclose(width / height, shape, rel_tol=0.01) for shape in (stored, shown)):
            return ""
        return (
            f"the calibration is for {self.width}x{self.height} images, not {width}x{height}: "
            "assuming that they are cut from its middle; calibrate at this size"
        )

    def turned(self, quarters: int) -> Camera:
        """The same lens, for an image that was turned clockwise."""
        if quarters % 4 == 0:
            return self
        d = list(self.distortion)
        if not self.fisheye:
            # The tangential, prism and tilt terms are vectors in the image, and turn with it.
            for x, y in ((3, 2), (8, 10), (9, 11), (12, 13)):
                if y < len(d):
                    d[x], d[y] = -d[y], d[x]
        centre = self.height - 1 - self.cy, self.cx
        once = Camera(self.height, self.width, self.fy, self.fx, *centre, tuple(d), self.fisheye)
        return once.turned(quarters - 1)

    def mirrored(self) -> Camera:
        """The same lens, for an image whose left and right were swapped."""
        # Of the tangential, prism and tilt terms, these act along x. A fisheye has none.
        along_x = () if self.fisheye else (3, 8, 9, 13)
        d = tuple(-term if i in along_x else term for i, term in enumerate(self.distortion))
        return replace(self, cx=self.width - 1 - self.cx, distortion=d)

    def rays(self, pixels: Points) -> Points:
        """The points in the optical frame that these pixels show at z = 1."""
        rays = np.ones((len(pixels), 3))
        rays[:, :2] = bent = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        if self.distortion:
            beyond = _excess(bent, self._trusted[1])
            rays[:, :2] = self._straightened(bent / beyond) * beyond
        return rays

    def pixels(self, points: Points) -> Points:
        """Where points of the optical frame appear."""
        rays = points[:, :2] / np.maximum(points[:, 2:], 1e-3)
        if self.distortion:
            beyond = _excess(rays, self._trusted[0])
            rays = self._bent(rays / beyond) * beyond
        return np.asarray(rays * (self.fx, self.fy) + (self.cx, self.cy))

    def shows(self, u: float, v: float) -> bool:
        return 0 <= u < self.width and 0 <= v < self.height

    @cached_property
    def _trusted(self) -> tuple[float, float]:
        """How far from the axis the lens's model holds, before and after the distortion.

        A polynomial runs wild where the calibration had no points, which may be inside the
        image's corners. From there on, `rays` and `pixels` continue in a straight line.
        """
        rays = np.tan(np.linspace(0, WIDEST, 200))[:, None] * (1, 0)
        bent = self._bent(rays)
        radii, slopes = bent[:, 0], np.diff(bent[:, 0])
        across, down = max(self.cx, self.width - self.cx), max(self.cy, self.height - self.cy)
        holds = (
            (radii[:-1] < math.hypot(across / self.fx, down / self.fy))
            & (slopes > FOLDING * np.maximum.accumulate(slopes))
            & np.isclose(self._straightened(bent), rays, 0.01, 1e-3).all(axis=1)[1:]
        )
        last = max(1, int(np.logical_and.accumulate(holds).sum()))
        return float(rays[last, 0]), float(radii[last])

    def _bent(self, rays: Points) -> Points:
        project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
        points = np.column_stack([rays, np.ones(len(rays))])[:, None]
        lens = np.eye(3), np.array(self.distortion)
        return np.asarray(project(points, _NO_MOTION, _NO_MOTION, *lens)[0][:, 0])

    def _straightened(self, bent: Points) -> Points:
        pixels = (bent * (self.fx, self.fy) + (self.cx, self.cy))[:, None]
        lens = self.matrix, np.array(self.distortion)
        if self.fisheye:
            return np.asarray(cv2.fisheye.undistortPoints(pixels, *lens)[:, 0])
        # The five steps of undistortPoints are too few for a wide lens. OpenCV 4 and 5 take more
        # in different ways, except through this function.
        straight = cv2.undistortImagePoints(pixels, *lens, None, _CONVERGED)[:, 0]
        return np.asarray((straight - (self.cx, self.cy)) / (self.fx, self.fy))


def _excess(points: Points, radius: float) -> Points:
    """How many times further out than `radius` each point lies, or 1."""
    return np.asarray(np.maximum(np.hypot(points[:, :1], points[:, 1:]) / radius, 1))


def _read(path: Path) -> Any:
    try:
        return json.loads(read_file(path))  # Open3D indents with tabs, which YAML forbids
    except (ValueError, RecursionError):
        return read_yaml(path)
