"""The loop in one process, on a real clip."""

import asyncio
import csv
import math
import signal
import subprocess
import sys
import time
from copy import deepcopy
from dataclasses import replace
from threading import Event, Lock
from types import SimpleNamespace

import numpy as np
import pytest
from head.robots import humanoid_profile

from benchmarks.closed_loop import scenes
from benchmarks.closed_loop.room import Room
from benchmarks.closed_loop.webcam import Rig, Webcam
from benchmarks.waiting import until
from icu_gaze import InputError, Runner, load_head
from icu_gaze.perception.egomotion.pose_history import PoseHistory
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.session.loop import Tick

pytestmark = pytest.mark.slow

# What a Windows computer lacks. Libraries have their own ways round it, so they load first.
WITHOUT_ROS_OR_POSIX = """
import signal, sys, subprocess, asyncio, multiprocessing.connection, serial, mediapipe
sys.modules.update(dict.fromkeys(("rclpy", "icu_head", "fcntl", "termios", "pty", "resource")))
del signal.SIGHUP
platform, sys.platform = sys.platform, "win32"
from icu_gaze.cli.main import NAMES, command, main
[command(name) for name in NAMES]
sys.platform = platform
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def signer(data):
    return data / "video" / "no.mkv"


def icu(*arguments):
    command = [sys.executable, "-c", WITHOUT_ROS_OR_POSIX, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_it_runs_without_ros_and_writes_its_folder_at_ctrl_c(signer, tmp_path):
    with icu(
        "run", "--source", signer, "--head", "screen", "--no-browser", "--out", tmp_path
    ) as run:
        assert any("person_1" in line for line in run.stdout)
        run.send_signal(signal.SIGINT)
        assert "Wrote" in run.stdout.read()
    assert run.returncode == 0
    rows = csv.DictReader((tmp_path / "focus.csv").read_text().splitlines())
    assert "person_1" in {row["target"] for row in rows}
    assert all((tmp_path / name).is_file() for name in ("engagement.csv", "run.json"))


def test_without_ros_a_launch_says_what_to_use_instead():
    output, _ = icu("launch", "camera").communicate()
    assert output.count("\n") == 1
    assert "Use icu run" in output


def test_a_script_holds_a_conversation_with_it(signer, hum):
    with Runner(signer, "bit_talking", params="small_computer", record=True) as robot:
        visitor = robot.wait_for_engagement(100)
        robot.set_state("thinking", partner=visitor)
        until(lambda: robot.state().state == "thinking")
        robot.say(hum, play=False)
        ticks = (each for each in robot.records(lambda: False) if isinstance(each, Tick))
        assert any(tick.measured["jaw"] > 0.3 for tick in ticks)
        assert robot.look((1, 1, 1.4), duration=0.2) == "done"
        with pytest.raises(InputError, match="unknown target 'ghost'"):
            robot.look("ghost")


def test_the_motion_goes_on_while_an_image_hangs(signer, monkeypatch):
    released = Event()
    step = Perceiver.step
    monkeypatch.setattr(Perceiver, "step", lambda *given: released.wait() and step(*given))
    with Runner(signer, record=True) as robot:
        ticks = (each for each in robot.records(lambda: False) if isinstance(each, Tick))
        assert len({next(ticks).t for _ in range(100)}) == 100
        assert robot.people() == []
        released.set()
        until(robot.people)


def test_a_failure_in_perception_ends_the_run_and_is_raised(signer, monkeypatch):
    def fail(*_):
        raise InputError("no weights")

    monkeypatch.setattr(Perceiver, "step", fail)
    with pytest.raises(InputError, match="no weights"), Runner(signer) as robot:
        robot.wait_for_engagement()


def test_cancelling_speech_ends_it_before_the_next_state(signer, hum):
    async def interrupt(robot):
        speech = asyncio.create_task(robot.aio.say(hum, play=False))
        await asyncio.sleep(0)
        speech.cancel()
        await asyncio.wait([speech])
        await robot.aio.set_state("thinking")

    with Runner(signer) as robot:
        asyncio.run(interrupt(robot))
        until(lambda: robot.state().state == "thinking")


def test_a_humanoids_odom_is_on_the_floor_and_not_at_its_pelvis(signer, tmp_path):
    with Runner(signer, humanoid_profile(tmp_path), record=True) as robot:
        decisions = (each for each in robot.records(lambda: False) if not isinstance(each, Tick))
        events = next(each.events for each in decisions if each.events.people)
    assert events.body.position.z == pytest.approx(1.6)
    assert events.people[0].position.z == pytest.approx(1.6, abs=0.4)


class OwnServos:
    """They lag by a few ticks, and remember where the camera was."""

    def __init__(self, head):
        self.head, self.joints, self.written = head, dict(head.rest), []
        self.poses, self.lock = PoseHistory(), Lock()
        self.read()

    def read(self):
        with self.lock:
            pose = self.head.robot.pose(self.head.camera_link, self.joints)
            self.poses.add(time.monotonic(), pose)
        return self.joints

    def write(self, positions):
        self.written.append(positions)
        self.joints = {name: at + (positions[name] - at) / 2 for name, at in self.joints.items()}


def test_a_scripts_own_late_camera_on_its_own_servos_settles_on_a_talker(data):
    head, scene = load_head("bit_pan_tilt"), scenes.one_talker(data, scenes.TUNING)
    talker = replace(scene.actors[0], turns=((0, math.inf),))
    room = Room(scene.photograph(), (talker,), head.face_in_root.position)
    servos, webcam = OwnServos(head), Webcam(room, Rig(0.15, 60), 0)

    def images():
        while True:
            with servos.lock:
                poses = deepcopy(servos.poses)
            yield webcam.picture(time.monotonic(), poses.at)

    def has_settled():
        pans = [math.degrees(each["neck_pan"]) for each in servos.written[-200:]]
        return len(pans) == 200 and all(abs(pan - 20) < 10 for pan in pans)

    with Runner(images(), "bit_pan_tilt", servos) as robot:
        until(has_settled)
        assert len(robot.people()) == 1


def test_it_rests_once_its_images_stop():
    with Runner([np.zeros((48, 64, 3), np.uint8)] * 3, record=True) as robot:
        decisions = (each for each in robot.records(lambda: False) if not isinstance(each, Tick))
        resting = next(each for each in decisions if each.focus.cause == "blind")
    assert resting.events.blind


def test_motion_does_not_start_from_a_first_reading_that_is_wrong():
    servos = OwnServos(head := load_head("bit_pan_tilt"))
    readings = iter([head.rest | {"neck_pan": 1.2}] * 2)  # one is read to check the names
    servos.read = lambda: next(readings, servos.joints)
    with Runner([], "bit_pan_tilt", servos):
        until(lambda: servos.written)
    assert abs(servos.written[0]["neck_pan"]) < 0.01


def test_an_exit_in_a_scripts_servos_ends_the_script():
    servos = OwnServos(load_head("bit_pan_tilt"))
    servos.write = lambda _: sys.exit(3)
    with pytest.raises(SystemExit, match="3"), Runner([], "bit_pan_tilt", servos) as robot:
        robot.wait_for_engagement()


def test_servos_that_block_hold_up_neither_the_script_nor_its_end():
    servos, blocked, released = OwnServos(load_head("bit_pan_tilt")), Event(), Event()
    robot = Runner([], "bit_pan_tilt", servos)
    servos.write = lambda _: (blocked.set(), released.wait())
    blocked.wait()
    robot.set_state("listening")
    with pytest.raises(InputError, match="does not return"):
        robot.close()
    released.set()


def test_a_scripts_generator_of_images_is_closed_with_the_runner():
    closed = Event()

    def images():
        try:
            while True:
                yield np.zeros((48, 64, 3), np.uint8)
        finally:
            closed.set()

    with Runner(images()) as robot:
        pass
    closed.wait()
    assert robot.people() == []


IN_DEGREES = SimpleNamespace(read=lambda: {"neck_pan": 90, "neck_tilt": 0}, write=print)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"source": [np.zeros((48, 64))]}, "must be uint8 of shape .* not float64"),
        ({"source": [], "servos": SimpleNamespace(read=dict, write=print)}, "no position for neck"),
        ({"source": [], "servos": SimpleNamespace(read=dict)}, "read.* and write"),
        ({"source": [], "servos": IN_DEGREES}, "neck_pan.* in radians"),
    ],
)
def test_a_scripts_bad_images_or_servos_are_named(given, cause):
    with pytest.raises(InputError, match=cause), Runner(**given) as robot:
        robot.wait_for_engagement()
