"""Encodings, calibration files and recordings."""

import json
import math
import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.encodings import (
    decode_colour,
    decode_compressed,
    decode_compressed_depth,
    decode_depth,
)
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.sources import image_files

ORANGE = [200, 100, 50]
Y, U, V = 122, 91, 176  # the same colour, by BT.601


def message(encoding, row, width=2, height=3, padding=5, big_endian=0):
    data = (bytes(row) + b"\xff" * padding) * height
    return SimpleNamespace(
        encoding=encoding,
        width=width,
        height=height,
        step=len(data) // height,
        is_bigendian=big_endian,
        data=data,
    )


@pytest.mark.parametrize(
    ("encoding", "row", "colour"),
    [
        ("rgb8", ORANGE * 2, ORANGE),
        ("bgr8", ORANGE[::-1] * 2, ORANGE),
        ("rgba8", [*ORANGE, 7] * 2, ORANGE),
        ("bgra8", [*ORANGE[::-1], 7] * 2, ORANGE),
        ("mono8", [90, 90], [90] * 3),
        ("mono16", [0, 200] * 2, [200] * 3),
        ("mono16", [0x80, 0x0C] * 2, [200] * 3),  # 12 bits
        ("bgr16", [0, 50, 0, 100, 0, 200] * 2, ORANGE),
        ("yuyv", [Y, U, Y, V], ORANGE),
        ("yuv422_yuy2", [Y, U, Y, V], ORANGE),
        ("uyvy", [U, Y, V, Y], ORANGE),
        ("yuv422", [U, Y, V, Y], ORANGE),
    ],
)
@pytest.mark.parametrize("padding", [0, 5])
def test_every_encoding_becomes_rgb(encoding, row, colour, padding):
    image = decode_colour(message(encoding, row, padding=padding))
    assert image.shape == (3, 2, 3)
    assert np.abs(image - np.array(colour)).max() <= 2


@pytest.mark.parametrize(("encoding", "chroma"), [("nv12", [U, V]), ("nv21", [V, U])])
def test_two_planes_with_padded_rows_become_rgb(encoding, chroma):
    image = message(encoding, [Y] * 4, width=4, height=4)
    image.data += message(encoding, chroma * 2, height=2).data
    pixels = decode_colour(image)
    assert pixels.shape == (4, 4, 3)
    assert np.abs(pixels - np.array(ORANGE)).max() <= 2


@pytest.mark.parametrize("order", ["rggb", "bggr", "gbrg", "grbg"])
@pytest.mark.parametrize(("number", "gain"), [("u1", 1), ("<u2", 256), (">u2", 256), ("<u2", 4)])
def test_a_bayer_mosaic_becomes_rgb(order, number, gain):
    cell = np.reshape([ORANGE["rgb".index(letter)] * gain for letter in order], (2, 2))
    mosaic = np.tile(cell, (3, 3)).astype(number)
    encoding = f"bayer_{order}{8 * mosaic.itemsize}"
    image = message(encoding, mosaic[0], 6, 6, padding=0, big_endian=number[0] == ">")
    image.data = mosaic.tobytes()
    assert (decode_colour(image) == ORANGE).all()


@pytest.mark.parametrize(
    ("form", "count"),
    [("16UC1; compressedDepth", 2500), ("32FC1; compressedDepth png", 10100 / 2.5 - 1009)],
)
def test_compressed_depth_becomes_metres_with_its_holes(form, count):
    png = cv2.imencode(".png", np.array([[0, count]], np.uint16))[1].tobytes()
    data = struct.pack("<iff", 0, 10100, -1009) + png
    depth = decode_compressed_depth(form, data)
    hole, z = depth.values[0] * depth.unit
    assert (hole > 0, z) == (False, pytest.approx(2.5))
    with pytest.raises(InputError, match="set the transport's format to png"):
        decode_compressed_depth("16UC1; compressedDepth rvl", data)
    with pytest.raises(InputError, match="damaged"):
        decode_compressed_depth(form, data[:8])


@pytest.mark.parametrize("kind", [".jpg", ".png"])
def test_compressed_images_become_rgb(kind):
    data = cv2.imencode(kind, np.full((8, 8, 3), ORANGE[::-1], np.uint8))[1].tobytes()
    assert np.abs(decode_compressed(data) - np.array(ORANGE)).max() <= 2


@pytest.mark.parametrize(
    ("encoding", "number", "row"),
    [
        ("16UC1", "<u2", [0, 2500, 0, 2500]),
        ("16UC1", ">u2", [0, 2500, 0, 2500]),
        ("32FC1", "<f4", [np.nan, 2.5, np.inf, -np.inf]),
    ],
)
def test_depth_is_read_around_its_holes(encoding, number, row):
    depth = decode_depth(message(encoding, np.array(row, number), 4, big_endian=number[0] == ">"))
    frame = Frame(0, np.zeros((6, 8, 3)), Camera.from_fov(8, 6, 1), OPTICAL, depth=depth)
    assert frame.measured_z(np.array([4, 3]), 4) == 2.5
    assert frame.measured_z(np.array([0, 0]), 0) is None
    assert frame.measured_z(np.array([-50, 90]), 2) is None


