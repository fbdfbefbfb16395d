"""A camera on its side or upside down."""

import math

import numpy as np
import pytest

from icu_gaze.core.geometry import OPTICAL, Pose, Quat, Vec3
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Depth, Frame
from icu_gaze.perception.video.upright import mirrored, quarters_to_upright, turned, upright_view

EVERY_TERM = (-0.2, 0.05, 0.01, -0.02, 0.01, 0.02, 0, 0, 0.01, 0.02, -0.03, 0.01, 0.01, -0.02)


def mounted(roll, pitch=0):
    return Pose(orientation=Quat.from_rpy(math.radians(roll), math.radians(pitch), 0.3)) @ OPTICAL


@pytest.mark.parametrize("quarters", [1, 2, 3])
@pytest.mark.parametrize("lens", [((),), (EVERY_TERM,), ((0.1, 0.02, 0.01, -0.03), True)])
def test_a_point_keeps_its_colour_and_depth_when_the_frame_is_turned(quarters, lens):
    chance = np.random.default_rng(0)
    image = chance.integers(0, 255, (480, 640, 3), np.uint8)
    depth = Depth(chance.integers(500, 5000, (480, 640)).astype(">u2"), 0.001)
    frame = Frame(0, image, Camera(640, 480, 500, 520, 300, 260, *lens), mounted(0), depth=depth)
    after = turned(frame, quarters)
    (point,) = frame.directions(np.array([[520.0, 90.0]]))
    u, v = after.pixels(point)[0].round().astype(int)
    assert list(after.image[v, u]) == list(image[90, 520])
    assert after.depth.values[v, u] == depth.values[90, 520]
    assert after.camera.size == after.image.shape[1::-1]


@pytest.mark.parametrize("lens", [((),), (EVERY_TERM,), ((0.1, 0.02, 0.01, -0.03), True)])
def test_mirroring_moves_a_point_to_the_other_side_with_its_colour_and_depth(lens):
    chance = np.random.default_rng(0)
    image = chance.integers(0, 255, (480, 640, 3), np.uint8)
    depth = Depth(chance.integers(500, 5000, (480, 640)).astype(">u2"), 0.001)
    camera = Camera(640, 480, 500, 520, 300, 260, *lens)
    after = mirrored(Frame(0, image, camera, Pose(), depth=depth))
    ((x, y, z),) = camera.rays(np.array([[480.0, 130.0]]))
    assert after.pixels(Vec3(-x, y, z))[0] == pytest.approx((159, 130), abs=0.02)
    assert list(after.image[130, 159]) == list(image[130, 480])
    assert after.depth.values[130, 159] == depth.values[130, 480]


def test_a_picture_is_mirrored_after_it_is_turned_so_that_it_stays_upright(portrait):
    lens = Camera(512, 600, 500, 520, 240, 310, EVERY_TERM)
    taken = np.rot90(np.fliplr(portrait)).copy(), lens.mirrored().turned(-1)
    image, camera = upright_view(*taken, 70, rotate=90, mirror=True)
    assert (image == portrait).all()
    assert camera == lens


@pytest.mark.parametrize("roll", [0, 90, 180, -90, 100])
def test_the_turned_image_has_the_floor_below(roll):
    frame = Frame(0, np.zeros((6, 8, 3), np.uint8), Camera.from_fov(8, 6, 1), mounted(roll, 30))
    upright = turned(frame, quarters_to_upright(frame.pose, 0))
    assert upright.pose.local(Vec3(0, 0, -1)).y > 0.8


def test_a_camera_that_sways_about_the_diagonal_or_looks_down_keeps_its_turn():
    quarters = [0]
    for pose in [*map(mounted, (40, 50, 40, 70, 40, 50)), mounted(180, 85), mounted(20)]:
        quarters.append(quarters_to_upright(pose, quarters[-1]))
    assert quarters[1:] == [0, 0, 0, 1, 1, 1, 1, 0]
