"""Other people's camera bags, through perception."""

import math
import struct
from array import array
from statistics import median

import cv2
import matplotlib.cbook
import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import CompressedImage, Image, RegionOfInterest
from support.bags import rows, write_foreign, write_ros1
from tf2_msgs.msg import TFMessage

from icu_gaze.cli.main import main
from icu_gaze.core.geometry import OPTICAL, Pose, Quat, Vec3
from icu_gaze.perception.video.camera import Camera
from icu_gaze.ros.runtime.images import image_message, info_message
from icu_gaze.ros.runtime.messages import to_message

PORTRAIT = cv2.imread(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
PICTURE = cv2.resize(PORTRAIT, (256, 300))
LENS = Camera.from_fov(256, 300, math.radians(20))
FACE = 1.5, -0.01, 1.51  # where the camera of `filmed` shows it, with depth
TIMES = [1000 + step / 10 for step in range(8)]


def filmed(colour, depth="", picture=PICTURE, lens=LENS, frame="lens", roll=0, late=0, **info):
    """The messages of a camera 1.4 m up. Its calibration is beside `colour`."""
    pose = Pose(Vec3(0.0, 0.0, 1.4), Quat.from_rpy(math.radians(roll), 0, 0)) @ OPTICAL
    link = TransformStamped(child_frame_id=frame)
    link.header.frame_id = "base_link"
    link.transform.translation = to_message(pose.position, "geometry_msgs/Vector3")
    link.transform.rotation = to_message(pose.orientation, "geometry_msgs/Quaternion")
    yield "/tf_static", TIMES[0], TFMessage(transforms=[link])
    far = np.full(picture.shape[:2], 1500, np.uint16)
    for t in TIMES:
        image = image_message(picture[..., ::-1], t - late, frame)
        header, calibration = image.header, info_message(lens, image.header)
        for name, value in info.items():
            setattr(calibration, name, value)
        yield colour.rpartition("/image_raw")[0] + "/camera_info", t, calibration
        if depth.endswith("/compressedDepth"):
            data = array("B", struct.pack("12x") + cv2.imencode(".png", far)[1].tobytes())
            yield (
                depth,
                t,
                CompressedImage(header=header, format="16UC1; compressedDepth", data=data),
            )
        elif depth:
            size = {"height": image.height, "width": image.width, "data": array("B", far.tobytes())}
            yield depth, t, Image(header=header, encoding="16UC1", **size)
        if colour.endswith("/compressed"):
            data = array("B", cv2.imencode(".jpg", picture)[1].tobytes())
            image = CompressedImage(header=header, format="jpeg", data=data)
        yield colour, t + 0.001, image


@pytest.fixture
def seen(tmp_path):
    def seen(messages, *options):
        """Each person's place."""
        bag = write_foreign(tmp_path / "bag", sorted(messages, key=lambda each: each[1]))
        assert main(["replay", str(bag), "--out", str(tmp_path / "run"), *options]) == 0
        found = [row for row in rows(tmp_path / "run/people.csv") if row["visible"] == "1"]
        return [
            [median(float(row[axis]) for row in found if row["id"] == id_) for axis in "xyz"]
            for id_ in sorted({row["id"] for row in found})
        ]

    return seen


@pytest.mark.parametrize(
    ("colour", "depth"),
    [
        ("/camera/camera/color/image_raw", "/camera/camera/aligned_depth_to_color/image_raw"),
        ("/c/color/image_raw/compressed", "/c/aligned_depth_to_color/image_raw"),
        ("/oak/rgb/image_raw/compressed", "/oak/stereo/image_raw/compressedDepth"),
        ("/image_raw", "/depth/image_raw/compressedDepth"),
    ],
)
def test_depth_and_calibration_are_found_beside_the_images(seen, caplog, colour, depth):
    assert seen(filmed(colour, depth)) == [pytest.approx(FACE, abs=0.02)]
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("colour", "depth"), [("/image_raw", ""), ("c/rgb/image_raw/compressed", "c/depth/image_raw")]
)
def test_a_ros_1_bag_replays_as_the_same_ros_2_bag_does(tmp_path, caplog, colour, depth):
    messages = sorted(filmed(colour, depth), key=lambda each: each[1])
    one = write_ros1(tmp_path / "one.bag", messages)
    two = write_foreign(tmp_path / "two", [("/" + t.lstrip("/"), *more) for t, *more in messages])
    for bag in (one, two):
        assert main(["replay", str(bag), "--out", f"{bag}_run"]) == 0
    people = rows(tmp_path / "one.bag_run/people.csv")
    assert people
    assert people == rows(tmp_path / "two_run/people.csv")
    assert caplog.text == ""


def test_they_are_found_beside_a_renamed_topic_and_other_images_are_named(seen, caplog):
    messages = [*filmed("/c/color/image_raw", "/c/depth/image_raw"), *filmed("/rear/image_raw")]
    messages = [(t.replace("color/image_raw", "color/rect"), *rest) for t, *rest in messages]
    assert seen(messages, "--remap", "/c/color/rect:=image_raw") == [pytest.approx(FACE, abs=0.02)]
    assert "not using /rear/camera_info, /rear/image_raw;" in caplog.text


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_rolled_camera_shows_the_same_person(seen, quarters):
    sideways = np.rot90(PICTURE, quarters).copy(), LENS.turned(-quarters)
    messages = filmed("/image_raw", "/depth/image_raw", *sideways, roll=90 * quarters)
    assert seen(messages) == [pytest.approx(FACE, abs=0.02)]


def test_a_binned_region_of_the_sensor_shows_the_same_person(seen, caplog):
    sensor = LENS.resized(512, 600).cropped(-700, -100, 1600, 1200)
    roi = RegionOfInterest(x_offset=700, y_offset=100, width=512, height=600)
    messages = filmed(
        "/image_raw", "/depth/image_raw", lens=sensor, roi=roi, binning_x=2, binning_y=2
    )
    assert seen(messages) == [pytest.approx(FACE, abs=0.02)]
    assert caplog.text == ""


@pytest.mark.parametrize("namespace", ["chest/color", "/chest/color"])
def test_a_further_camera_adds_those_whom_the_first_cannot_see(seen, caplog, namespace):
    blind = filmed("/eye/image_raw", picture=np.zeros_like(PICTURE))
    chest = filmed("/chest/color/image_raw", "/chest/depth/image_raw", frame="chest", late=-0.02)
    assert seen([*blind, *chest], "--extra-cameras", namespace) == [pytest.approx(FACE, abs=0.02)]
    assert caplog.messages == ["the camera shows too little light to read faces"]
