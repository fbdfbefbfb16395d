import math
from collections import Counter
from random import Random
from statistics import mean

import pytest
from support.scenes import ALWAYS, at, choices, person, watch

from benchmarks.attention.runs import shares
from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.attention.conversation import aversion
from icu_gaze.attention.params import AttentionParams
from icu_gaze.config.params import updated
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Person
from icu_gaze.core.requests import Speech


def converse(role, seconds, level="normal", confirm=True):
    """Attention alone, which is quick enough for the many turns that a share needs."""
    attention = SelectiveAttention(updated(AttentionParams(), {"conversation.gaze_level": level}))
    partner = Person("a", Vec3(1.0), looking=True, speaking=role == "listening")
    for step in range(10 * seconds):
        if role == "speaking" and step % 50 == 0 and (confirm or not step):
            attention.inbox.put(Speech(True))
        yield attention.step(
            Events(step / 10, "odom", Pose(), Pose(), people=(partner,), engaged=("a",))
        )


@pytest.mark.parametrize(
    ("role", "level", "share"),
    [
        ("listening", "normal", 0.61),
        ("speaking", "normal", 0.46),
        ("listening", "high", 0.76),
        ("speaking", "low", 0.31),
    ],
)
@pytest.mark.slow
def test_the_share_at_a_single_partner_is_the_bender_reports(role, level, share):
    at_partner = mean(f.target == "a" and not f.averted for f in converse(role, 3000, level))
    assert at_partner == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize(("largest", "mean_size"), [(27.5, 6.7), (22.7, 6.3)])
def test_looks_away_have_the_sizes_and_directions_of_eyes_alive(largest, mean_size):
    random = Random(0)
    offsets = [aversion.inferred(random, largest) for _ in range(20_000)]
    sizes = [math.degrees(math.hypot(*offset)) for offset in offsets]
    assert mean(sizes) == pytest.approx(mean_size, abs=0.15)
    assert largest - 0.5 < max(sizes) <= largest
    steps = Counter(round(math.atan2(up, -left) / math.tau * 8) % 8 for left, up in offsets)
    percent = [15.54, 6.46, 17.69, 7.44, 16.80, 7.89, 20.38, 7.79]
    assert [steps[step] / 200 for step in range(8)] == pytest.approx(percent, abs=0.8)


def looks_under(model):
    partner = person("a", looking=ALWAYS, speaking=ALWAYS)
    return choices(watch(80, partner, attention={"conversation.model": model}))[2:]


def test_the_original_model_alternates_and_stays_within_15_degrees():
    looks = looks_under("original")
    assert len({f.averted for f in looks[::2]}) == len({f.averted for f in looks[1::2]}) == 1
    assert 10 < max(math.degrees(math.hypot(f.aversion_yaw, f.aversion_pitch)) for f in looks) <= 15


def test_the_random_model_takes_a_new_direction_every_two_seconds():
    looks = looks_under("random")
    assert len({focus.aversion_yaw for focus in looks}) == len(looks)
    assert (looks[-1].stamp - looks[0].stamp) / (len(looks) - 1) == pytest.approx(2)


def test_it_does_not_stare_at_someone_silent():
    decisions = watch(120, person("a", looking=ALWAYS))
    assert {d.focus.target for d in decisions if d.t > 5} == {"a"}
    assert 0.45 < shares(decisions)["a"] < 0.8
    assert not any(d.focus.in_conversation for d in decisions)


def test_a_speaking_flag_that_sticks_times_out():
    talking = [
        focus.stamp for focus in converse("speaking", 60, confirm=False) if focus.in_conversation
    ]
    assert 30 <= max(talking) <= 33.2


@pytest.mark.parametrize("seed", range(5))
def test_it_faces_the_addressee_at_the_start_and_as_it_hands_over_the_turn(seed):
    pair = person("near", 1, 0.5, looking=ALWAYS), person("far", 3, -1, looking=ALWAYS)
    speech = [{"from": 5, "to": 15, "addressee": "far", "yields_turn": True}]
    decisions = watch(17, *pair, speech=speech, seed=seed)
    for t in (5.6, 14.6, 15.0, 15.4):
        assert (at(decisions, t).target, at(decisions, t).averted) == ("far", False)


def test_with_only_a_speaking_flag_it_talks_to_the_nearest_person():
    decisions = watch(20, person("near", 1, 0.5), person("far", 3, -1), robot_speaking=[[2, 20]])
    assert {(d.focus.target, d.focus.cause) for d in decisions if d.t > 3} == {
        ("near", "conversation")
    }


def test_two_who_speak_at_once_are_both_listened_to():
    pair = (person(id_, y=y, speaking=ALWAYS) for id_, y in (("a", 0.5), ("b", -1)))
    gaze = shares(watch(120, *pair))
    assert min(gaze["a"], gaze["b"]) > 0.35


def test_the_two_shares_hold_when_turns_are_short():
    attention, at_partner = SelectiveAttention(), {True: [], False: []}
    for step in range(30_000):
        speaks = step // 60 % 2 == 1
        if step % 60 == 0:
            attention.inbox.put(Speech(speaks))
        partner = Person("a", Vec3(1.0), speaking=not speaks)
        events = Events(step / 10, "odom", Pose(), Pose(), people=(partner,), engaged=("a",))
        at_partner[speaks].append(not attention.step(events).averted)
    assert [mean(each) for each in at_partner.values()] == pytest.approx([0.46, 0.61], abs=0.03)


@pytest.mark.parametrize(("expected_end", "over_by"), [(100, 105.1), (1.8e9, 33.2)])
def test_an_expected_end_outlasts_the_timeout_unless_it_is_from_another_clock(
    expected_end, over_by
):
    attention = SelectiveAttention()
    attention.inbox.put(Speech(True, expected_end=expected_end))
    steps = (attention.step(Events(t, "odom", Pose(), Pose())) for t in range(120))
    assert over_by - 4 < max(focus.stamp for focus in steps if focus.in_conversation) < over_by
