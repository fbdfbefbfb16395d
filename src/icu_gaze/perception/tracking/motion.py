"""Where someone is and how fast they move.

One Kalman filter must choose between jitter when people stand and lag when they set off. So two
run together, one for standing and one for walking, weighted by how well each explains the
measurements: the interacting multiple model filter.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Vec3, easing

Array = NDArray[np.float64]

STANDING, WALKING = 0, 1
WALKING_SPEED = 1.0  # m/s: how little is known of a newcomer's velocity

# A state is position, then velocity. These pick the blocks of its 6x6 matrices.
_POSITION, _VELOCITY, _COUPLING = (
    np.kron(block, np.eye(3)) for block in ([[1, 0], [0, 0]], [[0, 0], [0, 1]], [[0, 1], [0, 0]])
)
_CROSS = _COUPLING + _COUPLING.T


@dataclass(frozen=True)
class FilterParams:
    """The parameters `tracking.motion.*` of the `perception` node."""

    bearing_noise: float = number(0.006, 0.0005, 0.1, "rad", "Scatter of a detection's direction.")
    range_noise: float = number(
        0.01, 0.001, 0.5, "", "Scatter of a detection's distance, as a share of it."
    )
    timing_noise: float = number(
        0.015, 0, 0.5, "s", "Scatter of image stamps. It adds doubt while the camera turns."
    )
    sway: float = number(0.015, 0.001, 0.5, "m", "How far a standing person drifts in a second.")
    agility: float = number(
        0.7, 0.05, 10, "m/s", "How much a walker's velocity changes in a second."
    )
    persistence: float = number(3, 0.2, 60, "s", "How long people keep standing, or walking.")
    coast_time: float = number(1.5, 0, 5, "s", "How long an unseen walker is taken to walk on.")


class Fix(NamedTuple):
    """A measured position, with its covariance."""

    position: Vec3
    covariance: Array

    @staticmethod
    def seen_from(camera: Vec3, position: Vec3, bearing_error: float, range_error: float) -> "Fix":
        """A camera is sure of direction and unsure of distance."""
        x, y, z = ray = position - camera
        across = bearing_error**2 * ray.dot(ray) + 1e-6
        u, v, w = ray * max(range_error**2 - bearing_error**2, 0.0)
        rows = [across + u * x, u * y, u * z, u * y, across + v * y, v * z]
        return Fix(position, np.array([*rows, u * z, v * z, across + w * z]).reshape(3, 3))


class MotionEstimate(NamedTuple):
    """A belief about someone's motion. Each array has a row for standing and one for walking."""

    weights: Array
    states: Array
    covariances: Array

    @staticmethod
    def starting_at(fix: Fix) -> "MotionEstimate":
        covariances = np.zeros((2, 6, 6))
        covariances[:, :3, :3] = fix.covariance
        covariances[WALKING] += WALKING_SPEED**2 * _VELOCITY
        return MotionEstimate(
            np.array([0.9, 0.1]), np.array([[*fix.position, 0, 0, 0]] * 2), covariances
        )

    @property
    def position(self) -> Vec3:
        return Vec3(*self.weights.dot(self.states).tolist()[:3])

    @property
    def velocity(self) -> Vec3:
        """Zero until walking is the better explanation, so that noise never reads as motion."""
        trust = max(0.0, 2 * float(self.weights[WALKING]) - 1)
        return Vec3(*self.states[WALKING, 3:].tolist()) * trust

    def predicted(self, dt: float, params: FilterParams) -> "MotionEstimate":
        dt = min(dt, max(params.coast_time, 0.1))
        weights, states, covariances = self._mixed(easing(dt, params.persistence / 2) / 2)
        step, back, noise = _motion(dt, params.sway, params.agility)
        moved = (step @ states[..., None])[..., 0]
        return MotionEstimate(weights, moved, step @ covariances @ back + noise)

    def shifted(self, shift: Vec3) -> "MotionEstimate":
        return self._replace(states=self.states + np.array([*shift, 0, 0, 0]))

    def surprise(self, fix: Fix) -> float:
        """The negative log likelihood of a measurement."""
        stands, walks = self._compare(fix)[2]
        return -float(np.logaddexp(stands, walks))

    def corrected(self, fix: Fix) -> "MotionEstimate":
        residuals, precisions, evidence = self._compare(fix)
        gains = self.covariances[:, :, :3] @ precisions
        stands, walks = (math.exp(each - max(evidence)) + 1e-9 for each in evidence)
        covariances = self.covariances - gains @ self.covariances[:, :3]
        return MotionEstimate(
            np.array([stands / (stands + walks), walks / (stands + walks)]),
            self.states + (gains @ residuals)[..., 0],
            (covariances + covariances.transpose(0, 2, 1)) / 2,
        )

    def _mixed(self, switch: float) -> "MotionEstimate":
        """Each model starts from a blend of both, as the person may have stopped or set off."""
        stands, walks = self.weights.tolist()
        a, b, c, d = (1 - switch) * stands, switch * walks, switch * stands, (1 - switch) * walks
        stands, walks = a + b, c + d
        shares = np.array([a / stands, b / stands, c / walks, d / walks]).reshape(2, 2)
        gap = self.states[WALKING] - self.states[STANDING]
        spread = (
            np.array([a * b / stands**2, c * d / walks**2])[:, None] * (gap[:, None] * gap).ravel()
        )
        blended = (shares.dot(self.covariances.reshape(2, 36)) + spread).reshape(2, 6, 6)
        return MotionEstimate(np.array([stands, walks]), shares.dot(self.states), blended)

    def _compare(self, fix: Fix) -> tuple[Array, Array, list[float]]:
        """For each model: the residual, its precision, and the log of weight times likelihood.

        LAPACK's inverse would wake a pool of threads that then spin on every core.
        """
        innovations = (self.covariances[:, :3, :3] + fix.covariance).tolist()
        residuals: list[float] = []
        precisions, evidence = [], []
        u, v, w = fix.position
        for weight, state, innovation in zip(
            self.weights.tolist(), self.states.tolist(), innovations, strict=True
        ):
            (a, b, c), (_, d, e), (_, _, f) = innovation
            xx, xy, xz = d * f - e * e, c * e - b * f, b * e - c * d
            yy, yz, zz = a * f - c * c, b * c - a * e, a * d - b * b
            volume = a * xx + b * xy + c * xz
            x, y, z = u - state[0], v - state[1], w - state[2]
            misfit = (
                xx * x * x + yy * y * y + zz * z * z + 2 * (xy * x * y + xz * x * z + yz * y * z)
            )
            residuals += x, y, z
            precisions += [each / volume for each in (xx, xy, xz, xy, yy, yz, xz, yz, zz)]
            evidence.append(
                math.log(weight / math.sqrt(math.tau**3 * abs(volume))) - misfit / volume / 2
            )
        return np.array(residuals).reshape(2, 3, 1), np.array(precisions).reshape(2, 3, 3), evidence


@lru_cache(maxsize=16)  # everyone in an image has the same step
def _motion(dt: float, sway: float, agility: float) -> tuple[Array, Array, Array]:
    """For each model: the step, its transpose, and its process noise."""
    step = np.array([_POSITION, _POSITION + _VELOCITY + dt * _COUPLING])
    drift = sway**2 * dt * _POSITION
    swerve = agility**2 * dt * (dt**2 / 3 * _POSITION + dt / 2 * _CROSS + _VELOCITY)
    return step, step.transpose(0, 2, 1).copy(), np.array([drift, drift + swerve])
