"""The benchmark's figures keep to their aims, in short runs on a seed that it does not use."""

import importlib
from pathlib import Path

import pytest
from expression.stage import BUNDLED, bundled

from icu_gaze.expression.gaze.saccade import human_duration, human_peak_speed

SEED = 1000


@pytest.fixture
def measures(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("benchmarks.gaze.measures")


@pytest.fixture
def rig(measures):
    return importlib.import_module("benchmarks.gaze.rig")


def test_a_step_is_quick_and_does_not_overshoot(measures, rig):
    trace = measures.step(bundled(), rig.Ours(bundled(), measures.ON_THE_SPOT), SEED)
    assert measures.settling_time(trace) <= 0.25
    assert measures.overshoot(trace) <= 1


def test_a_walker_is_followed_four_times_as_closely_as_by_easing(measures, rig):
    drivers = rig.Ours(bundled()), rig.Follower(bundled())
    ours, follower = (measures.rms_error(measures.walk(bundled(), d, SEED)) for d in drivers)
    assert ours <= min(1, follower / 4)


def test_saccades_follow_the_main_sequence(measures):
    head = measures.fast_eyed_head()
    for degrees in (2, 5, 11, 20):
        human = human_duration(degrees), human_peak_speed(degrees)
        assert measures.saccade(head, degrees) == pytest.approx(human, rel=0.15)


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bundled_heads_hold_a_steady_gaze(measures, rig, name):
    head = bundled(name)
    assert measures.steady_error(head, rig.Ours(head, measures.ON_THE_SPOT), SEED) <= 0.5


@pytest.mark.parametrize("name", ["icub", "inmoov", "pr2", "pepper", "interbotix_pxxls_cam"])
def test_other_peoples_heads_hold_a_steady_gaze(measures, rig, data, name):
    head = measures.other_head(data / "heads", name)
    assert measures.steady_error(head, rig.Ours(head, measures.ON_THE_SPOT), SEED) <= 0.5


@pytest.mark.parametrize(("talking", "dwell", "human"), [(False, 1.5, 17), (True, 600, 26)])
def test_blinks_come_at_the_human_rate(measures, talking, dwell, human):
    rate = measures.blink_rate(bundled(), talking, dwell, minutes=2, seed=SEED)
    assert rate == pytest.approx(human, rel=0.15)
