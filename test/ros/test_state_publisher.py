import math

import pytest
from head.robots import joint, urdf
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.profile import load_head, read_profile
from icu_gaze.head.urdf import Robot
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.joints import joint_state_message
from icu_gaze.ros.runtime.node import LATCHED


def watch_tf(graph):
    """A function that gives all the transforms heard so far."""
    moving, static = (
        graph.collect(TFMessage, "/tf"),
        graph.collect(TFMessage, "/tf_static", LATCHED),
    )

    def heard():
        transforms = Transforms()
        for each in (each for message in static + moving for each in message.transforms):
            pose = Pose(read(each.transform.translation, Vec3), read(each.transform.rotation, Quat))
            transforms.add(
                each.header.frame_id, each.child_frame_id, pose, seconds(each.header.stamp)
            )
        return transforms

    return heard


def report(graph, *parts):
    publisher = graph.publisher(JointState, "joint_states")
    graph.repeat(0.05, lambda: [publisher.publish(joint_state_message(0.0, p)) for p in parts])


def test_partial_joint_states_make_one_tree_with_mimics_and_a_prefix(graph):
    graph.start_node("state_publisher", frame_prefix="one/")
    heard, robot = watch_tf(graph), load_head().robot
    neck, face = {"neck_pan": 0.5, "neck_tilt": -0.2, "neck_roll": 0.1}, {"left_brow": 0.3}
    report(graph, neck, face, {"wheel": 1.0, "neck_pan": math.nan})
    for link in ("camera_optical_frame", "right_brow_link"):
        ends = "one/base_link", f"one/{link}"
        graph.wait_for(lambda ends=ends: heard().connects(*ends), link)
        for found, expected in zip(
            heard().lookup(*ends), robot.pose(link, neck | face), strict=True
        ):
            assert found == pytest.approx(expected)


def test_a_body_that_nobody_reports_stands_at_zero(graph, tmp_path):
    neck = joint("pan", "lift", xyz="0 0 1"), joint("tilt", "pan", "0 1 0")
    (tmp_path / "r.urdf").write_text(urdf(joint("lift", "base", kind="prismatic"), *neck))
    profile = "{urdf: r.urdf, gaze_links: [tilt], forward: +x, neck: [pan, tilt]}"
    (tmp_path / "r.yaml").write_text(profile)
    graph.start_node("state_publisher", head=tmp_path / "r.yaml")
    heard = watch_tf(graph)
    report(graph, {"pan": 0.0, "tilt": 0.0})
    graph.wait_for(lambda: heard().connects("base", "tilt"))
    assert heard().lookup("base", "tilt").position == pytest.approx((0, 0, 1))


def test_a_latecomer_gets_the_urdf_and_can_make_a_profile_of_it(graph, tmp_path):
    graph.start_node("state_publisher", head="bit_pan_tilt")
    descriptions = graph.collect(String, "robot_description", LATCHED)
    xml = graph.wait_for(lambda: descriptions)[0].data
    assert Robot(xml).root == "base_link"

    out = tmp_path / "head.yaml"
    init = graph.icu(
        "head", "init", "--topic=robot_description", "--gaze-link=left_eye", "--out", out
    )
    assert init.wait() == 0, init.output
    assert list(read_profile(out).head(xml).joints) == ["neck_pan", "neck_tilt"]
