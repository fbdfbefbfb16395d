"""A subset of the everyday benchmark: waves from the wrist, points, dim rooms and who spoke."""

import csv
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from benchmarks.perception import everyday
from benchmarks.voice import duets
from icu_gaze import Camera, Frame, Perceiver, PerceptionParams, Vec3
from icu_gaze.cli.main import main
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.core.people import POINTED_AT, Ray
from icu_gaze.perception.video.frame import Depth

THREE = "video/face-demographics-walking-and-pause.gif"


@pytest.mark.parametrize("name", ["wave_02", "wave_09", "wave_20", "clap_04", "clap_06"])
def test_an_everyday_wave_greets_and_a_clap_does_not(data, models, name):
    greets, _ = everyday.greets(data / f"greetings/{name}.avi", models)
    assert greets == name.startswith("wave")


@pytest.mark.parametrize("has_depth", [False, True])
def test_a_point_lasts_while_it_sweeps_and_the_hand_is_nobody(data, models, has_depth):
    history = everyday.pointer(data, models, has_depth)
    assert sum(any(each.pointing for each in people) for people in history) >= 0.8 * len(history)
    assert len({each.id for people in history for each in people}) == 2


def test_a_ray_ends_on_the_surface_that_depth_shows_and_passes_behind_a_nearer_one():
    metres = np.full((48, 64), 4.0, np.float32)
    metres[:, 20:28] = 1.0
    lens, image = Camera.from_fov(64, 48, 1.2), np.zeros((48, 64, 3), np.uint8)
    frame = Frame(0, image, lens, OPTICAL, depth=Depth(metres, 1.0))
    spot = frame.surface_on(Ray(Vec3(2, 1, 0), Vec3(1, -1, 0).unit()))
    assert spot == pytest.approx(Vec3(4, -1, 0), abs=0.05)
    assert frame.surface_on(Ray(Vec3(2, 1, 0), Vec3(-1, 0, 0))) is None


def test_the_surface_that_is_pointed_at_joins_the_skeleton(data, models, monkeypatch):
    monkeypatch.setattr(Frame, "surface_on", lambda _, ray: ray.origin + ray.direction)
    for person in everyday.pointer(data, models, has_depth=True)[-1]:
        assert (person.skeleton[-1].name == POINTED_AT) == bool(person.pointing)


def test_a_lamp_in_a_dim_room_hides_nobody(data, models):
    assert np.mean(everyday.sightings(data, THREE, models, 0.12, lamp=True)) > 0.95 * 3


@pytest.mark.parametrize(("light", "is_dark"), [(0.5, False), (0.03, True)])
def test_faces_that_are_too_dark_are_a_problem(models, portrait, light, is_dark):
    perceiver = Perceiver(PerceptionParams(), models)
    frame = Frame(0, portrait, Camera.from_fov(*portrait.shape[1::-1], 0.7), OPTICAL)
    for step in range(6):
        perceiver.step(replace(everyday.dimmed(frame, light, lamp=True), stamp=step / 10))
    assert (bool(perceiver.darkness()), perceiver.darkness().code) == (is_dark, "too_dark")


def test_grain_is_no_movement_of_the_lips(watch, clip):
    random = np.random.default_rng(0)

    def grainy(frame):
        grey = cv2.cvtColor(frame.image, cv2.COLOR_RGB2GRAY)
        grey = (grey + random.normal(0, 5, grey.shape)).clip(0, 255).astype(np.uint8)
        return replace(frame, image=cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB))

    assert not any(p.speaking for _, people in watch(map(grainy, clip(THREE))) for p in people)


def test_of_two_filmed_talkers_only_the_one_who_is_heard_speaks(data, models, silero):
    talkers = [duets.talker(data, name) for name in ("lbax4n", "brbk7n")]
    stretches = duets.STRETCHES[0:3:2]  # the first sentence shows the offset
    spoke = duets.speaking(duets.frames(talkers, stretches, late=0.15), models)
    assert all(duets.are_right(stretches, spoke))


@pytest.mark.parametrize("mute", [[], ["--mute"]])
def test_a_videos_silence_is_heard_unless_it_is_muted(data, tmp_path, silero, mute):
    video, out = tmp_path / "mouthing.mkv", tmp_path / "people.csv"
    with av.open(str(video), "w") as file:
        pictures, sound = file.add_stream("mpeg4", 25), file.add_stream("pcm_s16le", 16000)
        pictures.width, pictures.height, pictures.bit_rate = 360, 288, 10**7
        for image in duets.talker(data, "brbk7n")[0][:50]:
            file.mux(pictures.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 40000), np.int16), "s16", "mono")
        silence.rate = 16000
        file.mux([*pictures.encode(), *sound.encode(silence), *sound.encode()])
    assert main(["track", str(video), "--out", str(out), *mute]) == 0
    assert main(["replay", str(video), "--out", str(tmp_path / "run"), *mute]) == 0
    for table in out, tmp_path / "run/people.csv":
        rows = csv.DictReader(table.read_text().splitlines())
        assert any(row["speaking"] == "1" for row in rows) == bool(mute)
