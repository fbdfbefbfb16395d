"""The launch files as real processes over DDS."""

import math
import os
import re
import time
from collections import Counter
from pathlib import Path

import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from icu_head.msg import Engagement, Events, Focus, People
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter, parameter_dict_from_yaml_file, parameter_value_to_python
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.config import param_files
from icu_gaze.core.geometry import Vec3
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import read
from icu_gaze.ros.runtime.descriptors import plain

HEAD = load_head("bit")
RIVALS = """
duration: 600
people:
  - {id: near, position: [0.8, 0.4, 1.6], looking: [[0, 600]]}
  - {id: far, position: [3.5, -1.0, 1.6], looking: [[0, 600]], waving: [[0, 600]]}
"""
ONLY_FORCE = "/**/selective_attention: {ros__parameters: {fairness: {enabled: false}}}"


def miss(joint_state, position):
    """The angle between the simulated eyes' line of sight and a point."""
    gaze = HEAD.gaze(dict(zip(joint_state.name, joint_state.position, strict=True)))
    return math.degrees(gaze.direction.angle_to(read(position, Vec3) - gaze.origin))


def icu(graph, *arguments):
    process = graph.icu(*arguments)
    graph.wait_for(lambda: process.popen.poll() is not None, "icu to end")
    return process.popen.returncode, process.output


@pytest.fixture
def rivals(graph, tmp_path):
    (tmp_path / "rivals.yaml").write_text(RIVALS)
    (tmp_path / "params.yaml").write_text(ONLY_FORCE)
    arguments = f"scenario:={tmp_path}/rivals.yaml", f"params:={tmp_path}/params.yaml"
    return graph.launch("sim", *arguments)


def test_the_head_looks_from_one_to_another_of_three_real_people(graph, data):
    video = data / "video" / "face-demographics-walking-and-pause.gif"
    launch = graph.icu("launch", "camera", f"source:={video}", "view:=false")
    people = graph.collect(People, "people", 1)
    joints = graph.collect(JointState, "joint_states", 1)
    held, counted = Counter(), set()

    def has_met_each_ones_eyes():
        if people and joints and len(people[-1].people) == 3 and len(people) not in counted:
            counted.add(len(people))
            left_to_right = sorted(people[-1].people, key=lambda person: -person.position.y)
            for place, person in enumerate(left_to_right):
                held[place] += miss(joints[-1], person.position) < 3
        return all(held[place] >= 8 for place in range(3))  # a gaze in passing counts once or twice

    graph.wait_for(has_met_each_ones_eyes, "a look at each of the three")
    assert "person_" in launch.output
    assert "Traceback" not in launch.output


def test_changing_the_progress_weight_makes_another_person_win(graph, rivals):
    focus = graph.collect(Focus, "focus", 1)
    joints = graph.collect(JointState, "joint_states", 1)

    def settles_on(target):
        focus.clear()
        graph.wait_for(
            lambda: (
                len(focus) > 100
                and {(each.target, each.kind) for each in focus[-100:]} == {(target, "endogenous")}
                and miss(joints[-1], focus[-1].position) < 2
            ),
            f"a lasting look at {target}",
        )
        return focus[-1].cause

    assert settles_on("far") == "greeting"
    assert icu(graph, "param", "set", "event_evaluator", "force.progress_weight", "0")[0] == 0
    assert settles_on("near") == "looking"
    assert re.search(r"far +greeting +0\.\d\d +\w+", rivals.output)


def test_parameters_are_refused_with_the_reason_dumped_and_loaded(graph, tmp_path):
    graph.start_node("event_evaluator")
    events = graph.collect(Events, "events")
    graph.wait_for(lambda: events, "the watchdog's steps")

    def param(action, *arguments):
        return icu(graph, "param", action, "/event_evaluator", *arguments)

    assert param("set", "force.user_weight", "2") == (0, "Set parameter successful\n")
    graph.wait_for(lambda: [c for each in events for c in each.consumed if "user_w" in c.value])
    for name, value, reason in [
        ("force.user_weight", "-1", "must be a number from 0 to 100, not -1"),
        ("force.user_wieght", "1", "the nearest valid name is 'force.user_weight'"),
        ("objects_file", "absent.yaml", "absent.yaml: No such file"),
        ("head", "other", "head is set at start only"),
    ]:
        code, output = param("set", name, value)
        assert (code, reason in output, len(output.splitlines())) == (1, True, 1)

    (tmp_path / "dump.yaml").write_text(param("dump")[1])
    zeros = {f"force.{term}_weight": 0 for term in ("distance", "progress", "user")}
    (tmp_path / "zeros.yaml").write_text(yaml.dump({"/**": {"ros__parameters": zeros}}))
    assert "cannot all be 0" in param("load", tmp_path / "zeros.yaml")[1]
    assert param("get", "force.user_weight") == (0, "2.0\n")
    assert param("load", "paper")[0] == 0
    assert param("get", "social.enabled") == (0, "false\n")
    assert param("load", tmp_path / "dump.yaml")[0] == 0
    assert "force.user_weight: 2.0" in param("describe", "force.user_weight")[1]


