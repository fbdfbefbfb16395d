"""The perception node as a real process, fed as camera drivers feed it."""

import math
from array import array
from types import SimpleNamespace

import cv2
import matplotlib.cbook
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from icu_head.msg import People
from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from visualization_msgs.msg import Marker, MarkerArray

from icu_gaze.core.geometry import OPTICAL, Pose, Vec3
from icu_gaze.messages.codec import seconds
from icu_gaze.perception.video.camera import Camera
from icu_gaze.ros.runtime.images import image_message, info_message
from icu_gaze.ros.runtime.messages import to_time
from icu_gaze.ros.runtime.tf import TfBroadcaster

WIDTH, HEIGHT = 256, 300
PORTRAIT = cv2.resize(
    cv2.imread(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)),
    (WIDTH, HEIGHT),
)


def raw(pixels, encoding, header):
    height, width = pixels.shape[:2]
    data = array("B", pixels.tobytes())
    step = len(data) // height
    return Image(header=header, width=width, height=height, encoding=encoding, step=step, data=data)


def drive(graph, topics=("image_raw", "camera_info", "depth/image_raw"), qos=1):
    """An RGB-D driver whose settings the test may change as it runs."""
    driver = SimpleNamespace(
        encoding="bgr8",
        pixels=PORTRAIT,
        camera=Camera.from_fov(WIDTH, HEIGHT, math.radians(20)),
        depth_frame="lens",
    )
    colour, info, depth = (
        graph.node.create_publisher(kind, topic, qos)
        for kind, topic in zip((Image, CameraInfo, Image), topics, strict=True)
    )

    def publish():
        if not colour.wait_for_all_acked(Duration()):
            return  # the next image would end the resending of this one's lost pieces
        header = image_message(PORTRAIT[:1], graph.now(), "lens").header
        info.publish(info_message(driver.camera, header) if driver.camera else CameraInfo())
        colour.publish(raw(driver.pixels, driver.encoding, header))
        header.frame_id = driver.depth_frame
        depth.publish(raw(np.full((HEIGHT // 2, WIDTH // 2), 1400, np.uint16), "16UC1", header))

    graph.repeat(0.1, publish)
    return driver


def latest(people):
    return people[-1].people[0].position if people and people[-1].people else Vec3(math.nan)


def status(reports):
    ours = [s for report in reports for s in report.status if s.name == "perception"]
    return ours[-1].message if ours else ""


def test_what_is_missing_is_named_and_the_node_carries_on(graph):
    node = graph.start_node("perception", **{"search.still_time": 0})  # she is a photograph
    people, reports = (
        graph.collect(People, "people"),
        graph.collect(DiagnosticArray, "/diagnostics"),
    )
    driver = drive(graph, qos=qos_profile_sensor_data)
    calibration, driver.camera, driver.depth_frame = driver.camera, None, "infrared"
    faults = ("no calibration", "not aligned", "no transform from 'lens' to 'base_link'")
    graph.wait_for(lambda: all(fault in status(reports) for fault in faults), "three warnings")
    graph.wait_for(lambda: 1.2 < latest(people).z < 1.6, "someone before the robot's face")

    driver.encoding = "64FC4"
    graph.wait_for(lambda: "unknown encoding '64FC4'" in status(reports), "the encoding")

    driver.encoding, driver.camera, driver.depth_frame = "bgr8", calibration, "lens"
    mount = Pose(Vec3(1.0, 2.0, 0.5)) @ OPTICAL
    TfBroadcaster(graph.node, static=True).send(graph.now(), [("base_link", "lens", mount)])
    graph.wait_for(lambda: status(reports) == "ok", "a clean bill of health")
    graph.wait_for(lambda: abs(latest(people).x - 2.4) < 0.02, "the sensor's depth")
    assert latest(people).y == pytest.approx(2.0, abs=0.05)
    assert node.output.count("no calibration") == 1
    assert all("[WARN]" in line for line in node.output.splitlines())

    images, arrays = (
        graph.collect(Image, "people/image"),
        graph.collect(MarkerArray, "people/markers"),
    )
    graph.wait_for(lambda: images and arrays, "the debug image and markers")
    drawn = np.reshape(images[0].data, PORTRAIT.shape)[..., ::-1]
    assert 0.001 < (drawn != PORTRAIT).mean() < 0.3
    (head,) = [marker for marker in arrays[0].markers if marker.type == Marker.SPHERE]
    assert (head.ns, head.header.frame_id) == (people[-1].people[0].id, "base_link")


def test_a_compressed_image_is_placed_with_the_pose_at_its_corrected_stamp(graph):
    """The camera slides at 1 m/s, its stamps are 0.3 s late, and its frame has x forward."""
    settings = {"compressed": True, "stamp_offset": -0.3, "optical": False}
    graph.start_node(
        "perception",
        *("-r", "image_raw:=/usb/image_raw"),
        fixed_frame="map",
        **{"search.still_time": 0},
        **{f"camera.{name}": value for name, value in settings.items()},
    )
    people, tf = graph.collect(People, "people"), TfBroadcaster(graph.node)
    images = graph.publisher(CompressedImage, "/usb/image_raw/compressed")
    jpeg, start, stamps = array("B", cv2.imencode(".jpg", PORTRAIT)[1].tobytes()), graph.now(), []

    def publish():
        now = graph.now()
        tf.send(now, [("map", "body", Pose(Vec3(0.0, now - start, 1.0)))])
        message = CompressedImage(format="jpeg", data=jpeg)
        message.header.stamp, message.header.frame_id = to_time(now), "body"
        images.publish(message)
        stamps.append(now)

    def agrees(message):
        stamp = seconds(message.header.stamp)
        places = [person.position for person in message.people if person.visible]
        return (
            min(abs(stamp + 0.3 - sent) for sent in stamps) < 1e-4
            and message.header.frame_id == "map"
            and any(abs(at.y - (stamp - start)) < 0.05 and 0.2 < at.x < 1 for at in places)
        )

    graph.repeat(0.07, publish)
    graph.wait_for(lambda: sum(map(agrees, people)) >= 10, "a face that moves with the camera")


def test_the_realsense_preset_reads_eight_megapixels_with_its_depth(graph, tmp_path):
    base = "/camera/camera"
    topics = ("color/image_raw", "color/camera_info", "aligned_depth_to_color/image_raw")
    params = tmp_path / "photograph.yaml"
    params.write_text("/**/perception: {ros__parameters: {search.still_time: 0}}")
    graph.icu("launch", "robot", "camera:=realsense", f"params:={params}")
    people = graph.collect(People, "people")
    driver = drive(graph, [f"{base}/{topic}" for topic in topics])
    driver.pixels = cv2.resize(PORTRAIT, (WIDTH * 10, HEIGHT * 10))
    graph.wait_for(lambda: 1.4 < latest(people).x < 1.55, "someone at the sensor's depth")
