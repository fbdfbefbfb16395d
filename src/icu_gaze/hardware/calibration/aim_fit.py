"""The camera's pose and each joint's gain and offset, from looks that a person said were right.

Some of these can stand in for one another, such as a camera that is turned and a joint that is.
The fit then shares the error by how likely each is, and the gaze comes out the same.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Quat, Vec3, clamp, wrap_angle
from icu_gaze.hardware.servo_file import GEARS, SPEEDS, Calibration, CameraPlace
from icu_gaze.head.model import Head, gaze_of

Angles = Mapping[str, float]
"""Of the joints, as the servo file has them before it is corrected."""

# Standard deviations: of a person's judgement, and of what is known beforehand.
JUDGEMENT = math.radians(1)
CAMERA_TURN, CAMERA_SHIFT = math.radians(10), 0.05
GAIN, OFFSET = 0.25, math.radians(4)
ROUNDS, SETTLED = 12, 0.01
SLIP = math.radians(2.5)  # a look that the fit misses by more was a mistake
MOST_SLIPS = 0.2  # of the looks
WILD_GAIN = 2.0


class View(NamedTuple):
    """Where the camera saw the person's eyes, in its optical frame."""

    angles: Angles
    eyes: Vec3


class AcceptedLook(NamedTuple):
    """These gaze links, at these angles, were looking at the person of these views."""

    angles: Angles
    links: tuple[str, ...]
    views: tuple[View, ...]


@dataclass(frozen=True)
class Aim:
    """A camera in a link, and how the joints really turn."""

    head: Head
    link: str
    camera: Pose
    errors: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Each joint's gain about its rest, and its offset."""

    def real(self, angles: Angles) -> dict[str, float]:
        rest = self.head.rest
        turned = {n: rest[n] + (angles[n] - rest[n]) * g + o for n, (g, o) in self.errors.items()}
        return {**angles, **turned}

    def commanded(self, real: Angles) -> dict[str, float]:
        rest = self.head.rest
        turned = {n: rest[n] + (real[n] - rest[n] - o) / g for n, (g, o) in self.errors.items()}
        return {**real, **turned}

    def person(self, view: View) -> Vec3:
        """In the URDF's root."""
        return (self.head.robot.pose(self.link, self.real(view.angles)) @ self.camera).apply(
            view.eyes
        )

    def misses(self, look: AcceptedLook) -> list[float]:
        """For each view, the angle sideways and, if the head can tilt, upwards."""
        ray = gaze_of(self.head.robot, look.links, self.head.forward, self.real(look.angles))
        roles = {role for chain in (self.head.neck, *self.head.eyes) for role in chain.by_role}
        (yaw, pitch), found = ray.direction.angles(), []
        for view in look.views:
            to_yaw, to_pitch = (self.person(view) - ray.origin).angles()
            found += [wrap_angle(yaw - to_yaw) * math.cos(pitch)] * ("pan" in roles)
            found += [pitch - to_pitch] * ("tilt" in roles)
        return found

    def miss(self, look: AcceptedLook) -> float:
        return math.hypot(*self.misses(look)) / math.sqrt(len(look.views))

    def applied_to(self, calibration: Calibration) -> Calibration:
        """Ranges are in the servos' own units, so no joint may go further than before."""
        joints = dict(calibration.joints)
        for name, (gain, _) in self.errors.items():
            servo = joints[name]
            centre = self.real({**self.head.rest, name: servo.centre_angle})[name]
            joints[name] = replace(
                servo,
                gear=clamp(round(servo.gear * gain, 4), *GEARS),
                speed=clamp(round(servo.speed * gain, 2), *SPEEDS),
                centre_angle=round(centre, 4),
            )
        return replace(calibration, joints=joints, camera=CameraPlace.of(self.link, self.camera))


def fit(guess: Aim, looks: Sequence[AcceptedLook]) -> Aim:
    """The likeliest aim, by Gauss and Newton. Each unknown counts in its standard deviations."""
    chains = guess.head.neck, *guess.head.eyes
    joints = sorted({h.joint for chain in chains for h in chain.hinges if h.role != "roll"})

    def aim(unknowns: NDArray[np.float64]) -> Aim:
        turn, shift = (unknowns[:3] * CAMERA_TURN).tolist(), (unknowns[3:6] * CAMERA_SHIFT).tolist()
        pairs = unknowns[6:].reshape(-1, 2).tolist()
        errors = {
            n: (math.exp(g * GAIN), o * OFFSET) for n, (g, o) in zip(joints, pairs, strict=True)
        }
        camera = guess.camera @ Pose(Vec3(*shift), Quat.from_rpy(*turn))
        return replace(guess, camera=camera, errors=errors)

    def residuals(unknowns: NDArray[np.float64]) -> NDArray[np.float64]:
        tried = aim(unknowns)
        misses = [miss / JUDGEMENT for look in looks for miss in tried.misses(look)]
        return np.concatenate([misses, unknowns])

    unknowns, small = np.zeros(6 + 2 * len(joints)), 1e-4
    for _ in range(ROUNDS):
        now = residuals(unknowns)
        slopes = [(residuals(unknowns + d) - now) / small for d in np.eye(len(unknowns)) * small]
        step = np.linalg.lstsq(np.transpose(slopes), -now, rcond=None)[0]
        unknowns += step / max(1.0, np.abs(step).max() / 2)
        if np.abs(step).max() < SETTLED:
            break
    return aim(unknowns)


def trusted_fit(guess: Aim, looks: Sequence[AcceptedLook]) -> tuple[Aim, list[AcceptedLook]]:
    """The aim and the looks that it rests on, without a slip or two; or else `InputError`."""
    kept = list(looks)
    while True:
        aim = fit(guess, kept)
        worst = max(kept, key=aim.miss)
        if aim.miss(worst) <= SLIP:
            break
        if len(looks) - len(kept) + 1 > MOST_SLIPS * len(looks):
            raise InputError(
                f"the looks disagree by {math.degrees(aim.miss(worst)):.0f}°: stay alone and still "
                "in each place, and check --mount, --rotate and --mirror"
            )
        kept.remove(worst)
    for name, (gain, _) in aim.errors.items():
        if not 1 / WILD_GAIN < gain < WILD_GAIN:
            raise InputError(
                f"{name} seems to turn {gain:.1f} times as far as it should: "
                f"check --mount, or calibrate it again with --joint {name}"
            )
    return aim, kept
