"""The real SDK and the real daemon's mock. Only a camera and a sound card are stood in for."""

import itertools
import math
import signal
import subprocess
import sys
import time
from threading import Thread
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from reachy_mini import ReachyMini
from reachy_mini.kinematics import AnalyticalKinematics
from reachy_mini.media.camera_constants import ReachyMiniWirelessCamSpecs
from reachy_mini.reachy_mini import SLEEP_ANTENNAS_JOINT_POSITIONS, SLEEP_HEAD_POSE

from benchmarks.closed_loop import scenes
from benchmarks.reachy_mini.daemon import MOCK, Daemon
from benchmarks.reachy_mini.senses import Senses, Talker
from benchmarks.waiting import until
from icu_gaze import InputError, Runner, load_head
from icu_gaze.integrations.reachy_mini.poses import FullPose, SerialNeck
from icu_gaze.integrations.voice_agent import VoiceAgent

HEAD = load_head("reachy_mini")
NECK = SerialNeck(HEAD)
ICU = sys.executable, "-m", "icu_gaze.cli"
MOTOR_LIMITS = np.radians([[-48, -80, -48, -80, -70, -80], [80, 70, 80, 48, 80, 48]])
ASKEW = HEAD.rest | {"body_yaw": 0.3, "neck_pan": -0.2, "neck_tilt": 0.1, "neck_roll": 0.1}
# Without a camera the daemon refuses to track, so this gives it the status that tracking has.
PRETEND_TO_TRACK = """
from reachy_mini.daemon.backend.abstract import Backend, FaceTarget
Backend.enable_head_tracking = lambda self, weight: setattr(self, "_face_target", FaceTarget(ts=1))
"""


@pytest.fixture(scope="module")
def shared_daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("daemon")
    with Daemon(folder, *MOCK, "--no-wake-up-on-start", before=PRETEND_TO_TRACK) as daemon:
        yield daemon


@pytest.fixture
def daemon(shared_daemon):
    if not shared_daemon.process or shared_daemon.process.poll() is not None:
        shared_daemon.start()
    return shared_daemon


@pytest.fixture
def reachy(daemon):
    """A second client, which has put the robot at rest."""
    with ReachyMini(connection_mode="localhost_only") as reachy:
        reachy.enable_motors()
        put(reachy, NECK.full_pose(HEAD.rest))
        yield reachy


@pytest.fixture
def sent(monkeypatch):
    """For each target that a run sends, its joints and those that were measured then."""
    rows, send = [], ReachyMini.set_target

    def spy(reachy, *full_pose, **named):
        if full_pose:
            rows.append(
                (NECK.positions(FullPose(*full_pose)), joints(reachy), FullPose.of(reachy).shift)
            )
        send(reachy, *full_pose, **named)

    monkeypatch.setattr(ReachyMini, "set_target", spy)
    return rows


def joints(reachy):
    return NECK.positions(FullPose.of(reachy))


def gap(one, other):
    return max(abs(one[name] - other[name]) for name in one)


def put(reachy, full_pose):
    reachy.set_target(**full_pose._asdict())
    until(lambda: is_at(reachy, full_pose))


def is_at(reachy, full_pose):
    is_level = abs(FullPose.of(reachy).shift - full_pose.shift) < 0.002
    return is_level and gap(joints(reachy), NECK.positions(full_pose)) < 0.02


def yaw(reachy):
    """Straight from the SDK's matrix, in degrees."""
    return math.degrees(math.atan2(*reachy.get_current_head_pose()[1::-1, 0]))


def stare(robot, degrees):
    point = 9 * math.cos(math.radians(degrees)), 9 * math.sin(math.radians(degrees)), 1.0
    Thread(target=robot.look, args=(point, 600), daemon=True).start()


def problems(robot):
    return robot.parts["expression"].health.status()[1]


def assert_resumes_without_a_jump(sent):
    target, measured, shift = until(lambda: sent)[0]
    assert gap(target, measured) < 0.05
    assert shift < 0.005


