"""The four nodes in real time, with images that are drawn from `joint_states`."""

import math
from contextlib import suppress
from dataclasses import replace

from diagnostic_msgs.msg import DiagnosticArray
from icu_head.msg import Focus, People
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Bool
from trajectory_msgs.msg import JointTrajectory

from benchmarks.closed_loop import scenes
from benchmarks.closed_loop.room import Room
from benchmarks.closed_loop.webcam import Rig, Webcam
from icu_gaze import InputError, load_head
from icu_gaze.messages.codec import seconds
from icu_gaze.perception.egomotion.pose_history import PoseHistory
from icu_gaze.ros.runtime.images import image_message
from icu_gaze.ros.runtime.joints import joint_state_message, trajectory_from_message
from icu_gaze.sim.servos import Servos

HEAD = load_head("bit_pan_tilt")
RIG = Rig(delay=0.15, hfov_deg=60, fps=10)


class FilmedRobot:
    """Servos behind a controller, and a late webcam and a microphone that ride on them."""

    def __init__(self, graph, room):
        self._graph, self._room, self._webcam = graph, room, Webcam(room, RIG, 0)
        self._servos, self._poses, self.pans = Servos(HEAD), PoseHistory(), []
        node = graph.node
        self._states = node.create_publisher(JointState, "joint_states", 10)
        self._images = node.create_publisher(Image, "image_raw", 1)
        self._voice = node.create_publisher(Bool, "voice_activity", 1)
        node.create_subscription(JointTrajectory, "joint_trajectory", self._command, 10)
        node.create_subscription(JointState, "joint_states", self._remember, 100)
        graph.repeat(0.02, self._report)
        graph.repeat(1 / RIG.fps, self._film)

    def _command(self, message):
        with suppress(InputError):  # a controller, too, drops one that has ended
            self._servos.command(trajectory_from_message(message), self._graph.now())

    def _report(self):
        self._servos.advance(now := self._graph.now())
        self._states.publish(joint_state_message(now, self._servos.positions))

    def _remember(self, message):
        joints = dict(zip(message.name, message.position, strict=True))
        self._poses.add(seconds(message.header.stamp), HEAD.robot.pose(HEAD.camera_link, joints))
        self.pans.append(math.degrees(joints["neck_pan"]))

    def _film(self):
        if self.pans:
            now = self._graph.now()
            picture = self._webcam.picture(now, self._poses.at)
            self._voice.publish(Bool(data=any(each.speaks(now) for each in self._room.actors)))
            self._images.publish(image_message(picture, now, HEAD.camera_link))

    def rests_on(self, bearing):
        latest = self.pans[-150:]
        return len(latest) == 150 and all(abs(pan - bearing) < 10 for pan in latest)


def test_a_late_camera_settles_on_a_talker_and_finds_one_that_is_only_heard(graph, data):
    scene, always = scenes.three_talkers(data, scenes.TUNING), ((0, math.inf),)
    left, _, right = (replace(actor, turns=()) for actor in scene.actors)
    left = replace(left, path=((0, 20, 1.3),))
    room = Room(scene.photograph(), (replace(left, turns=always),), HEAD.face_in_root.position)
    graph.launch("robot", "head:=bit_pan_tilt")
    graph.start_node("state_publisher", head="bit_pan_tilt")
    people, foci = graph.collect(People, "people"), graph.collect(Focus, "focus")
    reports, robot = graph.collect(DiagnosticArray, "/diagnostics"), FilmedRobot(graph, room)
    graph.wait_for(lambda: robot.rests_on(20), "the head to settle on the talker")

    room.actors = left, replace(right, turns=always)
    graph.wait_for(lambda: robot.rests_on(-32), "the head to find the voice")
    assert "voice" in {focus.cause for focus in foci}
    assert len(people[-1].people) == 2

    def measured():
        ours = [s for report in reports for s in report.status if s.name == "perception"]
        return {each.key: each.value for each in ours[-1].values}

    assert abs(float(measured()["measured delay (ms)"]) - 150) <= 40
    assert abs(float(measured()["measured field of view (deg)"]) - 60) <= 7
    doctor = graph.icu("doctor")
    graph.wait_for(lambda: doctor.popen.poll() is not None, "the doctor")
    assert "/perception measured a delay of 1" in doctor.output
