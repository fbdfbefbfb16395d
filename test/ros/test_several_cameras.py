"""Two cameras on one perception node, live, recorded and replayed."""

import math
import struct
from array import array

import cv2
import matplotlib.cbook
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from icu_head.msg import People, SavedState
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from support.bags import read_all, rows

from icu_gaze.cli.main import main
from icu_gaze.core.geometry import OPTICAL, Pose, Quat, Vec3
from icu_gaze.messages.codec import seconds
from icu_gaze.perception.video.camera import Camera
from icu_gaze.ros.runtime.images import image_message, info_message
from icu_gaze.ros.runtime.tf import TfBroadcaster

PORTRAIT = cv2.imread(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
PICTURE = cv2.resize(PORTRAIT, (256, 300))[..., ::-1]
FAR = struct.pack("12x") + cv2.imencode(".png", np.full((150, 128), 1500, np.uint16))[1].tobytes()


def drive(graph, namespace, picture, late):
    """A camera whose depth comes as compressedDepth."""
    colour = graph.node.create_publisher(Image, f"{namespace}/image_raw", 1)
    info = graph.node.create_publisher(CameraInfo, f"{namespace}/camera_info", 1)
    topic = f"{namespace}/depth/image_raw/compressedDepth"
    depth = graph.node.create_publisher(CompressedImage, topic, 1)

    def publish():
        image = image_message(picture, graph.now() - late, f"{namespace}_lens")
        info.publish(info_message(Camera.from_fov(256, 300, math.radians(20)), image.header))
        form = "16UC1; compressedDepth png"
        depth.publish(CompressedImage(header=image.header, format=form, data=array("B", FAR)))
        colour.publish(image)

    return graph.repeat(0.1, publish)


def test_two_cameras_feed_one_list_of_people_and_a_replay_finds_them_again(graph, tmp_path):
    """The head's camera looks ahead. The chest's looks left, hangs upside down and is slower."""
    topics = ("image_raw", "camera_info", "depth/image_raw")
    remaps = [f"{topic}:=/head/{topic}" for topic in topics]
    graph.start_node(
        "perception",
        *(part for remap in remaps for part in ("-r", remap)),
        extra_cameras="chest",
        **{"camera.compressed_depth": True, "search.still_time": 0},
    )
    people, reports = (
        graph.collect(People, "people"),
        graph.collect(DiagnosticArray, "/diagnostics"),
    )

    def says(words):
        ours = [s.message for report in reports for s in report.status if s.name == "perception"]
        return ours and ours[-1].startswith(words)

    def visible():
        return {p.id: p.position for p in people[-1].people if p.visible} if people else {}

    tf = TfBroadcaster(graph.node, static=True)
    links = [("base_link", "head_lens", Pose(Vec3(0.0, 0.0, 1.4)) @ OPTICAL)]
    tf.send(0, links)
    drive(graph, "head", PICTURE, late=0)
    graph.wait_for(lambda: says("no images arrive on /chest/image_raw"), "the silent camera")
    (first,) = graph.wait_for(visible, "someone ahead")
    drive(graph, "chest", PICTURE[::-1, ::-1], late=0.03)
    graph.wait_for(lambda: says("no transform from 'chest_lens'"), "the unplaced camera")
    assert visible().keys() == {first}

    hanging = Pose(Vec3(0.0, 0.0, 1.0), Quat.from_rpy(math.pi, 0, math.pi / 2)) @ OPTICAL
    tf.send(0, [*links, ("base_link", "chest_lens", hanging)])
    both = graph.wait_for(lambda: says("ok") and len(visible()) == 2 and visible(), "two people")
    places = [pytest.approx((1.5, 0, 1.51), abs=0.05), pytest.approx((0, 1.5, 1.11), abs=0.05)]
    assert [(at.x, at.y, at.z) for at in (both.pop(first), *both.values())] == places

    options = [part for remap in remaps for part in ("--remap", remap)]
    bag = tmp_path / "bag"
    recorder = graph.icu("record", "--out", bag, "--images", "--extra-cameras", "chest", *options)
    graph.wait_for(lambda: graph.node.count_subscribers("/saved_state"), "the recorder")
    saved = graph.collect(SavedState, "saved_state")
    graph.wait_for(lambda: saved, "the recorded parameters")
    goal = len(people) + 30
    graph.wait_for(lambda: len(people) > goal, "more people")
    recorder.stop()
    stamps = [seconds(each.header.stamp) for each in people]
    assert stamps == sorted(set(stamps))
    assert "/depth/image_raw/compressedDepth" in read_all(bag)

    assert main(["replay", str(bag), "--images", "--out", str(tmp_path / "run")]) == 0
    last = {row["id"]: [float(row[a]) for a in "xyz"] for row in rows(tmp_path / "run/people.csv")}
    assert sorted(last.values(), reverse=True) == places
