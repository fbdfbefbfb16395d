"""`icu doctor` on real graphs: healthy ones, and one that is broken in each way in turn."""

import itertools
import re
import signal

import cv2
import numpy as np
import pytest
import rclpy
from geometry_msgs.msg import TransformStamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image, JointState
from std_srvs.srv import SetBool
from support.buses import SerialEmulator
from support.buses_bench import NECK, pan_tilt
from support.graph import PATIENCE
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.doctor.examination import diagnose
from icu_gaze.hardware.servo_file import Wiring
from icu_gaze.ros.runtime.images import image_message
from icu_gaze.ros.runtime.joints import joint_state_message
from icu_gaze.ros.runtime.messages import message_type, to_time
from icu_gaze.ros.runtime.node import LATCHED
from icu_gaze.ros.tools.doctor import Observer

EYE = "eye_optical"


class Doctor:
    def __init__(self, graph, namespace=""):
        self._graph, self.verdict = graph, None
        node = rclpy.create_node("_watcher", context=graph.node.context)
        graph.node.executor.add_node(node)
        observer = Observer(node, namespace)
        graph.repeat(0.25, lambda: setattr(self, "verdict", diagnose(observer.observe())))

    @property
    def faults(self):
        found = self.verdict.findings if self.verdict else ()
        return "\n".join(f"{each.cause} -> {each.cure}" for each in found if each.is_fault)

    def finds(self, *patterns):
        self._wait(lambda: all(re.search(pattern, self.faults) for pattern in patterns))

    def finds_all_well(self, *nodes):
        self._wait(lambda: self.verdict and {*nodes} <= {*self.verdict.nodes} and not self.faults)

    def _wait(self, condition):
        try:
            self._graph.wait_for(condition)
        except AssertionError as error:
            raise AssertionError(f"the doctor says:\n{self.faults}") from error


@pytest.fixture
def empty_room(tmp_path):
    (tmp_path / "images").mkdir()
    cv2.imwrite(str(tmp_path / "images" / "0.png"), np.zeros((48, 64, 3), np.uint8))
    return tmp_path / "images"


def test_a_bare_head_with_servos_and_a_camera_is_well_until_a_servo_is_lost(
    graph, tmp_path, empty_room
):
    bus = SerialEmulator(tmp_path / "tty", "feetech_sts", {1: 2300, 2: 2048}, live=True)
    file = tmp_path / "servos.yaml"
    file.write_text(pan_tilt(Wiring("feetech_sts", str(bus.port), timeout=0.5)).text())
    arguments = f"servos:={file}", f"source:={empty_room}", "controller:=neck", "namespace:=desk"
    graph.launch("robot", "head:=bit_pan_tilt", *arguments)
    graph.wait_for(lambda: len(set(bus.servos[1].goals)) > 10, "the head to move")
    command = graph.icu("doctor", "--namespace", "desk", "--wait", PATIENCE - 10)
    doctor = Doctor(graph)
    graph.wait_for(lambda: command.popen.poll() is not None, "a verdict")
    assert command.wait() == 0, command.output
    assert re.search(r"/desk/servo_driver.*All is well", command.output, re.S)
    bus.servos[2].answers = False
    doctor.finds(r"servo_driver: neck_tilt \(id 2 .* does not answer.* -> See to the servo")
    assert "wrong joint names" not in doctor.faults
    bus.unplug()


def test_a_simulated_head_with_a_camera_is_well_and_an_empty_namespace_is_not(graph, empty_room):
    nobody = graph.icu("doctor", "--namespace", "right", "--wait", 0)
    graph.launch("camera", f"source:={empty_room}", "head:=bit_pan_tilt", "narrate:=false")
    Doctor(graph).finds_all_well("/camera", "/perception", "/expression")
    assert nobody.wait() == 1
    assert "FAULT  none of the four nodes" in nobody.output


def test_a_simulation_is_well_until_it_is_paused_or_doubled(graph):
    graph.launch("sim", "head:=bit_pan_tilt", "narrate:=false")
    doctor = Doctor(graph)
    doctor.finds_all_well("/simulator", "/expression")
    graph.call(SetBool, "/expression/pause", SetBool.Request(data=True))
    graph.start_node("simulator", head="bit_pan_tilt", scenario="lobby")
    doctor.finds(
        "/expression is paused -> ros2 service call /expression/pause",
        "/simulator is running twice",
        "two publishers contend for /people",
        "two publishers contend for /joint_states",
    )


class Robot:
    """Someone's camera, joints and frames, with whatever is wrong with them."""

    def __init__(self, graph):
        self._graph = graph
        self.joints, self.age, self.images_age = ("yaw", "pitch"), 0.0, None
        self._images = graph.node.create_publisher(Image, "/eye/raw", 1)
        self._states = graph.node.create_publisher(JointState, "/body/joints", 1)
        self._tf = graph.node.create_publisher(TFMessage, "/tf", 1)
        self.frames = ()
        graph.repeat(0.1, self._publish)

    def _publish(self):
        now = self._graph.now()
        self._states.publish(joint_state_message(now - self.age, dict.fromkeys(self.joints, 0.0)))
        self._tf.publish(frames(now - self.age, *self.frames))
        if self.images_age is not None:
            stamp = max(now - self.images_age, 0.0)
            self._images.publish(image_message(np.zeros((48, 64, 3), np.uint8), stamp, EYE))


