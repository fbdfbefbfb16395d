"""From a URDF, through `icu head init`, to a head that looks where it should."""

import math
from itertools import permutations
from random import Random

import pytest
from expression.stage import BUNDLED, Stage, bundled
from head.robots import joint, on_a_waist, pan_tilt, urdf

from icu_gaze.cli.main import main
from icu_gaze.config.resources import share
from icu_gaze.core.geometry import X_AXIS, Y_AXIS, Z_AXIS, Quat, Vec3
from icu_gaze.head.neck_finder import guess_forward
from icu_gaze.head.profile import load_head, read_profile


@pytest.fixture
def init(tmp_path):
    def init(source, *links, forward="+x", more=()):
        if isinstance(source, str):
            (tmp_path / "robot.urdf").write_text(source)
            source = tmp_path / "robot.urdf"
        out = tmp_path / "profiles" / "head.yaml"
        flags = [f"--gaze-link={link}" for link in links] + [*more]
        flags += [f"--forward={forward}"] if forward else []
        return (
            None if main(["head", "init", str(source), *flags, f"--out={out}"]) else load_head(out)
        )

    return init


def parts(head):
    return [[name for name, j in head.joints.items() if j.part == part] for part in ("neck", "eye")]


def assert_looks_at(head, *places):
    stage = Stage(head)
    for place in places:
        stage.look(*place).watch(2)
        assert stage.error() < 0.2, place


@pytest.mark.parametrize(
    ("name", "links", "forward", "neck", "eyes", "warning"),
    [
        ("icub", "l_eye r_eye", "+z", "neck_pitch neck_roll neck_yaw", 3, "50000"),
        (
            "inmoov",
            "l_camera_link r_camera_link",
            "+x",
            "head_roll_joint head_tilt_joint head_pan_joint",
            2,
            "swapped",
        ),
        (
            "pr2",
            "wide_stereo_optical_frame",
            "+z",
            "head_pan_joint head_tilt_joint",
            0,
            "torso_lift",
        ),
        ("pepper", "CameraTop_optical_frame", "+z", "HeadYaw HeadPitch", 0, ""),
        ("interbotix_pxxls_cam", "pxxls_cam/camera_link", "+z", "pan tilt", 0, ""),
    ],
)
def test_real_robots_necks_are_found(init, data, capsys, name, links, forward, neck, eyes, warning):
    head = init(data / "heads" / f"{name}.urdf", *links.split(), forward=forward)
    assert list(head.joints)[: -eyes or None] == neck.split() == parts(head)[0]
    warnings = capsys.readouterr().err
    assert warning in warnings if warning else not warnings
    assert guess_forward(head.robot, links.split()) == forward


@pytest.mark.parametrize(
    ("name", "variant"), list(zip(BUNDLED, ("full", "shared_eyes", "pan_tilt"), strict=True))
)
def test_the_bundled_xacro_gives_its_own_profiles_joints(init, name, variant):
    xacro = share() / "urdf" / "bit.urdf.xacro"
    head = init(xacro, "left_eye", "right_eye", more=[f"--xacro-arg=variant:={variant}"])
    assert parts(head) == parts(bundled(name))
    assert head.camera_link == bundled(name).camera_link


def scrambled(random, hinges):
    """Joints whose frames are turned any way and whose axes have either sign."""
    frames, joints = {"base": Quat()}, []
    for name, parent, axis, offset in hinges:
        rpy = [random.uniform(-3, 3) for _ in range(3)]
        frames[name] = frames[parent] @ Quat.from_rpy(*rpy)
        xyz = frames[parent].inverse().rotate(offset)
        local = frames[name].inverse().rotate(axis) * random.choice([-1, 1])
        joints.append(joint(name, parent, *(" ".join(map(str, v)) for v in (local, xyz, rpy))))
    return joints, frames


def looking_along_x(name, parent, frames, offset):
    back = frames[parent].inverse()
    (xx, _, _), (yx, _, _), (zx, zy, zz) = back.matrix()
    rpy = math.atan2(zy, zz), -math.asin(zx), math.atan2(yx, xx)
    xyz, rpy = (" ".join(map(str, v)) for v in (back.rotate(offset), rpy))
    return joint(name, parent, xyz=xyz, rpy=rpy, kind="fixed")


