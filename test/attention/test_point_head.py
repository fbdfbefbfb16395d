"""The frame and the axis that a PointHead goal asks to have pointed."""

import math

import pytest
from head.robots import joint, pan_tilt, urdf

from icu_gaze.attention.look_goals import Goal, LookGoals, PointHeadParams
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, X_AXIS, Y_AXIS, Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import People
from icu_gaze.core.requests import LookAt
from icu_gaze.head.model import Anatomy, Head
from icu_gaze.head.profile import load_head
from icu_gaze.head.urdf import Robot
from icu_gaze.session.pipeline import Pipeline

TARGET = Vec3(0.8, 0.4, 1.0)
PAN_TILT = Head(Robot(pan_tilt()), Anatomy(("camera",), "+x", ("pan", "tilt")))
EYE = joint("pan", "base", xyz="0 0 1"), joint("tilt", "pan", "0 1 0"), joint("eye", "tilt")
ONE_EYED = Head(Robot(urdf(*EYE)), Anatomy(("eye",), "+x", ("pan", "tilt")))
BIT = load_head("bit")
CHIN = Pose(Vec3(0.05, 0.05, -0.1), Quat.from_rpy(0, 0.4, 0.1)) @ OPTICAL


def point(head, frame, axis):
    """The goal's outcome, and the transforms then. `chin` is a camera that the URDF lacks."""
    pipeline, joints, outcomes, params = Pipeline(head), dict(head.rest), [], PointHeadParams()
    goals, root = LookGoals("", pipeline.tell), head.robot.root
    calls = lambda: False, lambda *_: None, outcomes.append
    goals.add(Goal(LookAt("a", TARGET), root, 0.0, 0.0, *calls, frame, axis))
    goals.transforms.add(head.skull_link, "chin", CHIN)
    for t in (step / 50 for step in range(300)):
        for name, each in head.robot.joints.items():
            pose = each.pose(head.robot.position(name, joints))
            goals.transforms.add(each.parent, each.child, pose, t)
        goals.before_step(t, root, head, params)
        _, focus = pipeline.decide(People(t, root), joints, Pose())
        goals.after_step(t, focus, pipeline.attention.commands.outcomes, head, params)
        goals.expire(t)
        if outcomes:
            break
        if trajectory := pipeline.move(t, joints, Pose()):
            joints |= dict(zip(trajectory.joints, trajectory.points[0].positions, strict=True))
    return str(outcomes[0]), goals.transforms


@pytest.mark.parametrize(
    ("head", "frame", "axis", "pointed"),
    [
        (PAN_TILT, "chin", Z_AXIS, ("chin", Z_AXIS)),
        (PAN_TILT, "chin", Vec3(), ("chin", Z_AXIS)),
        (PAN_TILT, "tilt", Vec3(2, 1, 0), ("tilt", Vec3(2, 1, 0))),
        (PAN_TILT, "", Vec3(), ("camera", X_AXIS)),
        (PAN_TILT, "", Z_AXIS, ("camera", X_AXIS)),
        (BIT, BIT.camera_link, Z_AXIS, (BIT.camera_link, Z_AXIS)),
        (BIT, "left_eye", X_AXIS, ("left_eye", X_AXIS)),
    ],
)
def test_the_named_axis_points_at_the_target_when_the_goal_succeeds(head, frame, axis, pointed):
    outcome, transforms = point(head, frame, axis)
    assert outcome == "done"
    link, axis = pointed
    miss = axis.angle_to(transforms.lookup(head.robot.root, link).local(TARGET))
    assert miss < math.radians(2.1)


@pytest.mark.parametrize(
    ("head", "frame", "axis", "reason"),
    [
        (PAN_TILT, "base", X_AXIS, "pointing_frame 'base' does not turn with the head"),
        (PAN_TILT, "pan", X_AXIS, "pointing_frame 'pan' does not turn with the head"),
        (PAN_TILT, "camera", Z_AXIS, "pointing_axis of 'camera' is 90 degrees off the gaze"),
        (ONE_EYED, "eye", Vec3(1, 0.5, 0), "pointing_axis of 'eye' is 27 degrees off the gaze"),
        (PAN_TILT, "nowhere", X_AXIS, "no transform from 'nowhere'"),
    ],
)
def test_what_cannot_be_pointed_is_refused_with_the_reason(head, frame, axis, reason):
    assert point(head, frame, axis)[0].startswith(f"refused: {reason}")


def test_a_sideways_axis_needs_a_frame():
    with pytest.raises(InputError, match="needs a pointing_frame"):
        point(PAN_TILT, "", Y_AXIS)
