import math
from itertools import combinations, pairwise

import pytest
from expression.stage import TICK, Stage

from icu_gaze.core.emotions import Affect

COMPANY = {"in_company": True}
PERSON = {"is_person": True, **COMPANY}
LAYERS = {
    "blink.enabled": "left_lid",
    "breathing.enabled": "neck_tilt",
    "fixation.enabled": "left_eye_pan",
}


def spread(values):
    return max(values) - min(values)


def commanded(stage, seconds):
    rows = stage.watch(seconds, lambda: dict(stage.servos.commanded))
    return {name: [row[name] for row in rows] for name in rows[0]}


def count_blinks(lids):
    return sum(a <= 1 < b for a, b in pairwise(lids))


def test_a_change_of_target_brings_a_blink_and_raised_brows():
    stage = Stage(changes={"blink.rest_rate": 0}).look(-15, **PERSON)
    stage.watch(3)
    assert count_blinks(commanded(stage.change(since=stage.t), 2)["left_lid"]) == 0
    joints = commanded(stage.look(15, **PERSON), 1.2)
    assert count_blinks(joints["left_lid"][:10]) == 1
    assert max(joints["left_brow"]) > 0.25
    assert joints["left_brow"][-1] == 0


def test_under_the_published_rule_every_change_blinks_and_nothing_else_does():
    stage, lids = Stage(changes={"blink.human_rate": False}), []
    for i in range(10):
        lids += commanded(stage.look(2 * i, **PERSON), 0.5)["left_lid"]
    assert count_blinks(lids + commanded(stage, 10)["left_lid"]) == 10


def test_larger_shifts_bring_more_blinks():
    def blinks_on_shifts(degrees):
        stage, count = Stage(), 0
        for i in range(20):
            lids = commanded(stage.look(degrees * (i % 2), **COMPANY), 3)["left_lid"]
            count += count_blinks(lids[:6])
        return count

    assert blinks_on_shifts(40) > 2 * blinks_on_shifts(3)


def test_a_blink_has_a_human_length_and_opens_more_slowly_than_it_shuts():
    stage = Stage(changes={"blink.human_rate": False, "face.lids_follow_eyes": False})
    lids = commanded(stage.look(0, **PERSON), 1)["left_lid"]
    moving = [i for i, lid in enumerate(lids) if lid > 1e-6]
    assert max(lids) == pytest.approx(stage.head.lids[0].low, rel=0.02)
    assert len(moving) * TICK == pytest.approx(0.19, abs=TICK)
    assert lids.index(max(lids)) / len(moving) == pytest.approx(1 / 3, abs=0.05)


def test_the_lids_follow_the_eyes_up_and_down():
    def lid(pitch):
        stage = Stage().look(0, pitch, head_alignment=0.0)
        return commanded(stage, 1)["left_lid"][-1]

    assert lid(-20) > 0.2 > abs(lid(0))
    assert lid(20) < -0.05


def test_each_expression_has_its_own_face_that_grows_with_intensity():
    def face(expression, intensity):
        stage = Stage().look(0, expression=expression, intensity=intensity)
        stage.watch(1.5)
        assert stage.error() < 0.1
        return [stage.servos.positions[name] for name in ("left_lid", "left_brow", "left_whiskers")]

    (_, pleased, smile), (_, frown, droop) = face("positive", 1), face("negative", 1)
    assert min(pleased, smile) > 0.15
    assert max(frown, droop) < -0.3
    assert face("surprise", 1)[0] < -0.3
    assert face("negative", 0.5)[1:] == pytest.approx([frown / 2, droop / 2])
    assert face("neutral", 1) == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_head_without_a_face_shows_emotion_by_posture():
    def pitch(expression, changes=None):
        stage = Stage("bit_pan_tilt", changes).look(20, expression=expression, intensity=1.0)
        stage.watch(1.5)
        return stage.head_angles()[1]

    assert pitch("negative") < -8 < 2 < pitch("positive")
    assert pitch("negative", {"posture.enabled": False}) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("gesture", "moved", "still"),
    [("nod", "neck_tilt", "neck_pan"), ("shake", "neck_pan", "neck_tilt")],
)
def test_the_eyes_stay_on_target_through_a_gesture_which_is_made_once(gesture, moved, still):
    stage = Stage().look(20)
    stage.watch(2)
    stage.change(gesture=gesture)
    seen = stage.watch(1.5, lambda: (stage.degrees(moved), stage.degrees(still), stage.error()))
    swing, other, errors = zip(*seen, strict=True)
    assert spread(swing) > 5
    assert spread(other) < 1e-6
    assert max(errors) < 0.3
    assert spread(commanded(stage, 1)[moved]) == 0


