"""Real pixels, staged: moving cameras, lenses, crossings and occlusions."""

import math
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from icu_gaze.config.params import updated
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, Y_AXIS, Pose, Quat, Vec3
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.warp import warped

CAMERA = Camera.from_fov(640, 480, math.radians(70))
FPS = 15
FROZEN = updated(PerceptionParams(), {"search.still_time": 0})
"""For a photograph that plays a person."""


def stage(*cut_outs):
    """A grey wall with pictures on it, each by its middle's column. Later ones are in front."""
    wall = np.full((480, 1280, 3), 120, np.uint8)
    for picture, u in cut_outs:
        height, width = picture.shape[:2]
        left = 320 + round(u) - width // 2
        wall[140 : 140 + height, left : left + width] = picture
    return np.ascontiguousarray(wall[:, 320:960])


def film(script, seconds):
    return (Frame(i / FPS, script(i / FPS), CAMERA, OPTICAL) for i in range(seconds * FPS))


def film_moving(image, distance, pose_at, seconds):
    for t in (i / FPS for i in range(seconds * FPS)):
        view = warped(image, CAMERA, distance, CAMERA, pose_at(t))
        yield Frame(t, view, CAMERA, OPTICAL @ pose_at(t))


def ids(history):
    return {person.id for _, people in history for person in people}


@pytest.fixture(scope="module")
def grace(portrait):
    return cv2.resize(portrait, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA)


@pytest.fixture(scope="module")
def place(watch, grace):
    """Where she is found in the middle of the stage."""
    ((person,),) = [people for _, people in watch(film(lambda t: stage((grace, 320)), 1))[-1:]]
    return person.position


def turn(angle):
    return Pose(orientation=Quat.about(Y_AXIS, angle))


@pytest.mark.parametrize(
    "pose_at",
    [
        pytest.param(lambda t: turn(0.4 * math.sin(2.5 * t)), id="shaking its head"),
        pytest.param(lambda t: turn(0.35 * (int(t * 1.5) % 3 - 1)), id="in sudden jumps"),
    ],
)
def test_a_turning_camera_sees_a_still_person_as_still(watch, grace, place, pose_at):
    history = watch(film_moving(stage((grace, 320)), place.x, pose_at, 4), FROZEN)
    assert len(ids(history)) == 1
    for _, (person,) in history:
        assert person.position.distance(place) < 0.12
        assert person.velocity.norm() < 0.15


def test_a_robot_that_drives_past_sees_a_still_person_as_still(watch, grace, place):
    """The picture keeps facing the camera, since a head is as wide from any side."""
    frames = []
    for t in (i / FPS for i in range(4 * FPS)):
        offset = 0.3 * t - 0.6
        bearing = turn(math.atan2(offset, place.x))
        from_picture = Pose(Vec3(0, 0, place.x - math.hypot(offset, place.x)), bearing.orientation)
        view = warped(stage((grace, 320)), CAMERA, place.x, CAMERA, from_picture)
        frames.append(Frame(t, view, CAMERA, OPTICAL @ Pose(Vec3(offset, 0, 0))))
    history = watch(frames, FROZEN)
    assert len(ids(history)) == 1
    for _, (person,) in history:
        assert person.position.distance(place) < 0.12
        assert person.velocity.norm() < 0.15


def test_the_head_can_look_back_at_someone_it_turned_from(models, grace, place):
    perceiver = Perceiver(FROZEN, models)
    frames = film_moving(stage((grace, 320)), place.x, lambda t: turn(1.2 * (1 < t < 5)), 6)
    history = [perceiver.step(frame).people for frame in frames]
    assert {person.id for people in history for person in people} == {"person_1"}
    assert not history[4 * FPS][0].visible
    assert history[4 * FPS][0].position.distance(place) < 0.05
    assert history[5 * FPS + 2][0].visible


