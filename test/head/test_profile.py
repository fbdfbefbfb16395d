import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from expression.stage import BUNDLED, Stage, bundled
from head.robots import joint, on_a_waist, pan_tilt, urdf

from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS, Z_AXIS
from icu_gaze.head.profile import load_head

PROFILE = {"urdf": "robot.urdf", "gaze_links": ["camera"], "forward": "+x", "neck": ["tilt", "pan"]}
WITH_FACE = urdf(
    joint("waist", "base"),
    joint("pan", "waist"),
    joint("tilt", "pan", "0 1 0"),
    joint("camera", "tilt", kind="fixed"),
    joint("lid", "tilt"),
    joint("other_lid", "tilt", mimic='joint="lid" multiplier="-2"', lower=-1, upper=2),
)


@pytest.fixture
def load(tmp_path):
    def load(xml=WITH_FACE, **keys):
        (tmp_path / "robot.urdf").write_text(xml)
        (tmp_path / "head.yaml").write_text(yaml.safe_dump({"version": 1, **PROFILE, **keys}))
        return load_head(tmp_path / "head.yaml")

    return load


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_head_and_its_camera_look_ahead_from_eye_height(name):
    head = bundled(name)
    gaze = head.gaze({})
    assert (gaze.origin.z, *gaze.direction) == pytest.approx((1.4, *X_AXIS))
    assert head.robot.pose(head.camera_link, {}).orientation.rotate(Z_AXIS) == pytest.approx(X_AXIS)
    assert (head.robot.root, head.repairs) == ("base_link", [])


@pytest.mark.parametrize("name", BUNDLED)
def test_the_controller_and_the_hardware_have_just_the_driven_joints(name):
    head = bundled(name)
    config = yaml.safe_load((share() / "config" / "controllers" / f"{name}.yaml").read_text())
    hardware = ElementTree.fromstring(head.robot.xml).findall("ros2_control/joint")
    assert config["/**/head_controller"]["ros__parameters"]["joints"] == list(head.joints)
    assert [each.get("name") for each in hardware] == list(head.joints)
    assert config["/**/head_controller"]["ros__parameters"].pop("open_loop_control")
    later = yaml.safe_load((share() / f"config/controllers/jazzy/{name}.yaml").read_text())
    assert (
        later["/**/head_controller"]["ros__parameters"].pop("allow_trajectory_replacement") is False
    )
    assert config == later


def test_a_profile_narrows_limits_and_sets_speeds(load):
    head = load(joints={"pan": {"lower": -0.5, "velocity": 6, "rest": 0.2}})
    pan = head.joints["pan"]
    assert (pan.lower, pan.upper, pan.velocity, pan.rest) == (-0.5, 1.5, 6, 0.2)
    assert list(head.joints) == ["pan", "tilt"]
    assert head.face_at_rest.orientation.rotate(X_AXIS).angles()[0] == pytest.approx(0.2)


def test_a_joint_keeps_its_mimics_within_their_limits(load):
    lid = load(lids=[{"joint": "lid", "closed": -1, "open": 0.1}]).joints["lid"]
    assert (lid.lower, lid.upper, lid.velocity, lid.rest) == (-1, 0.5, 1.5, 0.1)


def test_joints_that_no_controller_lists_go_to_the_default_topic(load):
    head = load(controllers={"base/joint_trajectory": ["pan"]})
    assert head.controllers == {"base/joint_trajectory": ("pan",), "joint_trajectory": ("tilt",)}


@pytest.mark.parametrize(
    ("given", "expected", "note"),
    [
        ({"lower": 1, "upper": -1}, (-1, 1, 3, 0), "swapped"),
        ({"velocity": 0}, (-1.5, 1.5, 2, 0), "speed limit of 0"),
        ({"velocity": 50000}, (-1.5, 1.5, 2, 0), "speed limit of 50000"),
        ({"kind": "continuous"}, (-math.pi, math.pi, 3, 0), "no position limits"),
        ({"lower": 0, "upper": 0}, (-math.pi, math.pi, 3, 0), "no position limits"),
        ({"lower": 0, "upper": 3}, (0, 3, 3, 1.5), "rests in the middle"),
        ({"lower": -0.5, "upper": "1e16"}, (-0.5, math.pi, 3, 0), "no position limits"),
    ],
)
def test_a_urdfs_mistakes_are_repaired_and_told(load, given, expected, note):
    head = load(pan_tilt(**given))
    pan = head.joints["pan"]
    assert (pan.lower, pan.upper, pan.velocity, pan.rest) == expected
    assert [note in repair for repair in head.repairs] == [True]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"version": 2, "future": 1}, "version must be 1, not 2"),
        ({"necks": []}, "'necks'; the nearest valid name is 'neck'"),
        ({"urdf": "gone.urdf"}, "gone.urdf: No such file"),
        ({"urdf": None, "urdf_topic": "robot_description"}, "name a urdf file too"),
        ({"neck": ["pann"]}, "unknown joint 'pann'; .* 'pan'"),
        ({"neck": []}, "at least one"),
        ({"neck": ["pan", "lid"]}, "'lid' does not carry the gaze link"),
        ({"neck": ["waist", "tilt"]}, "'pan' lies within the neck"),
        ({"neck": ["waist", "pan", "tilt"]}, "second pan joint"),
        ({"forward": "+z"}, "straight up or down"),
        ({"camera": "camra"}, "unknown link 'camra'"),
        ({"joints": {"pan": {"upper": 90}}}, "the URDF stops it at -1.5 and 1.5"),
        ({"joints": {"pan": {"lower": 1, "upper": 0}}}, "no room to move"),
        ({"joints": {"pan": {"velocity": 0}}}, "joints.pan.velocity must be a number from"),
        ({"joints": {"pan": {"rest": 2}}}, "cannot rest at 2"),
        ({"joints": {"waist": {"velocity": 1}}}, "not part of the head"),
        ({"lids": [{"joint": "waist", "closed": 1, "open": 0}]}, "at or above the neck"),
        ({"lids": [{"joint": "tilt", "closed": 1, "open": 0}]}, "two jobs"),
        ({"lids": [{"joint": "other_lid", "closed": 1, "open": 0}]}, "is a mimic"),
        ({"lids": [{"joint": "lid", "closed": 1, "open": 0}]}, "cannot reach 1"),
        ({"lids": [{"joint": "lid", "closed": 0.2, "open": 0, "wide": 0.1}]}, "must lie between"),
        ({"controllers": {"a": ["pan"], "b": ["pan"]}}, "listed twice"),
        ({"controllers": {"a": ["waist"]}}, "not one of the driven joints"),
        ({"controllers": {"my topic": ["pan"]}}, "not a valid topic name"),
    ],
)
def test_a_bad_profile_is_refused_with_its_file_and_the_cause(load, keys, cause):
    with pytest.raises(InputError, match=rf"head\.yaml: .*{cause}"):
        load(**keys)


