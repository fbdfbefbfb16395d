"""The tracker, on scripted people seen through a noisy camera."""

import math
from dataclasses import replace
from itertools import permutations
from random import Random

import pytest

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, Z_AXIS, Pose, Quat, Vec3
from icu_gaze.perception.tracking.assignment import assign
from icu_gaze.perception.tracking.detection import Detection, Sighting, SoundBearing
from icu_gaze.perception.tracking.params import TrackingParams
from icu_gaze.perception.tracking.tracker import Tracker

EYES = Vec3(0, 0, 1.4)
AHEAD = Vec3(2, 0, 1.6)


def camera(yaw=0.0, position=EYES):
    return Pose(position, Quat.about(Z_AXIS, yaw)) @ OPTICAL


def sighting(t, places, random, pose=None, noise_deg=0.3, **fields):
    pose = pose or camera()
    view = Sighting(t, "odom", pose, hfov=math.radians(70), vfov=math.radians(55))
    detections = []
    for place in places:
        if view.eccentricity(place) < 1:
            local = pose.local(place)
            x, y = (random.gauss(0, math.radians(noise_deg) * local.z) for _ in "xy")
            stretch = random.gauss(1, fields.get("range_error", 0) / 2)
            detections.append(Detection((local + Vec3(x, y, 0)) * stretch, **fields))
    random.shuffle(detections)
    return replace(view, detections=tuple(detections))


def watch(script, duration, rate=30, seed=0, pose=lambda t: None, tracker=None, **fields):
    tracker, random = tracker or Tracker(), Random(seed)
    times = (step / rate for step in range(round(duration * rate)))
    return [tracker.step(sighting(t, script(t), random, pose(t), **fields)) for t in times]


def ids(history):
    return {person.id for people in history for person in people.people}


def nearest(people, place):
    return min(people.people, key=lambda person: person.position.distance(place))


@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize("distance", [1, 3])
def test_a_still_person_shows_no_motion(rate, distance):
    history = watch(lambda t: [Vec3(distance, 0.2, 1.6)], 30, rate)
    assert max(people.people[0].velocity.norm() for people in history) < 0.15


def test_someone_out_of_view_does_not_take_over_a_neighbour_whose_distance_leaps():
    left, right = Vec3(1.1, 0.45, 1.4), Vec3(1, -0.35, 1.4)
    history = watch(
        lambda t: [left, right if t < 3 else EYES + (right - EYES) * 1.5],
        4,
        rate=12,
        pose=lambda t: camera(-0.4 * (t > 1)),
        range_error=0.05,
    )
    assert [p.id for p in history[-1].people if p.visible] == [nearest(history[0], right).id]
    assert len(history[-1].people) == 2


def test_someone_lost_at_the_edge_of_a_head_camera_is_remembered_until_it_looks_there():
    tracker, random, counts = Tracker(), Random(0), []
    for t in (step / 10 for step in range(80)):
        view = sighting(t, [AHEAD] * (t < 1), random, camera(0.52 * (t < 5)))
        counts.append(len(tracker.step(replace(view, on_head=True)).people))
    assert (counts[49], counts[-1]) == (1, 0)


@pytest.mark.parametrize("whom", [0, 1])
def test_a_detection_between_two_people_goes_to_the_one_who_was_looked_for(whom):
    tracker = Tracker()
    (*_, pair) = watch(lambda t: [AHEAD + Vec3(0, y, 0) for y in (-0.3, 0.3)], 1, tracker=tracker)
    sought = pair.people[whom].id
    people = tracker.step(sighting(1.8, [AHEAD], Random(0), follows=sought)).people
    assert [person.id for person in people if person.visible] == [sought]


@pytest.mark.parametrize("rate", [10, 30])
def test_velocity_follows_a_walker_who_starts_and_stops(rate):
    history = watch(lambda t: [Vec3(2.5, min(max(t - 3, -1), 1), 1.6)], 6, rate)
    for people in history:
        velocity = people.people[0].velocity
        if 2.3 <= people.stamp <= 4:
            assert velocity.distance(Vec3(0, 1, 0)) < 0.4
        elif people.stamp > 4.5:
            assert velocity.norm() < 0.15