@pytest.mark.parametrize(
    ("decode", "image", "cause"),
    [
        (decode_colour, message("64FC4", [1, 2]), "unknown encoding '64FC4'"),
        (decode_colour, message("nv21", [1, 2]), "odd height"),
        (decode_colour, message("nv21", [1, 2], height=2), "do not make a 2x2 nv21 image"),
        (decode_colour, message("rgb8", [1, 2], padding=0), "do not make a 2x3 rgb8 image"),
        (decode_colour, message("yuyv", [1] * 6, width=3), "odd width"),
        (decode_colour, message("rgb8", [], width=0), "is empty"),
        (decode_depth, message("rgb8", [1] * 6), "unknown depth encoding"),
        (decode_compressed, b"", "neither JPEG nor PNG"),
        (decode_compressed, b"\xff\xd8\xff\xe0 cut short", "neither JPEG nor PNG"),
    ],
)
def test_a_bad_image_is_named(decode, image, cause):
    with pytest.raises(InputError, match=cause):
        decode(image)


@pytest.mark.parametrize(
    ("distortion", "model"),
    [([], ""), ([-0.2, 0.05, 0.001, 0.002, 0], "plumb_bob"), ([0.1, 0, 0, 0], "equidistant")],
)
def test_pixels_and_rays_undo_each_other(distortion, model):
    camera = Camera.calibrated(640, 480, [500, 0, 310, 0, 505, 250, 0, 0, 1], distortion, model)
    pixels = np.random.default_rng(0).uniform(20, (620, 460), (100, 2))
    assert np.abs(camera.pixels(camera.rays(pixels) * 3) - pixels).max() < 0.5
    assert not camera.shows(*camera.pixels(np.array([[2.5, 0, 1]]))[0])


@pytest.mark.parametrize(
    ("focal", "distortion", "model"),
    [
        pytest.param(550, [-0.07, 0.16, 0, 0, -0.1], "plumb_bob", id="turns back"),
        pytest.param(700, [-0.3, 0, 0.001, 0.001, 0], "plumb_bob", id="barrel"),
        pytest.param(550, [0.1, 0.2, 0, 0, 0.3], "plumb_bob", id="runs away"),
        pytest.param(450, [-0.03, 0.002, 0, 0], "equidistant", id="fisheye"),
    ],
)
def test_a_wide_lens_has_a_ray_of_its_own_for_each_pixel_up_to_the_corner(focal, distortion, model):
    k = [focal, 0, 640, 0, focal, 360, 0, 0, 1]
    camera = Camera.calibrated(1280, 720, k, distortion, model)
    pixels = np.linspace((640, 360), (1279, 0), 100)
    rays = camera.rays(pixels)
    assert (np.diff(rays[:, 0]) > 0).all()
    assert np.abs(camera.pixels(rays) - pixels).max() < 3
    project = cv2.fisheye.projectPoints if camera.fisheye else cv2.projectPoints
    lens = np.zeros(3), np.zeros(3), camera.matrix, np.array(distortion, float)
    assert np.abs(project(rays[:60, None], *lens)[0][:, 0] - pixels[:60]).max() < 0.1


@pytest.mark.parametrize(
    "distortion",
    [
        pytest.param([0.1, 0.02, 0, 0, 0.003, 0.004, 0, 0], id="Orbbec's"),
        pytest.param([0.1, 0.02, 0.003, 0.004, 0], id="padded"),
    ],
)
def test_a_fisheyes_four_coefficients_are_found_in_a_longer_list(distortion):
    k = [500, 0, 320, 0, 500, 240, 0, 0, 1]
    camera = Camera.calibrated(640, 480, k, distortion, "equidistant")
    assert camera.distortion == (0.1, 0.02, 0.003, 0.004)


def test_the_field_of_view_holds_all_of_an_image_that_lies_beside_the_axis():
    camera = Camera.from_fov(640, 480, math.radians(70))
    assert camera.cropped(400, 0, 240, 100).fov == pytest.approx(camera.fov)


@pytest.mark.parametrize(
    ("k", "distortion", "model"),
    [
        pytest.param([1, 0, 0, 0, 1, 0, 0, 0, 1], [], "", id="a placeholder"),
        pytest.param([500, 0, 960, 0, 500, 540, 0, 0, 1], [], "", id="of a larger image"),
        pytest.param(
            [200, 0, 320, 0, 200, 240, 0, 0, 1], [-0.1, 0.05, -0.3, 0], "equidistant", id="folded"
        ),
    ],
)
def test_a_calibration_that_fits_no_lens_is_refused(k, distortion, model):
    with pytest.raises(InputError, match="fits no lens"):
        Camera.calibrated(640, 480, k, distortion, model)


def test_both_kinds_of_calibration_file_are_read(tmp_path):
    ros, open3d = tmp_path / "ros.yaml", tmp_path / "open3d.json"
    ros.write_text(
        "image_width: 64\nimage_height: 48\ncamera_matrix: {data: [50, 0, 31, 0, 51, 25, 0, 0, 1]}"
    )
    matrix = [50, 0, 0, 0, 51, 0, 31, 25, 1]
    open3d.write_text(
        json.dumps({"width": 64, "height": 48, "intrinsic_matrix": matrix}, indent="\t")
    )
    assert Camera.load(ros) == Camera.load(open3d) == Camera(64, 48, 50, 51, 31, 25)
    ros.write_text("focal: 50")
    with pytest.raises(InputError, match=r"ros\.yaml: neither"):
        Camera.load(ros)


def test_numbered_images_come_in_order(tmp_path):
    for name in ("10.png", "2.png", "notes.txt", "1.JPG"):
        (tmp_path / name).touch()
    assert [file.name for file in image_files(tmp_path)] == ["1.JPG", "2.png", "10.png"]
