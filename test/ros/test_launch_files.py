"""What `icu launch` makes of a launch file, before it starts anything."""

import pytest

from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError
from icu_gaze.ros.tools.launch import xml_files
from icu_gaze.ros.tools.launch.xml_files import read_launch_file

FOUR = {"perception", "event_evaluator", "selective_attention", "expression"}


def nodes_of(name, **arguments):
    nodes = read_launch_file(share() / "launch" / f"{name}.launch.xml", arguments)
    return {node.name: node for node in nodes}


def test_a_robot_gets_only_the_four_nodes_wired_to_its_controller():
    nodes = nodes_of("robot", namespace="left", controller="neck", use_sim_time="true")
    assert nodes.keys() == FOUR
    assert {node.namespace for node in nodes.values()} == {"/left"}
    assert all({"use_sim_time": True} in node.params for node in nodes.values())
    assert nodes["expression"].remaps == (("joint_trajectory", "neck/joint_trajectory"),)


def test_the_camera_launch_adds_a_camera_and_a_head_but_no_simulated_people():
    nodes = nodes_of("camera", source="2", rotate="180", mirror="true", view="false")
    assert nodes.keys() == FOUR | {"camera", "simulator", "state_publisher", "narrator"}
    assert {"source": "2"} in nodes["camera"].params
    assert {"rotate": 180} in nodes["camera"].params
    assert {"mirror": True} in nodes["camera"].params
    assert {"mirror": True} in nodes_of("robot", source="2", mirror="true")["camera"].params
    assert {"scenario": "none"} in nodes["simulator"].params


@pytest.mark.parametrize("name", ["sim", "camera", "screen", "puzzle"])
def test_the_file_itself_tells_a_simulations_nodes_to_keep_off_real_heads(name):
    """As `ros2 launch` would read it, without what `icu launch` adds."""
    for arguments, guarded in (({}, True), ({"force": "true"}, False)):
        reader = xml_files._LaunchReader()
        reader.include(share() / "launch" / f"{name}.launch.xml", xml_files._Scope(arguments))
        assert {"ICU_SIMULATED" in node.environment for node in reader.nodes} == {guarded}
    assert "ICU_SIMULATED" not in nodes_of("robot")["expression"].environment


def test_the_puzzles_condition_is_left_to_the_parameter_file_unless_it_is_given():
    plain, given = (nodes_of("puzzle", **a)["event_evaluator"] for a in ({}, {"condition": "idle"}))
    assert given.params == (*plain.params, {"study.condition": "idle"})
    assert not plain.shared_params


@pytest.mark.parametrize(
    ("preset", "space"),
    [("camera_ros", "/camera"), ("usb_cam_camera1", "/camera1"), ("v4l2_camera", "")],
)
def test_a_preset_leads_perception_and_the_recorder_to_the_drivers_topics(preset, space):
    nodes = nodes_of("robot", camera=preset, record="bag")
    wanted = {(topic, f"{space}/{topic}") for topic in ("image_raw", "camera_info")}
    assert wanted <= set(nodes["perception"].remaps) & set(nodes["recorder"].remaps)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"sorce": "1"}, "the nearest valid name is 'source'"),
        ({"mount": "neck"}, "mount must be fixed or head, not 'neck'"),
        ({"narrate": "perhaps"}, "must be true or false, not 'perhaps'"),
        ({"namespace": "1st"}, "a namespace is words"),
    ],
)
def test_a_bad_argument_is_refused(arguments, reason):
    with pytest.raises(InputError, match=reason):
        nodes_of("camera", **arguments)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('<timer period="1"/>', "does not know <timer>"),
        ('<node pkg="icu_head" exec="narrator" launch-prefix="gdb"/>', "know 'launch-prefix'"),
        ('<node pkg="rviz2" exec="rviz2"/>', "cannot start a node of rviz2"),
        ('<node pkg="icu_head"/>', "<node> needs 'exec'"),
        ('<let name="a" value="$(command ls)"/>', r"does not know \$\(command ls\)"),
        ('<let name="a" value="$(var b"/>', "never closed"),
        ('<arg name="who"/>', "who:= is required"),
        ('<include file="$(dirname)/mine.launch.xml"/>', "includes itself"),
        ("<node", "not valid XML"),
    ],
)
def test_anything_outside_the_subset_is_refused_by_name(tmp_path, body, reason):
    path = tmp_path / "mine.launch.xml"
    path.write_text(f"<launch>{body}</launch>")
    with pytest.raises(InputError, match=f"mine.launch.xml: .*{reason}"):
        read_launch_file(path, {})