def test_a_turning_camera_with_uneven_stamps_sees_no_motion():
    tracker, random = Tracker(), Random(1)
    for t in (step / 30 for step in range(300)):
        true, stamped = (camera(0.45 * math.sin(3 * s)) for s in (t + random.gauss(0, 0.008), t))
        seen = replace(sighting(t, [AHEAD], random, true, noise_deg=0.1), camera=stamped)
        (person,) = tracker.step(seen).people
        assert person.id == "person_1"
        assert person.velocity.norm() < 0.15


def test_a_robot_that_drives_past_sees_no_motion():
    def drive(t):
        position = Vec3(0, 0.5 * t - 2, 1.4)
        return camera((AHEAD - position).angles()[0], position)

    history = watch(lambda t: [AHEAD], 8, pose=drive, range_error=0.05)
    assert ids(history) == {"person_1"}
    assert max(people.people[0].velocity.norm() for people in history) < 0.15


def test_someone_the_head_turned_from_is_remembered_and_recognised():
    history = watch(lambda t: [AHEAD], 22, 10, pose=lambda t: camera(1.5 if 1 < t < 21 else 0))
    (remembered,), (again,) = history[200].people, history[-1].people
    assert not remembered.visible
    assert remembered.position.distance(AHEAD) < 0.05
    assert again.visible
    assert ids(history) == {"person_1"}


def test_memory_runs_out():
    tracker = Tracker(TrackingParams(memory=5))
    history = watch(lambda t: [AHEAD], 7, 10, pose=lambda t: camera(1.5 * (t > 1)), tracker=tracker)
    assert history[55].people
    assert not history[-1].people


def test_someone_who_walks_out_of_the_picture_has_left():
    assert not watch(lambda t: [Vec3(2, t, 1.6)], 4)[-1].people


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("rate", [10, 30])
def test_ids_survive_a_crossing_in_which_one_hides_the_other(seed, rate):
    def places(t):
        return Vec3(2.2, 0.8 * t - 1.2, 1.6), Vec3(2.7, 1.2 - 0.8 * t, 1.6)

    def seen(t):
        return places(t)[: 1 if abs(t - 1.5) < 0.25 else 2]

    history = watch(seen, 3, rate, seed, range_error=0.05)
    first, last = history[2], history[-1]
    for start, end in zip(places(first.stamp), places(last.stamp), strict=True):
        assert nearest(first, start).id == nearest(last, end).id
    assert len(ids(history)) == 2


@pytest.mark.parametrize("speed", [0, 1.2])
def test_an_id_survives_a_second_of_occlusion(speed):
    history = watch(lambda t: [] if 1 < t < 2.05 else [Vec3(3, speed * (t - 1.5), 1.6)], 3)
    assert ids(history) == {"person_1"}
    assert not history[58].people[0].visible
    assert history[-1].people[0].visible


def test_a_label_is_the_id_and_its_jump_is_no_motion():
    history = watch(lambda t: [Vec3(3, -1 if t < 1 else 1, 1.6)], 2, label="ada")
    assert ids(history) == {"ada"}
    assert max(people.people[0].velocity.norm() for people in history) < 0.15


def test_a_doubtful_detection_must_repeat():
    assert not ids(watch(lambda t: [AHEAD] if t < 0.05 else [], 1, doubtful=True))
    assert ids(watch(lambda t: [AHEAD], 1, doubtful=True))


def test_a_poster_in_an_ignore_zone_is_nobody():
    tracker = Tracker()
    assert watch(lambda t: [AHEAD], 1, tracker=tracker)[-1].people
    tracker.params = TrackingParams(ignore_zones=(9, 9, 9, 8, 8, 8, 2.5, -0.3, 1, 1.5, 0.3, 2))
    history = watch(lambda t: [AHEAD, Vec3(2, 1, 1.6)], 2, tracker=tracker)
    assert [round(person.position.y) for person in history[-1].people] == [1]


def test_an_incomplete_ignore_zone_is_refused():
    with pytest.raises(InputError, match="six numbers"):
        TrackingParams(ignore_zones=(1, 2, 3))


def test_old_sightings_and_impossible_positions_change_nothing():
    tracker = Tracker()
    latest = watch(lambda t: [AHEAD], 1, tracker=tracker)[-1]
    assert tracker.step(sighting(0.5, [Vec3(3, 1, 1)], Random(0))) == latest
    nowhere = Sighting(1.0, "odom", camera(), (Detection(Vec3(math.nan, 0, 1)),))
    assert tracker.step(nowhere).people[0].position == latest.people[0].position


