"""A run's gaze, drawn on the video that it was made from."""

import math
from collections.abc import Iterator
from itertools import count

import cv2
import numpy as np

from icu_gaze.analysis.motion import Motion
from icu_gaze.head.mount import fixed_camera
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.sources import Recording

INK, OUTLINE = (255, 80, 110), (255, 255, 255)
RING = 0.16  # metres, around a head
SHIFT = 4  # bits of a pixel, so that the ring glides


def pictures_at(video: Recording, start: float, rate: int) -> Iterator[tuple[float, Pixels]]:
    """What the video shows at even steps from `start`, whatever its own rate."""
    times, shown, last = (start + step / rate for step in count()), None, 0.0
    t = next(times)
    for last, image in video.timed():
        while shown is not None and t < last - 1e-3:
            yield t, shown
            t = next(times)
        shown = image
    while shown is not None and t < last + 1 / video.fps - 1e-3:
        yield t, shown
        t = next(times)


def fitted(image: Pixels, size: tuple[int, int], enlarge: bool) -> Pixels:
    """Within `size`, in its own shape, and with the even sides that H.264 needs."""
    height, width = image.shape[:2]
    scale = min(size[0] / width, size[1] / height, math.inf if enlarge else 1)
    sides = [2 * max(1, round(side * scale) // 2) for side in (width, height)]
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, sides, interpolation=how), np.uint8)


def marked(image: Pixels, run: Motion, t: float, hfov_deg: float) -> Pixels:
    """A ring where the joints point the eyes. Outside the picture, an arrow at its edge."""
    (height, width), head = image.shape[:2], run.head
    camera = Camera.from_fov(width, height, math.radians(hfov_deg))
    link, offset = fixed_camera(head)
    pose = head.robot.pose(link, head.rest) @ offset
    gaze = head.gaze(run.joints(t))
    seen = pose.local(gaze.origin + gaze.direction * gaze.origin.distance(run.focus(t)))
    depth, middle = max(seen.z, 1e-3), np.array((camera.cx, camera.cy))
    way, side = np.array((seen.x, seen.y)) * camera.fx / depth, min(width, height)
    canvas, stroke = image.copy(), max(2, round(side / 160))
    beyond = np.abs(way / middle).max()
    for colour, thickness in ((OUTLINE, stroke + 3), (INK, stroke)):
        pen = colour, thickness, cv2.LINE_AA, SHIFT
        if beyond <= 1:
            radius = np.clip(RING * camera.fx / depth, side / 30, side / 4)
            cv2.circle(canvas, _fixed(middle + way), round(radius * 2**SHIFT), *pen)
        else:
            tip = middle + 0.97 * way / beyond
            tail = tip - way / np.linalg.norm(way) * side / 10
            cv2.arrowedLine(canvas, _fixed(tail), _fixed(tip), *pen, tipLength=0.4)
    return canvas


def _fixed(pixel: Pixels) -> tuple[int, int]:
    return round(pixel[0] * 2**SHIFT), round(pixel[1] * 2**SHIFT)
