"""What an adapter needs of a `Runner`. Reachy Mini's own tests are in test/integrations."""

import math
import subprocess
import sys
from threading import Thread

import numpy as np
import pytest
from live.test_complete import repeated

from benchmarks.waiting import until
from icu_gaze import Camera, InputError, Runner, load_head
from icu_gaze.session.loop import Tick

pytestmark = pytest.mark.slow

HELD_AT_EXIT = """
import sys, threading, time
from icu_gaze import Runner
def hold(robot):
    time.sleep(1000)
with Runner(sys.argv[1]) as robot:
    while not (robot._source.latest and robot._source.latest[0].voice is not None):
        time.sleep(0.02)
    threading.Thread(target=hold, args=(robot,), daemon=True).start()
"""


class Servos:
    def __init__(self, head, problem=""):
        self.at, self.written, self.problem = dict(load_head(head).rest), [], problem

    def read(self):
        return self.at

    def write(self, positions):
        self.at = positions
        self.written.append(positions)


def ticks(robot):
    return (each for each in robot.records(lambda: False) if isinstance(each, Tick))


def test_servos_with_a_problem_are_watched_and_then_driven_from_where_they_are(caplog):
    servos = Servos("bit_pan_tilt", "the motors are off")
    with Runner([], "bit_pan_tilt", servos, record=True) as robot:
        servos.at = servos.at | {"neck_pan": 1.0}
        assert any(tick.measured["neck_pan"] == 1.0 for tick in ticks(robot))
        status = robot.parts["expression"].health.status()
        assert ("problem: not_ready", "the motors are off") in status[2]
        assert not servos.written
        servos.problem = ""
        assert until(lambda: servos.written)[0]["neck_pan"] == pytest.approx(1.0, abs=0.01)
    assert caplog.text.count("the motors are off") == caplog.text.count("ready again") == 1


def test_a_repeated_reading_in_a_turn_leaves_no_tick_without_a_position():
    class Stuttering(Servos):
        reads = 0

        def read(self):
            self.reads += 1
            self.last = self.at if self.reads % 5 != 0 else self.last
            return self.last

        def write(self, positions):
            super().write(positions)
            when.append(self.reads)

    when, servos = [], Stuttering("bit_pan_tilt")
    with Runner([], "bit_pan_tilt", servos) as robot:
        robot.tune("expression", {"servo.lag": 0.2, "servo.tolerance": 0.4})
        Thread(target=robot.look, args=((0.0, 5.0, 1.4), 600), daemon=True).start()
        until(lambda: servos.at["neck_pan"] > 1.4)
    turning = [n for n, at in zip(when, servos.written, strict=True) if 0.1 < at["neck_pan"] < 1.3]
    assert set(np.diff(turning)) == {1}


def test_an_image_may_come_with_its_lens():
    lens = Camera.from_fov(640, 480, math.radians(100))
    with Runner(repeated((np.full((240, 320, 3), 99, np.uint8), lens))) as robot:
        assert until(lambda: robot._source.latest)[0].camera == lens.resized(320, 240)


def test_a_video_stays_put_while_the_body_turns(data):
    servos = Servos("reachy_mini", "it is held")
    servos.at["body_yaw"] = 1.0
    with Runner(data / "talking/bbaf2n.mpg", "reachy_mini", servos, mute=True) as robot:
        first = until(robot.people)[0].last_seen
        until(lambda: robot.people()[0].last_seen > first + 0.5)
        assert [abs(each.position.angles()[0]) < 0.2 for each in robot.people()] == [True]


def test_a_missing_sdk_and_a_needless_daemon_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "reachy_mini", None)
    with pytest.raises(InputError, match=r'SDK does not load.*pip install ".\[reachy\]"'):
        Runner(head="reachy_mini")
    with pytest.raises(InputError, match="a daemon goes only with"):
        Runner([], daemon="localhost")


def test_a_thread_that_outlives_the_run_leaks_no_resampler(data, silero):
    command = [sys.executable, "-c", HELD_AT_EXIT, data / "talking/bbaf2n.mpg"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""