@pytest.mark.parametrize(("turn", "looking"), [(0, True), (0.2, True), (0.6, False), (3, False)])
def test_looking_is_judged_towards_the_robots_eyes(turn, looking):
    aside = camera(-0.5, Vec3(0, 1.2, 1.4))
    facing = Quat.about(Z_AXIS, turn) @ Quat.facing(EYES - AHEAD)
    detection = Detection(aside.local(AHEAD), aside.orientation.inverse() @ facing)
    (person,) = Tracker().step(Sighting(0, "odom", aside, (detection,), robot_eyes=EYES)).people
    assert person.looking == looking


@pytest.mark.parametrize(("voice", "speaking"), [(None, True), (True, True), (False, False)])
def test_moving_lips_are_speech_unless_the_room_is_silent(voice, speaking):
    tracker = Tracker()
    for t in (step / 25 for step in range(50)):
        talker = Detection(Vec3(0, 0, 1), mouth=0.05 + 0.04 * math.sin(25 * t), label="talker")
        gaper = Detection(Vec3(1, 0, 1), mouth=0.2, label="gaper")
        people = tracker.step(Sighting(t, "odom", camera(), (talker, gaper), voice=voice)).people
    assert [person.speaking for person in people] == [speaking, False]


@pytest.mark.parametrize(
    ("bearing", "ages", "voice", "lips", "speakers"),
    [
        (0.02, [0.1], True, None, ["far"]),
        (0.18, [0.1], True, None, ["beside"]),
        (0.02, [0.1], True, True, ["beside"]),  # their lips explain it
        (0.02, [0.4, 0.1], None, None, ["far"]),
        (0.02, [0.1], None, None, []),  # a bang
        (0.02, [0.4, 0.1], False, None, []),  # a noise that is no voice
        (0.02, [0.9], True, None, []),
        (-0.5, [0.1], True, None, []),
    ],
)
def test_a_voice_is_that_of_whoever_stands_in_its_direction(bearing, ages, voice, lips, speakers):
    far = Detection(camera().local(Vec3(4, 0, 1.6)), label="far")
    beside = Detection(camera().local(Vec3(2, 0.4, 1.6)), label="beside", speaking=lips)
    sounds = tuple(SoundBearing(-age, None, Vec3.from_angles(bearing, 0)) for age in ages)
    seen = Sighting(0, "odom", camera(), (far, beside), voice=voice, sounds=sounds)
    assert [person.id for person in Tracker().step(seen).people if person.speaking] == speakers


@pytest.mark.parametrize("seed", range(40))
def test_assignment_is_as_cheap_as_trying_everything(seed):
    random = Random(seed)
    rows, columns, unpaired = random.randint(1, 4), random.randint(0, 4), 6
    costs = [
        [random.uniform(-5, 10) if random.random() < 0.8 else math.inf for _ in range(columns)]
        for _ in range(rows)
    ]

    def total(choice):
        return sum(unpaired if c is None else costs[r][c] for r, c in enumerate(choice))

    pairs = assign(costs, unpaired)
    best = min(map(total, permutations([*range(columns), *[None] * rows], rows)))
    assert len(set(pairs.values())) == len(pairs)
    assert total([pairs.get(row) for row in range(rows)]) == pytest.approx(best)


RED, BLUE = ((50, 60, 40),) * 3, ((30, 10, -50),) * 3


@pytest.mark.parametrize("label", ["", "ann"], ids=["from a camera", "from the simulator"])
@pytest.mark.parametrize(
    ("away", "clothes", "known"), [(60, RED, True), (100, RED, False), (5, BLUE, False)]
)
def test_only_a_returner_in_the_same_clothes_gets_the_old_id(label, away, clothes, known):
    tracker, random = Tracker(), Random(0)

    def visit(t, places, appearance=()):
        return ids([tracker.step(sighting(t, places, random, appearance=appearance, label=label))])

    first = visit(0, [AHEAD], RED)
    assert [visit(step / 2, []) for step in range(1, 2 * away)][-1] == set()
    (second,) = visit(away, [AHEAD + Vec3(1, 0.5, 0)], clothes)
    assert (second in first) == known


def test_two_in_the_same_clothes_are_not_told_apart_by_guessing():
    tracker, random = Tracker(), Random(0)
    both = [AHEAD, AHEAD + Vec3(0, 1, 0)]
    history = watch(lambda t: both if t < 1 else [], 5, 5, tracker=tracker, appearance=RED)
    assert not ids([tracker.step(sighting(6, [AHEAD], random, appearance=RED))]) & ids(history)
