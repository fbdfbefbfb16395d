"""`icu run` does what the nodes do: sound, depth, cameras, tuning, the doctor, bags, the view."""

import itertools
import math
import os
import shutil
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from live.test_endings import SERVOS
from support import browser as web
from support.bags import rows
from support.buses import SerialEmulator
from support.streams import mjpeg_camera

from benchmarks.voice.measures import SQUARE
from benchmarks.waiting import until
from icu_gaze import InputError, Runner
from icu_gaze.cli.main import main
from icu_gaze.config import param_files
from icu_gaze.perception.video.sources import Recording
from icu_gaze.session.loop import Decision

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    """Only this test's runs are in reach of its commands."""
    monkeypatch.setenv("ROS_DOMAIN_ID", str(10**6 + os.getpid()))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def talker(data):
    return data / "talking" / "bbaf2n.mpg"


@pytest.fixture
def picture(data):
    return next(iter(Recording(data / "video" / "no.mkv")))


def repeated(shot):
    while True:
        time.sleep(0.03)
        yield shot


def decisions(robot):
    return (each for each in robot.records(lambda: False) if isinstance(each, Decision))


def test_a_videos_own_sound_is_heard_and_the_run_ends_without_a_word(talker, silero):
    with Runner(talker) as robot:
        heard = {until(lambda: robot._source.latest)[0].voice}
        until(lambda: heard.add(robot._source.latest[0].voice) or {True, False} <= heard)
    with Runner(talker, mute=True) as robot:
        assert "voice" not in robot.parts
    command = [sys.executable, "-m", "icu_gaze.cli", "run", "--source", talker, "--duration", "1"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""


def test_an_arrays_voice_turns_a_blind_head(data, silero, tmp_path):
    array = f"{{positions: {list(SQUARE)}, frame: base_link}}"
    (params := tmp_path / "p.yaml").write_text(
        f"/**/voice: {{ros__parameters: {{array: {array}}}}}"
    )
    behind = data / "microphone_array/a180e20_1b6ede00.wav"
    with Runner([], params=params, microphone=behind, record=True) as robot:
        focus = next(each.focus for each in decisions(robot) if each.focus.cause == "sound")
        with pytest.raises(InputError, match=r"unknown array\.frame 'ears'"):
            robot.tune("voice", {"array.frame": "ears"})
    assert abs(math.atan2(focus.position.y, focus.position.x)) > math.radians(150)


def test_a_scripts_depth_gives_the_distance(picture):
    depth = np.full(picture.shape[:2], 1.3, np.float32)
    with Runner(repeated((picture, depth))) as robot:
        until(lambda: any(abs(each.position.x - 1.38) < 0.05 for each in robot.people()))
    with pytest.raises(InputError, match="not aligned"), Runner([(picture, depth[:9])]) as robot:
        robot.wait_for_engagement()


def test_a_recordings_depth_goes_with_its_images(data):
    with Runner(data / "rgbd/color", depth=data / "rgbd/depth") as robot:
        until(robot.people)
        assert robot._source.latest[0].depth


def test_a_second_camera_sees_whom_the_first_cannot(picture):
    cameras = {"base_link": {"source": repeated(picture), "hfov_deg": 50}}
    with Runner(repeated(0 * picture), cameras=cameras) as robot:
        (person,) = until(robot.people)
        assert robot.parts["base_link"].params.hfov_deg == 50
    assert person.position.x > 0.3
    assert person.position.z < 1
    with pytest.raises(InputError, match="camera chest: unknown link"):
        Runner([], cameras={"chest": []})


def test_icu_param_reads_and_tunes_it(capsys):
    with Runner([]) as robot:
        assert main(["param", "set", "event_evaluator", "force.user_weight", "2"]) == 0
        assert robot.pipeline.evaluator.params.force.user_weight == 2
        assert main(["param", "load", "selective_attention", "shy"]) == 0
        assert robot.pipeline.attention.params == param_files.load("shy", "selective_attention")
        assert main(["param", "describe", "expression", "rate"]) == 0
        assert "rate: 50" in capsys.readouterr().out
        for asked, cause in (
            ("set expression rate 9999", "rate must be"),
            ("set camera source 3", "set at start only"),
            ("get expresion rate", "nearest valid name is 'expression'"),
        ):
            assert main(["param", *asked.split()]) == 1
            assert cause in capsys.readouterr().err
        with Runner([]):
            assert main(["param", "get", "expression", "rate"]) == 1
            choice = capsys.readouterr().err.split()[-1]
            assert main(["param", "get", choice, "rate"]) == 0


def test_it_outlives_its_camera_and_its_bus_and_the_doctor_says_so(picture, tmp_path, capsys):
    def doctor():
        return main(["doctor", "--wait", "0"]), capsys.readouterr().out

    bus = SerialEmulator(tmp_path / "tty", "feetech_sts", {1: 2048, 2: 2048}, live=True)
    (file := tmp_path / "servos.yaml").write_text(SERVOS.format(port=bus.port))
    with (
        mjpeg_camera(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)) as camera,
        Runner(camera.url, "bit_pan_tilt", file, microphone="unplugged", record=True) as robot,
    ):
        until(robot.people)
        assert "note   run_" in until(lambda: "no microphone" in (said := doctor()[1]) and said)
        camera.on = False
        bus.unplug()
        until(lambda: all(map(doctor()[1].__contains__, ("/camera: ", "/servo_driver: "))))
        assert doctor()[0] == 1
        assert any(each.focus.cause == "blind" for each in decisions(robot))
        camera.on = True
        bus = SerialEmulator(tmp_path / "tty", "feetech_sts", {1: 2048, 2: 2048}, live=True)
        until(lambda: doctor()[0] == 0)
        while max(bus.servos[1].goals, default=0) <= 2200:  # a soft start can outlast one look
            robot.look((1, 1, 1.4), duration=0.5)
    bus.unplug()


