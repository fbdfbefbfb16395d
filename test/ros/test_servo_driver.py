"""The servo driver as a process, with the real rustypot on an emulated bus."""

import signal
from itertools import pairwise

import pytest
from sensor_msgs.msg import JointState
from support.boards import ArduinoEmulator
from support.buses import SerialEmulator
from support.buses_bench import NECK, pan_tilt
from support.messages import trajectory_to_message
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.config.resources import share
from icu_gaze.hardware.driver import LONGEST_STEP
from icu_gaze.hardware.servo_file import Wiring
from icu_gaze.head.trajectory import Point, Trajectory
from icu_gaze.ros.tools.launch.xml_files import read_launch_file


def test_it_follows_is_killed_resumes_without_a_jump_and_parks(graph, tmp_path):
    bus = SerialEmulator(tmp_path / "tty", "dynamixel_x", {1: 2300, 2: 2048}, live=True)
    pan, wiring = bus.servos[1], Wiring("dynamixel_x", str(bus.port), timeout=5)
    file = tmp_path / "servos.yaml"
    file.write_text(pan_tilt(wiring).text())
    states = graph.collect(JointState, "joint_states")
    commands = graph.node.create_publisher(JointTrajectory, "joint_trajectory", 1)
    message = trajectory_to_message(Trajectory(NECK, (Point(0.0, (-2.0, 0.0)),)))

    def start():
        # Parking is given long enough for a loaded machine, which makes few and short steps.
        params = {"head": "bit_pan_tilt", "servos": file, "jam_time": 30, "park_time": 1.5}
        return graph.start_node("servo_driver", **params)

    driver = start()
    graph.wait_for(lambda: states and len(states[-1].name) == 2)
    assert states[-1].position[0] == pytest.approx(252 * wiring.kind.unit)
    timer = graph.repeat(0.05, lambda: commands.publish(message))
    graph.wait_for(lambda: pan.position < 2200)
    driver.popen.send_signal(signal.SIGKILL)
    driver.wait()
    assert pan["torque"]

    driver = start()
    graph.wait_for(lambda: pan["goal"] == 1526, "the end of the range")
    timer.cancel()
    driver.press_ctrl_c()
    assert driver.wait() == 0
    bus.unplug()
    assert pan["goal"] == pytest.approx(2048, abs=2)
    assert not pan["torque"]
    assert min(pan.goals) == 1526
    most = 2.0 * LONGEST_STEP / wiring.kind.unit + 1
    assert max(abs(b - a) for a, b in pairwise(pan.goals)) <= most
    assert not pan.wrote_eeprom


def test_it_waits_for_an_arduino_without_complaint_follows_and_parks(graph, tmp_path):
    with ArduinoEmulator(tmp_path / "tty", boot_time=1) as board:
        file = tmp_path / "servos.yaml"
        file.write_text(pan_tilt(Wiring("firmata", str(board.port), timeout=5), (9, 10)).text())
        driver = graph.start_node("servo_driver", head="bit_pan_tilt", servos=file, park_time=1.5)
        commands = graph.publisher(JointTrajectory, "joint_trajectory", 1)
        message = trajectory_to_message(Trajectory(NECK, (Point(0.0, (0.3, 0.0)),)))
        graph.repeat(0.05, lambda: commands.publish(message))
        graph.wait_for(lambda: board.pulses.get(9) == 1667, "the goal")
        driver.press_ctrl_c()
        assert driver.wait() == 0
        graph.wait_for(lambda: [*board.pulses] == [10], "a limp pan, and a tilt that holds")
    assert (board.history[9][0], board.history[9][-1]) == pytest.approx((1472, 1472), abs=1)
    (line,) = driver.output.splitlines()
    assert "neck_tilt: left powered" in line


def test_servos_and_a_source_give_a_bare_head_all_that_it_lacks():
    arguments = {"servos": "mine.yaml", "source": "0", "mount": "head", "controller": "neck"}
    launched = read_launch_file(share() / "launch/robot.launch.xml", arguments)
    nodes = {node.name: node for node in launched}
    assert {"servo_driver", "state_publisher", "camera"} < nodes.keys()
    assert {"warp": False} in nodes["camera"].params
    assert nodes["servo_driver"].remaps == nodes["expression"].remaps