def test_a_posture_neither_adds_up_over_shifts_nor_outlasts_its_expression():
    stage, pitches = Stage(), []
    for yaw, expression in ((0, "negative"), (3, "negative"), (6, "neutral")):
        stage.look(yaw, expression=expression, intensity=1.0).watch(1.5)
        pitches.append(stage.head_angles()[1])
    assert pitches == pytest.approx([-11.2, -11.2, 0], abs=0.7)


def test_gestures_can_be_turned_off():
    stage = Stage(changes={"gesture.enabled": False}).look(0, gesture="nod")
    assert spread(commanded(stage, 1)["neck_tilt"]) < 1e-9


@pytest.mark.parametrize("head", ["bit", "bit_pan_tilt"])
def test_the_gaze_stays_on_target_while_it_breathes_and_blinks(head):
    stage = Stage(head).look(20, **COMPANY)
    stage.watch(2)
    assert max(stage.watch(6, stage.error)) < 0.1


def test_fixation_visits_both_eyes_and_the_mouth():
    stage = Stage().look(0, distance=1.0, **PERSON)
    yaws, pitches = zip(*stage.watch(25, stage.gaze_angles), strict=True)
    assert (min(yaws), max(yaws), min(pitches)) == pytest.approx((-1.7, 1.7, -4), abs=0.3)


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layer_works_alone_and_can_be_turned_off(layer):
    stage = Stage(changes={name: name == layer for name in LAYERS}).look(0, **PERSON)
    stage.watch(1)
    joints = commanded(stage, 8)
    visible = {"left_lid": 1, "neck_tilt": 0.01, "left_eye_pan": 0.01}
    assert [name for name in visible if spread(joints[name]) > visible[name]] == [LAYERS[layer]]


def test_the_signs_of_life_rest_in_an_empty_room():
    stage = Stage().look(0, **COMPANY)
    stage.watch(3)
    stage.change(in_company=False).watch(3)
    assert len(set(stage.watch(10, lambda: stage.sent))) == 1


def test_a_head_at_rest_seldom_plans_but_answers_at_once():
    stage = Stage().look(0)
    stage.watch(3)
    plans = stage.watch(2, lambda: stage.sent)
    assert len(set(map(id, plans))) <= 11
    stage.look(20).tick()
    assert stage.sent != plans[-1]


def test_a_seed_fixes_every_command():
    def commands(seed):
        return commanded(Stage(changes={"seed": seed}).look(10, **PERSON), 8)

    assert commands(1) == commands(1) != commands(2)


def test_each_basic_emotion_has_its_own_face_and_the_posture_shows_how_strong_it_is():
    def pose(basic, intensity=1.0, mood=0.0):
        stage = Stage().look(0, affect=Affect(basic, basic, intensity, mood))
        stage.watch(2)
        assert stage.error() < 0.3
        head = stage.head
        face = [stage.servos.positions[f[0].joint] for f in (head.lids, head.brows, head.whiskers)]
        return face, stage.head_angles()[1]

    faces = [
        pose(basic)[0] for basic in ("joy", "sadness", "anger", "fear", "surprise", "disgust", "")
    ]
    assert min(math.dist(one, other) for one, other in combinations(faces, 2)) > 0.25
    assert (
        pose("sadness")[1] < pose("sadness", 0.4)[1] < pose("", mood=-0.5)[1] < 0 < pose("joy")[1]
    )
