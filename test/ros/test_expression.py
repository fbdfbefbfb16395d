"""The expression node as a real process, with the test playing servos and attention."""

import math
from itertools import pairwise, starmap
from statistics import mean

import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from head.robots import waisted_profile
from icu_head import msg
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, String
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.head.profile import load_head, read_profile
from icu_gaze.ros.runtime.joints import joint_state_message, trajectory_from_message
from icu_gaze.ros.runtime.messages import to_message
from icu_gaze.ros.runtime.node import LATCHED
from icu_gaze.ros.runtime.tf import TfBroadcaster
from icu_gaze.sim.servos import Servos

LEFT = Vec3(2.0, 1.5, 1.6)


class Robot:
    """Servos that fail the test on a bad trajectory, and report each controller's joints apart."""

    def __init__(self, graph, head, skew=0.0):
        self.now = lambda: graph.now() + skew
        self.graph, self.head, self.servos = graph, head, Servos(head)
        self.commands = []
        self.focus = Focus(0.0, head.robot.root, LEFT, "a", head_alignment=1.0)
        for topic in head.controllers:
            graph.node.create_subscription(JointTrajectory, topic, self._controller(topic), 10)
        self._states = graph.publisher(JointState, "joint_states")
        self._focus = graph.publisher(msg.Focus, "focus")
        self.timer = graph.repeat(0.02, self._report)

    def looks_at(self, point):
        gaze = self.head.gaze(self.servos.positions)
        still = max(map(abs, self.servos.velocities.values())) < 0.01
        return still and math.degrees(gaze.direction.angle_to(point - gaze.origin)) < 0.5

    def _controller(self, topic):
        def command(message):
            self.commands.append(trajectory_from_message(message))
            last, now = self.commands[-1], self.now()
            if not last.stamp or now < last.stamp + last.points[-1].time:  # a busy machine is late
                self.servos.command(last, now, topic)

        return command

    def _report(self):
        self.servos.advance(now := self.now())
        for joints in self.head.controllers.values():
            positions = {name: self.servos.positions[name] for name in joints}
            self._states.publish(joint_state_message(now, positions))
        if self.focus:
            self._focus.publish(to_message(self.focus))


def wait_for_status(graph, condition):
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    graph.wait_for(lambda: any(condition(report.status[0]) for report in reports), "a status")


def is_paused(status):
    return any((each.key, each.value) == ("paused", "True") for each in status.values)


def test_another_node_can_own_the_head_during_a_pause(graph):
    graph.start_node("expression")
    robot = Robot(graph, load_head())
    graph.wait_for(lambda: robot.looks_at(LEFT))

    assert graph.call(SetBool, "/expression/pause", SetBool.Request(data=True)).success
    wait_for_status(graph, is_paused)
    robot.commands.clear()
    robot.servos.positions["neck_pan"] = -1.0
    robot.servos.restart()
    wait_for_status(graph, is_paused)
    assert not robot.commands

    graph.call(SetBool, "/expression/pause", SetBool.Request(data=False))
    graph.wait_for(lambda: robot.commands)
    assert robot.commands[0].points[0].positions[0] == pytest.approx(-1, abs=0.01)
    graph.wait_for(lambda: robot.looks_at(LEFT))


def test_a_urdf_from_the_topic_drives_two_controllers(graph, tmp_path):
    profile = yaml.safe_load(read_profile("bit").path.read_text())
    del profile["urdf"]
    profile["urdf_topic"] = "robot_description"
    profile["controllers"] = {"neck/joint_trajectory": profile["neck"]}
    (tmp_path / "head.yaml").write_text(yaml.safe_dump(profile))
    graph.start_node("expression", head=tmp_path / "head.yaml")
    wait_for_status(graph, lambda status: "waiting for the URDF" in status.message)

    xml = load_head().robot.xml
    graph.publisher(String, "robot_description", LATCHED).publish(String(data=xml))
    robot = Robot(graph, read_profile(tmp_path / "head.yaml").head(xml))
    graph.wait_for(lambda: robot.looks_at(LEFT) and robot.servos.positions["neck_pan"] > 0.6)
    assert {len(command.joints) for command in robot.commands} == {3, 7}


def test_the_waist_helps_and_then_the_base_is_told_a_heading(graph, tmp_path):
    profile = waisted_profile(tmp_path)
    graph.start_node("expression", head=profile, **{"body.delay": 0.2})
    headings = graph.collect(Float64, "base_heading")
    robot = Robot(graph, load_head(profile))
    robot.focus = Focus(0.0, "base", Vec3(0.0, 3.0, 1.4), "a", kind="endogenous")
    graph.wait_for(lambda: headings and robot.servos.positions["waist"] > 0.49, "a heading")
    assert headings[-1].data == pytest.approx(math.pi / 2, abs=0.05)

    graph.call(SetBool, "/expression/pause", SetBool.Request(data=True))
    graph.wait_for(lambda: headings[-1].data == 0, "word that no turn is wanted")


