import math
from dataclasses import fields, is_dataclass, replace
from random import Random
from types import SimpleNamespace, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from support.messages import trajectory_to_message

from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Engagement, Events, Pointing, Utterance
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.core.requests import Conversation, Speech
from icu_gaze.core.signals import Signal
from icu_gaze.core.task import Hint, Objects, TaskProgress
from icu_gaze.experiments.puzzle.state import PuzzleState
from icu_gaze.head.trajectory import Point, Trajectory
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.joints import trajectory_from_message
from icu_gaze.ros.runtime.messages import from_bytes, read_fast, to_bytes, to_message, to_time


def over_the_wire(value):
    message = to_message(value)
    return read(deserialize_message(serialize_message(message), type(message)), type(value))


def any_value(hint, random):
    origin, args = get_origin(hint), get_args(hint)
    if origin is Literal:
        return random.choice(args)
    if origin in (Union, UnionType):
        return random.choice([None, any_value(args[0], random)])
    if origin is tuple:
        return tuple(any_value(args[0], random) for _ in range(random.randrange(3)))
    if hint is Signal:
        return Signal(0.5, "odom", "arm", stage="resolution", position=Vec3(1.0), emotion="pride")
    if hint is Conversation:
        return Conversation("thinking", "a")
    if is_dataclass(hint) or hint in (Pose, Vec3):
        return hint(*(any_value(each, random) for each in get_type_hints(hint).values()))
    simple = {
        float: random.randrange(64) / 64,
        int: random.randrange(2),
        bool: random.random() < 0.5,
        str: random.choice(["", "a", "é 人"]),
        Quat: Quat.from_rpy(random.random(), 1, 2),
    }
    return simple[hint]


@pytest.mark.parametrize(
    "kind",
    [
        People,
        Events,
        Focus,
        Objects,
        TaskProgress,
        Speech,
        Engagement,
        PuzzleState,
        Utterance,
        Pointing,
    ],
)
def test_every_value_survives_the_wire(kind):
    random = Random(0)
    own_topics = {Focus: {"role": "", "conversation": Conversation()}, Events: {"addressing": ()}}
    own_topics[Events] |= {"utterances": (), "pointing": ()}
    own_topics[People] = {"unseen_voice": None}
    apart = own_topics.get(kind, {})
    for _ in range(30):
        value = any_value(kind, random)
        value = replace(value, **apart)
        assert over_the_wire(value) == value
    on_wire = {*to_message(value).get_fields_and_field_types(), "stamp", "frame", *apart}
    assert {field.name for field in fields(kind)} <= on_wire


def test_a_stamp_of_today_survives_bit_for_bit():
    random = Random(0)
    for stamp in (1.8e9 + random.uniform(0, 1e6) for _ in range(500)):
        assert seconds(to_time(stamp)) == stamp


def test_ints_and_numpy_numbers_arrive_as_what_they_were():
    person = Person("a", Vec3(1, np.float32(0.5), np.int64(2)), looking=np.bool_(True))
    assert over_the_wire(person) == Person("a", Vec3(1.0, 0.5, 2.0), looking=True)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"position": Vec3(math.nan)}, "people: position: nan is not a usable number"),
        ({"velocity": Vec3(math.inf)}, "velocity: inf"),
        ({"orientation": Quat(0, 0, 0, 0)}, "not a rotation"),
    ],
)
def test_a_bad_number_is_refused_by_its_place(changes, reason):
    with pytest.raises(InputError, match=reason):
        over_the_wire(People(0, "odom", (replace(Person("a", Vec3()), **changes),)))


def test_a_misspelt_word_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="nearest valid name is 'correct'"):
        over_the_wire(TaskProgress(verdict="corect"))


def test_a_field_that_an_older_message_lacks_keeps_its_default():
    assert read(SimpleNamespace(object="box"), Hint) == Hint("", "box")


@pytest.mark.parametrize("kind", [People, Events, Focus])
def test_bytes_made_and_read_directly_agree_with_those_of_ros(kind):
    random = Random(1)
    for _ in range(100):
        message = to_message(value := any_value(kind, random))
        assert deserialize_message(to_bytes(value), type(message)) == message
        assert read_fast(serialize_message(message), kind) == read(message, kind)


def test_bytes_with_a_flaw_are_left_to_the_reader_that_names_it():
    whole = to_bytes(People(1.0, "odom", (Person("a", Vec3(1, 2, 3)),)))
    assert not any(read_fast(whole[:length], People) for length in range(len(whole)))
    tilted = Person("a", Vec3(), orientation=Quat(0, 0, 0, 2))
    assert from_bytes(to_bytes(People(0, "", (tilted,))), People).people[0].orientation == Quat()
    with pytest.raises(InputError, match="people: position: nan"):
        from_bytes(to_bytes(People(0, "", (Person("a", Vec3(math.nan)),))), People)


def test_a_trajectory_survives_its_bytes_whatever_the_lengths_of_the_names():
    random = Random(0)
    for count in range(1, 9):
        joints = tuple("é" + "j" * random.randrange(9) for _ in range(count))
        row = tuple(random.random() for _ in joints)
        points = Point(0.25, row), Point(0.5, row, row), Point(1.5, row, row, row)
        trajectory = Trajectory(joints, points, 1.8e9 + 0.5)
        assert trajectory_from_message(trajectory_to_message(trajectory)) == trajectory
