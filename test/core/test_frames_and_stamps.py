import math
from itertools import pairwise
from random import Random

import pytest

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, X_AXIS, Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.stamps import StampGate
from icu_gaze.core.transforms import Transforms


def test_poses_compose_and_invert_as_their_matrices_do():
    random = Random(0)
    for _ in range(200):
        point, *places = (Vec3(*(random.uniform(-3, 3) for _ in range(3))) for _ in range(5))
        a, b = (Pose(p, Quat.from_rpy(*q)) for p, q in (places[:2], places[2:]))
        assert a.apply(point) == pytest.approx(a.orientation.matrix() @ point + tuple(a.position))
        assert (a @ b).apply(point) == pytest.approx(a.apply(b.apply(point)))
        assert a.inverse().apply(a.apply(point)) == pytest.approx(point)


def test_roll_pitch_and_yaw_turn_about_fixed_axes_and_survive_a_matrix():
    quarter = math.pi / 2
    turned = Quat.from_rpy(quarter, quarter, -quarter).rotate(Vec3(1, 2, 3))
    assert turned == pytest.approx((-3, -2, -1))
    for rpy in ((0, 0, 0), (math.pi, 0, 0), (0, 0, math.pi), (0.3, -1.2, 2.5), (3, 2, 1)):
        matrix = Quat.from_rpy(*rpy).matrix()
        assert Quat.from_matrix(matrix).matrix() == pytest.approx(matrix)


def test_an_optical_frame_looks_along_z_with_x_to_the_right():
    assert OPTICAL.apply(Vec3(0.1, 0.2, 1.0)) == pytest.approx((1.0, -0.1, -0.2))


@pytest.fixture
def turning():
    transforms = Transforms()
    transforms.add("head", "camera", Pose(X_AXIS))
    for t in (0, 2, 1.5):
        transforms.add("base", "head", Pose(Vec3(), Quat.about(Z_AXIS, t)), t)
    return transforms


@pytest.mark.parametrize(("stamp", "yaw"), [(-1, 0), (0.5, 0.5), (9, 2), (math.inf, 2)])
def test_a_lookup_interpolates_between_samples_and_holds_beyond_them(turning, stamp, yaw):
    camera = turning.lookup("base", "camera", stamp)
    assert camera.position == pytest.approx(Vec3.from_angles(yaw, 0))


def test_after_a_jump_in_time_only_static_transforms_are_left(turning):
    turning.forget_history()
    assert turning.lookup("camera", "head").position == pytest.approx(-X_AXIS)
    with pytest.raises(InputError, match="from 'camera' to 'base'"):
        turning.lookup("base", "camera")


def test_a_sample_from_before_a_jump_in_time_does_not_stay_the_latest(turning):
    turning.add("base", "head", Pose(), 500)
    turning.add("base", "head", Pose(Z_AXIS), 3)
    assert turning.lookup("base", "head").position == Z_AXIS


def test_inputs_out_of_order_are_dropped_and_those_from_another_clock_restamped():
    gate = StampGate()
    arrivals = [(9.9, 10), (9.8, 10.1), (9.9, 10.1), (0, 10.2), (99, 10.3), (10.35, 10.4)]
    assert [gate.admit(*each) for each in arrivals] == [9.9, None, None, 10.2, 10.3, 10.35]
    assert (gate.dropped, gate.restamped) == (2, 2)


def test_one_reversed_transform_is_named_and_undone_by_the_next_good_one():
    tree = Transforms()
    assert not tree.add("odom", "base_link", Pose(), 0.0)
    assert "'base_link' to 'odom' closes a loop" in tree.add("base_link", "odom", Pose(), 0.01)
    tree.add("odom", "base_link", Pose(Vec3(1, 0, 0)), 0.05)
    assert tree.lookup("odom", "base_link").position == Vec3(1, 0, 0)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_bad_transforms_good_ones_bring_the_tree_back_within_two_seconds(seed):
    frames = ["map", "odom", "base", "neck", "head", "camera"]
    chain, step, random = [*pairwise(frames)], Pose(Vec3(1, 0, 0)), Random(seed)

    def send(tree, links, *stamp):
        for link in links:
            tree.add(*link, step, *stamp)

    for _ in range(100):
        tree, t, bad_static = Transforms(), 0.0, False
        send(tree, chain[::2])
        for _ in range(random.randint(1, 12)):
            t += random.choice([0.01, 0.3, 70])
            send(tree, [link for link in chain[1::2] if random.random() < 0.7], t)
            stamp = random.choices([t, t + 0.99, t - 0.99, math.inf], [5, 1, 1, 1])[0]
            heard = None if stamp == math.inf else t
            tree.add(*random.sample([*frames, "stray"], 2), Pose(Vec3(0, 5, 0)), stamp, heard)
            bad_static |= stamp == math.inf
        if bad_static:  # nothing tells it from a true correction, until the good ones come again
            send(tree, chain[::2])
        for tick in range(1, 41):
            send(tree, chain[1::2], t + tick / 20)
        assert tree.lookup("map", "camera").position == Vec3(5, 0, 0)


def test_neither_a_post_dated_stream_nor_a_slow_one_lets_an_ousted_static_transform_back():
    tree, step = Transforms(), Pose(Vec3(1, 0, 0))
    tree.add("base", "odom", Pose())
    tree.add("base", "lamp", Pose())
    for tick in range(100):
        t = tick / 20
        tree.add("odom", "base", step, t, t)
        if tick % 20 == 0:
            tree.add("base", "lamp", step, t, t)
        tree.add("map", "odom", step, t + 0.9, t)
        assert tree.lookup("map", "lamp").position == Vec3(3, 0, 0)
