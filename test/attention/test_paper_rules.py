"""Each branch of iCu's selection, under config/paper.yaml."""

from dataclasses import replace
from itertools import groupby

import pytest

from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.config import param_files
from icu_gaze.config.params import updated
from icu_gaze.core.events import Event, Events
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Person
from icu_gaze.core.task import Hint, ObjectOfInterest

STEP = 0.1
ROOM = Events(
    0.0,
    "odom",
    Pose(),
    Pose(),
    people=(Person("a", Vec3(1, 1, 0)), Person("b", Vec3(1, -1, 0))),
    objects=(ObjectOfInterest("box", Vec3(1.0)), ObjectOfInterest("ball", Vec3(2.0))),
)


def act(user, force, target=None, gaze_time=1.0):
    return Event("endogenous", "task", target or user, Vec3(), force, gaze_time, 0.0, user)


def motion(target, force, gaze_time=1.0):
    return Event("exogenous", "motion", target, Vec3(), force, gaze_time, 0.0)


class Bit:
    def __init__(self, hint=None, **changes):
        params = updated(param_files.load("paper", "selective_attention"), changes)
        self._attention, self._hint, self._steps = SelectiveAttention(params), hint, 0

    def step(self, *events):
        t, self._steps = self._steps * STEP, self._steps + 1
        stamped = tuple(replace(event, stamp=t) for event in events)
        return self._attention.step(replace(ROOM, stamp=t, events=stamped, hint=self._hint))

    def next_choice(self, *repeating):
        while not (focus := self.step(*repeating)).claims:
            pass
        return focus


def test_with_no_event_it_looks_spontaneously():
    focus = Bit().step()
    assert (focus.kind, focus.target) == ("spontaneous", "")


def test_the_strongest_endogenous_event_wins():
    assert Bit().step(act("a", 0.4), act("b", 0.5)).target == "b"


def test_any_endogenous_event_beats_any_exogenous_one():
    assert Bit().step(motion("ball", 1.0), act("a", 0.01)).target == "a"


def test_without_one_the_strongest_exogenous_event_wins():
    assert Bit().step(motion("ball", 0.6), motion("b", 0.5)).target == "ball"


def test_an_exogenous_event_must_beat_the_spontaneous_force():
    assert Bit().step(motion("ball", 0.2)).kind == "spontaneous"
    assert Bit().step(motion("ball", 0.21)).kind == "exogenous"


def test_nothing_interrupts_and_events_wait_for_the_end():
    bit = Bit()
    bit.step(act("a", 0.1, gaze_time=8))
    assert bit.step(act("b", 1.0), motion("ball", 1.0)).target == "a"
    focus = bit.next_choice()
    assert (focus.target, focus.stamp) == ("b", pytest.approx(8))


def test_a_users_most_recent_event_replaces_a_stronger_one():
    bit = Bit()
    bit.step(act("a", 0.5))
    bit.step(act("a", 0.9, "box"), act("b", 0.5))
    bit.step(act("a", 0.3, "ball"))
    claims = bit.next_choice().claims
    assert [(claim.event.target, claim.strength) for claim in claims] == [("b", 0.5), ("ball", 0.3)]


def test_the_losers_are_dropped():
    bit = Bit()
    bit.step(act("a", 0.9), act("b", 0.8), motion("ball", 0.9))
    assert bit.next_choice().kind == "spontaneous"


def test_the_quieter_person_is_never_looked_at():
    bit = Bit()
    assert {bit.step(act("a", 0.51), act("b", 0.5)).target for _ in range(600)} == {"a"}


def test_the_threshold_follows_the_published_formula():
    bit, threshold = Bit(**{"habituation.attenuation": 4}), 0.0
    for force in (0.5, 0.6, 0.9):
        threshold += (force - threshold) / 4
        (claim,) = bit.step(motion("ball", force, gaze_time=STEP)).claims
        assert claim.habituation == pytest.approx(threshold)


def test_a_steady_stimulus_never_habituates_but_a_dip_blinds_it_to_all_for_a_time():
    bit = Bit(**{"idle.wander.short_time": 0.5})
    assert {bit.step(motion("ball", 0.8, STEP)).kind for _ in range(200)} == {"exogenous"}
    dip = bit.step(motion("ball", 0.7, STEP))
    assert dip.kind == "spontaneous"
    while (focus := bit.next_choice(motion("b", 0.95))).kind == "spontaneous":
        pass
    assert focus.target == "b"
    assert 1.5 <= focus.stamp - dip.stamp <= 4.5 + 0.8


def hints(seed, seconds=14):
    bit = Bit(Hint("a", "box"), seed=seed)
    return [bit.step() for _ in range(round(seconds / STEP))]


def test_self_initiative_alternates_between_the_user_and_the_object():
    targets = [target for target, _ in groupby(focus.target for focus in hints(seed=0))]
    assert targets[:5] == ["", "a", "box", "a", "box"]


def test_self_initiative_waits_a_random_time_within_its_range():
    waits = {next(f.stamp for f in hints(seed) if f.target) for seed in range(20)}
    assert len(waits) > 10
    assert all(4 <= wait <= 8 + 2.25 for wait in waits)  # the last idle look runs to its end


def test_self_initiative_needs_an_unmet_goal():
    bit = Bit()
    assert {bit.step().kind for _ in range(600)} == {"spontaneous"}


@pytest.mark.parametrize(("force", "cause"), [(0.4, "self_initiative"), (0.6, "task")])
def test_self_initiative_competes_with_the_users_events(force, cause):
    long_idle = {"idle.wander.short_time": 10, "idle.wander.time_spread": 0}
    bit = Bit(Hint("a", "box"), **long_idle)
    bit.step()
    assert bit.next_choice(act("b", force)).cause == cause
