"""Whose voice it is, on scripted mouths and loudness."""

import math

import numpy as np
import pytest

from icu_gaze.audio.loudness import Loudness, SoundClock
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, Vec3
from icu_gaze.perception.tracking.detection import Detection, Sighting, SoundBearing
from icu_gaze.perception.tracking.tracker import Tracker

STEP, FPS = 0.032, 15
PLACES = {"ann": Vec3(2, 0.6, 0), "bob": Vec3(2, -0.6, 0)}


def syllables(seed, longest=0.22):
    """From 0 to 1 over time, at the uneven pace of speech."""
    random = np.random.default_rng(seed)
    turns = np.cumsum(random.uniform(0.08, longest, 200)) - 3
    return lambda t: np.interp(t, turns, np.arange(200) % 2)


ANN, BOB, RADIO = syllables(0), syllables(1), syllables(2, longest=0.5)


def talk(mouths, voice, late=0.0, seconds=5, ends=math.inf, bearing=None, tracker=None):
    """For each image, its time and what is reported."""
    tracker = tracker or Tracker()
    for t in np.arange(0, seconds, 1 / FPS).tolist():
        times = t + np.arange(-74, 1) * STEP
        levels = np.where(times < ends, -45 + 25 * voice(times - late), -70)
        faces = tuple(
            Detection(OPTICAL.local(PLACES[name]), label=name, mouth=0.02 + 0.1 * mouth(t))
            for name, mouth in mouths.items()
        )
        sounds = (SoundBearing(t, None, PLACES[bearing].unit()),) if bearing else ()
        sound = Loudness(t, max(0.0, t - ends), STEP, tuple(levels))
        seen = Sighting(t, "odom", OPTICAL, faces, voice=True, sounds=sounds, loudness=sound)
        yield t, tracker.step(seen)


def speakers(history, since=3.0):
    return {tuple(p.id for p in each.people if p.speaking) for t, each in history if t >= since}


@pytest.mark.parametrize("late", [-0.2, 0, 0.2])
def test_of_two_moving_mouths_the_one_in_time_speaks_and_the_offset_is_learnt(late):
    tracker = Tracker()
    assert speakers(talk({"ann": ANN, "bob": BOB}, BOB, late, tracker=tracker)) == {("bob",)}
    assert tracker.talkers.synchrony.offset == pytest.approx(late, abs=0.03)


def test_a_voice_that_fits_no_mouth_is_nobodys():
    history = list(talk({"ann": ANN}, lambda t: np.where(t < 3, ANN(t), RADIO(t)), seconds=8))
    assert np.mean([each.people[0].speaking for t, each in history if t > 5]) < 0.2
    assert np.mean([each.unseen_voice for t, each in history if t > 5]) > 0.8
    assert speakers(talk({"ann": lambda t: 0}, RADIO), since=0) == {()}


def test_speaking_begins_and_ends_promptly_and_without_a_break():
    spoke = [t for t, each in talk({"ann": ANN}, ANN, ends=3) if each.people[0].speaking]
    assert spoke[0] < 0.5
    assert 3 <= spoke[-1] < 3.2
    assert np.diff(spoke).max() < 1.5 / FPS


@pytest.mark.parametrize("bearing", PLACES)
def test_a_direction_decides_between_two_who_mouth_the_same(bearing):
    assert speakers(talk({"ann": ANN, "bob": ANN}, ANN, bearing=bearing)) == {(bearing,)}


def test_sound_keeps_its_pace_however_late_each_piece_comes_until_it_breaks_off():
    clock = SoundClock()
    arrivals = (1.0, 101.0), (1.05, 101.13), (1.1, 101.12), (0.1, 105.0)
    ends = [clock.stamped(Loudness(end, 0, STEP, (0,)), now).end for end, now in arrivals]
    assert ends == pytest.approx([101, 101.05, 101.1, 105])


@pytest.mark.parametrize("numbers", [[], [1, 0, STEP], [1, 0, STEP, math.nan]])
def test_a_loudness_that_is_none_is_refused(numbers):
    with pytest.raises(InputError, match="levels"):
        Loudness.of(numbers)