def test_an_id_survives_a_second_behind_something(watch, grace):
    def script(t):
        return stage() if 1 < t < 2.05 else stage((grace, 200 + 60 * t))

    history = watch(film(script, 3))
    assert len(ids(history)) == 1
    assert not history[2 * FPS][1]
    assert history[-FPS // 2][1]


@pytest.mark.parametrize("speed", [70, 140], ids=["strolling", "brisk"])
@pytest.mark.parametrize("far", [0.4, 0.5])
def test_ids_survive_one_person_passing_before_another(watch, clip, speed, far):
    def cut_out(name, scale):
        body = next(clip(f"video/{name}.mkv")).image[:, 200:450]
        return cv2.resize(body, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    behind, before = cut_out("book", far), cut_out("please", 0.6)
    seconds = 420 // speed
    history = watch(
        film(lambda t: stage((behind, 110 + speed * t), (before, 530 - speed * t)), seconds)
    )
    start, end = (
        [person.id for person in sorted(people, key=lambda person: person.position.y)]
        for _, people in (history[5], history[-1])
    )
    assert len(ids(history)) == 2
    assert end == start[::-1]


def test_a_poster_is_ignored_in_its_zone(watch, grace):
    params = updated(PerceptionParams(), {"tracking.ignore_zones": [0, 0, -1, 5, 3, 1]})
    history = watch(film(lambda t: stage((grace, 160), (grace, 480)), 1), params)
    assert len(ids(history)) == 1
    assert history[-1][1][0].position.y < 0


@pytest.mark.parametrize("scale", [0.5, 2, 6])
def test_resolution_does_not_change_where_someone_is(watch, grace, place, scale):
    image = cv2.resize(stage((grace, 320)), None, fx=scale, fy=scale)
    camera = CAMERA.resized(image.shape[1], image.shape[0])
    frames = (Frame(index / FPS, image, camera, OPTICAL) for index in range(5))
    (person,) = watch(frames)[-1][1]
    assert person.position.distance(place) < 0.08


@pytest.mark.parametrize(
    "lens",
    [
        replace(CAMERA, distortion=(-0.35, 0.12, 0, 0, 0)),
        replace(CAMERA, distortion=(0.0, 0.0, 0.0, 0.0), fisheye=True),
    ],
)
def test_a_distorting_lens_does_not_change_where_someone_is(watch, grace, lens):
    straight = stage((grace, 560))
    pixels = np.indices((640, 480), float).T.reshape(-1, 2)
    sources = CAMERA.pixels(lens.rays(pixels)).reshape(480, 640, 2).astype(np.float32)
    bent = cv2.remap(straight, sources, None, cv2.INTER_LINEAR)
    true, corrected, naive = (
        watch(Frame(index / FPS, image, camera, OPTICAL) for index in range(5))[-1][1][0].position
        for image, camera in ((straight, CAMERA), (bent, lens), (bent, CAMERA))
    )
    assert corrected.angle_to(true) < math.radians(0.3) < math.radians(1) < naive.angle_to(true)


def test_the_same_frames_give_the_same_people(watch, clip):
    first, second = (
        [people for _, people in watch(islice(clip("video/classroom.gif"), 12))] for _ in range(2)
    )
    assert first[-1]
    assert first == second


def test_models_that_cannot_be_used_are_named(tmp_path):
    with pytest.raises(InputError, match=r"not a folder with \.tflite files"):
        MediaPipeModels(str(tmp_path))
    (tmp_path / "face_detection_full_range_sparse.tflite").write_text("not a network")
    with pytest.raises(InputError, match=r"sparse\.tflite: not the TensorFlow Lite model"):
        MediaPipeModels(str(tmp_path))


@pytest.mark.parametrize("size", [(1, 1), (2, 300), (700, 3), (640, 480)])
def test_noise_of_any_shape_is_nobody(watch, size):
    random, camera = np.random.default_rng(0), Camera.from_fov(*size, 1.2)
    images = random.integers(0, 256, (5, *size[::-1], 3), np.uint8)
    assert not ids(watch(Frame(i / FPS, image, camera, OPTICAL) for i, image in enumerate(images)))
