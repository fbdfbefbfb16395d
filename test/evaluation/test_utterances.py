"""Whom speech is for."""

import math
from random import Random

import pytest
from support.bags import rows

from icu_gaze import Conversation, People, Person, Pipeline, Pose, Quat, Vec3, load_head
from icu_gaze.cli.main import main

HEAD = load_head()
EYES = HEAD.face_in_root.position
EVA, SAM = EYES + Vec3(1.5, 0, 0), EYES + Vec3(1.5, 0.8, 0)


def eva(turn_deg, speaking):
    """A positive turn is toward Sam, who stands at her side."""
    facing = Quat.facing(Vec3.from_angles(math.pi - math.radians(turn_deg), 0))
    return Person("eva", EVA, orientation=facing, looking=abs(turn_deg) < 18, speaking=speaking)


def heard(script, friend=True, pipeline=None, start=0):
    """Each part of the script is Eva's turn, whether she speaks, and for how many seconds."""
    pipeline, steps = pipeline or Pipeline(HEAD), []
    for turn, speaking, seconds in script:
        for _ in range(round(30 * seconds)):
            people = eva(turn, speaking), *[Person("sam", SAM)] * friend
            seen = People(start + len(steps) / 30, "odom", people)
            steps.append(pipeline.decide(seen, HEAD.rest, Pose())[0])
    return steps


def ended(steps):
    return [each for events in steps for each in events.utterances if each.has_ended]


def test_an_utterance_is_reported_once_within_a_third_of_a_second_and_estimated_meanwhile():
    steps = heard([(0, False, 1), (0, True, 2), (0, False, 1)])
    (said,) = ended(steps)
    assert (said.person, said.start, said.end) == ("eva", 1, pytest.approx(3, abs=0.04))
    assert said.stamp < 3.3
    assert said.to_robot > 0.8
    assert all(events.utterances[0].to_robot > 0.5 for events in steps[30:90])
    assert all(events.addressing == ("eva",) for events in steps[30:90])


@pytest.mark.parametrize("turn", [30, 45, 90])
@pytest.mark.parametrize("has_just_answered", [False, True])
def test_someone_turned_toward_a_friend_does_not_address_the_robot(turn, has_just_answered):
    pipeline = Pipeline(HEAD)
    heard([(0, False, 1), (0, True, 2)], pipeline=pipeline)
    pipeline.tell(Conversation("speaking" if has_just_answered else "idle", "eva"))
    heard([(0, False, 3)], pipeline=pipeline, start=3)
    pipeline.tell(Conversation("listening" if has_just_answered else "idle", "eva"))
    steps = heard([(turn, True, 2), (turn, False, 1)], pipeline=pipeline, start=6)
    assert not any(events.addressing for events in steps)
    assert ended(steps)[-1].to_robot < 0.4


@pytest.mark.parametrize("turn", [0, 45, -90])
def test_someone_alone_with_the_robot_talks_to_it_wherever_they_look(turn):
    (said,) = ended(heard([(turn, True, 2), (turn, False, 1)], friend=False))
    assert said.to_robot > 0.9


def test_whoever_the_robot_spoke_to_answers_it_though_they_look_away():
    answer, pipeline = [(-40, True, 2), (-40, False, 1)], Pipeline(HEAD)
    assert ended(heard(answer))[0].to_robot < 0.5
    pipeline.tell(Conversation("listening", "eva"))
    assert ended(heard(answer, pipeline=pipeline))[0].to_robot > 0.5


@pytest.mark.parametrize("seed", range(5))
def test_utterances_cover_all_speech_and_never_overlap(seed):
    random = Random(seed)
    script = [(random.uniform(-90, 90), random.random() < 0.5, random.random()) for _ in range(30)]
    steps = heard([*script, (0, False, 1)])
    said = ended(steps)
    assert all(0 <= each.to_robot <= 1 and each.stamp - each.end < 0.3 for each in said)
    for events in steps:
        covering = sum(each.start <= events.stamp <= each.end for each in said)
        assert events.people[0].speaking <= covering <= 1


def test_a_table_simulates_looks_at_people_and_things(tmp_path, caplog):
    (table := tmp_path / "table.csv").write_text(
        "person,start,end,behaviour,target\n"
        "Eva,0,3,looking,robot\nEva,1,3,speaking,\n"
        "Eva,3,7,looking,Sam\nEva,4,6,speaking,\n"
        "Sam,0,8,looking,table\n"
    )
    assert main(["simulate", str(table), "--out", str(tmp_path / "run")]) == 0
    first, second = rows(tmp_path / "run/utterances.csv")
    assert (float(first["start"]), float(first["end"])) == (1, pytest.approx(3.1, abs=0.11))
    assert float(first["to_robot"]) > 0.8 > 0.2 > float(second["to_robot"])
    assert caplog.messages == ["taking these for things, as no row has them: table"]