def test_the_platform_reaches_every_pose_that_the_profile_allows():
    solver, names = AnalyticalKinematics(), ("body_yaw", *HEAD.neck_joints)
    ranges = (np.linspace(HEAD.joints[name].lower, HEAD.joints[name].upper, 7) for name in names)
    for angles in itertools.product(*ranges):
        positions = HEAD.rest | dict(zip(names, angles, strict=True))
        full_pose = NECK.full_pose(positions)
        body, *motors = solver.ik(full_pose.head, full_pose.body_yaw)
        assert body == pytest.approx(full_pose.body_yaw, abs=1e-6)
        assert np.all((MOTOR_LIMITS[0] < motors) & (motors < MOTOR_LIMITS[1]))
        assert NECK.positions(full_pose) == pytest.approx(positions)


def test_the_urdfs_camera_is_where_the_sdk_has_it(reachy):
    put(reachy, NECK.full_pose(ASKEW))
    theirs = reachy.get_current_head_pose() @ reachy.T_head_cam
    ours = HEAD.robot.pose(HEAD.camera_link, joints(reachy))
    assert ours.orientation.matrix() == pytest.approx(theirs[:3, :3], abs=0.02)
    assert ours.position == pytest.approx(theirs[:3, 3] + (0, 0, 0.75 + 0.177), abs=0.002)


def test_the_body_helps_and_the_robot_is_left_as_it_was_found(reachy, sent):
    put(reachy, found := NECK.full_pose(ASKEW))
    reachy.start_head_tracking()
    until(lambda: reachy.get_tracked_face().ts)
    with Runner(head="reachy_mini") as robot:
        until(lambda: not reachy.get_tracked_face().ts)
        stare(robot, 80)
        until(lambda: abs(yaw(reachy) - 80) < 2 and abs(joints(reachy)["neck_pan"]) < 0.2)
    assert gap(sent[0][0], ASKEW) < 0.05
    until(lambda: is_at(reachy, found) and reachy.get_tracked_face().ts)
    reachy.stop_head_tracking()


def test_it_waits_while_the_motors_are_off_and_rises_from_where_it_sank(reachy, sent):
    with Runner(head="reachy_mini") as robot:
        stare(robot, 25)
        until(lambda: yaw(reachy) > 20)
        reachy.disable_motors()
        until(lambda: "motors are off" in problems(robot))
        sent.clear()
        put(
            reachy, FullPose(SLEEP_HEAD_POSE, SLEEP_ANTENNAS_JOINT_POSITIONS, 0.0)
        )  # as gravity does
        assert reachy.client.get_status().backend_status.motor_control_mode == "disabled"
        assert not sent
        reachy.enable_motors()
        assert_resumes_without_a_jump(sent)
        until(lambda: yaw(reachy) > 20 and problems(robot) == "ok")
    assert not reachy.get_tracked_face().ts


def test_it_waits_for_a_daemon_that_is_absent_or_restarts(shared_daemon, sent, caplog):
    def has_turned():
        return shared_daemon.ask("state/present_head_pose")["yaw"] > 0.3

    shared_daemon.kill()
    with Runner(head="reachy_mini") as robot:
        until(lambda: "daemon at localhost:8000 does not answer" in caplog.text)
        with pytest.raises(InputError, match="cannot play sound: its daemon does not answer"):
            robot.say(np.zeros(800, np.int16), 8000)
        stare(robot, 25)
        for _ in range(2):
            sent.clear()
            shared_daemon.start()  # with its head sunk, as in sleep
            assert_resumes_without_a_jump(sent)
            until(has_turned)
            shared_daemon.kill()
            until(lambda: "does not answer" in problems(robot))
    assert caplog.text.count("ready again") == 2


def test_ending_its_tracking_does_not_throw_the_head_to_an_old_target(shared_daemon, monkeypatch):
    shifts, stop = [], ReachyMini.stop_head_tracking

    def spy(reachy):
        stop(reachy)
        reachy.client.get_status(), reachy.client.get_status()  # many of its ticks
        shifts.append(FullPose.of(reachy).shift)

    monkeypatch.setattr(ReachyMini, "stop_head_tracking", spy)
    shared_daemon.kill()
    shared_daemon.start()  # sunk, and with upright as its target
    with Runner(head="reachy_mini"):
        assert shifts[0] > 0.04