@pytest.mark.parametrize("node", ["event_evaluator", "selective_attention", "expression"])
def test_a_node_takes_its_own_part_of_the_whole_file_that_ros2_param_load_sends(graph, node):
    graph.start_node(node)
    expected = {}
    for file in map(param_files.locate, ("shy", "curious", "receptionist", "paper")):
        everything = list(parameter_dict_from_yaml_file(str(file), use_wildcard=True).values())
        answer = graph.ask(node, SetParameters, "set_parameters", parameters=everything)
        assert [each.successful for each in answer.results] == [True] * len(everything)
        expected |= param_files.given(file, node)
        held = graph.ask(node, GetParameters, "get_parameters", names=list(expected)).values
        assert [plain(parameter_value_to_python(each)) for each in held] == [*expected.values()]

    def results(*names):
        asked = [Parameter(name, value=False).to_parameter_msg() for name in names]
        answer = graph.ask(node, SetParameters, "set_parameters", parameters=asked)
        return [(each.successful, each.reason) for each in answer.results]

    foreign = "social.enabled" if node == "expression" else "blink.enabled"
    assert not results(foreign)[0][0]
    skipped, misspelt = results(foreign, "blink.enabeld")
    assert skipped[0]
    assert "skipped, since it is for " in skipped[1]
    assert not misspelt[0]


def test_a_second_robot_keeps_to_its_namespace_and_every_node_reports(graph):
    graph.launch("sim", "namespace:=two", "frame_prefix:=two/", "controller:=neck")
    trajectories = graph.collect(JointTrajectory, "/two/neck/joint_trajectory", 1)
    engagement = graph.collect(Engagement, "/two/engagement")
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    nodes = "event_evaluator selective_attention expression simulator state_publisher narrator"

    def all_is_well():
        latest = {status.name: status.message for each in reports for status in each.status}
        return latest == {f"two/{node}": "ok" for node in nodes.split()}

    graph.wait_for(lambda: trajectories and "engaged" in [each.change for each in engagement])
    graph.wait_for(all_is_well, "every node to report that it is well")
    assert engagement[0].header.frame_id == "two/odom"
    outside = {name for name, _ in graph.node.get_topic_names_and_types() if "/two/" not in name}
    assert outside == {
        "/tf",
        "/tf_static",
        "/diagnostics",
        "/rosout",
        "/parameter_events",
        "/staged_actions",
    }


def group_members(leader):
    def is_member(entry):
        try:
            return os.getpgid(int(entry.name)) == leader
        except (ValueError, ProcessLookupError):
            return False

    return [entry.name for entry in Path("/proc").iterdir() if is_member(entry)]


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_ends_every_node_without_a_traceback(graph, rivals, presses):
    trajectories = graph.collect(JointTrajectory, "joint_trajectory", 1)
    graph.wait_for(lambda: trajectories and "far" in rivals.output)
    assert len(group_members(rivals.popen.pid)) == 7
    for _ in range(presses):
        rivals.press_ctrl_c()
        time.sleep(0.05)  # not to wait, but so that the two signals do not merge
    assert rivals.wait() == 0
    assert group_members(rivals.popen.pid) == []
    assert "Traceback" not in rivals.output


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["camera", "source:=absent.mp4"], "absent.mp4: no such file"),
        (["camera", f"source:={__file__}"], "test_graph.py"),
        (["camera", "source:=97"], "/dev/video97"),
        (["sim", "scenario:=loby"], "the nearest valid name is 'lobby'"),
        (["sim", "params:=absent.yaml"], "absent.yaml: No such file"),
        (["sim", "use_sim_time:=maybe"], "use_sim_time"),
        (["sim", "scenario=lobby"], "write arguments as name:=value"),
        (["simm"], "the nearest valid name is 'sim'"),
    ],
)
def test_bad_input_ends_the_launch_with_one_clear_line(graph, arguments, reason):
    code, output = icu(graph, "launch", *arguments, "view:=false", "force:=true")
    (line,) = output.splitlines()
    assert (code, line.startswith("icu launch: "), reason in line) == (1, True, True)


def test_without_its_servos_the_simulator_sees_from_where_another_head_is(graph, tmp_path):
    scenario = "{duration: 600, camera: {mount: head}, people: [{id: a, position: [0.3, 2, 1.5]}]}"
    (tmp_path / "aside.yaml").write_text(scenario)
    graph.start_node(
        "simulator", scenario=tmp_path / "aside.yaml", simulate_servos=False, patience=0
    )
    people, joints = graph.collect(People, "people"), graph.publisher(JointState, "joint_states")
    graph.wait_for(lambda: len(people) > 5)
    assert not people[-1].people
    graph.repeat(0.05, lambda: joints.publish(JointState(name=["neck_pan"], position=[1.2])))
    graph.wait_for(lambda: people[-1].people, "the person at its side")
    assert graph.node.count_publishers("joint_states") == 1
