import pytest
from support.scenes import ALWAYS, at, person, watch

from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Person
from icu_gaze.core.requests import CancelLook, LookAt

HERE, THERE = Vec3(1.0, 1.0), Vec3(1.0, -1.0)


@pytest.fixture
def command():
    attention, times = SelectiveAttention(), iter(range(1000))

    def step(*requests, people=(Person("a", THERE),)):  # noqa: B008
        for request in requests:
            attention.inbox.put(request)
        focus = attention.step(Events(next(times), "odom", Pose(), Pose(), people=people))
        return focus, {id_: str(each) for id_, each in attention.commands.outcomes.items()}

    return step


def test_a_commanded_look_is_steady_through_everything_and_then_autonomy_returns():
    talker = person("a", looking=ALWAYS, speaking=ALWAYS)
    runner = person("b", path=[[6, 3, -3, 1.6], [8, 3, 3, 1.6]])
    decisions = watch(14, talker, runner, look_at=[[5, 10, 1, 0.3, 1.2]])
    during = {(d.focus.kind, d.focus.position, d.focus.averted) for d in decisions[50:100]}
    assert during == {("commanded", Vec3(1, 0.3, 1.2), False)}
    assert at(decisions, 10).target == "a"


def test_a_hold_lasts_until_it_is_cancelled_and_a_glance_ends_by_itself(command):
    command(LookAt("hold", HERE))
    assert {command()[0].head_alignment for _ in range(100)} == {1.0}
    focus, outcomes = command(CancelLook("hold"))
    assert (focus.kind, outcomes) == ("spontaneous", {"hold": "cancelled"})
    assert command(LookAt("glance", HERE, glance=True))[0].head_alignment == 0
    assert command()[1] == {"glance": "done"}


def test_a_look_gives_way_only_to_one_of_at_least_its_priority(command):
    command(LookAt("first", HERE, priority=1))
    focus, outcomes = command(LookAt("low", THERE))
    assert (focus.position, outcomes) == (HERE, {"low": "outranked"})
    focus, outcomes = command(LookAt("equal", THERE, priority=1))
    assert (focus.position, outcomes) == (THERE, {"first": "replaced"})


def test_a_look_at_a_person_follows_them_and_is_lost_with_them(command):
    assert command(LookAt("a", target="a"))[0].position == THERE
    assert command(people=(Person("a", HERE),))[0].position == HERE
    assert command(people=())[1] == {"a": "lost"}


def test_a_look_at_nobody_known_leaves_the_running_one_alone(command):
    refusal = "refused: unknown target 'stranger'; the nearest valid name is 'a'"
    refusal += "; the valid ones are a"
    command(LookAt("first", HERE))
    focus, outcomes = command(LookAt("second", target="stranger"))
    assert (focus.position, outcomes) == (HERE, {"second": refusal})