def test_it_sees_hears_and_speaks_through_the_robot(reachy, data, silero, hum):
    """The talker is behind it, where its microphones take them to be in front."""
    talker = Talker(data / "talking/bbaf2n.mpg", ((0, 125, 1.0),), ((0, math.inf),))
    scene = scenes.Scene(data / scenes.TUNING.place, (talker,), math.inf)
    with Senses(reachy, scene) as senses, Runner(head="reachy_mini", daemon=reachy) as robot:
        senses.begin()
        until(lambda: abs(yaw(reachy) - 125) < 6 and any(p.speaking for p in robot.people()))
        (seen,) = (each for each in robot.people() if each.visible)
        assert math.degrees(seen.position.angles()[0]) == pytest.approx(125, abs=6)
        assert robot.say(hum) == (pytest.approx(1), True)
        assert senses.played.shape == (pytest.approx(16000, abs=400), 2)
        assert senses.flushes == 1
        assert np.abs(senses.played).max() == pytest.approx(9000 / 2**15, abs=0.05)

        agent = VoiceAgent(robot)  # all that Pipecat's and LiveKit's adapters use
        agent.enter("thinking")
        until(lambda: abs(sum(reachy.get_present_antenna_joint_positions())) > 0.5)
        agent.close()
    assert reachy.client.is_connected()


def test_the_cameras_own_calibration_and_colours_are_used(reachy):
    specs, blue = ReachyMiniWirelessCamSpecs(), np.full((720, 1280, 3), (255, 0, 0), np.uint8)
    camera = SimpleNamespace(camera_specs=specs, read=lambda: time.sleep(0.1) or blue)
    reachy.media.camera, camera.close = camera, lambda: None
    with Runner(head="reachy_mini", daemon=reachy) as robot:
        frame, _ = until(lambda: robot._source.latest)
    assert frame.on_head
    assert tuple(frame.image[0, 0]) == (0, 0, 255)
    assert frame.camera.fx == pytest.approx(specs.K[0, 0] / 3)
    assert frame.camera.distortion == tuple(specs.D)


def test_the_command_has_its_view_its_bag_and_its_doctor(reachy, data, tmp_path):
    def doctor():
        return subprocess.run([*ICU, "doctor", "--wait=0"], capture_output=True, text=True).stdout

    options = "--head=reachy_mini", "--view", "--no-browser", "--mute", f"--bag={tmp_path}/bag"
    command = *ICU, "run", f"--source={data}/talking/bbaf2n.mpg", *options
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        try:
            url = next(line for line in run.stdout if "The view is at" in line).split()[-1]
            assert build_opener(ProxyHandler({})).open(url).status == 200
            assert any("person_1" in line for line in run.stdout)
            reachy.disable_motors()
            until(lambda: "motors are off" in doctor())
        finally:
            run.send_signal(signal.SIGINT)
            run.communicate()
    assert run.returncode == 0
    subprocess.run([*ICU, "replay", tmp_path / "bag", "--out", tmp_path / "run"], check=True)
    assert "person_1" in (tmp_path / "run/focus.csv").read_text()
    assert "left_antenna" in (tmp_path / "run/joints.csv").read_text()


def test_the_dashboard_lists_starts_and_stops_the_app(daemon, reachy):
    put(reachy, NECK.full_pose(HEAD.rest | {"left_antenna": 0.2}))
    assert "icu_head" in [app["name"] for app in daemon.ask("apps/list-available/installed")]
    daemon.ask("apps/start-app/icu_head", "POST")
    try:
        until(lambda: joints(reachy)["left_antenna"] > 0.6)
    finally:
        daemon.ask("apps/stop-current-app", "POST")
    assert "App icu_head finished" in daemon.log.read_text()


@pytest.mark.parametrize("address", ["", "robot:0", "robot:99999", "http://robot", 8000])
def test_a_bad_address_is_named(address):
    with pytest.raises(InputError, match="must be a host and perhaps :PORT"):
        Runner(head="reachy_mini", daemon=address)
