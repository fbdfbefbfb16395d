"""From the latest focus to where the head should look, and whether that is somewhere new."""

import math
from dataclasses import replace

from icu_gaze.core.emotions import Affect
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose, Vec3, clamp, easing
from icu_gaze.expression.gaze.line_of_sight import Bearing, bearing_of, way_round
from icu_gaze.expression.gaze.pursuit import Pursuit, PursuitParams, apart
from icu_gaze.head.model import Head

FARTHEST = 1e9  # m; beyond, it is no place but a fault
FASTEST = 20.0  # m/s, likewise
DRIFT_SMOOTHING = 0.1  # s; odometry comes in steps
NEW_PLACE = 0.15  # rad; a target that jumps further counts as a new shift of gaze


def usable(focus: Focus) -> Focus | None:
    """The focus with its numbers in range, or None if it says nowhere to look."""
    if not focus.position.norm() < FARTHEST or not math.isfinite(focus.measured + focus.since):
        return None
    alignment, speed = focus.head_alignment, focus.max_speed
    return replace(
        focus,
        velocity=focus.velocity if focus.velocity.norm() < FASTEST else Vec3(),
        intensity=_within(focus.intensity, 0.0, 1.0),
        aversion_yaw=_within(focus.aversion_yaw, -1.0, 1.0),
        aversion_pitch=_within(focus.aversion_pitch, -1.0, 1.0),
        affect=_stepped(focus.affect),
        saccade_speed=_within(focus.saccade_speed, 0.1, 2.0) or 1.0,
        head_alignment=None if alignment is None else _within(alignment, 0.0, 1.0),
        max_speed=max(speed, 1e-3) if speed and speed > 0 else None,
    )


def _stepped(affect: Affect) -> Affect:
    """In steps, so that an emotion that fades for ever does not keep the servos creeping."""
    intensity, mood = _within(affect.intensity, 0.0, 1.0), _within(affect.mood, -1.0, 1.0)
    return replace(affect, intensity=round(intensity, 1), mood=round(mood, 1))


def _within(value: float, low: float, high: float) -> float:
    return 0.0 if math.isnan(value) else clamp(value, low, high)


class Target:
    """The point that the head looks at, as the eyes and the neck each need it."""

    def __init__(self, head: Head) -> None:
        self.bearing = Bearing(0.0, 0.0, 1.0)
        self.change: float | None = None
        """The angle from the old target, in the step that brings a new one."""
        self.shifted = False
        """Whether a gaze shift begins in this step: to a new target, or after one that jumped."""
        self.leapt = False
        """Whether it moved too far in this step for the eyes to slide after it."""
        self.moving = False
        self._head = head
        self._focus: Focus | None = None
        self._pursuit: Pursuit | None = None
        self._home = Pose()
        self._point = self._slew = self._velocity = self._drift = Vec3()

    def step(
        self, t: float, dt: float, focus: Focus, mount: Pose, lead: float, params: PursuitParams
    ) -> None:
        home, before = mount @ self._head.home, self._focus
        pursuit, old_point = self._pursuit, self._point
        is_new = self._is_new(focus, home.position, params)
        if pursuit is None or is_new:
            pursuit = self._pursuit = Pursuit(t, focus)
        pursuit.step(t, 0.0 if is_new else dt, focus, home.position, lead, params)

        # On a moving base, even a still target drifts across the view.
        point, drift = home.local(pursuit.point), Vec3()
        if home != self._home and before and before.frame == focus.frame:
            drift = (point - self._home.local(pursuit.point)) * (1 / dt)
        self._drift = self._drift.toward(drift, 1.0 if is_new else easing(dt, DRIFT_SMOOTHING))
        if not 1e-6 < self._drift.norm() < FASTEST:
            self._drift = Vec3()
        into_home = home.orientation.inverse()
        self._point = point + self._drift * lead
        self._slew = into_home.rotate(pursuit.slew) + self._drift
        self._velocity = self._drift
        if params.forecast.enabled:
            self._velocity += into_home.rotate(pursuit.velocity)
        self._focus, self._home = focus, home

        bearing = way_round(self._head, near := self._bearing_of(self._point))
        self.bearing, self.moving = bearing, pursuit.moving
        self.change = old_point.angle_to(self._point) if is_new else None
        self.shifted = is_new or pursuit.leap > NEW_PLACE or bearing != near
        self.leapt = self.shifted or pursuit.leap > 0

    def face_from(self, yaw: float) -> None:
        """Turn to a new target whichever way is the nearer for a head that faces `yaw`."""
        self.bearing = way_round(self._head, bearing_of(self._head, self._point, yaw), 0.1)

    def for_eyes(self, ahead: float) -> Bearing:
        """Where the point that the eyes follow will be."""
        return self._bearing_of(self._point + self._slew * ahead)

    def for_neck(self, ahead: float) -> Bearing:
        """Where the target itself will be."""
        return self._bearing_of(self._point + self._velocity * ahead)

    def _bearing_of(self, point: Vec3) -> Bearing:
        return bearing_of(self._head, point, self.bearing.yaw)

    def _is_new(self, focus: Focus, eyes: Vec3, params: PursuitParams) -> bool:
        old = self._focus
        if old is None or (old.target, old.frame) != (focus.target, focus.frame):
            return True
        # Bare points have no id to tell them apart.
        chosen_anew = not focus.target and focus.since != old.since
        return chosen_anew and apart(focus.position, old.position, eyes) > params.dead_band
