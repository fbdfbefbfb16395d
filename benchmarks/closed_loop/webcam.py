"""A webcam on the head, with the faults that its driver does not admit."""

import math
from dataclasses import dataclass
from itertools import cycle

import cv2
import numpy as np

from icu_gaze import Camera

SIZE = 640, 480
ASSUMED = Camera.from_fov(*SIZE, math.radians(70))
EXPOSURE, DARK_EXPOSURE = 0.015, 0.05  # seconds
DARK = 0.35  # of the light
DUSK = 4.0  # seconds in which the room darkens
JITTER = 0.004  # seconds to either side, as a picture's way through USB varies
NOISE = 3  # grey levels


@dataclass(frozen=True)
class Rig:
    """The camera and the servos as they really are."""

    delay: float = 0.0
    """By how much each picture is older than its stamp."""
    hfov_deg: float = 70
    fps: float = 25
    servo_lag: float = 0.03
    feedback: bool = True
    """Without it, the joints are taken to be where they were sent."""
    dark_delay: float | None = None
    """If given, the room darkens half way through, and the delay changes to this."""


class Webcam:
    def __init__(self, room, rig, duration, seed=0):
        self._room, self._rig, self._dusk = room, rig, (duration - DUSK) / 2
        self.lens = Camera.from_fov(*SIZE, math.radians(rig.hfov_deg))
        self._random = np.random.default_rng(seed)
        noise = (self._random.normal(128, NOISE, (*SIZE[::-1], 3)) for _ in range(5))
        self._noise = cycle([each.round().astype(np.uint8) for each in noise])

    def picture(self, stamp, pose_at):
        """The picture that arrives at `stamp`. `pose_at` gives the camera's true pose at a time."""
        rig, dark = self._rig, 0.0
        if rig.dark_delay is not None:
            dark = float(np.clip((stamp - self._dusk) / DUSK, 0, 1))
        delay = rig.delay + dark * ((rig.dark_delay or 0.0) - rig.delay)
        t = stamp - max(0.0, delay + self._random.uniform(-JITTER, JITTER) * bool(delay))
        exposure = EXPOSURE + dark * (DARK_EXPOSURE - EXPOSURE)
        sharp = self._room.picture(t, self.lens, pose_at(t))
        image = _blurred(sharp, self.lens, pose_at(t - exposure), pose_at(t))
        return cv2.addWeighted(image, 1 + dark * (DARK - 1), next(self._noise), 1, -128)


def _blurred(image, lens, opened, closed):
    """Smeared by as far as the picture slid while the shutter was open."""
    turn = opened.orientation.inverse() @ closed.orientation
    across, down = (max(1, round(abs(2 * half) * lens.fx)) for half in (turn.y, turn.x))
    return cv2.blur(image, (across | 1, down | 1)) if max(across, down) > 1 else image
