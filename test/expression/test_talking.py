"""The mouth, gestures and sleep."""

import math

import numpy as np
import pytest
from expression.stage import TICK, Stage, assert_within_limits

from icu_gaze import Conversation, Gesture, InputError, Pipeline, SpeechLevel, load_head
from icu_gaze.audio.sources import read_wav
from icu_gaze.head.profile import parse_profile, read_profile

SPEAKING = Conversation("speaking")


def talking(changes=None, **focus):
    stage = Stage("bit_talking", changes).look(0, is_person=True, **focus)
    stage.watch(1)
    return stage


def positions(stage, seconds, *joints):
    return np.array(stage.watch(seconds, lambda: [stage.servos.positions[j] for j in joints])).T


@pytest.mark.parametrize("offset", [0.0, 0.2])
def test_the_jaw_follows_a_real_voice_within_50_ms(data, offset):
    samples, rate = read_wav(min((data / "audio").glob("*.wav")))
    windows = samples[5 * rate : 15 * rate].reshape(-1, round(rate * TICK))
    levels = np.sqrt(np.mean(windows**2, axis=1))
    levels *= 0.3 / levels.max()
    stage, jaw = talking({"mouth.offset": offset}, conversation=SPEAKING), []
    for level in levels:
        stage.animator.hear(SpeechLevel(float(level)))
        stage.tick()
        jaw.append(stage.servos.positions["jaw"])
    fits = [np.corrcoef(levels[:-20], jaw[lag : lag - 20])[0, 1] for lag in range(20)]
    assert max(fits) > 0.8
    assert 0 <= np.argmax(fits) * TICK - offset <= 0.05
    assert positions(stage, 1, "jaw")[0][-1] < 1e-3


def test_without_a_level_it_makes_up_syllables_with_accents_only_while_speaking():
    stage = talking({"breathing.enabled": False}, conversation=SPEAKING)
    jaw, tilt, brow = positions(stage, 10, "jaw", "neck_tilt", "left_brow")
    peaks = np.sum((jaw[1:-1] > jaw[:-2]) & (jaw[1:-1] >= jaw[2:]))
    assert 3 < peaks / 10 < 6
    assert 0.015 < np.ptp(tilt) < 0.05
    assert np.ptp(brow) > 0.1
    stage.change(conversation=Conversation("listening")).watch(1)
    assert np.ptp(positions(stage, 3, "jaw", "neck_tilt"), axis=1).max() < 1e-3


@pytest.mark.parametrize(
    ("request_", "joint", "degrees"),
    [
        ("nod", "neck_tilt", (14, 17)),
        ("nod 0.5", "neck_tilt", (7, 8.5)),
        ("shake", "neck_pan", (14, 17)),
        ("shake 2", "neck_pan", (28, 33)),
        ("head_tilt", "neck_roll", (13, 14.5)),
    ],
)
def test_a_gesture_has_its_size_while_the_eyes_hold_the_gaze(request_, joint, degrees):
    stage = talking({"signs_of_life": False}).change(gesture=request_)
    angles, errors = np.array(stage.watch(4, lambda: (stage.degrees(joint), stage.error()))).T
    assert degrees[0] < np.ptp(angles) < degrees[1]
    assert abs(angles[-1]) < 0.2
    assert errors.max() < 2


def with_gestures(text):
    profile = read_profile("bit")
    return parse_profile(f"{profile.path.read_text()}gestures:\n  {text}\n", profile.path).head()


def test_no_gesture_passes_a_limit():
    wild = "wild: [{t: 0.05, pan_deg: 90, lids: -1}, {t: 0.1, tilt_deg: -90, brows: 1}]"
    stage = Stage(with_gestures(wild)).look(90, gesture="wild 3")
    for _ in range(300):
        stage.tick()
        stamped = stage.animator.stamped(stage.sent)
        assert_within_limits(stage.head, stamped.points[0], stage.sent)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bow: []", "bow has no keyframes"),
        ("bow: [{t: 1, tilt: 5}]", "nearest valid name is 'tilt_deg'"),
        ("bow: [{t: 1}, {t: 0.5}]", r"bow\[1\].t must be later"),
        ("deep bow: [{t: 1}]", "must be one word"),
    ],
)
def test_a_bad_gesture_in_a_profile_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        with_gestures(text)


def test_an_unknown_gesture_is_refused_with_the_valid_ones():
    with pytest.raises(InputError, match="valid ones are nod, shake, head_tilt, bow"):
        Pipeline(load_head("bit_talking")).tell(Gesture("wink"))
    with pytest.raises(InputError, match="size must be above 0"):
        Gesture("nod big")


def test_asleep_it_shuts_its_lids_and_holds_still():
    stage = talking().look(0, -26, cause="asleep", head_alignment=1.0, in_company=True)
    stage.watch(4)
    assert stage.servos.positions["left_lid"] == pytest.approx(stage.head.lids[0].low, abs=1e-3)
    assert stage.head_angles()[1] == pytest.approx(-26, abs=2)
    assert np.ptp(positions(stage, 10, *stage.head.joints), axis=1).max() < math.radians(0.01)
