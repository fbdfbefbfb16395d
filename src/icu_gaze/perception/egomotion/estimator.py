"""The camera's pose at the moment of exposure, and its true lens.

The joints are right whenever the head has been still for a while, and the picture's slide is right
for a short time in between. A Kalman filter of one variance weighs the two.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.perception.egomotion.pose_history import PoseHistory
from icu_gaze.perception.egomotion.self_calibration import DELAYS, SelfCalibration
from icu_gaze.perception.egomotion.visual_odometry import VisualOdometry
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot

STILL = 0.004  # radians; a camera that has turned less is not worth following
LONGEST_GAP = 0.35  # seconds between two images that are compared
UNKNOWN_DELAYS = -1.0, 0.4  # seconds that the delay may be, until it is measured
DELAY_DRIFT = -0.04, 0.15  # and by how much it may then differ from the measured one
LIKELY_DRIFT = 0.2  # of that, which it is likely to
STRAY = 0.03  # radians
SURELY_OVER = 0.4  # seconds after the measured delay, by which the picture has come to rest
UNKNOWN_LENS, KNOWN_LENS = 0.25, 0.04  # the error in a measured turn, as a share of it
FLOW_NOISE = 0.0005  # radians
NEAREST_WALL = 2.0  # metres; a camera that moves sideways seems to turn by its step over this
SLOW = 0.03  # rad/s; a slower turn is too like noise and sway to count


class EgomotionEstimator:
    """Corrects the frames of one camera. Those of a camera that never turns pass unchanged."""

    def __init__(self, first: Frame) -> None:
        self.calibration = SelfCalibration(first.camera)
        self._history, self._odometry = PoseHistory(), VisualOdometry()
        self._previous, self._variance = replace(first, stamp=-math.inf), 0.0
        self._slides = False
        self._has_arrived = False
        """Whether the picture has come to rest after the joints did, whatever its delay."""

    def corrected(self, frame: Frame, walkers: Callable[[Frame], Iterable[Spot]]) -> Frame:
        """`walkers` gives where people who are no background show in a corrected frame."""
        history, calibration = self._history, self.calibration
        history.add(frame.stamp, frame.pose)
        if frame.newest_pose:
            history.add(*frame.newest_pose)
        delay = calibration.measurement.delay
        longest = DELAYS[-1] if delay is None else delay + SURELY_OVER
        turn, pose, error = None, frame.pose, 0.0
        if history.spread(frame.pose, frame.stamp - max(longest, 0.0), math.inf) < STILL:
            self._odometry.skip(frame.image)
            self._variance = 0.0
        else:
            turn = self._measured_turn(frame, walkers(self._previous))
            if delay is None and calibration.measurement.delay is not None:
                turn = None  # the pose so far was followed with a guessed lens
            pose, error = self._filtered(frame.stamp, turn)
        self._previous = replace(frame, camera=calibration.camera, pose=pose, pose_error=error)
        return self._previous

    def _measured_turn(self, frame: Frame, walkers: Iterable[Spot]) -> Vec3 | None:
        """The turn since the image before, from which the calibration learns."""
        before, dt = self._previous.stamp, frame.stamp - self._previous.stamp
        matches = self._odometry.match(frame.image, walkers)
        turn = self.calibration.rotation(matches) if matches and dt <= LONGEST_GAP else None
        earlier = self._history.at(before)
        reported_turn = earlier.orientation.angle_to(frame.pose.orientation)
        joints_turn = reported_turn > 2 * SLOW * dt
        slid, self._slides = self._slides, turn is None or turn.norm() > SLOW * dt
        self._has_arrived = not (joints_turn or self._slides) and (slid or self._has_arrived)
        if matches and turn and (joints_turn or self._slides or slid):
            parallax = earlier.position.distance(frame.pose.position) / NEAREST_WALL
            if parallax < max(turn.norm(), reported_turn, STILL) / 2:
                reported = self._history.turns(before - DELAYS, frame.stamp - DELAYS)
                self.calibration.add(matches, turn, reported, reported_turn)
        return turn

    def _filtered(self, stamp: float, turn: Vec3 | None) -> tuple[Pose, float]:
        """The pose, and its standard error in radians."""
        delay, before = self.calibration.measurement.delay, self._previous.pose
        least, most = UNKNOWN_DELAYS if delay is None else (delay + each for each in DELAY_DRIFT)
        reported = self._history.at(stamp - (delay or 0.0))
        spread = self._history.spread(reported, stamp - most, stamp - least)
        spread *= delay is not None or not self._has_arrived
        if turn and delay is not None:
            turn = _reconciled(turn, self._history.at(self._previous.stamp - delay), reported)
        followed = turn and before.orientation @ Quat.about(turn.unit(), turn.norm())
        # No delay could put the camera there, so it was something else that slid.
        if not (turn and followed) or followed.angle_to(reported.orientation) > 2 * spread + STRAY:
            error = spread * (1.0 if delay is None else LIKELY_DRIFT)
            self._variance = error**2
            return reported, error
        share = UNKNOWN_LENS if delay is None else KNOWN_LENS
        parallax = reported.position.distance(before.position) / NEAREST_WALL
        self._variance += (share * turn.norm()) ** 2 + parallax**2 + FLOW_NOISE**2
        gain = self._variance / (self._variance + spread**2)
        self._variance *= 1 - gain
        orientation = followed.toward(reported.orientation, gain)
        return Pose(reported.position, orientation), math.sqrt(self._variance)


def _reconciled(seen: Vec3, before: Pose, after: Pose) -> Vec3:
    """The joints' own turn, but for what the picture shows beyond its own doubt."""
    x, y, z, w = before.orientation.inverse() @ after.orientation
    reported = Vec3(x, y, z) * (2 / (w or 1.0))
    doubt = 2 * (KNOWN_LENS * seen.norm() + FLOW_NOISE)
    return seen.toward(reported, doubt / max(seen.distance(reported), doubt))