@pytest.mark.parametrize("with_eye", [False, True])
@pytest.mark.parametrize("order", list(permutations("xyz")), ids="".join)
def test_any_joint_order_sign_and_origin_will_do(init, order, with_eye):
    random, axes = Random("".join(order)), {"x": X_AXIS, "y": Y_AXIS, "z": Z_AXIS}
    hinges = [
        (name, parent, axes[name], Vec3(*(random.uniform(0, 0.05) for _ in range(3))))
        for name, parent in zip(order, ("base", *order), strict=False)
    ]
    offset = Vec3(0.08, 0.06, 0.1)
    if with_eye:
        hinges += [("eye_z", order[-1], Z_AXIS, offset), ("eye_y", "eye_z", Y_AXIS, Vec3())]
        offset = Vec3(0.01, 0.0, 0.0)
    joints, frames = scrambled(random, hinges)
    head = init(urdf(*joints, looking_along_x("lens", hinges[-1][0], frames, offset)), "lens")
    assert parts(head) == [list(order), ["eye_z", "eye_y"] * with_eye]
    assert_looks_at(head, (50, 20, 1), (-40, -25, 0.6))


@pytest.mark.parametrize("rpy", ["0 0.4 0", "0 -0.3 0.5", "3.14159 0 0"])
def test_a_camera_that_is_mounted_askew_still_looks_true(init, rpy):
    camera = joint("camera", "tilt", xyz="0.05 0 0.08", rpy=rpy, kind="fixed")
    head = init(urdf(joint("pan", "base"), joint("tilt", "pan", "0 1 0"), camera), "camera")
    assert_looks_at(head, (50, 20, 1), (-40, -25, 0.6))


def test_eyes_that_only_pan_leave_the_pitch_to_the_neck(init):
    eyes = joint("l", "tilt", xyz="0.1 0.03 0.1"), joint("r", "tilt", xyz="0.1 -0.03 0.1")
    head = init(urdf(joint("pan", "base"), joint("tilt", "pan", "0 1 0"), *eyes), "l", "r")
    assert parts(head) == [["pan", "tilt"], ["l", "r"]]
    assert_looks_at(head, (8, 8, 1), (-40, -25, 0.6))


def test_a_continuous_neck_reaches_all_round_without_winding_up(init):
    stage = Stage(init(pan_tilt(kind="continuous"), "camera"))
    for yaw in (100, 170, -100, 0, 100, -150):
        assert max(map(abs, stage.look(yaw).watch(6, lambda: stage.degrees("pan")))) <= 180
        assert stage.error() < 0.2


def test_a_waist_is_not_taken_for_the_necks_missing_roll(init):
    neck = joint("pan", "waist", xyz="0 0 0.5"), joint("tilt", "pan", "0 1 0")
    assert list(init(urdf(joint("waist", "base", "1 0 0"), *neck), "tilt").joints) == [
        "pan",
        "tilt",
    ]


@pytest.mark.parametrize(
    ("axes", "neck", "held"),
    [("yyz", "bc", ""), ("yzy", "bc", ""), ("zyy", "abc", "b"), ("zyyx", "abcd", "b")],
)
def test_a_neck_with_two_pitch_joints_pans_and_tilts(init, axes, neck, held):
    vectors, names = {"x": "1 0 0", "y": "0 1 0", "z": "0 0 1"}, "abcd"[: len(axes)]
    chain = zip(names, ("base", *names), axes, strict=False)
    joints = [joint(name, parent, vectors[axis], "0 0 0.02") for name, parent, axis in chain]
    head = init(urdf(*joints, joint("face", names[-1], xyz="0.03 0 0.01", kind="fixed")), "face")
    assert parts(head) == [list(neck), []]
    assert [name for name in neck if name not in [h.joint for h in head.neck.hinges]] == list(held)
    assert_looks_at(head, (50, 20, 1), (-40, -25, 0.6))


@pytest.mark.parametrize("axes", ["yxz", "yz", "zy"])
def test_a_camera_on_a_tilt_motor_of_its_own_is_an_eye_and_the_neck_nods(init, capsys, axes):
    vectors = {"x": "1 0 0", "y": "0 1 0", "z": "0 0 1"}
    chain = zip(axes, ("base", *axes), strict=False)
    neck = [joint(name, parent, vectors[name], "0 0 0.03") for name, parent in chain]
    motor = joint("motor", axes[-1], "0 -1 0", "0.06 0 0.08")
    head = init(urdf(*neck, motor, joint("lens", "motor", xyz="0.01 0 0", kind="fixed")), "lens")
    assert parts(head) == [list(axes), ["motor"]]
    assert "motor is taken to tilt only the camera" in capsys.readouterr().err
    stage = Stage(head)
    for place in ((50, 20, 1), (-40, -25, 0.6), (0, -30)):
        nod = stage.look(*place).watch(2, lambda: stage.degrees("y"))[-1]
        assert stage.error() < 1.5  # an eye that cannot pan leaves a little, if the neck leans
    assert nod > 10


