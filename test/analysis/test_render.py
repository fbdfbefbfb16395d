"""Videos of a run."""

import base64
import json
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from support import browser as web

from icu_gaze.analysis.gaze_marks import pictures_at
from icu_gaze.analysis.motion import Motion
from icu_gaze.analysis.mp4 import write_mp4
from icu_gaze.cli.main import main
from icu_gaze.core.geometry import Vec3
from icu_gaze.head.profile import load_head
from icu_gaze.perception.video.sources import Recording
from icu_gaze.recording.runs.reader import Run
from icu_gaze.web.drawing.portrait import Portrait
from icu_gaze.web.drawing.raster import SHADES, rasterised

SCENE = """duration: 3
people:
  - {id: Eva, position: [1.2, 0.5, 1.4], looking: [[0, 3]], waving: [[0, 3]]}
  - {id: Sam, position: [1.8, -0.7, 1.4]}
"""
BRIEF = "--start=2", "--end=2.1", "--size=160x120"


def simulated(folder, scene=SCENE, *options):
    (folder / "scene.yaml").write_text(scene)
    assert main(["simulate", str(folder / "scene.yaml"), f"--out={folder / 'run'}", *options]) == 0
    return folder / "run"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("render"))


def rendered(run, out, *options):
    assert main(["render", str(run), f"--out={out}", *BRIEF, *options]) == 0
    return np.array(list(Recording(out)))


def as_released(run):
    """Takes out what 9e464c3 did not write."""
    (run / "run.json").unlink()
    head = json.loads((run / "head.json").read_text())
    (run / "head.json").write_text(json.dumps({key: head[key] for key in ("gaze", "lid")}))
    lines = (run / "people.csv").read_text().splitlines()
    (run / "people.csv").write_text("".join(f"{line.rsplit(',', 3)[0]}\n" for line in lines))
    return run


def test_each_pixel_is_the_nearest_triangle_that_covers_it():
    corners = np.random.default_rng(3).random((40, 3, 4)) * (60, 50, 1, 1) - (10, 10, 0, 0)
    drawn = rasterised(corners, 1 + np.arange(40), 40, 30)
    rows, columns = np.mgrid[:30, :40].reshape(2, -1)
    planes = np.concatenate([corners[:, :, :2], np.ones((40, 3, 1))], axis=2)
    weights = np.column_stack([columns, rows, np.ones(1200)]) @ np.linalg.inv(planes)
    values = weights @ corners
    nearness = np.where((weights >= 0).all(axis=2), values[..., 2], -1)
    covered, nearest = nearness.max(axis=0) >= 0, nearness.argmax(axis=0)
    assert (drawn.ravel() // SHADES == covered * (1 + nearest)).all()
    shades = values[nearest, np.arange(1200), 3] * SHADES
    assert np.abs(drawn.ravel() % SHADES - shades)[covered].max() <= 3.5


def test_someone_on_the_robots_left_sees_it_face_their_left_and_at_one_size():
    head = load_head("bit")
    portrait, face = Portrait(head, 200, 150), head.face_in_root

    def pupils(place):
        picture = portrait.seen_from(face.apply(place), head.rest)
        return np.argwhere(picture.max(axis=2) < 30)[:, 1]

    near, far = pupils(Vec3(1.0)), pupils(Vec3(4.0))
    assert near.mean() == pytest.approx(99.5, abs=1)
    assert np.ptp(near) == pytest.approx(np.ptp(far), abs=3)
    assert pupils(Vec3(1.0, 0.5)).mean() < 98
    assert portrait.seen_from(face.position, head.rest).shape == (150, 200, 3)


@pytest.mark.parametrize("base", ["", "base: {path: [[0, -0.5, 0, 0.4], [3, -0.4, 0, 0.5]]}"])
def test_a_look_at_a_person_is_a_look_into_their_camera(tmp_path, base):
    played = Motion(Run(simulated(tmp_path, SCENE + base)))
    moments = np.arange(1.0, 3.0, 0.05)

    def least_miss(person):
        gazes = ((played.head.gaze(played.joints(t)), played.eyes(person, t)) for t in moments)
        return min(gaze.direction.angle_to(eyes - gaze.origin) for gaze, eyes in gazes)

    assert np.degrees(least_miss("Eva")) < 1.5


def test_a_run_brings_its_head_and_an_older_one_is_told_what_it_lacks(run, tmp_path, capsys):
    out = tmp_path / "clip.mp4"
    older = as_released(shutil.copytree(run, tmp_path / "older"))
    assert np.abs(rendered(older, out).astype(int) - rendered(run, out)).mean() < 0.5
    other = simulated(tmp_path, SCENE, "--head=bit_pan_tilt")
    recorded = rendered(other, out)
    assert main(["render", str(as_released(other)), f"--out={out}"]) == 1
    assert "records no head: name it with --head" in capsys.readouterr().err
    assert np.abs(rendered(other, out, "--head=bit_pan_tilt").astype(int) - recorded).mean() < 0.5


def test_a_bag_of_the_release_renders(tmp_path):
    bag = Path(__file__).parents[1] / "bags" / "kept" / "initiative_v1"
    pictures = rendered(bag, tmp_path / "clip.mp4")
    assert pictures.shape == (3, 120, 160, 3)
    assert (pictures[:, 60, 80, 0] - pictures[:, 60, 80, 2].astype(int) > 60).all()  # orange fur


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--from=Eve", "unknown person 'Eve'"),
        ("--on-video", "records no video"),
        ("--start=9", "ends at 3.0 s"),
        ("--end=nan", "--start must be from 0 to before --end"),
        ("--size=99999x99999", "--size must be two even numbers"),
        ("--head=screen", "made with another head"),
        ("--out=clip.avi", "must end in .mp4"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_last_video(run, tmp_path, capsys, option, cause):
    (out := tmp_path / "clip.mp4").write_text("the last")
    assert main(["render", str(run), f"--out={out}", option]) == 1
    assert cause in capsys.readouterr().err
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        ("clip.mp4", "the last")
    ]


def test_a_source_keeps_its_timing_and_its_sound(data, tmp_path):
    source, out = data / "talking" / "id2_vcd_swwp2s.mpg", tmp_path / "clip.mp4"
    pictures = (picture for _, picture in pictures_at(Recording(source), 0.3, 30))
    assert write_mp4(out, pictures, "", source, 0.3) == pytest.approx(2.7, abs=0.04)

    def loudest(path):
        with av.open(str(path)) as file:
            start = float(file.streams.video[0].start_time * file.streams.video[0].time_base)
            frames = file.decode(audio=0)
            return max(frames, key=lambda each: each.to_ndarray().astype(float).std()).time - start

    assert loudest(out) == pytest.approx(loudest(source) - 0.3, abs=0.06)


@pytest.mark.slow
def test_a_browser_plays_it_in_its_own_colours(run, tmp_path):
    web.require_chromium()
    last = rendered(run, out := tmp_path / "clip.mp4")[-1]
    play = """async source => {
        const video = Object.assign(document.createElement("video"), {src: source, muted: true});
        await Promise.all([video.play(), new Promise(done => video.onended = done)]);
        const pen = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
        pen.drawImage(video, 0, 0);
        return [...pen.getImageData(0, 0, video.videoWidth, video.videoHeight).data] }"""
    with web.chromium() as browser:
        source = f"data:video/mp4;base64,{base64.b64encode(out.read_bytes()).decode()}"
        shown = np.reshape(browser.new_page().evaluate(play, source), (120, 160, 4))[..., :3]
    assert np.abs(shown - last).mean() < 3
