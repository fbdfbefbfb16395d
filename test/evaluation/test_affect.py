from random import Random

import pytest
from support.scenes import ALWAYS, at, person, thing, watch

from icu_gaze.core.emotions import BASIC, Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.task import TaskProgress
from icu_gaze.evaluation.affect.emotivector import Emotivector, EmotivectorParams
from icu_gaze.evaluation.affect.feelings import AffectParams, Feelings


def wait(feelings, seconds, rate=10):
    for _ in range(round(seconds * rate)):
        feelings.step(1 / rate, goals_unmet=False)


def after(expected, outcome, rate=10):
    feelings = Feelings(AffectParams())
    feelings.appraise(TaskProgress("a", progress=expected))
    wait(feelings, 2, rate)
    feelings.appraise(TaskProgress("a", progress=outcome, done=True, verdict="correct"))
    return feelings.state()


@pytest.mark.parametrize(
    ("expected", "outcome", "sensation", "emotion"),
    [
        (0.4, 1.0, "expected reward, better", "joy"),
        (0.6, 0.6, "expected reward, as predicted", "satisfaction"),
        (0.8, -0.3, "expected reward, worse", "disappointment"),
        (0.0, 0.6, "expected nothing, better", "gratitude"),
        (0.0, 0.0, "expected nothing, as predicted", ""),
        (0.0, -0.6, "expected nothing, worse", "distress"),
        (-0.6, 0.3, "expected punishment, better", "relief"),
        (-0.6, -0.6, "expected punishment, as predicted", "fear_confirmed"),
        (-0.4, -1.0, "expected punishment, worse", "reproach"),
    ],
)
def test_each_of_the_nine_sensations(expected, outcome, sensation, emotion):
    felt = after(expected, outcome)
    assert (felt.sensation, felt.emotion) == (sensation, emotion)


def test_the_same_outcome_is_felt_by_what_was_expected():
    assert [after(expected, 0.3).emotion for expected in (1.0, 0.3, 0.0, -0.6)] == [
        "disappointment",
        "satisfaction",
        "gratitude",
        "relief",
    ]


def test_feelings_do_not_depend_on_the_frame_rate():
    assert after(0.4, 1, rate=5).intensity == pytest.approx(after(0.4, 1, 60).intensity, abs=0.01)


def test_surprise_and_goal_salience_follow_their_formulas():
    emotivector = Emotivector()
    emotivector.prediction = 0.2
    sensation = emotivector.sense(0.7, EmotivectorParams())
    assert (sensation.surprise, sensation.goal_salience) == pytest.approx((0.25, 0.64 - 0.09))


def test_erratic_outcomes_widen_the_tolerance():
    emotivector, params = Emotivector(), EmotivectorParams()
    for outcome in (1, -1) * 10:
        emotivector.sense(outcome, params)
        emotivector.step(1.0, params)
    assert emotivector.sense(emotivector.prediction + 0.5, params).outcome == "as predicted"


def test_emotions_fade_and_build_a_mood_that_amplifies_its_own_sign():
    def joy_after(mood_maker):
        feelings = Feelings(AffectParams())
        for _ in range(15 if mood_maker else 0):
            feelings.feel(Emotion(mood_maker))
            wait(feelings, 2)
        wait(feelings, 20)
        assert feelings.state().emotion == ""
        feelings.feel(Emotion("joy", 0.5))
        return feelings.state()

    good, neutral, bad = map(joy_after, ("pride", None, "shame"))
    assert good.mood > 0.1 > neutral.mood > -0.1 > bad.mood
    assert good.intensity > bad.intensity == 0.5 > neutral.intensity


def test_all_22_occ_emotions_and_the_six_basic_ones_can_be_caused_by_name():
    occ = (
        "Happy-for Gloating Joy Pride Admiration Love Hope Satisfaction Relief Gratification "
        "Gratitude Resentment Pity Distress Shame Disappointment Remorse Anger Reproach Hate Fear "
        "Fear-confirmed"
    )
    basics = [BASIC[Emotion(name).name] for name in occ.split()]
    assert basics == ["joy"] * 11 + ["sadness"] * 6 + ["anger"] * 3 + ["fear"] * 2
    assert all(BASIC[name] == name for name in ("sadness", "surprise", "disgust"))
    with pytest.raises(InputError, match="nearest valid name is 'relief'"):
        Emotion("releif")


def test_whatever_happens_intensity_and_mood_stay_in_range():
    random, feelings = Random(0), Feelings(AffectParams())
    for _ in range(3000):
        feelings.feel(Emotion(random.choice(list(BASIC)), random.random()))
        feelings.appraise(TaskProgress("a", "", random.uniform(-1, 1), random.random() < 0.5))
        feelings.step(random.random() / 2, goals_unmet=True)
        assert 0 <= feelings.state().intensity <= 1
        assert -1 <= feelings.state().mood <= 1


@pytest.mark.parametrize("preset", [None, "paper"])
def test_it_despairs_while_nothing_advances_and_recovers_at_progress(preset):
    acts = [
        {"t": 0, "hint": {"object": "cup"}},
        {"t": 50, "user": "a", "object": "cup", "progress": 0.8, "done": True},
    ]
    decisions = watch(60, person("a"), objects=[thing("cup")], task_progress=acts, preset=preset)
    felt = [at(decisions, t).affect for t in (15, 30, 45, 55)]
    assert [each.emotion == "despair" for each in felt] == [False, True, True, False]
    assert felt[1].intensity < felt[2].intensity == 1


def test_company_alone_causes_no_emotion():
    decisions = watch(50, person("a", looking=[[0, 20]], speaking=ALWAYS))
    assert {(d.focus.affect.emotion, d.focus.affect.mood) for d in decisions} == {("", 0)}


def test_approval_is_not_hidden_by_sadness():
    decisions = watch(
        4,
        person("a"),
        emotions=[{"t": 1, "name": "distress"}],
        task_progress=[{"t": 2, "user": "a", "progress": 0.2}],
    )
    assert [at(decisions, t).shown[0] for t in (1.5, 2.5)] == ["sadness", "positive"]
