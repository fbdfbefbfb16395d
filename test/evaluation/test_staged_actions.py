from itertools import groupby, product
from typing import get_args

import pytest
from support.scenes import at, person, thing, watch

from icu_gaze.config.params import updated
from icu_gaze.config.resources import share
from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.core.signals import Signal, Stage
from icu_gaze.core.task import Hint, ObjectOfInterest, Objects, TaskProgress
from icu_gaze.evaluation.evaluator import EventEvaluator
from icu_gaze.evaluation.params import EvaluatorParams
from icu_gaze.evaluation.staged.action import Action

LEGAL = {
    ("", "interruptible"),
    ("interruptible", "uninterruptible"),
    ("interruptible", "resolution"),
    ("interruptible", "cancelling"),
    ("uninterruptible", "resolution"),
    ("resolution", "follow_through"),
    ("follow_through", "ended"),
    ("cancelling", "ended"),
}
WHOLE = ["interruptible", "uninterruptible", "resolution", "follow_through", "ended"]
THINGS = Objects(0, "odom", tuple(ObjectOfInterest(id_, Vec3(1, 1)) for id_ in ("cup", "jug")))
HINT = TaskProgress(hint=Hint("user", "cup", urgent=True))


@pytest.mark.parametrize(("before", "after"), [*product(get_args(Stage), repeat=2)])
def test_each_change_of_stage_is_legal_or_is_refused_and_changes_nothing(before, after):
    action = Action("1", "reach", stage=before)
    if (before, after) in LEGAL:
        action.enter(after, 1.0)
        assert (action.stage, action.since) == (after, 1.0)
    else:
        with pytest.raises(InputError, match=f"cannot go from '{before}' to '{after}'"):
            action.enter(after, 1.0)
        assert action.stage == before


class Room:
    """Two heads that face each other, and hear each other's signals."""

    def __init__(self, **changes):
        params = updated(EvaluatorParams(), changes)
        self.heads = {"a": EventEvaluator(params, "a"), "b": EventEvaluator(name="b")}
        self.poses = {"a": Pose(), "b": Pose(Vec3(2.0), Quat.about(Z_AXIS, 3.0))}
        self.signals, self.latest, self._steps = [], {}, 0
        for name in self.heads:
            self.tell(name, THINGS)

    def tell(self, name, report):
        self.heads[name].inbox.put(report)
        return self

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            people = People(self._steps / 10, "odom", (Person("user", Vec3(1, -1)),))
            self._steps += 1
            for name, head in self.heads.items():
                self.latest[name] = head.step(people, self.poses[name], self.poses[name])
            for signal in (each for events in self.latest.values() for each in events.signals):
                self.signals.append(signal)
                for name in self.heads:
                    self.tell(name, signal)
        return self

    def stages(self, sender="a"):
        return [each.stage for each in self.signals if each.sender == sender and each.stage]

    def replies(self, sender="b"):
        return [each.emotion for each in self.signals if each.sender == sender and each.reply_to]

    def belief(self, of, holder="b"):
        return next((each for each in self.latest[holder].beliefs if each.agent == of), None)


def test_a_hint_goes_through_every_stage_and_is_answered_after_a_delay():
    room = Room().tell("a", HINT).run(5)
    assert room.stages() == WHOLE
    assert room.replies() == ["confidence"]
    first, reply = room.signals[:2]
    assert (first.emotion, first.target, first.partner) == ("hope", "cup", "user")
    assert reply.reply_to == first.action_id
    assert reply.stamp - first.stamp >= 0.2


def test_one_head_cancels_when_the_other_shows_fear_and_that_takes_time():
    room = Room().tell("a", HINT).tell("b", Emotion("fear")).run(0.8)
    assert room.stages() == ["interruptible", "cancelling"]
    assert "fear" in room.replies()
    room.tell("a", TaskProgress(hint=Hint("user", "jug", urgent=True))).run(0.4)
    assert room.stages() == ["interruptible", "cancelling"]
    assert room.run(0.5).stages()[:4] == ["interruptible", "cancelling", "ended", "interruptible"]


def test_a_head_that_would_hint_otherwise_replies_with_fear():
    room = Room().tell("a", HINT).tell("b", TaskProgress(hint=Hint("user", "jug"))).run(2)
    assert room.replies() == ["fear"]
    assert room.stages() == ["interruptible", "cancelling", "ended"]


def test_fear_comes_too_late_once_it_is_uninterruptible():
    room = Room().tell("a", HINT).run(1.1).tell("b", Emotion("fear")).run(3.5)
    assert room.stages() == WHOLE


def test_it_gives_up_on_a_partner_who_does_not_look():
    room = Room(**{"staged.hint.eye_contact": 2}).tell("a", HINT)
    assert room.run(1.9).stages() == ["interruptible"]
    assert room.run(0.3).stages() == ["interruptible", "cancelling"]


def test_a_head_that_was_turned_away_has_a_gap_is_confused_and_in_time_forgets():
    room = Room().tell("a", HINT)
    facing, room.poses["b"] = room.poses["b"], Pose(Vec3(2.0))
    assert room.run(0.8).belief("a") is None
    room.poses["b"] = facing
    assert (room.run(0.8).belief("a").stage, room.belief("a").gap) == ("uninterruptible", True)
    assert room.replies() == ["confusion"]
    assert room.belief("a", holder="a").gap is False
    assert room.tell("a", TaskProgress(hint=Hint())).run(14).belief("a") is None