def test_the_heading_is_withdrawn_when_attention_falls_silent(graph):
    graph.start_node("expression", head="bit_pan_tilt", **{"body.delay": 0.2})
    headings = graph.collect(Float64, "base_heading")
    robot = Robot(graph, load_head("bit_pan_tilt"))
    robot.focus = Focus(0.0, robot.head.robot.root, Vec3(-2.0, -2.0, 1.4), "a", kind="endogenous")
    graph.wait_for(lambda: headings, "a heading")
    assert headings[0].data == pytest.approx(-3 * math.pi / 4, abs=0.1)

    robot.focus = None
    graph.wait_for(lambda: headings[-1].data == 0, "word that no turn is wanted")


def test_a_focus_in_another_frame_waits_for_its_transform(graph):
    graph.start_node("expression", head="bit_pan_tilt", frame_prefix="one/")
    robot = Robot(graph, load_head("bit_pan_tilt"))
    robot.focus = Focus(0.0, "odom", LEFT)
    wait_for_status(graph, lambda status: "no transform from 'one/base_link'" in status.message)

    base = Pose(Vec3(1.0, 0.0, 0.0), Quat.about(Z_AXIS, 1.5))
    broadcaster = TfBroadcaster(graph.node, static=True)
    broadcaster.send(graph.now(), [("odom", "one/base_link", base)])
    graph.wait_for(lambda: robot.looks_at(base.local(LEFT)))


def test_it_is_tuned_while_running_and_stops_when_the_joints_fall_silent(graph):
    graph.start_node("expression")
    robot = Robot(graph, load_head())
    graph.tune("expression", "rate", 25)

    def spans():
        return [b.time - a.time for a, b in pairwise(robot.commands[-1].points)]

    graph.wait_for(lambda: robot.commands and spans().count(pytest.approx(0.04)) >= 2)

    robot.timer.cancel()
    wait_for_status(graph, lambda status: "joint_states has nothing on neck_pan" in status.message)
    robot.commands.clear()
    wait_for_status(graph, lambda status: "joint_states" in status.message)
    assert not robot.commands
    robot.timer.reset()
    graph.wait_for(lambda: robot.looks_at(LEFT))


@pytest.mark.parametrize("skew", [0, -3, 0.4])
def test_trajectories_are_stamped_unless_the_controllers_clock_differs(graph, skew):
    graph.start_node("expression", head="bit_pan_tilt")
    robot = Robot(graph, load_head("bit_pan_tilt"), skew)
    graph.wait_for(lambda: robot.looks_at(LEFT))
    graph.wait_for(lambda: bool(robot.commands[-1].stamp) == (skew == 0))
    if skew:
        wait_for_status(graph, lambda status: "synchronise the clocks" in status.message)


def test_a_stamp_is_still_to_come_and_no_point_of_the_last_message_lies_just_before_it(graph):
    graph.start_node("expression", head="bit_pan_tilt")
    robot = Robot(graph, load_head("bit_pan_tilt"))
    graph.wait_for(lambda: len(robot.commands) > 50)

    def suits_splicing(old, new):
        before = [new.stamp - old.stamp - point.time for point in old.points]
        return new.points[0].time < -0.015 and not any(0.001 < each < 0.019 for each in before)

    assert mean(starmap(suits_splicing, pairwise(robot.commands))) > 0.5  # a busy machine is late


def test_a_simulation_never_commands_a_real_head_that_appears_later(graph):
    graph.env["ICU_SIMULATED"] = "1"
    graph.start_node("expression", head="bit_pan_tilt")
    simulator = graph.start_node("simulator", head="bit_pan_tilt")
    states = graph.collect(JointState, "joint_states")
    graph.wait_for(lambda: len(states) > 10, "the simulated head")
    commands = graph.collect(JointTrajectory, "joint_trajectory")
    wait_for_status(graph, lambda status: "'probe' may be a real head" in status.message)
    graph.wait_for(lambda: simulator.popen.poll(), "the simulator's end")
    assert "'probe' looks like a real head" in simulator.output
    assert not commands


def test_a_second_publisher_of_zeros_is_ignored_and_named(graph):
    graph.start_node("expression", head="bit_pan_tilt")
    robot = Robot(graph, load_head("bit_pan_tilt"))
    graph.wait_for(lambda: robot.looks_at(LEFT))
    rival = graph.publisher(JointState, "joint_states")
    graph.repeat(0.01, lambda: rival.publish(joint_state_message(graph.now(), robot.head.rest)))
    wait_for_status(graph, lambda status: "a second publisher" in status.message)
    robot.focus = Focus(0.0, robot.head.robot.root, further := LEFT + Vec3(y=1.0), "b")
    graph.wait_for(lambda: robot.servos.positions["neck_pan"] > 0.8 or robot.looks_at(further))
