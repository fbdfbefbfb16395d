"""A subset of the accuracy benchmark, and what must hold of posters, returners and the dark."""

import math
from dataclasses import replace
from itertools import cycle, islice

import cv2
import numpy as np
import pytest

from benchmarks.perception import accuracy, gestures
from icu_gaze import Camera, Frame, Perceiver, PerceptionParams, Pose, Quat, updated
from icu_gaze.core.geometry import OPTICAL, Y_AXIS
from icu_gaze.perception.video.warp import warped

THREE = "video/face-demographics-walking-and-pause.gif"


def filmed(images, fps):
    for index, image in enumerate(images):
        yield Frame(
            index / fps, image, Camera.from_fov(*image.shape[1::-1], math.radians(70)), OPTICAL
        )


def to_and_fro(frames, count):
    images = [frame.image for frame in frames]
    return list(islice(cycle(images + images[-2:0:-1]), count))


def ids(history):
    return {person.id for _, people in history for person in people}


@pytest.mark.parametrize(
    "name",
    ["a02_s02_e02", "a02_s04_e02", "a03_s05_e01", "a13_s03_e01", "a15_s05_e01", "a16_s01_e01"],
)
def test_a_wave_is_seen_in_time_and_a_clap_a_call_or_a_drink_is_nothing(data, models, name):
    (path,) = gestures.clips(data, name)
    reading = gestures.read(path, gestures.sightings(path, models))
    assert not reading.pointing
    assert reading.delay <= 1.5 if reading.is_wave else not (reading.waving or reading.hand_raised)


def test_passers_by_are_found_and_keep_their_ids(data, models):
    """Which of two who cross is lost changes with a pixel's rounding, so these leave room."""
    score = accuracy.street(data, "MOT16-09", models)
    print(score)
    assert score.near_found >= 0.8
    assert score.on_nobody <= 0.08
    assert score.right_id >= 0.75


@pytest.mark.parametrize("turn", [0, 0.2], ids=["fixed camera", "turning camera"])
def test_a_poster_stops_being_a_person_and_stays_so(watch, clip, turn):
    (poster,) = islice(clip("video/no.mkv"), 1)
    noise = np.random.default_rng(0)

    def frame(t):
        pose = Pose(orientation=Quat.about(Y_AXIS, turn * math.sin(t)))
        image = warped(poster.image, poster.camera, 2, poster.camera, pose)
        image = cv2.add(image, noise.integers(0, 8, image.shape, np.uint8))
        return replace(poster, stamp=t, image=image, pose=OPTICAL @ pose)

    history = watch(frame(step / 8) for step in range(120))
    assert history[4][1]
    assert not ids(history[40:])


def test_with_still_time_at_zero_a_poster_stays(watch, clip):
    (poster,) = islice(clip("video/no.mkv"), 1)
    params = updated(PerceptionParams(), {"search.still_time": 0})
    assert watch(filmed([poster.image] * 30, 5), params)[-1][1]


@pytest.mark.parametrize(
    ("name", "fps", "count"),
    [
        ("video/classroom.gif", 10, 4),
        ("video/head-pose-face-detection-male.gif", 12, 1),
        ("talking/lbax4n.mpg", 25, 1),
    ],
)
def test_people_who_sit_still_stay(watch, clip, name, fps, count):
    history = watch(filmed(to_and_fro(clip(name), 12 * fps), fps))
    assert len(ids(history)) == count
    assert all(len(people) == count for _, people in history[fps:])


@pytest.mark.parametrize("gap", [1, 20], ids=["after a second", "much later"])
def test_the_next_in_a_place_gets_a_new_id_and_a_returner_the_old_one(watch, clip, gap):
    first, second = (
        [f.image for f in islice(clip(f"video/{n}.mkv"), 0, 45, 3)] for n in ("book", "please")
    )
    empty = [np.full_like(first[0], 128)] * (10 * gap)
    history = watch(filmed([*first, *empty, *second, *empty, *first], 10))
    before, between, after = (ids([history[14 + i * (15 + 10 * gap)]]) for i in range(3))
    assert len(before) == len(between) == 1
    assert before == after != between


def test_after_a_break_a_pale_shirt_is_not_taken_for_a_dark_one_in_a_dim_room(watch, clip):
    def alone(left):
        cut = (frame.image[:, left : left + 140] for frame in islice(clip(THREE), 15))
        return [cv2.copyMakeBorder(each, 0, 0, 170, 170, cv2.BORDER_CONSTANT) for each in cut]

    woman, man = alone(35), alone(170)
    history = watch(filmed([*woman, *[woman[0] * 0] * 10, *man], 10))
    assert len(ids(history[:15])) == len(ids(history[25:])) == 1
    assert len(ids(history)) == 2


def test_a_dark_room_shows_the_same_people(watch, clip):
    history = watch(replace(f, image=(f.image * 0.12).astype(np.uint8)) for f in clip(THREE))
    assert len(ids(history)) == 3
    assert sum(len(people) for _, people in history) >= 0.95 * 3 * len(history)


def test_someone_who_passes_from_one_camera_to_another_keeps_one_id(clip, models):
    """Two overlapping views are cut from the street, where a man walks from left to right."""
    perceiver, history = Perceiver(PerceptionParams(), models), []
    for frame in islice(clip("street/MOT16-09/video_960x540.mp4"), 25, 95):
        for name, yaw, late in (("left", -0.33, 0), ("right", 0.0, -0.004)):
            pose = Pose(orientation=Quat.about(Y_AXIS, yaw))
            camera = Camera.from_fov(330, 480, math.radians(27))
            image = warped(frame.image, frame.camera, 100, camera, pose)
            view = Frame(frame.stamp + late, image, camera, OPTICAL @ pose, source=name)
            people = perceiver.step(view).people
        bearings = {p.id: p.position.angles()[0] for p in people if p.visible}
        history += [(id_, bearing) for id_, bearing in bearings.items() if bearing > -0.05]
    walker = [bearing for id_, bearing in history if id_ == history[0][0]]
    assert walker[0] > 0.3 > 0.08 > walker[-1]
    assert len(walker) >= 50
    assert len({id_ for id_, bearing in history if 0.1 < bearing < 0.23}) <= 2


def test_a_still_man_who_was_taken_for_a_picture_returns_when_he_smiles(watch, clip):
    frames = (list(clip("video/head-pose-face-detection-male.gif")) * 3)[::3]
    seen = [
        bool(people) for _, people in watch(replace(f, stamp=i / 4) for i, f in enumerate(frames))
    ]
    assert sum(seen) > 0.8 * len(seen)