@pytest.mark.parametrize("begins", ["at the start", "in mid-run"])
def test_its_bag_replays_to_the_same_decisions(talker, hum, tmp_path, begins):
    bag = tmp_path / "bag" if begins == "at the start" else None
    with Runner(talker, "bit_talking", bag=bag, record=True) as robot:
        visitor = robot.wait_for_engagement()
        robot.tune("recorder", {"recording": True})
        robot.tune("selective_attention", {"conversation.gaze_level": "low"})
        robot.set_state("listening", visitor)
        robot.say(hum, play=False)
        robot.look((1, -1, 1), duration=0.3)
        robot.set_state("thinking")
        until(lambda: robot.state().state == "thinking")
        robot.tune("recorder", {"recording": False})
        now = robot.time()
        live = [*itertools.takewhile(lambda each: each.t < now + 0.1, decisions(robot))]
    (bag,) = [bag] if bag else tmp_path.glob("recordings/*")
    assert (
        main(["replay", str(bag), "--out", "run"])
        == main(["report", str(bag), "--out", "r.html"])
        == 0
    )
    replayed = [
        (r["target"], r["cause"], r["averted"], r["state"])
        for r in rows(tmp_path / "run/focus.csv")
    ]
    made = [
        (f.target, f.cause, str(int(f.averted)), f.conversation.state)
        for f in (d.focus for d in live)
    ]
    assert len({each[1] for each in replayed}) >= 3
    assert any(made[start : start + len(replayed)] == replayed for start in range(len(made)))
    assert max(float(row["jaw"]) for row in rows(tmp_path / "run/commands.csv")) > 0.2


def test_its_view_shows_the_camera_and_tunes_and_saves(talker, tmp_path):
    web.require_chromium()
    with Runner(talker, view=True, port=0) as robot, web.chromium() as browser:
        page = web.open_view(browser, robot.view)
        page.get_by_text("person_1").first.wait_for()
        page.get_by_role("tab", name="Camera").or_(page.get_by_text("Camera")).first.wait_for()
        page.get_by_role("tab", name="Tune").click()
        web.control(page, "Weight of progress").get_by_role("slider").press("End")
        until(lambda: robot.pipeline.evaluator.params.force.progress_weight == 2)
        with page.expect_download() as download:
            page.get_by_role("button", name="Save as a parameter file").click()
        download.value.save_as(saved := tmp_path / "saved.yaml")
        assert not page.faults
    assert param_files.given(saved, "event_evaluator") == {"force.progress_weight": 2}


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_takes_the_unit_whatever_the_files_are_called(tmp_path, capsys):
    (params := tmp_path / '50% "of" $HOME.yaml').write_text("/**: {ros__parameters: {seed: 1}}")
    assert main(["service", "--params", params.name, "--microphone"]) == 0
    (unit := tmp_path / "icu.service").write_text(text := capsys.readouterr().out)
    assert 'run --params "50%% \\x22of\\x22 $$HOME.yaml" --microphone --no-browser' in text
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, checked.stderr) == (0, "")


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--source rtsp://ann:pw@cam/1", "password"), ("--head bitt", "'bit'"), ("--bag b", "--bag")],
)
def test_a_unit_that_would_leak_or_fail_is_not_printed(capsys, words, cause):
    assert main(["service", *words.split()]) == 1
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)
