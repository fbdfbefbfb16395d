"""What is left when a live run is cut short, and what it says when something fails."""

import itertools
import resource
import signal
import subprocess
import sys
from threading import Thread

import pytest
from support.bags import rows
from support.buses import SerialEmulator

from benchmarks.waiting import until
from icu_gaze import Runner
from icu_gaze.cli.main import main
from icu_gaze.recording.runs.reader import Run

pytestmark = pytest.mark.slow

SERVOS = """version: 1
buses: {{neck: {{type: feetech_sts, port: {port}, timeout: 5}}}}
joints:
  neck_pan: {{bus: neck, id: 1, centre: 2048, direction: 1, range: [1200, 2900], speed: 3.14}}
  neck_tilt: {{bus: neck, id: 2, centre: 2048, direction: 1, range: [1600, 2450], speed: 3.14,
    park: 2300}}
"""
SCRIPT = """
import signal, sys
from icu_gaze import Runner
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
Runner([], "bit_pan_tilt", sys.argv[1]).look((1, 1, 1.4), duration=60)
"""
CHATTER = """
import logging, os, threading
from icu_gaze.core.system.quiet import quietly
logging.basicConfig(format="%(message)s")
def load():
    for _ in range(200):
        with quietly():
            os.write(2, b"chatter")
threads = [threading.Thread(target=load) for _ in range(3)]
[each.start() for each in threads]
[logging.warning("hot") for _ in range(200)]
[each.join() for each in threads]
os.write(2, b"end")
"""


@pytest.fixture
def video(data):
    return data / "video" / "no.mkv"


@pytest.mark.parametrize("stops", ["TERM", "HUP", "INT INT"])
def test_a_script_that_is_stopped_parks_its_servos(tmp_path, stops):
    bus = SerialEmulator(tmp_path / "tty", "feetech_sts", {1: 2048, 2: 2048}, live=True)
    (file := tmp_path / "servos.yaml").write_text(SERVOS.format(port=bus.port))
    pan, tilt = bus.servos.values()
    with subprocess.Popen([sys.executable, "-c", SCRIPT, file]) as script:
        until(lambda: pan.position > 2500)
        for stop in stops.split():
            script.send_signal(signal.Signals[f"SIG{stop}"])
            until(lambda: pan.position < 2450)
    bus.unplug()
    assert (pan.position, tilt.position) == pytest.approx((2048, 2300), abs=20)
    assert (pan["torque"], tilt["torque"]) == (0, 0)


def test_a_warning_gets_through_while_other_threads_silence_their_libraries():
    printed = subprocess.run([sys.executable, "-c", CHATTER], capture_output=True, text=True)
    assert printed.stderr == "hot\n" * 200 + "end"


@pytest.mark.parametrize("ending", ["closed pipe", "full disk", "kill"])
def test_a_live_runs_recording_outlasts_its_end(video, tmp_path, ending):
    command = [sys.executable, "-m", "icu_gaze.cli", "run", "--source", video, "--out", tmp_path]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as run:
        assert any("person_1" in line for line in run.stdout)
        tables = tmp_path / "focus.csv", tmp_path / "people.csv"  # the second has fewer rows
        until(lambda: all(",person_1," in each.read_text() for each in tables))
        if ending == "full disk":
            room = max(each.stat().st_size for each in tmp_path.iterdir()) + 1000
            resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (room, room))
            assert "what came before is kept, and the head goes on" in run.stderr.readline()
            run.terminate()
            assert run.wait() == 1
        elif ending == "kill":
            run.kill()
        else:
            run.stdout.close()
    kept = Run(tmp_path)
    assert "person_1" in {row.target for row in kept.focus}
    assert kept.people
    assert len(kept.joints["t"]) == len(kept.joints["neck_pan"]) > 0


def test_a_live_run_is_set_aside_by_the_next_and_its_policys_failure_is_named(
    video, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr("icu_gaze.cli.robot.run.catch_stops", lambda: lambda: False)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "slip.py").write_text("class Mine:\n    def choose(self, scene): scene.persn\n")
    params, out = tmp_path / "params.yaml", tmp_path / "run"
    params.write_text('/**/selective_attention: {ros__parameters: {policy: "slip:Mine"}}')
    live = ["run", "--source", video, "--params", params, "--duration", 0.5, "--out", out]
    assert main(list(map(str, live))) == 1
    assert "slip.py:2" in caplog.text
    recorded = rows(out / "focus.csv")
    (table := tmp_path / "table.csv").write_text("person,start,end,behaviour\nEva,0,1,speaking\n")
    for _ in range(2):
        assert main(["simulate", str(table), "--out", str(out)]) == 0
    assert [rows(each) for each in out.glob("*/focus.csv")] == [recorded]


@pytest.mark.parametrize("newer", ["thinking", "asleep", "speaking", "another speech"])
def test_a_speech_that_ends_leaves_a_newer_state_alone(newer):
    endless = itertools.repeat(bytes(16000))
    with Runner([]) as robot:
        first, second = (
            Thread(target=lambda: robot.say(endless, 16000, play=False)) for _ in range(2)
        )
        first.start()
        until(lambda: robot.state().state == "speaking")
        if newer == "another speech":
            second.start()
        else:
            robot.hush()
            robot.set_state(newer)
        first.join()
        robot.look((1, 0, 1.4), duration=0.1)  # so that the head has decided since
        assert robot.state().state == newer.replace("another speech", "speaking")
        if second.is_alive():
            robot.hush()
            second.join()
            until(lambda: robot.state().state == "listening")
