"""A user's detector, with one method, stands in for the networks."""

import math
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from icu_gaze import (
    Camera,
    Detection,
    Frame,
    InputError,
    Perceiver,
    PerceptionParams,
    Pose,
    Quat,
    Vec3,
)
from icu_gaze.core.geometry import OPTICAL, Z_AXIS
from icu_gaze.session.settings import without_plugins

EXAMPLES = Path(__file__).parents[2] / "examples"
NAME = "badge_detector:BadgeDetector"
CAMERA = Camera.from_fov(640, 480, math.radians(70))
BADGE = Vec3(1.5, 0.2, 0.1)


def frame_at(t, pan=0.0):
    pose = Pose(orientation=Quat.about(Z_AXIS, pan)) @ OPTICAL
    frame = Frame(t, np.full((480, 640, 3), 120, np.uint8), CAMERA, pose, "odom", on_head=True)
    radius = 0.05 * CAMERA.fx / pose.local(BADGE).z
    centre = frame.pixels(BADGE)[0].round().astype(int).tolist()
    cv2.circle(frame.image, centre, round(radius), (220, 30, 30), cv2.FILLED)
    return frame


def perceiver_that_gets(answer):
    return Perceiver(PerceptionParams(), detector=SimpleNamespace(detect=lambda _: answer))


def test_the_example_keeps_one_person_in_place_while_the_camera_turns(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    perceiver, errors = Perceiver(PerceptionParams(detector=NAME)), []
    for step in range(60):
        people = perceiver.step(frame_at(step / 30, pan=0.01 * min(max(step - 10, 0), 20)))
        (person,) = people.people
        assert person.id == "person_1"
        assert person.position.distance(BADGE) < 0.15
        errors.append(perceiver.corrected.pose_error)
    assert person.visible
    assert max(errors) > 0  # which only the correction for the camera's own motion sets


def test_the_command_line_loads_it_and_no_network(tmp_path):
    for index in range(3):
        cv2.imwrite(str(tmp_path / f"{index}.png"), frame_at(0).image[..., ::-1])
    (params := tmp_path / "params.yaml").write_text(
        f"/**/perception:\n  ros__parameters:\n    detector: {NAME}\n"
    )
    words = ["track", str(tmp_path), f"--params={params}", f"--out={tmp_path / 'people.csv'}"]
    script = f"import sys, icu_gaze.cli.main as cli; cli.main({words}); print(*sys.modules)"
    path = os.pathsep.join(filter(None, [str(EXAMPLES), os.environ.get("PYTHONPATH")]))
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": path}, text=True
    )
    assert "person_1" in (tmp_path / "people.csv").read_text()
    assert not {"mediapipe", "ai_edge_litert"} & set(printed.split())


def test_a_bag_cannot_name_it():
    assert without_plugins({"detector": NAME, "max_people": 3}) == {"max_people": 3}


def test_every_field_of_a_detection_reaches_the_tracker():
    facing = OPTICAL.orientation.inverse() @ Quat.about(Z_AXIS, math.pi)
    seen = Detection(Vec3(0, 0, np.float32(2)), facing, speaking=True, label="Eva")
    (person,) = perceiver_that_gets([seen]).step(frame_at(0)).people
    assert (person.id, person.looking, person.speaking) == ("Eva", True, True)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "must return a list of Detection values, not None"),
        (Detection(Vec3(0, 0, 1)), "must return a list"),
        ([(0, 0, 1)], r"must return Detection values, not \(0, 0, 1\)"),
        ([Detection(Vec3(math.nan, 0, 1))], "position"),
        ([Detection(np.ones(3))], "array"),
        ([Detection(None)], "position|wrong type"),
        ([Detection(Vec3(2, 0, 0))], "z must be above 0"),
        ([Detection(Vec3(0, 0, 1), Quat(0, 0, 0, 0))], "not a unit quaternion"),
        ([Detection(Vec3(0, 0, 1), mouth=-1)], "mouth must be"),
        ([Detection(Vec3(0, 0, 1), label=7)], "label"),
        ([Detection(Vec3(0, 0, 1))] * 10_000, "detections"),
    ],
)
def test_a_bad_answer_is_named(answer, words):
    with pytest.raises(InputError, match=f"the detector SimpleNamespace: .*({words})"):
        perceiver_that_gets(answer).step(frame_at(0))


def test_it_needs_its_method_and_excludes_models():
    with pytest.raises(InputError, match="has no method 'detect'"):
        Perceiver(PerceptionParams(detector="pathlib:Path"))
    with pytest.raises(InputError, match="needs the method 'detect'"):
        Perceiver(PerceptionParams(), detector=object())
    with pytest.raises(InputError, match="not both"):
        PerceptionParams(detector=NAME, models="folder")