def test_an_agent_that_keeps_failing_is_met_with_apprehension():
    room = Room()
    for stage in ("interruptible", "resolution") * 2:
        room.tell("b", Signal(0, "odom", "arm", stage=stage)).run(0.5)
    assert [each.emotion for each in room.signals] == ["confidence", "apprehension"]


def test_without_anticipation_nothing_is_announced_beforehand():
    room = Room(**{"staged.condition": "none"}).tell("a", HINT).run(0.2)
    assert room.latest["a"].intent.target == "cup"
    assert room.run(3).stages() == ["resolution", "follow_through", "ended"]


def test_mistimed_signals_come_late_and_with_contrary_emotions():
    def start(condition):
        signals = Room(**{"staged.condition": condition}).tell("a", HINT).run(6).signals
        return next(each for each in signals if each.stage == "interruptible")

    right, wrong = start("anticipation"), start("mistimed")
    assert (right.emotion, wrong.emotion) == ("hope", "distress")
    assert wrong.stamp > right.stamp
    look = Room(**{"staged.condition": "mistimed"}).tell("a", HINT).run(0.2).latest["a"].intent
    assert (look.target, look.expression) == ("cup", "negative")


def test_a_head_leaves_alone_a_hint_about_something_that_it_does_not_know():
    room = Room().tell("b", Objects(0, "odom", THINGS.objects[1:])).tell("a", HINT)
    assert room.tell("b", TaskProgress(hint=Hint("user", "jug"))).run(1.5).replies() == [
        "confidence"
    ]


def test_in_an_empty_room_it_neither_hints_nor_despairs():
    decisions = watch(
        60, objects=[thing("cup")], task_progress=[{"t": 0, "hint": {"object": "cup"}}]
    )
    assert not any(d.events.signals or d.focus.affect.emotion for d in decisions)


def test_the_gaze_alternates_through_a_staged_hint():
    hint = {"t": 0, "hint": {"user": "a", "object": "cup"}}
    decisions = watch(12, person("a"), objects=[thing("cup", y=1)], task_progress=[hint])
    hinting = [d.focus for d in decisions if d.focus.cause == "self_initiative"]
    assert [target for target, _ in groupby(f.target for f in hinting)] == ["a", "cup"] * 2
    assert 4 <= hinting[0].stamp <= 8.6


def test_hints_go_more_often_to_the_user_who_helps():
    acts = [{"t": 0, "hint": {"user": id_, "object": "cup"}} for id_ in ("good", "bad")]
    for id_, verdict in (("good", "correct"), ("bad", "incorrect")):
        acts += [{"t": 0.1, "user": id_, "done": True, "verdict": verdict}] * 8
    pair = person("good", y=1), person("bad", y=-1)
    decisions = watch(120, *pair, objects=[thing("cup")], task_progress=acts)
    helped = [s.partner for d in decisions for s in d.events.signals if s.stage == "resolution"]
    assert helped.count("good") > helped.count("bad") > 0


@pytest.mark.parametrize(("succeeded", "face"), [(True, "positive"), (False, "negative")])
def test_it_looks_where_an_arm_is_about_to_reach_and_reacts_to_the_result(succeeded, face):
    arm = {"sender": "arm", "action": "reach", "position": [0.6, -0.4, 0.9]}
    stages = [
        {"t": 2, "stage": "interruptible", **arm},
        {"t": 5, "stage": "resolution", "succeeded": succeeded, **arm},
    ]
    decisions = watch(7, actions=stages)
    assert (at(decisions, 2.8).position, at(decisions, 2.8).expression) == (
        (0.6, -0.4, 0.9),
        "neutral",
    )
    assert (at(decisions, 5.8).cause, at(decisions, 5.8).expression) == ("reach", face)


@pytest.mark.parametrize(
    ("grabbing", "stages"), [([[3, 4.5]], WHOLE), ([], ["interruptible", "cancelling", "ended"])]
)
def test_a_persons_reach_grab_and_release_are_read_as_stages(grabbing, stages):
    rest, cup = [1.45, 0.3, 0.8], [1.05, 0.3, 1.2]
    hand = [[0, *rest], [1, *rest], [2, *cup], [6, *cup], [7, *rest], [9, *rest]]
    reacher = person("a", right_hand=hand, grabbing=grabbing)
    decisions = watch(9, reacher, objects=[{"id": "cup", "position": cup}])
    read = [s for d in decisions for s in d.events.signals if s.sender == "a"]
    assert [signal.stage for signal in read] == stages
    assert read[0].stamp < 2


def test_the_example_task_warns_off_a_reach_hints_and_approves():
    scenario = read_yaml(share() / "config" / "scenarios" / "bins.yaml")
    decisions = watch(scenario.pop("duration"), *scenario.pop("people"), preset="bins", **scenario)
    looks = ((d.focus.target, d.focus.cause, d.focus.expression) for d in decisions)
    story = [look for look, _ in groupby(looks) if look[0].startswith("bin") and look[1] != "idle"]
    assert story[:2] == [("bin_2", "reach", "negative"), ("bin_1", "self_initiative", "neutral")]
    picks = [target for target, *rest in story if rest == ["pick", "positive"]]
    assert picks == ["bin_1", "bin_2"]
