import math
from statistics import pstdev

import pytest
from support.scenes import ALWAYS, person, thing, watch

from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError
from icu_gaze.core.people import People
from icu_gaze.core.requests import Speech
from icu_gaze.head.profile import load_head
from icu_gaze.sim.scenario_files import load_scenario, parse_scenario
from icu_gaze.sim.world import World, WorldParams


@pytest.mark.parametrize("path", sorted((share() / "config" / "scenarios").iterdir()), ids=str)
def test_every_bundled_scenario_loads_by_its_name(path):
    assert load_scenario(path.stem).people


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("durration: 5", "unknown key 'durration'; the nearest valid name is 'duration'"),
        ("people: []", "duration is missing"),
        ("duration: 5\nduration: 6", "line 2: 'duration' is given twice"),
        ("duration: [5", "not valid YAML"),
        ("", "the file is empty"),
        ("[5]", "must hold 'key: value' pairs"),
        ("{duration: 5, version: 2}", "a later release wrote this file"),
        ("{duration: 5, camera: {mount: neck}}", "camera.mount must be fixed or head"),
        ("{duration: 5, people: [{id: a, wavin: []}]}", "nearest valid name is 'waving'"),
        ("{duration: 5, people: [{id: a}]}", r"people\[0\].path or position must be given"),
        ("{duration: 5, people: [{id: a, path: [[0, 1, 2]]}]}", r"must be \[t, x, y, z\]"),
        ("{duration: 5, people: [{id: a, position: [1, .nan, 2]}]}", "list of numbers"),
        ("{duration: 5, base: {path: [[1, 0, 0, 0], [1, 1, 0, 0]]}}", "must have rising times"),
        ("{duration: 5, robot_speaking: [[3, 2]]}", "must end after it starts"),
        ("{duration: 5, task_progress: [{t: 1, user: b}]}", "user names an unknown id 'b'"),
        ("{duration: 5, objects: [&o {id: a, position: [1, 1, 1]}, *o]}", "'a' is given twice"),
    ],
)
def test_a_mistake_is_reported_with_the_file_and_the_cause(tmp_path, text, reason):
    path = tmp_path / "mine.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=f"mine.yaml: .*{reason}"):
        load_scenario(path)


def test_a_file_opens_as_windows_saves_it(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes("duration: 5\r\ncamera: {latency: 1e-1}\r\n".encode("utf-8-sig"))
    assert load_scenario(path).camera.latency == 0.1


def test_people_are_present_from_their_first_time_to_their_last():
    decisions = watch(8, person("a", path=[[2, 1, 0, 1.6], [4, 1, 0, 1.6]]))
    present = [d.t for d in decisions if any(p.visible for p in d.events.people)]
    assert present[0] == pytest.approx(2)
    assert 4 <= present[-1] <= 4.6


def test_detections_come_late_and_noisy_yet_a_still_person_raises_no_motion():
    decisions = watch(20, person("a", 2), camera={"latency": 0.15, "noise_deg": 0.3})
    assert {round(d.t - d.focus.stamp, 6) for d in decisions} == {0.15}
    assert 0 < pstdev(d.events.people[0].position.y for d in decisions) < 2 * math.radians(0.3)
    assert not [event for d in decisions[30:] for event in d.events.events]


def test_the_robots_own_motion_causes_no_event():
    decisions = watch(
        12,
        person("a", 4, 0.5),
        camera={"mount": "head", "latency": 0.15},
        base={"path": [[0, 0, 0, 0], [12, 2, 0, 0.4]]},
        objects=[thing("cup", 4, -1)],
    )
    assert any(d.events.people for d in decisions)
    assert not [e for d in decisions for e in d.events.events if e.cause == "motion"]


def test_a_looping_world_plays_its_script_again_on_the_running_clock():
    scenario = parse_scenario(
        {"duration": 4, "people": [person("a", looking=ALWAYS)], "speech": [{"from": 1, "to": 2}]}
    )
    world = World(load_head("bit"), scenario, WorldParams(), start=100, loop=True)
    outputs = [each for tenth in range(100) for each in world.advance(100 + tenth / 10)]
    ends = [each.expected_end for each in outputs if isinstance(each, Speech) and each.speaking]
    assert ends == [102, 106, 110]
    assert all(each.people for each in outputs if isinstance(each, People))


def test_the_puzzles_stand_ins_keep_their_hands_still():
    """The game would take a hand that rises for a reach, and the air would begin to run out."""
    world = World(load_head("bit"), load_scenario("players"), WorldParams())
    seen = [each for step in range(30) for each in world.advance(step / 30)]
    people = [one for each in seen if isinstance(each, People) for one in each.people]
    speeds = [hand.velocity.norm() for one in people for hand in one.hands]
    assert max(speeds) < 0.1