@pytest.mark.parametrize(
    ("soft", "expected"),
    [
        ('soft_lower_limit="-1" soft_upper_limit="1.2"', (-1, 1.2)),
        ('soft_upper_limit="1.2"', (-1.5, 1.2)),
        ('soft_lower_limit="-9" soft_upper_limit="9"', (-1.5, 1.5)),
        ('soft_lower_limit="0" soft_upper_limit="0"', (-1.5, 1.5)),
        ("", (-1.5, 1.5)),
    ],
)
def test_soft_limits_narrow_the_range_even_of_a_profile_that_passes_them(load, soft, expected):
    for joints in ({}, {"pan": {"lower": -1.5, "upper": 1.5, "rest": 1.4}}):
        pan = load(pan_tilt(soft=soft), joints=joints).joints["pan"]
        assert (pan.lower, pan.upper) == expected
        assert pan.lower <= pan.rest <= pan.upper


def test_the_neck_stops_at_its_soft_limit(load):
    stage = Stage(load(pan_tilt(soft='soft_lower_limit="-1" soft_upper_limit="0.7"')))
    turns = stage.look(80).watch(2, lambda: stage.servos.commanded["pan"])
    assert 0.699 < max(turns) <= 0.7


def test_a_stated_acceleration_holds_unless_the_profile_gives_one(load):
    xml = pan_tilt(acceleration=6, deceleration=4)
    assert [each.acceleration for each in load(xml).joints.values()] == [4, 15]
    assert load(xml, joints={"pan": {"acceleration": 9}}).joints["pan"].acceleration == 9


@pytest.mark.parametrize(
    ("given", "keys", "cause"),
    [
        ({}, {"waist": "wiast"}, "unknown joint 'wiast'.*'waist'"),
        ({}, {"waist": "pan"}, "waist 'pan' does not carry"),
        ({}, {"waist": "", "neck": ["waist", "pan", "tilt"]}, "name 'waist' as the waist"),
        ({"axis": "0 1 0"}, {}, "vertical axis"),
        ({"kind": "prismatic"}, {}, "must be revolute or continuous"),
        ({"kind": "continuous"}, {}, "no range in the URDF: give lower and upper"),
    ],
)
def test_a_waist_that_cannot_safely_turn_the_head_is_refused(load, given, keys, cause):
    with pytest.raises(InputError, match=cause):
        load(on_a_waist(**given), **{"waist": "waist", **keys})


def test_a_waist_is_slow_unless_the_profile_says_otherwise(load):
    slow = load(on_a_waist(velocity=1000, acceleration=50), waist="waist").joints["waist"]
    assert (slow.velocity, slow.acceleration) == pytest.approx((0.4, 0.4 / 0.7))
    assert load(on_a_waist(velocity=0.2), waist="waist").joints["waist"].velocity == 0.2
    quick = load(on_a_waist(), waist="waist", joints={"waist": {"velocity": 1}})
    assert quick.joints["waist"].velocity == 1


def test_the_manuals_example_is_a_working_profile(tmp_path):
    example = (
        (Path(__file__).parents[2] / "docs" / "heads.md")
        .read_text()
        .split("```yaml")[1]
        .split("```")[0]
    )
    (tmp_path / "head.yaml").write_text(example.replace("urdf: ", f"urdf: {share()}/urdf/"))
    head = load_head(tmp_path / "head.yaml")
    assert [len(joints) for joints in head.controllers.values()] == [3, 6]


def test_a_bundled_head_is_the_same_from_the_cache_and_without_one(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    made, (kept,) = load_head("bit").robot.xml, tmp_path.rglob("*.urdf")
    assert load_head("bit").robot.xml == made == kept.read_text()
    monkeypatch.setenv("XDG_CACHE_HOME", str(kept))
    assert load_head("bit").robot.xml == made
