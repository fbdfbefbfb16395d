"""A camera's delay and focal length, from the turns that its joints and its pictures report.

The picture slides as the joints turned one delay earlier, and by as many pixels for each radian as
the focal length. So each possible delay is tried, with the gain that suits it best.
"""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from icu_gaze.core.geometry import Vec3, clamp
from icu_gaze.core.health import DELAY, FIELD_OF_VIEW, Health
from icu_gaze.perception.egomotion.visual_odometry import Matches
from icu_gaze.perception.networks.models import Points
from icu_gaze.perception.video.camera import Camera

DELAYS = np.linspace(-1.0, 1.0, 201)  # seconds; negative where the stamps are too early
SERVO_LAGS = 0.0, 0.05, 0.1, 0.2  # seconds
SAMPLES = 60  # pairs of images in motion; the delay changes with the light, so few are kept
LEAST_TURN, LEAST_SAMPLES = 0.07, 5  # radians and pairs in all, before anything is concluded
NOISE, NOISE_SHARE = 0.001, 0.1  # radians in a measured turn, and a share of it
PLAUSIBLE = 4.0  # the most by which a delay's cost may exceed the best one's
SHARP = 0.07  # seconds between the plausible delays, for the best to count as measured
WORST_FIT = 0.35  # of the measured turning, that the joints may leave unexplained
GAINS = 0.3, 3.5  # beyond these, it is no lens that is at fault
STILL_TURN = 1.0  # radians of the joints' turning, in which a picture must have moved
UNFITTED_TURN = 4.0  # and in which its delay must have been found
MOST_REJECTIONS, REJECTION_MEMORY = 3.0, 0.95  # recent images, and their weight one image later
LENS_MEMORY = 4.0  # radians of turning over which the focal length is averaged
LENS_STEP = 0.02  # a smaller change of the focal length is not worth moving everyone for
# Near walls slide further than the lens alone says, so a calibration is believed up to this error.
CALIBRATED_TOLERANCE = 0.2

Axis = Literal["pan", "tilt"]
AXES: tuple[Axis, Axis] = "tilt", "pan"  # the optical frame's x and y
CAUSES: dict[tuple[Axis, ...], str] = {
    ("pan",): "the camera mirrors its picture, or the pan servo is reversed",
    ("tilt",): "the tilt servo is reversed",
    AXES: "the camera is upside down, or both servos are reversed",
}
UNEXPLAINED = (
    "the picture does not follow the head's turns: the camera is not on the head, its picture is "
    "frozen or over a second late, or the neck does not move"
)


@dataclass(frozen=True)
class CameraMeasurement:
    """What the turns of a camera have shown of it. A figure is None until it is known."""

    delay: float | None = None
    """By how many seconds each picture is older than its stamp, with any lag that servos hide."""
    hfov: float | None = None
    reversed: tuple[Axis, ...] = ()
    """The turns for which the picture slides the wrong way."""

    is_unexplained: bool = False
    """Whether the head has turned far, and no delay or lens fits what the picture did."""

    def report(self, health: Health, camera: str) -> None:
        """`camera` is empty for the main one."""
        health.report(f"{camera} direction".lstrip(), self.fault, "wrong_direction")
        if self.delay is not None and self.hfov is not None:
            health.values[f"{camera} {DELAY}".lstrip()] = round(1000 * self.delay)
            health.values[f"{camera} {FIELD_OF_VIEW}".lstrip()] = round(math.degrees(self.hfov))

    @property
    def fault(self) -> str:
        if self.is_unexplained:
            return UNEXPLAINED
        return f"the picture moves the wrong way: {CAUSES[self.reversed]}" if self.reversed else ""


class _Sample(NamedTuple):
    matches: Matches
    seen: Vec3
    reported: Points
    """The joints' turn about x and y, for each of the `DELAYS`."""


