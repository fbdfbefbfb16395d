"""The worked figures of the iCu model, and what follows from its formulas."""

import math
import re
from random import Random

import pytest

from icu_gaze.config.params import updated
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import Hand, People, Person
from icu_gaze.core.task import Hint, ObjectOfInterest, Objects, Sound, TaskProgress
from icu_gaze.evaluation.evaluator import EventEvaluator
from icu_gaze.evaluation.force import ForceParams, anticipation_terms, force
from icu_gaze.evaluation.params import EvaluatorParams
from icu_gaze.evaluation.user_model import UserModel, UserModelParams

USER = Person("user", Vec3(1.0))


def evaluate(*side_inputs, people=(USER,), head=Pose(), params=None, evaluator=None):  # noqa: B008
    evaluator = evaluator or EventEvaluator(updated(EvaluatorParams(), params or {}))
    for each in side_inputs:
        evaluator.inbox.put(each)
    return evaluator.step(People(0.0, "odom", people), head, Pose())


def objects(**positions):
    return Objects(0.0, "odom", tuple(ObjectOfInterest(*each) for each in positions.items()))


def score_after(*verdicts):
    users = UserModel()
    for verdict in verdicts:
        users.record("user", verdict)
    return users.score("user", UserModelParams())


@pytest.mark.parametrize(
    ("verdicts", "score"),
    [
        ((), 0.6),
        (("correct",), 0.64),
        (("correct", "incorrect"), 0.6),
        (("punishable",), 0.58),
        (("incorrect",) * 10 + ("correct",) * 10, 1.0),
    ],
)
def test_the_user_model_scores_the_last_ten_actions(verdicts, score):
    assert score_after(*verdicts) == pytest.approx(score)


def test_a_new_user_a_metre_away_who_undoes_half_the_task_has_force_052():
    (event,) = evaluate(TaskProgress("user", progress=-0.5)).events
    assert event.force == pytest.approx(0.52)
    assert event.expression == "negative"
    assert [(term.name, term.value) for term in event.terms] == [
        ("distance", 0.5),
        ("progress", -0.5),
        ("user", pytest.approx(0.6)),
    ]


def test_distance_is_to_the_object_and_from_where_the_head_is_now():
    act = TaskProgress("user", "box", 0.5)
    (event,) = evaluate(objects(box=Vec3(2.0)), act, head=Pose(Vec3(-1.0))).events
    assert (event.target, event.user, event.terms[0].value) == ("box", "user", 0.25)


def test_weights_count_by_their_share_and_cannot_all_be_zero():
    scaled = {"force.distance_weight": 1, "force.progress_weight": 7, "force.user_weight": 2}
    (event,) = evaluate(TaskProgress("user", progress=-0.5), params=scaled).events
    assert event.force == pytest.approx(0.52)
    with pytest.raises(InputError, match="cannot all be 0"):
        updated(EvaluatorParams(), dict.fromkeys(scaled, 0))


def test_every_force_lies_between_zero_and_one():
    random = Random(1)
    for _ in range(2000):
        weights = ForceParams(*(random.choice([1e-9, 100, random.random()]) for _ in range(3)))
        distance, progress = random.choice([0, random.expovariate(0.2)]), random.uniform(-1, 1)
        assert 0 <= force(anticipation_terms(weights, distance, progress, random.random())) <= 1


def test_a_finished_act_shows_more_strongly_than_an_anticipated_one():
    acts = [TaskProgress("user", progress=0.5, done=done) for done in (False, True)]
    anticipated, finished = evaluate(*acts).events
    assert anticipated.expression == finished.expression == "positive"
    assert anticipated.intensity < finished.intensity == 0.5


def test_only_finished_acts_enter_the_user_model():
    acts = [TaskProgress("user", "", 0.5, done, "correct") for done in (False, True, False)]
    scores = [event.terms[2].value for event in evaluate(*acts).events]
    assert scores == pytest.approx([0.6, 0.6, 0.64])


@pytest.mark.parametrize("speed", [0.3, 0.8, 2.0])
def test_exogenous_force_grows_with_speed_and_shows_surprise(speed):
    (event,) = evaluate(people=(Person("a", Vec3(2.0), Vec3(0, speed, 0)),)).events
    assert (event.kind, event.expression) == ("exogenous", "surprise")
    assert event.force == pytest.approx(1 - math.exp(-speed / 0.8))


def test_tracking_noise_raises_no_event_but_a_moving_hand_does():
    def with_hand(speed):
        hand = Hand("left", Vec3(2.0), Vec3(0, speed, 0))
        return evaluate(people=(Person("a", Vec3(2.0), Vec3(0.1), hands=(hand,)),)).events

    assert not with_hand(0.3)
    assert [event.cause for event in with_hand(1.0)] == ["motion"]