def frames(stamp, *children):
    message = TFMessage(transforms=[TransformStamped(child_frame_id=name) for name in children])
    for each in message.transforms:
        each.header.stamp, each.header.frame_id = to_time(stamp), "base_link"
    return message


def test_each_fault_of_a_robot_with_remapped_topics_is_named_with_its_cure(graph):
    remaps = "image_raw:=/eye/raw", "joint_states:=/body/joints", "__ns:=/lab"
    flags = [part for remap in remaps for part in ("-r", remap)]
    graph.start_node("perception", *flags, "-r", "__node:=eyes", head="bit_pan_tilt")
    for name in ("event_evaluator", "expression"):
        graph.start_node(name, *flags, head="bit_pan_tilt")
    probe, doctor = graph.node, Doctor(graph, "lab")
    probe.create_publisher(Image, "/other/image", 1)
    probe.create_subscription(JointTrajectory, "/neck/joint_trajectory", lambda _: None, 1)
    doctor.finds(
        "no images: nobody publishes /eye/raw, which /lab/eyes reads -> .* on /other/image",
        "nobody publishes /body/joints",
        "no selective_attention reads /lab/events",
        "nobody publishes /lab/focus.* -> Start selective_attention",
        "nobody listens for the trajectories on /lab/joint_trajectory -> .* /neck/joint_traj",
    )

    robot = Robot(graph)
    probe.create_publisher(message_type("icu_head/Focus"), "/lab/focus", qos_profile_sensor_data)
    probe.create_publisher(message_type("icu_head/People"), "/lab/people", 1)
    probe.create_publisher(Image, "/lab/objects", 1)
    doctor.finds(
        "on /lab/objects: it sends sensor_msgs/msg/Image, not icu_head/msg/Objects",
        "/probe sends nothing on /lab/focus",
        "no images: /probe sends none on /eye/raw",
        "QoS mismatch: /probe cannot reach /lab/expression on /lab/focus .*best effort.* reliable",
        r"wrong joint names: /lab/expression needs neck_pan, neck_tilt, .*names pitch, yaw",
        "two publishers contend for /lab/people: /lab/eyes and /probe",
        "event_evaluator: no transform from 'neck_tilt_link' .* -> Start robot_state_publisher",
    )

    robot.joints, robot.age, robot.images_age, robot.frames = NECK, 3.0, -5.0, ["neck_tilt_link"]
    probe.declare_parameter("joints", ["neck_pan", "neck_pitch"])
    probe.create_subscription(JointTrajectory, "/lab/joint_trajectory", lambda _: None, 1)
    doctor.finds(
        r"stamps on /body/joints are \d.\d s stale for /lab/expression -> Synchronise",
        r"stamps of 'neck_tilt_link' on /tf are \d.\d s stale",
        r"stamps on /eye/raw are \d.\d s in the future",
        "wrong joint names: /probe takes neck_pan, neck_pitch, but is sent neck_pan, neck_tilt",
        "/lab/eyes: no transform from 'eye_optical' to 'base_link'",
    )

    robot.images_age, robot.age = 1e10, graph.now() - 100
    probe.create_publisher(TFMessage, "/tf_static", LATCHED).publish(frames(0.0, EYE))
    doctor.finds(
        "stamps on /eye/raw are zero",
        "stamps on /body/joints are from another clock .* the same use_sim_time",
        "frame 'eye_optical' has z up.* -> icu param set /lab/eyes camera.optical false",
    )


def test_a_clock_that_is_missing_and_a_node_that_hangs_are_named(graph):
    graph.start_node("selective_attention", use_sim_time=True)
    hung, doctor = graph.start_node("event_evaluator"), Doctor(graph)
    doctor.finds("nothing arrives on /clock, which use_sim_time makes /selective_attention wait")
    doctor.finds("nobody publishes /people")
    hung.popen.send_signal(signal.SIGSTOP)
    doctor.finds("/event_evaluator says nothing on /diagnostics")
    hung.popen.send_signal(signal.SIGCONT)
    graph.wait_for(lambda: "says nothing" not in doctor.faults)


def test_a_doctor_that_is_held_up_as_on_a_busy_machine_does_not_blame_the_nodes(graph):
    graph.launch("sim", "head:=bit_pan_tilt", "narrate:=false")
    Doctor(graph).finds_all_well("/simulator", "/expression", "/selective_attention")
    command = graph.icu("doctor", "--wait", 0)
    graph.wait_for(lambda: "_icu_doctor" in graph.node.get_node_names(), "the doctor to start")
    signals = itertools.cycle([signal.SIGSTOP] * 17 + [signal.SIGCONT] * 2)
    # It is let go in the end, or a machine that is busy too would never let it finish.
    signals = itertools.chain(itertools.islice(signals, 100), itertools.repeat(signal.SIGCONT))
    graph.repeat(0.1, lambda: command.popen.send_signal(next(signals)))
    graph.wait_for(lambda: command.popen.poll() is not None, "a verdict")
    assert command.wait() == 0, command.output
