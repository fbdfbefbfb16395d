"""Detection apart from tracking, and a user's own models."""

import math
import sys

import matplotlib.cbook
import matplotlib.image
import pytest

from icu_gaze import Camera, Detector, Frame, Perceiver, PerceptionParams, Pose, Tracker
from icu_gaze.core.geometry import OPTICAL, Quat
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels

PORTRAIT = matplotlib.image.imread(
    matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)
)
CAMERA = Camera.from_fov(*PORTRAIT.shape[1::-1], math.radians(40))


class NoFaces(MediaPipeModels):
    asked = 0

    def find_faces(self, picture, threshold):
        NoFaces.asked += 1
        return []


def test_two_cameras_feed_one_tracker():
    tracker, detectors = Tracker(), [Detector(PerceptionParams()) for _ in range(2)]
    for step in range(40):
        pose = Pose(orientation=Quat.from_rpy(0, 0, math.pi * (step % 2))) @ OPTICAL
        frame = Frame(step // 2 / 15, PORTRAIT, CAMERA, pose, "odom")
        people = tracker.step(detectors[step % 2].detect(frame, tracker.tracks))
    ahead, behind = sorted((each.position.x for each in people.people), reverse=True)
    assert ahead == pytest.approx(-behind, abs=0.05)
    assert ahead > 0.2


def test_the_parameter_models_may_name_a_class(monkeypatch):
    monkeypatch.setitem(sys.modules, "own_models", sys.modules[__name__])
    Perceiver(PerceptionParams(models="own_models:NoFaces")).step(
        Frame(0, PORTRAIT, CAMERA, OPTICAL)
    )
    assert NoFaces.asked
