"""A head without eyes or lids, whose antennas and roll show what a face would."""

import numpy as np
import pytest
from expression.stage import Stage

from icu_gaze import Affect, Conversation, SpeechLevel

NEUTRAL, RAISED, LOWERED = np.degrees([0.7, 0.17, 2.7])


def facing():
    stage = Stage("reachy_mini").look(10, 10, is_person=True)
    stage.watch(3)
    return stage


def antennas(stage):
    """Degrees outward from upright."""
    return np.array([-stage.degrees("right_antenna"), stage.degrees("left_antenna")])


def showing(**fields):
    stage = facing().change(**fields)
    stage.watch(3)
    return stage


def test_they_perk_up_for_a_moment_at_someone_new():
    stage = facing().look(-20, is_person=True)
    assert np.min(stage.watch(3, lambda: antennas(stage))) < NEUTRAL - 15
    assert antennas(stage) == pytest.approx(NEUTRAL, abs=0.5)


def test_surprise_raises_them_sadness_lowers_them_and_only_sleep_folds_them():
    surprised = showing(expression="surprise", intensity=1.0)
    assert antennas(surprised) == pytest.approx(RAISED, abs=0.5)
    sad = antennas(showing(affect=Affect(emotion="sadness", basic="sadness", intensity=1.0)))
    assert all((sad > NEUTRAL + 45) & (sad < LOWERED - 30))
    assert antennas(showing(cause="asleep")) == pytest.approx(LOWERED, abs=0.5)


def test_listening_and_thinking_differ_in_antennas_and_roll_but_keep_the_aim():
    listening, thinking = (showing(conversation=Conversation(s)) for s in ("listening", "thinking"))
    assert all(antennas(listening) < NEUTRAL - 10)
    assert antennas(thinking)[0] < NEUTRAL - 10 < NEUTRAL + 20 < antennas(thinking)[1]
    assert listening.degrees("neck_roll") > 5 > -5 > thinking.degrees("neck_roll")
    assert max(listening.error(), thinking.error()) < 0.5


def test_it_moves_a_little_with_its_own_speech_and_not_in_its_pauses():
    stage = facing().change(conversation=Conversation("speaking"))

    def say(level):
        stage.animator.hear(SpeechLevel(level * (stage.t % 0.3 < 0.2)))
        return stage.degrees("neck_roll"), antennas(stage)[0], stage.error()

    roll, antenna, error = np.transpose(stage.watch(5, lambda: say(0.3)))
    assert 3 < np.ptp(roll) < 10
    assert np.ptp(antenna) > 5
    assert error.max() < 3
    stage.watch(2, lambda: say(0.0))
    assert np.ptp(stage.watch(2, lambda: say(0.0)), axis=0).max() < 0.1


def test_a_head_with_eyes_does_not_tip_to_listen():
    stage = Stage().look(10, is_person=True, conversation=Conversation("listening"))
    stage.watch(3)
    assert stage.degrees("neck_roll") == 0
