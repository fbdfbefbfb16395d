"""A camera that turns before a patterned wall, and what can be measured of it."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.closed_loop.room import Room
from icu_gaze import Camera, Frame, Pose, Quat, Vec3
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.egomotion.estimator import EgomotionEstimator

GUESS = Camera.from_fov(320, 240, math.radians(70))
SPECKS = np.random.default_rng(0).integers(0, 255, (28, 45, 3), np.uint8)
WALL = Room(cv2.resize(SPECKS, (900, 560), interpolation=cv2.INTER_CUBIC), (), Vec3())
BARE = Room(np.full((8, 8, 3), 128, np.uint8), (), Vec3())


def glancing(t, pan=1, tilt=1):
    """A turn of half a second in each second, to and fro, from t = 1 on."""
    count, part = divmod(max(t - 1, 0), 1)
    share = (1 - math.cos(math.pi * min(2 * part, 1))) / 2
    share = 1 - share if count % 2 else share
    return Pose(orientation=Quat.from_rpy(0, 0.2 * tilt * share, 0.5 * pan * share)) @ OPTICAL


def watch(true_pose, hfov_deg=70, fps=15, seconds=4, stated=GUESS, room=WALL, ahead=0.0):
    """The estimator, and each corrected frame with the error of its pose in degrees."""
    lens, estimator, rows = Camera.from_fov(320, 240, math.radians(hfov_deg)), None, []
    for t in np.arange(0, seconds, 1 / fps).tolist():
        frame = Frame(t, room.picture(t, lens, true_pose(t)), stated, glancing(t))
        frame = replace(frame, newest_pose=(t + ahead, glancing(t + ahead)))
        estimator = estimator or EgomotionEstimator(frame)
        frame = estimator.corrected(frame, lambda _: ())
        error = frame.pose.orientation.angle_to(true_pose(t).orientation)
        rows.append((frame, math.degrees(error)))
    return estimator.calibration, rows


@pytest.mark.parametrize("seed", range(6))
def test_any_delay_and_lens_are_measured_in_the_first_turn(seed):
    draw = Random(seed).uniform
    delay, hfov_deg, fps = draw(0, 0.25), draw(50, 100), draw(10, 30)
    calibration, rows = watch(lambda t: glancing(t - delay), hfov_deg, fps, seconds=3)
    assert calibration.measurement.delay == pytest.approx(delay, abs=0.015)
    assert math.degrees(calibration.measurement.hfov) == pytest.approx(hfov_deg, rel=0.04)
    assert not calibration.measurement.fault
    assert max(error for frame, error in rows if frame.stamp > 2) < 1.5


@pytest.mark.parametrize("delay", [0.6, -0.5])
def test_stamps_that_are_far_too_late_or_too_early_are_measured(delay):
    calibration, rows = watch(lambda t: glancing(t - delay), ahead=0.6)
    assert calibration.measurement.delay == pytest.approx(delay, abs=0.015)
    assert max(error for frame, error in rows if frame.stamp > 3) < 1.5


def test_a_delay_that_changes_is_followed_without_losing_the_pose():
    calibration, rows = watch(lambda t: glancing(t - (0.05 if t < 2.9 else 0.18)), seconds=9)
    assert calibration.measurement.delay == pytest.approx(0.18, abs=0.015)
    assert max(error for frame, error in rows if frame.stamp > 2) < 2.5


def test_a_calibrated_camera_with_true_stamps_keeps_its_lens_and_its_poses():
    stated = replace(GUESS, cx=GUESS.cx + 0.3)
    calibration, rows = watch(glancing, 67, stated=stated)
    assert calibration.measurement.delay == 0
    assert {frame.camera for frame, _ in rows} == {stated}
    assert max(error for frame, error in rows if frame.stamp > 1.6) < 0.1


def test_the_calibration_of_another_camera_is_overruled():
    calibration, _ = watch(glancing, 100, stated=replace(GUESS, cx=GUESS.cx + 0.3))
    assert math.degrees(calibration.camera.fov[0]) == pytest.approx(100, abs=2)


@pytest.mark.parametrize(
    ("pan", "tilt", "cause"),
    [(-1, 1, "pan servo is reversed"), (1, -1, "tilt servo"), (-1, -1, "upside down")],
)
def test_a_picture_that_moves_the_wrong_way_is_named(pan, tilt, cause):
    calibration, _ = watch(lambda t: glancing(t - 0.1, pan, tilt))
    assert cause in calibration.measurement.fault


def test_before_a_bare_wall_nothing_is_concluded_and_the_doubt_covers_the_error():
    calibration, rows = watch(lambda t: glancing(t - 0.25), room=BARE)
    assert calibration.measurement.delay is None
    assert all(error <= math.degrees(frame.pose_error) + 0.3 for frame, error in rows)
    assert rows[-1][0].pose_error < 0.01


def test_a_camera_that_never_turns_passes_unchanged():
    frame = Frame(0.0, SPECKS, GUESS, OPTICAL)
    estimator = EgomotionEstimator(frame)
    for stamp in (0.0, 0.1, 0.1, 5.0, 1.0):
        corrected = estimator.corrected(replace(frame, stamp=stamp), lambda _: ())
        assert (corrected.pose, corrected.camera, corrected.pose_error) == (OPTICAL, GUESS, 0)


@pytest.mark.parametrize("true_pose", [lambda t: glancing(0), lambda t: glancing(0.37 * t)])
def test_a_picture_that_does_not_follow_the_joints_is_named(true_pose):
    calibration, _ = watch(true_pose, seconds=14)
    assert "does not follow the head's turns" in calibration.measurement.fault


def test_a_lens_that_was_learnt_from_a_hindered_turn_is_mended():
    calibration, _ = watch(lambda t: glancing(t - 0.1, *[0.4 if t < 3 else 1] * 2), seconds=16)
    assert math.degrees(calibration.measurement.hfov) == pytest.approx(70, rel=0.1)
