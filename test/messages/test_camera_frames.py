"""The frame that a camera's driver names, which need not be optical, nor exist."""

import logging

import numpy as np
import pytest
from std_msgs.msg import Bool, Float64MultiArray

from icu_gaze.core.geometry import OPTICAL, X_AXIS, Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.health import Health
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.profile import load_head
from icu_gaze.messages.camera import CameraFeed
from icu_gaze.perception.params import PerceptionNodeParams
from icu_gaze.ros.runtime.images import image_message

HEAD = load_head("bit")
JOINTS = {"neck_pan": 1.0, "neck_tilt": 0.6}
ROOT, SKULL = HEAD.robot.root, HEAD.skull_link


def placed(named, parent=None, pose=None):
    """An image that names a frame, taken while the head is turned."""
    transforms = Transforms()
    for name, joint in HEAD.robot.joints.items():
        stamp = [10.0] if joint.moves else []
        transforms.add(joint.parent, joint.child, joint.pose(JOINTS.get(name, 0)), *stamp)
    if parent:
        transforms.add(parent, named, pose)
    feed = CameraFeed(PerceptionNodeParams(), transforms, Health(logging.getLogger()), lambda: None)
    feed.hear("image_raw", image_message(np.zeros((6, 8, 3), np.uint8), 10.0, named), 10.0)
    return feed.frame(HEAD, 10.0)


@pytest.mark.parametrize("axes", [Pose(), OPTICAL], ids=["x forward", "optical"])
@pytest.mark.parametrize(
    ("parent", "roll", "pitch"),
    [(SKULL, 0, 0), (SKULL, 0, 0.5), (SKULL, 3.14, 0), (SKULL, 1.57, 0), (ROOT, 0, -0.5)],
)
def test_a_camera_looks_where_its_housing_does_whichever_frame_it_names(parent, roll, pitch, axes):
    housing = Pose(Vec3(0.1, 0, 0.1), Quat.from_rpy(roll, pitch, 0))
    ahead = (HEAD.robot.pose(parent, JOINTS) @ housing).orientation.rotate(X_AXIS)
    frame = placed("camera", parent, housing @ axes)
    assert frame.pose.orientation.rotate(Z_AXIS) == pytest.approx(ahead)
    assert frame.on_head == (parent == SKULL)


def test_a_frame_that_is_called_optical_is_believed():
    frame = placed("ceiling_optical_frame", ROOT, Pose())
    assert frame.pose.orientation.rotate(Z_AXIS) == pytest.approx(Z_AXIS)


def test_only_the_drivers_placeholder_stands_for_the_profiles_camera():
    frame, lens = placed("camera"), HEAD.robot.pose(HEAD.camera_link, JOINTS)
    assert frame.on_head
    assert frame.pose.apply(Z_AXIS) == pytest.approx(lens.apply(Z_AXIS))
    assert not placed("tripod").on_head


def test_a_voices_loudness_reaches_the_frame_by_the_clock_of_its_images():
    feed = CameraFeed(
        PerceptionNodeParams(), Transforms(), Health(logging.getLogger()), lambda: None
    )
    feed.hear("voice_activity", Bool(data=True), 10.0)
    feed.hear("voice_loudness", Float64MultiArray(data=[3.0, 0.0, 0.032, -40.0, -20.0]), 10.0)
    feed.hear("image_raw", image_message(np.zeros((6, 8, 3), np.uint8), 9.9, "camera"), 10.02)
    loudness = feed.frame(HEAD, 10.2).loudness
    assert (loudness.end, loudness.levels) == (pytest.approx(9.88), (-40, -20))