def test_what_is_behind_the_head_is_known_but_raises_no_event_until_the_head_turns():
    behind = (Person("user", Vec3(-1.0), Vec3(0, 1, 0)),)
    act = TaskProgress("user", progress=1)
    away = evaluate(act, people=behind)
    assert not away.events
    assert [(person.id, person.visible) for person in away.people] == [("user", False)]
    turned = evaluate(act, people=behind, head=Pose(Vec3(), Quat.about(Z_AXIS, 2.0)))
    assert {event.kind for event in turned.events} == {"endogenous", "exogenous"}


def test_a_sound_is_heard_from_behind_and_put_down_to_whoever_stands_there():
    (nobody,) = evaluate(Sound(Vec3(-1.0))).events
    (somebody,) = evaluate(Sound(Vec3(1.0, 0.2))).events
    assert (nobody.target, nobody.position, somebody.target) == ("", Vec3(-2.0), "user")


def test_a_speakers_own_voice_is_no_noise():
    events = evaluate(Sound(Vec3(1.0)), people=(Person("user", Vec3(1.0), speaking=True),)).events
    assert "sound" not in [event.cause for event in events]


def test_an_act_of_nobody_known_is_reported_as_unplaced():
    evaluator, act = EventEvaluator(), TaskProgress("stranger", "nothing", 0.5)
    assert not evaluate(act, evaluator=evaluator).events
    assert evaluator.unplaced == [act]


def test_a_hint_stands_until_it_is_withdrawn():
    evaluator = EventEvaluator(updated(EvaluatorParams(), {"staged.enabled": False}))
    hint = Hint("user", "box")
    evaluate(objects(box=Vec3(2.0)), TaskProgress(hint=hint), evaluator=evaluator)
    assert evaluate(TaskProgress("user", progress=0.1), evaluator=evaluator).hint == hint
    assert evaluate(TaskProgress(hint=Hint()), evaluator=evaluator).hint is None


def test_a_step_records_the_side_inputs_and_parameter_changes_that_it_consumed():
    evaluator = EventEvaluator()
    evaluator.params = updated(evaluator.params, {"force.user_weight": 1})
    first = evaluate(Sound(Vec3(1.0)), evaluator=evaluator).consumed
    assert [(each.name, each.value) for each in first] == [
        ("parameters", '{"force.user_weight": 1.0}'),
        ("Sound", '{"direction": [1.0, 0.0, 0.0]}'),
    ]
    assert evaluate(evaluator=evaluator).consumed == ()


def test_a_task_of_ones_own_is_loaded_by_name(tmp_path, monkeypatch):
    (tmp_path / "keep_back.py").write_text(
        "from icu_gaze.core.task import TaskProgress\n"
        "class KeepBack:\n"
        "    def step(self, percepts):\n"
        "        return [TaskProgress(id_, progress=-1, cause='near') for id_ in percepts.people]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    (event,) = evaluate(params={"task.plugin": "keep_back:KeepBack"}).events
    assert (event.cause, event.expression) == ("near", "negative")
    with pytest.raises(InputError, match=r"task\.plugin: cannot load 'keep_back:Keep'"):
        evaluate(params={"task.plugin": "keep_back:Keep"})


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("return {}['key']", r"KeyError\('key'\) at .*faulty_.*py:3"),
        ("return [1]", "must give TaskProgress"),
    ],
)
def test_a_faulty_task_is_named_and_the_head_carries_on(tmp_path, monkeypatch, body, fault):
    module = f"faulty_{len(body)}"
    (tmp_path / f"{module}.py").write_text(f"class Task:\n  def step(self, percepts):\n    {body}")
    monkeypatch.syspath_prepend(tmp_path)
    evaluator = EventEvaluator(updated(EvaluatorParams(), {"task.plugin": f"{module}:Task"}))
    assert evaluate(TaskProgress("user", progress=1), evaluator=evaluator).events
    assert re.search(fault, evaluator.fault)


def test_player_n_keeps_to_one_user_even_if_the_camera_knows_neither():
    evaluator = EventEvaluator(updated(EvaluatorParams(), {"study.condition": "player_n"}))
    evaluate(objects(box=Vec3(2.0)), evaluator=evaluator)
    steps = [evaluate(TaskProgress(user, "box", 0.5), evaluator=evaluator) for user in "abab"]
    assert [event.user for step in steps for event in step.events] == ["a", "a"]
