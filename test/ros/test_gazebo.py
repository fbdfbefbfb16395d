"""Bit's model for Gazebo. The last test runs Gazebo itself, where `gz` is on the PATH."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError
from icu_gaze.head.profile import read_profile
from icu_gaze.head.urdf import read_robot
from icu_gaze.ros.tools.launch.xml_files import read_launch_file

HEADS = ("bit", "bit_shared_eyes", "bit_pan_tilt")
BRIDGE = yaml.safe_load((share() / "config/gazebo/bridge.yaml").read_text())


def gazebo_robot(head, **arguments):
    profile = read_profile(head)
    return read_robot(profile.urdf, {**profile.xacro_args, "gazebo": "true", **arguments})


@pytest.mark.parametrize("head", HEADS)
def test_every_moving_link_has_mass_and_every_joint_a_place_in_ros2_control(head):
    controllers = share() / f"config/controllers/jazzy/{head}.yaml"
    robot = gazebo_robot(head, controllers=str(controllers))
    xml, moving = ElementTree.fromstring(robot.xml), [j for j in robot.joints.values() if j.moves]
    massive = [link.get("name") for link in xml.findall("link[inertial]")]
    carriers = {j for link in massive for j in [j for j in robot.chain(link) if j.moves][-1:]}
    assert carriers == set(moving)

    def listed(path):
        return {joint.get("name") for joint in xml.findall(f"ros2_control/{path}")}

    taken = yaml.safe_load(controllers.read_text())["/**/head_controller"]["ros__parameters"]
    assert listed("joint") == {joint.name for joint in moving}
    assert listed("joint[command_interface]") == set(taken["joints"])
    assert xml.findtext("gazebo/plugin/parameters") == str(controllers)
    plain = read_profile(head).head().robot
    assert robot.root == plain.root
    for joint in plain.joints.values():
        roomy = robot.joints[joint.name]
        assert (
            replace(roomy, lower=joint.lower, upper=joint.upper, velocity=joint.velocity) == joint
        )
    assert (
        xml.findtext("gazebo/sensor/gz_frame_id") == read_profile(head).head(robot.xml).camera_link
    )


def test_icu_launch_sends_gazebo_to_ros2_launch():
    with pytest.raises(InputError, match="use ros2 launch"):
        read_launch_file(share() / "launch/gazebo.launch.xml", {})


class Gazebo:
    def __init__(self, graph, name):
        self._env = graph.env
        self._env.update(GZ_IP="127.0.0.1", GZ_PARTITION=f"icu_{os.getpid()}_{name}")
        self._env.pop("LD_LIBRARY_PATH", None)  # the ROS wheels' libraries are not Gazebo's
        world = share() / "config/gazebo/room.sdf"
        graph.start("gz", "sim", "-r", "-s", "--headless-rendering", world)
        graph.wait_for(lambda: "/world/room/create" in self.run("service", "-l"), "Gazebo")

    def run(self, *arguments):
        done = subprocess.run(["gz", *arguments], env=self._env, capture_output=True, timeout=90)
        return done.stdout.decode()

    def spawn(self, urdf):
        types = "--reqtype", "gz.msgs.EntityFactory", "--reptype", "gz.msgs.Boolean"
        request = "--timeout", "30000", "--req", f'sdf_filename: "{urdf}"'
        self.run("service", "-s", "/world/room/create", *types, *request)

    def latest(self, topic):
        text = self.run("topic", "-e", "-n1", "--json-output", "-t", topic)
        return json.JSONDecoder().raw_decode(text)[0]

    def positions(self):
        joints = (joint for joint in self.latest("/joints")["joint"] if joint["name"] != "anchor")
        return {joint["name"]: joint["axis1"].get("position", 0.0) for joint in joints}


def system(name, settings):
    file = re.sub("([A-Z])", r"-\1", name).lower()
    inner = "".join(f"<{key}>{value}</{key}>" for key, value in settings.items())
    return (
        f'<plugin filename="gz-sim{file}-system" name="gz::sim::systems::{name}">{inner}</plugin>'
    )


@pytest.mark.skipif(not shutil.which("gz"), reason="needs Gazebo")
@pytest.mark.parametrize("head", HEADS)
def test_in_gazebo_each_joint_reaches_its_limit_and_returns_and_the_camera_sees(
    graph, tmp_path, head
):
    """Gazebo's own controllers stand in for gz_ros2_control. Both command velocities."""
    joints = [joint for joint in read_profile(head).head().robot.joints.values() if joint.moves]
    systems = system("JointStatePublisher", {"topic": "joints"})
    for joint in joints:
        settings = {"joint_name": joint.name, "topic": "goal", "initial_position": joint.upper}
        settings |= {"use_velocity_commands": "true", "cmd_max": joint.velocity}
        systems += system("JointPositionController", settings)
    urdf = tmp_path / "bit.urdf"
    urdf.write_text(
        gazebo_robot(head).xml.replace("</robot>", f"<gazebo>{systems}</gazebo></robot>")
    )
    gazebo = Gazebo(graph, head)
    gazebo.spawn(urdf)
    limits = pytest.approx({joint.name: joint.upper for joint in joints}, abs=1e-3)
    graph.wait_for(lambda: gazebo.positions() == limits, "the joints to reach their limits")

    def are_back():
        gazebo.run("topic", "-t", "/goal", "-m", "gz.msgs.Double", "-p", "data: 0")
        return max(map(abs, gazebo.positions().values())) < 1e-3

    graph.wait_for(are_back, "the joints to return")
    for entry in BRIDGE[1:]:
        header = gazebo.latest(entry["gz_topic_name"])["header"]["data"]
        assert {"key": "frame_id", "value": ["camera_optical_frame"]} in header
        assert entry["gz_type_name"] in gazebo.run("topic", "-i", "-t", entry["gz_topic_name"])
    depth = np.frombuffer(b64decode(gazebo.latest("/bit/camera/depth_image")["data"]), np.float32)
    wall = 3.0 - gazebo_robot(head).pose("camera_link", {}).position.x
    assert depth.reshape(480, 640)[240, 320] == pytest.approx(wall, abs=0.01)
    assert depth.min() > 1  # no part of its own face is in the way
