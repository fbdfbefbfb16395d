"""Real pixels that depend on where the head points. `benchmarks.closed_loop` has the full range."""

import math
from dataclasses import replace

import pytest

from benchmarks.closed_loop import scenes, trial
from benchmarks.closed_loop.webcam import Rig

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("rig", "head"),
    [
        (Rig(0.12, fps=15), "bit_pan_tilt"),
        (Rig(0.25, 50, 10), "bit_pan_tilt"),
        (Rig(0.05, 100, 10, servo_lag=0.12, feedback=False), "bit"),
    ],
    ids=["late", "late and narrow", "wide, on servos that lag and report nothing"],
)
def test_the_head_stays_on_someone_who_talks_to_it(data, rig, head):
    trace = trial.run(replace(scenes.one_talker(data, scenes.TUNING), duration=10), rig, head)
    measured = trace.driver.perceiver.measurements[""]
    assert trace.faced >= 0.95
    assert trace.turning < 5
    assert len(trace.driver.ids) == 1
    hidden_lag = 0 if rig.feedback else rig.servo_lag
    assert rig.delay - 0.02 <= measured.delay <= rig.delay + hidden_lag + 0.02
    assert math.degrees(measured.hfov) == pytest.approx(rig.hfov_deg, rel=0.12)


def test_the_head_faces_each_of_three_in_their_turn_and_keeps_their_ids(data):
    scene = replace(scenes.three_talkers(data, scenes.TUNING), duration=25)
    trace = trial.run(scene, Rig(0.12, fps=15))
    assert trace.faced >= 0.75
    assert len(trace.driver.ids) == 3


def test_the_head_follows_a_walker_past_a_bystander_as_the_room_darkens(data):
    trace = trial.run(scenes.walking_talker(data, scenes.TUNING), Rig(0.05, fps=15, dark_delay=0.2))
    assert trace.faced >= 0.8
    assert trace.driver.perceiver.measurements[""].delay == pytest.approx(0.2, abs=0.03)