def test_pitch_joints_that_each_bend_one_way_give_a_head_that_looks_up_and_down(init):
    lower = joint("lower", "base", "0 1 0", lower=0, upper=1.1)
    upper = joint("upper", "pan", "0 1 0", "0 0 0.05", lower=-1.1, upper=0)
    head = init(urdf(lower, joint("pan", "lower", xyz="0 0 0.05"), upper), "upper")
    assert head.gaze(head.rest).direction == pytest.approx(X_AXIS)
    assert_looks_at(head, (20, 20, 1), (-20, -20, 1))


def fixed(name, parent="tilt", rpy=f"{-math.pi / 2} 0 {-math.pi / 2}"):
    return joint(name, parent, xyz="0.05 0 0.05", rpy=rpy, kind="fixed")


CHIN = fixed("chin", rpy="0 0.7 0") + fixed("chin_optical", "chin")
ROLLED = fixed("mount", rpy="1.5708 0 0") + fixed("side_optical", "mount")


@pytest.mark.parametrize(
    ("links", "gaze", "camera", "warning"),
    [
        (CHIN + fixed("brow_optical"), "tilt", "brow_optical", "brow_optical is taken"),
        (CHIN, "tilt", "chin_optical", "looks 40 degrees off"),
        (ROLLED, "side_optical", "side_optical", "along +z"),
        (ROLLED, "tilt", "side_optical", "along +x"),
        (fixed("stereo_camera") + fixed("sensor"), "sensor", "sensor", "along +z"),
        (fixed("depth_optical") + fixed("color_optical"), "tilt", "color_optical", "is taken"),
        (fixed("camera", rpy="0 0 0"), "camera", "", "no camera is set"),
    ],
)
def test_the_camera_and_the_forward_axis_are_guessed(init, capsys, links, gaze, camera, warning):
    head = init(urdf(joint("pan", "base"), joint("tilt", "pan", "0 1 0"), links), gaze, forward="")
    assert head.camera_link == camera
    assert head.gaze({}).direction == pytest.approx(X_AXIS)
    assert warning in capsys.readouterr().err


def test_a_ball_joint_is_refused_on_a_motors_rod_and_doubted_elsewhere(init, capsys):
    def ball(parent):
        first = joint("x", parent, "1 0 0", "0 0 0.08", velocity=1e8)
        return first, joint("y", "x", "0 1 0", velocity=1e8), joint("z", "y", velocity=1e8)

    assert not init(urdf(joint("motor", "base", "0 1 0"), *ball("motor")), "z")
    (line,) = capsys.readouterr().err.splitlines()
    assert "x, y, z meet at one point" in line
    assert init(urdf(*ball("base")), "z")
    assert "passive ball joint" in capsys.readouterr().err


@pytest.mark.parametrize(("z", "height"), [(0.2, 0.8), (-0.2, 0)], ids=["stands", "hangs"])
def test_a_robot_stands_on_its_lowest_link_unless_it_hangs(init, z, height):
    neck = joint("pan", "base", xyz=f"0 0 {z}"), joint("tilt", "pan", "0 1 0")
    head = init(urdf(*neck, joint("foot", "base", xyz="0 0 -0.8", kind="fixed")), "tilt")
    assert head.root_height == height


def test_a_waist_is_only_suggested(init, tmp_path):
    assert list(init(on_a_waist(), "camera").joints) == ["pan", "tilt"]
    path = tmp_path / "profiles" / "head.yaml"
    path.write_text(path.read_text().replace("# waist:", "waist:"))
    assert load_head(path).waist.joint == "waist"


def test_uncommenting_the_limits_changes_nothing(init, tmp_path):
    before = init(pan_tilt(lower=-math.pi / 2), "camera").joints["pan"]
    path = tmp_path / "profiles" / "head.yaml"
    path.write_text(path.read_text().replace("  # pan:", "  pan:"))
    assert "pan" in read_profile(path).anatomy.limits
    assert load_head(path).joints["pan"] == before


def test_a_profile_that_was_edited_is_replaced_only_when_asked(init, tmp_path, capsys):
    assert init(pan_tilt(), "camera")
    assert init(pan_tilt(), "camera")
    path = tmp_path / "profiles" / "head.yaml"
    path.write_text(path.read_text() + "# mine\n")
    assert not init(pan_tilt(), "camera")
    assert "--force" in capsys.readouterr().err
    assert init(pan_tilt(), "camera", more=["--force"])


@pytest.mark.parametrize(
    ("link", "cause"),
    [("camra", "nearest valid name is 'camera'"), ("base", "no joint turns base")],
)
def test_a_wrong_gaze_link_gives_one_clear_line(init, capsys, link, cause):
    assert not init(pan_tilt(), link)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
