"""The networks run only when something could have changed."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from icu_gaze import Camera, Frame, Perceiver, PerceptionParams, Pose, updated
from icu_gaze.core.geometry import OPTICAL, Quat

FPS = 30
PARAMS = updated(PerceptionParams(), {"search.still_time": 0})  # a portrait counts as a person


class Counted:
    def __init__(self, models):
        self._models, self.runs = models, Counter()

    def __getattr__(self, name):
        self.runs[name] += 1
        return getattr(self._models, name)


class Scene:
    """As `icu run` does, it leaves out the images that are not needed."""

    def __init__(self, models):
        self._models, self._index = Counted(models), 0
        self._perceiver = Perceiver(PARAMS, self._models)

    def show(self, image, seconds, pose=OPTICAL):
        """How often each network ran meanwhile, and how many images were read."""
        camera = Camera.from_fov(*image.shape[1::-1], math.radians(40))
        runs = self._models.runs = Counter()
        for _ in range(round(seconds * FPS)):
            self._index += 1
            if self._perceiver.needs(stamp := self._index / FPS, pose, 1 / FPS):
                self.people = self._perceiver.step(Frame(stamp, image, camera, pose)).people
                runs["images"] += 1
        return runs


@pytest.fixture
def scene(models):
    return Scene(models)


def test_someone_who_keeps_still_stays_known_at_little_cost(scene, portrait):
    scene.show(portrait, 4)
    runs = scene.show(portrait, 4)
    (person,) = scene.people
    assert person.visible
    assert person.skeleton
    assert 1 <= runs["face_mesh"] <= 4
    assert 1 <= runs["pose"] <= 4
    assert runs["images"] == 4 * PARAMS.budget.focus_rate


@pytest.mark.parametrize(
    ("part", "network", "spared"),
    [(np.s_[265:272, 240:290], "face_mesh", "pose"), (np.s_[480:590, 40:160], "pose", "face_mesh")],
    ids=["lips", "arm"],
)
def test_a_change_runs_only_the_network_that_it_concerns(scene, portrait, part, network, spared):
    changed = portrait.copy()
    changed[part] = 255 - changed[part]
    scene.show(portrait, 4)
    runs = sum((scene.show(image, 0.5) for image in (changed, portrait) * 2), Counter())
    assert runs[network] >= 4
    assert runs[spared] <= 2


def test_an_empty_room_is_hardly_searched_until_someone_comes(scene, portrait):
    room = np.full_like(portrait, 128)
    scene.show(room, 20)
    runs = scene.show(room, 10)
    assert runs["find_faces"] + runs["find_bodies"] <= 1
    assert runs["images"] == 50
    scene.show(portrait, 0.4)
    assert scene.people


def test_no_image_is_left_out_once_the_camera_turns(scene, portrait):
    scene.show(portrait, 4)
    turned = Pose(orientation=Quat.from_rpy(0, 0, 0.02)) @ OPTICAL
    assert scene.show(portrait, 0.3, turned)["images"] == 9


def test_lips_are_read_less_in_silence(models, clip):
    def meshes(voice):
        perceiver = Perceiver(PARAMS, counted := Counted(models))
        for frame in clip("talking/bbaf2n.mpg"):
            perceiver.step(replace(frame, voice=voice))
        return counted.runs["face_mesh"]

    assert meshes(False) < 0.5 * meshes(True)


def test_a_talker_is_heard_though_images_are_left_out(models, clip):
    perceiver, speaking = Perceiver(PARAMS, models), {}
    for index, frame in enumerate(clip("talking/bbaf2n.mpg")):
        if perceiver.needs(stamp := index / FPS, frame.pose, 1 / FPS):
            people = perceiver.step(replace(frame, stamp=stamp)).people
            speaking[frame.stamp] = any(person.speaking for person in people)
    assert len(speaking) < 0.9 * index
    assert not any(speaks for t, speaks in speaking.items() if t < 0.49)
    assert all(speaks for t, speaks in speaking.items() if 1.2 <= t <= 2.0)
