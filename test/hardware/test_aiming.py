"""`icu calibrate --aim`, with a simulated builder in front of a crooked head."""

import math
from dataclasses import replace
from functools import partial
from itertools import product

import cv2
import matplotlib.cbook
import pytest
from support.buses_bench import head_named

from benchmarks.gaze.aiming import Rig
from icu_gaze.cli.main import main
from icu_gaze.cli.robot import calibrate
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS, Y_AXIS, Pose, Quat, Vec3
from icu_gaze.hardware.calibration import aim_dialogue
from icu_gaze.hardware.driver import Driver
from icu_gaze.hardware.servo_file import CameraPlace, load_calibration
from icu_gaze.head.mount import fixed_camera
from icu_gaze.head.profile import load_head
from icu_gaze.perception import spotter
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.video.params import CameraNodeParams


@pytest.mark.parametrize("on_head", [False, True])
@pytest.mark.parametrize("name", ["bit_pan_tilt", "bit_shared_eyes", "bit"])
def test_a_camera_8_degrees_off_and_linkages_20_percent_off_end_within_1_5(name, on_head):
    rig = Rig(head_named(name), on_head, seed=100)
    aimed = rig.aim()
    assert rig.errors(rig.calibration).max() > 8
    assert rig.errors(aimed).max() < 1.5
    assert {servo.range for servo in aimed.joints.values()} == {(800, 2200)}


def test_one_look_that_was_accepted_by_mistake_is_left_out():
    rig = Rig(head_named("bit_shared_eyes"), False, seed=1)
    careful, slips = rig.answer, ["", "u12"]
    rig.answer = lambda question: slips.pop() if "head" in question and slips else careful(question)
    assert rig.errors(rig.aim()).max() < 1.5
    assert any("1 of the 10 looks" in line for line in rig.said)


@pytest.mark.parametrize("on_head", [False, True])
def test_the_wrong_mount_is_refused(on_head):
    rig = Rig(head_named("bit_shared_eyes"), on_head, seed=1)
    wrong = aim_dialogue.first_guess(rig.head, rig.calibration, not on_head)
    with pytest.raises(InputError, match="--mount"):
        rig.aim(wrong)


def test_nudges_keep_within_the_range_and_slips_of_the_finger_move_nothing():
    rig = Rig(head_named("bit_pan_tilt"), False, seed=1)
    typed = ["", "l99", "x", "l-5", "lnan", *["Left 20", "u19,5"] * 9, *["skip"] * 5]
    sent = []

    def answer(question):
        sent.append(dict(rig.pulses))
        rig.stand(0, 0, 1)
        return typed.pop(0)

    rig.answer = answer
    with pytest.raises(InputError, match="only 0 were done"):
        rig.aim()
    assert sent[1] == sent[5] != sent[6]
    assert all(800 <= pulse <= 2200 for pulses in sent for pulse in pulses.values())
    assert any("goes no further" in line for line in rig.said)
    assert list(rig.pulses.values()) == pytest.approx([1500, 1500], abs=1)


def test_any_pose_of_a_camera_is_written_faithfully():
    angles = (-math.pi / 2, 0, 0.3, math.pi / 2, math.pi)
    for rpy in product(angles, repeat=3):
        turn = Quat.from_rpy(*rpy)
        written = CameraPlace.of("link", Pose(Vec3(), turn)).pose.orientation
        assert all(written.rotate(a).distance(turn.rotate(a)) < 1e-3 for a in (X_AXIS, Y_AXIS))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The rig, and the command on its servo file."""
    rig, file = Rig(head_named("bit_pan_tilt"), False, seed=2), tmp_path / "servos.yaml"
    file.write_text(rig.calibration.text())
    monkeypatch.setattr(calibrate, "Driver", partial(Driver, make=lambda _: rig))
    monkeypatch.setattr(aim_dialogue, "sleep", lambda _: None)
    monkeypatch.setattr(spotter.Spotter, "__init__", lambda self, *_: setattr(self, "_source", 0))
    monkeypatch.setattr(spotter.Spotter, "nearest", lambda _: rig.see())
    monkeypatch.setattr("builtins.input", lambda question: rig.answer(question))

    def run(*options, head="bit_pan_tilt"):
        return main(["calibrate", "--head", str(head), "--out", str(file), *options])

    return rig, file, run


def test_the_command_writes_a_head_with_its_camera_and_keeps_it(command, capsys):
    rig, file, run = command
    before, profile = file.read_text(), file.with_suffix(".head.yaml")
    assert run("--aim") == 0
    assert f"head:={profile}" in capsys.readouterr().out
    assert file.with_suffix(".yaml.1.bak").read_text() == before
    # Aimed again from the head that was written, and then calibrated with nothing left to do.
    for options, head in (((), "bit_pan_tilt"), (("--aim",), profile), ((), "bit_pan_tilt")):
        assert run(*options, head=head) == 0
        aimed, calibration = load_head(profile), load_calibration(file)
        link, pose = fixed_camera(aimed)
        in_root, mount = (aimed.robot.pose(each, {}) for each in (link, aimed.mount_link))
        camera = CameraPlace.of(aimed.mount_link, mount.inverse() @ in_root @ pose)
        assert rig.errors(replace(calibration, camera=camera)).max() < 1.5


def test_an_interrupted_aim_parks_the_head_and_changes_no_file(command):
    rig, file, run = command
    before, careful = file.read_text(), rig.answer

    def answer(question):
        if "Nudge" in question and rig.pulses[0] > 1700:
            raise KeyboardInterrupt
        return careful(question)

    rig.answer = answer
    assert run("--aim") == 130
    assert rig.pulses[0] == pytest.approx(1500, abs=1)
    assert file.read_text() == before
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.slow
def test_a_real_face_is_found_to_the_side_that_it_is_on(tmp_path):
    path = matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)
    picture = cv2.copyMakeBorder(cv2.imread(path), 0, 0, 500, 0, cv2.BORDER_CONSTANT)
    cv2.imwrite(str(tmp_path / "0.png"), cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE))
    camera = CameraNodeParams(source=str(tmp_path), rotate=90, hfov_deg=45)
    eyes = spotter.Spotter(camera, PerceptionParams()).nearest()
    focal = 300 / math.tan(math.radians(22.5))
    assert (506 + focal * eyes.x / eyes.z, 300 + focal * eyes.y / eyes.z) == pytest.approx(
        (765, 190), abs=15
    )
    cv2.imwrite(str(tmp_path / "0.png"), picture * 0)
    assert spotter.Spotter(camera, PerceptionParams()).nearest() is None
