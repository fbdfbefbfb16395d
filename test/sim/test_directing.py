"""Directing a scenario's people by hand."""

import pytest

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import People
from icu_gaze.head.profile import load_head
from icu_gaze.sim.directing import MOST_PEOPLE, Cue
from icu_gaze.sim.scenario_files import parse_scenario
from icu_gaze.sim.world import World, WorldParams

SCENARIO = {
    "duration": 4,
    "people": [{"id": "a", "path": [[0, 2, 1, 1.6], [4, 2, 1.4, 1.6]], "speaking": [[0, 4]]}],
    "objects": [{"id": "cup", "position": [1, 0, 1]}],
}


@pytest.fixture
def world():
    return World(load_head("bit"), parse_scenario(SCENARIO), WorldParams(), loop=True)


def seen_after(world, start, end):
    outputs = [each for step in range(10 * start, 10 * end) for each in world.advance(step / 10)]
    last = [each for each in outputs if isinstance(each, People)][-1]
    return {person.id: person for person in last.people if person.visible}


def test_someone_who_is_placed_walks_there_and_stays_through_the_next_lap(world):
    assert seen_after(world, 0, 1)["a"].speaking
    world.director.direct(Cue("place", "a", Vec3(1, -2, 1.6)), 1)
    world.advance(1.1)
    assert world.director.actors(1.1)[0].position.y > 0
    person = seen_after(world, 2, 6)["a"]
    assert person.position.distance(Vec3(1, -2, 1.6)) < 0.05
    assert not person.speaking


def test_a_newcomers_look_wave_and_speech_go_through_the_tracker(world):
    for cue in (Cue("place", "b", Vec3(2, -1, 1.6)), Cue("wave", "b", on=True)):
        world.director.direct(cue, 0)
    world.director.direct(Cue("speak", "b", on=True), 0)
    person = seen_after(world, 0, 3)["b"]
    assert (person.looking, person.waving, person.speaking) == (True, True, True)
    for action in ("look", "wave", "speak"):
        world.director.direct(Cue(action, "b", on=False), 3)
    person = seen_after(world, 3, 7)["b"]
    assert (person.looking, person.waving, person.speaking) == (False, False, False)


def test_a_reset_brings_back_the_script(world):
    world.director.direct(Cue("remove", "a"), 0)
    world.director.direct(Cue("place", "b", Vec3(2, -1, 1.6)), 0)
    assert seen_after(world, 0, 2).keys() == {"b"}
    world.director.direct(Cue("reset"), 2)
    assert seen_after(world, 2, 4).keys() == {"a"}


@pytest.mark.parametrize(
    ("cue", "reason"),
    [
        (("wave", "aa"), "unknown person 'aa'"),
        (("remove", ""), "needs a person's id"),
        (("place", "cup"), "is an object's id"),
        (("place", "b", Vec3(1e6, 0, 0)), "over 100 m away"),
    ],
)
def test_a_bad_cue_is_refused(world, cue, reason):
    with pytest.raises(InputError, match=reason):
        world.director.direct(Cue(*cue), 0)


def test_the_room_holds_only_so_many(world):
    for number in range(MOST_PEOPLE - 1):
        world.director.direct(Cue("place", f"p{number}", Vec3(2, number, 1.6)), 0)
    with pytest.raises(InputError, match="no room"):
        world.director.direct(Cue("place", "one more", Vec3(3, 0, 1.6)), 0)


def test_a_newcomer_is_not_put_where_the_script_will_bring_someone(world):
    world.director.direct(Cue("place", "b", Vec3(2, 1.5, 1.6)), 0)
    scripted, newcomer = world.director.actors(4)
    assert 0.5 < newcomer.position.distance(scripted.position) < 1.2
