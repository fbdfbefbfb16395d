"""LiteRT beside MediaPipe, and the weights that it needs."""

import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import cv2
import numpy as np
import pytest

from icu_gaze.cli.main import main
from icu_gaze.config import weights
from icu_gaze.core.errors import InputError
from icu_gaze.live.runner import Runner
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.networks import versions
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels
from icu_gaze.perception.networks.models import BODY_SIDE, FACE_SIDE, POSE_SIDE
from icu_gaze.perception.perceiver import Perceiver

MESH = "face_landmark.tflite"


@pytest.fixture(scope="module")
def both():
    pytest.importorskip("mediapipe")
    pytest.importorskip("ai_edge_litert")
    return MediaPipeModels(runtime="mediapipe"), MediaPipeModels(runtime="litert")


@pytest.fixture
def makers_wheel(tmp_path, monkeypatch, silero):
    """Leaves pip only wheels that are made from the real weights, and an empty cache."""
    wheels = {}
    for name, each in weights.WEIGHTS.items():
        stem = f"{each.package.replace('-', '_')}-{each.version}"
        about = f"Metadata-Version: 2.1\nName: {each.package}\nVersion: {each.version}\n"
        info = {
            f"{stem}.dist-info/METADATA": about,
            f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0",
        }
        wheels.setdefault(stem, info)[each.member] = weights.locate(name).read_bytes()
    monkeypatch.setattr(weights.Weights, "installed", lambda _: None)
    monkeypatch.delenv("ICU_MODELS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def publish(changes=()):
        for stem, files in wheels.items():
            with zipfile.ZipFile(tmp_path / f"{stem}-py3-none-any.whl", "w") as wheel:
                for member, content in (files | dict(changes)).items():
                    wheel.writestr(member, content)

    return publish


def test_both_runtimes_read_a_portrait_alike(both, portrait):
    def read(models):
        def square(side, part=portrait[:512]):
            return cv2.resize(part, (side, side), interpolation=cv2.INTER_AREA)

        (face,) = models.find_faces(square(FACE_SIDE), 0.5)
        body = models.find_bodies(square(BODY_SIDE), 0.5)[0]
        mesh = models.face_mesh(square(FACE_SIDE, portrait[70:370, 115:415]))
        figure = models.pose(square(POSE_SIDE))
        return np.concatenate([np.ravel(part) for part in (*face, *body, *mesh, *figure)])

    assert read(both[1]) == pytest.approx(read(both[0]), abs=2e-3)


def test_both_runtimes_track_the_same_people(both, clip):
    frames = list(islice(clip("video/face-demographics-walking-and-pause.gif"), 10))
    perceivers = [Perceiver(PerceptionParams(), models) for models in both]
    usual, other = ([each.step(frame) for frame in frames][-1].people for each in perceivers)
    assert len(usual) == 3
    for one, same in zip(usual, other, strict=True):
        assert one.id == same.id
        assert one.position.distance(same.position) < 0.02


def test_a_mediapipe_without_weights_gives_way_to_litert(tmp_path, monkeypatch):
    pytest.importorskip("ai_edge_litert")
    (info := tmp_path / "mediapipe-0.10.30.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mediapipe\nVersion: 0.10.30\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert versions.usable_runtime("auto") == "litert"
    with pytest.raises(InputError, match="MediaPipe"):
        versions.usable_runtime("mediapipe")


def test_missing_or_damaged_weights_name_the_command_that_gets_them(makers_wheel):
    with pytest.raises(InputError, match=r"is missing; .*run: icu models$"):
        MediaPipeModels()
    makers_wheel()
    assert main(["models"]) == 0
    path = weights.locate(MESH)
    path.write_bytes(b"mine")
    with pytest.raises(InputError, match=r"is damaged; .*run: icu models$"):
        weights.locate(MESH)
    assert main(["models"]) == 0
    assert weights.locate(MESH) == path
    assert [kept.read_bytes() for kept in path.parent.glob(f"{MESH}.*")] == [b"mine"]


def test_weights_with_the_wrong_hash_are_not_kept(makers_wheel, tmp_path, capsys):
    makers_wheel({weights.WEIGHTS[MESH].member: b"other"})
    assert main(["models", "--out", str(tmp_path / "mine")]) == 1
    assert f"{MESH}: wrong SHA-256" in capsys.readouterr().err
    assert not (tmp_path / "mine" / MESH).exists()


def test_a_failed_download_is_one_line(makers_wheel, capsys):
    assert main(["models"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "pip could not download mediapipe==0.10.21" in line


def kept():
    return {path.suffix for path in weights.weights_folder().glob("[!.]*")}


def test_a_command_gets_only_the_weights_that_it_needs_and_only_once(
    makers_wheel, portrait, hum, tmp_path, capfd
):
    makers_wheel()
    (tmp_path / "in").mkdir()
    cv2.imwrite(str(tmp_path / "in" / "a.png"), portrait)
    track = ["track", str(tmp_path / "in"), "--out", str(tmp_path / "people.csv")]
    assert main(track) == 0
    assert kept() == {".tflite"}
    assert "Getting weights" in capfd.readouterr().err
    assert main(track) == 0
    assert "Getting weights" not in capfd.readouterr().err
    assert main(["listen", str(hum), "--out", str(tmp_path / "voice.csv")]) == 0
    assert kept() == {".tflite", ".onnx"}


def test_a_runner_gets_the_weights_to_see_and_to_hear(makers_wheel, portrait, hum):
    makers_wheel()
    with Runner([portrait], microphone=hum):
        assert kept() == {".tflite", ".onnx"}


def test_two_starts_at_once_download_once(makers_wheel, capfd):
    makers_wheel()
    with ThreadPoolExecutor() as pool:
        list(pool.map(weights.provide_vision, ["", ""]))
    assert capfd.readouterr().err.count("Successfully downloaded") == 1
    assert kept() == {".tflite"}


def test_a_first_start_without_a_network_names_the_cure(makers_wheel, portrait):
    with pytest.raises(InputError, match=r"Go online and run icu models, or .* copy its folder"):
        Runner([portrait])
