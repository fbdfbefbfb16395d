import math

import pytest
from head.robots import joint, urdf

from icu_gaze.core.errors import InputError
from icu_gaze.head.urdf import Robot, read_robot


def test_a_pose_goes_through_rotated_origins_slides_and_mimics_of_mimics():
    robot = Robot(
        urdf(
            joint("lift", "base", kind="prismatic"),
            joint("a", "lift", "0 0 2", rpy=f"0 0 {math.pi / 2}"),
            joint("b", "a", xyz="1 0 0", mimic='joint="a" multiplier="2" offset="0.1"'),
            joint("c", "b", mimic='joint="b" multiplier="-1"'),
            joint("tip", "c", xyz="1 0 0", kind="fixed"),
        )
    )
    assert robot.position("c", {"a": 0.5}) == pytest.approx(-1.1)
    assert robot.pose("tip", {}).position == pytest.approx((0, 2, 0))
    assert robot.pose("tip", {"a": math.pi / 2, "lift": 0.3}).position == pytest.approx(
        (-2, 0, 0.3)
    )


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<robot", "not valid XML"),
        ("<sdf/>", "not a URDF"),
        (urdf(joint("a", "bass")), "joint 'a': unknown link 'bass'; .* 'base'"),
        (urdf(joint("a", "base", "0 0 0")), "axis is zero"),
        (urdf(joint("a", "base", xyz="0 nan 0")), "xyz must be three numbers"),
        (urdf(joint("a", "base", upper="1,5")), "upper must be a number, not '1,5'"),
        (urdf(joint("a", "base", kind="revolut")), "'revolute'"),
        (urdf(joint("a", "base"), joint("a", "base")), "defined twice"),
        (urdf(joint("a", "b"), joint("b", "a")), "its own ancestor"),
        (urdf('<link name="stray"/>'), "one root link"),
        (urdf(joint("a", "base", mimic='joint="a"')), "mimics itself"),
        (urdf(joint("a", "base", mimic='joint="z"')), "unknown joint 'z'"),
    ],
)
def test_a_broken_urdf_is_refused_with_the_cause(xml, cause):
    with pytest.raises(InputError, match=cause):
        Robot(xml)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_urdf_is_read_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "robot.urdf"
    path.write_text(urdf(joint("tête", "base")), encoding=encoding, newline="\r\n")
    assert list(read_robot(path).joints) == ["tête"]


def test_a_failing_xacro_names_its_file_and_cause(tmp_path):
    path = tmp_path / "robot.xacro"
    path.write_text(
        '<robot xmlns:xacro="http://www.ros.org/wiki/xacro"><link name="${x}"/></robot>'
    )
    with pytest.raises(InputError, match=r"robot\.xacro: xacro failed: name 'x' is not defined"):
        read_robot(path)