class SelfCalibration:
    """Fits the delay and the lens to the latest turns."""

    def __init__(self, stated: Camera) -> None:
        self.stated = stated
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.camera = self.stated
        """The one to use."""
        self.measurement = CameraMeasurement()
        self._rejections = self._unfitted = self._unfitted_seen = 0.0
        self._samples: deque[_Sample] = deque(maxlen=SAMPLES)
        self._zoom, self._turned, self._is_averaging = 1.0, 0.0, False

    def rotation(self, matches: Matches) -> Vec3 | None:
        """A lens that was learnt wrongly would reject the very turns that could mend it."""
        turn = matches.rotation(self.camera)
        is_rejected = turn is None and self.camera != self.stated and matches.rotation(self.stated)
        self._rejections = self._rejections * REJECTION_MEMORY + bool(is_rejected)
        if self._rejections > MOST_REJECTIONS:
            self._start_afresh()
        return turn

    def add(self, matches: Matches, seen: Vec3, reported: Points, joints_turn: float) -> None:
        """`seen` is the `rotation` of `matches`, and `joints_turn` the joints' angle meanwhile."""
        self._samples.append(_Sample(matches, seen, reported))
        self._watch_for_misfit(seen.norm(), joints_turn)
        seens = np.array([each.seen[:2] for each in self._samples])
        if np.abs(seens).sum() < LEAST_TURN or len(seens) < LEAST_SAMPLES:
            return
        fit = _fitted(seens, np.stack([each.reported for each in self._samples], axis=1))
        if fit is None:
            return
        self._unfitted = self._unfitted_seen = 0.0
        self._learn_lens(fit.gain, seen.norm())
        hfov = _zoomed(self.stated, self._zoom).fov[0]
        wrong = tuple(
            axis
            for axis, sign in zip(AXES, fit.signs, strict=True)
            if sign < 0 or (not sign and axis in self.measurement.reversed)
        )
        self.measurement = CameraMeasurement(fit.delay, hfov, wrong)

    def _watch_for_misfit(self, seen: float, reported: float) -> None:
        self._unfitted, self._unfitted_seen = self._unfitted + reported, self._unfitted_seen + seen
        stands_still = self._unfitted > STILL_TURN and self._unfitted_seen < self._unfitted / 10
        if stands_still or (self._unfitted > UNFITTED_TURN and self.measurement.delay is None):
            self.measurement = replace(self.measurement, is_unexplained=True)

    def _learn_lens(self, gain: float, turn: float) -> None:
        used = self.camera.fx / self.stated.fx
        self._turned = min(self._turned + turn, LENS_MEMORY)
        # Until a sample has been dropped, the latest fit holds all that is known.
        share = turn / self._turned if len(self._samples) == SAMPLES or self._is_averaging else 1.0
        self._is_averaging = share < 1
        self._zoom = clamp(self._zoom + (gain * used - self._zoom) * share, *GAINS)
        believed = not _is_guessed(self.stated) and abs(self._zoom - 1) < CALIBRATED_TOLERANCE
        wanted = 1.0 if believed else self._zoom
        if abs(wanted / used - 1) > LENS_STEP:
            self.camera = _zoomed(self.stated, wanted)
            again = ((each, each.matches.rotation(self.camera)) for each in self._samples)
            kept = [each._replace(seen=seen) for each, seen in again if seen]
            self._samples = deque(kept, maxlen=SAMPLES)


class _Fit(NamedTuple):
    delay: float
    gain: float
    signs: list[float]
    """For x and y: 1, -1 if the picture slides the wrong way, or 0 if that axis has not turned."""


def _fitted(seen: Points, reported: Points) -> _Fit | None:
    """`seen` has a row for each sample, and `reported` a table like it for each delay."""
    signs = np.sign(np.einsum("dsa,sa->da", reported, seen))
    costs = _regression(seen, reported * signs[:, None])[0]
    best = int(costs.argmin())
    if np.ptp(DELAYS[costs < costs[best] + PLAUSIBLE]) > SHARP:
        return None
    # Servos that lag unreported blunt each turn, which would pass for a wider lens.
    blunted = np.einsum("hd,dsa->hsa", _lag_weights(best), reported) * signs[best]
    costs, gains, misses = _regression(seen, blunted)
    gain, missed = float(gains[costs.argmin()]), misses[costs.argmin()]
    if missed > WORST_FIT * np.linalg.norm(seen, axis=1).sum() or gain in GAINS:
        return None
    shared = np.minimum(np.abs(seen), np.abs(reported[best])) * np.sign(seen * reported[best])
    is_clear = np.abs(shared.sum(axis=0)) > np.maximum(LEAST_TURN, np.abs(seen).sum(axis=0) / 3)
    return _Fit(round(float(DELAYS[best]), 2), gain, (signs[best] * is_clear).tolist())


def _regression(seen: Points, expected: Points) -> tuple[Points, Points, Points]:
    """For each table of `expected` turns: a cost, the best gain, and the radians that it misses."""
    sizes = (seen**2).sum(axis=1)
    noise = (NOISE + NOISE_SHARE * np.sqrt(sizes)) ** 2
    along, squares = np.einsum("hsa,sa->hs", expected, seen), (expected**2).sum(axis=2)
    weights = np.ones_like(squares)
    for _ in range(3):  # Cauchy's weights, so that a passer-by who fills the picture does no harm
        gains = ((weights * along).sum(1) / ((weights * squares).sum(1) + 1e-12)).clip(*GAINS)
        misses = (sizes - 2 * gains[:, None] * along + gains[:, None] ** 2 * squares).clip(0)
        weights = 1 / (1 + misses / noise)
    return -np.log(weights).sum(axis=1), gains, np.sqrt(misses).sum(axis=1)


@lru_cache(maxsize=8)
def _lag_weights(index: int) -> Points:
    """A first-order lag spreads a turn over later delays. Each row is one lag near this delay."""
    rows = []
    for lag, shift in product(SERVO_LAGS, (-0.01, 0.0, 0.01, 0.02, 0.04)):
        since = DELAYS - (DELAYS[index] + shift - lag)
        rows.append(np.exp(-since.clip(0) / max(lag, 1e-3)) * (since > -1e-6) + 1e-12)
    return np.asarray(rows / np.sum(rows, axis=1, keepdims=True))


def _zoomed(camera: Camera, zoom: float) -> Camera:
    return replace(camera, fx=camera.fx * zoom, fy=camera.fy * zoom)


def _is_guessed(camera: Camera) -> bool:
    """A lens that was made from a field of view is more perfect than any that was calibrated."""
    middle = (camera.width - 1) / 2, (camera.height - 1) / 2
    return not camera.distortion and (camera.cx, camera.cy) == middle
