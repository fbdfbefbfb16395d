"""The camera node as a real process."""

import math

import cv2
import matplotlib.cbook
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from icu_head.msg import People, SavedState
from PIL import Image as Picture
from sensor_msgs.msg import CameraInfo, Image, JointState
from support.streams import PASSWORD, mjpeg_camera
from tf2_msgs.msg import TFMessage

from icu_gaze.core.geometry import Vec3
from icu_gaze.hardware.calibration.fitted_head import AIMED_CAMERA, aimed_urdf, fitted_profile
from icu_gaze.hardware.servo_file import Calibration, CameraPlace
from icu_gaze.head.profile import load_head, read_profile
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.messages import to_time
from icu_gaze.ros.runtime.node import LATCHED


def test_a_video_loops(graph, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 20, (64, 48))
    for red in (0, 100, 200):
        video.write(np.full((48, 64, 3), (0, 0, red), np.uint8))
    video.release()
    node = graph.start_node("camera", source=tmp_path / "a.avi", hfov_deg=90)
    images, infos = graph.collect(Image, "image_raw"), graph.collect(CameraInfo, "camera_info")
    graph.wait_for(lambda: len(images) > 12 and infos, "several rounds")
    assert {round(image.data[0], -2) for image in images} == {0, 100, 200}
    assert infos[0].k[0] == pytest.approx(32)
    assert node.output == ""


def test_a_video_is_played_at_its_own_uneven_pace(graph, tmp_path):
    first, *rest = (Picture.new("L", (16, 16), grey) for grey in (0, 100, 200))
    first.save(tmp_path / "a.gif", append_images=rest, save_all=True, duration=[50, 400, 50])
    graph.start_node("camera", source=tmp_path / "a.gif")
    images = graph.collect(Image, "image_raw")
    graph.wait_for(lambda: len(images) > 12, "several rounds")
    shown = np.diff([seconds(image.header.stamp) for image in images])
    greys = np.array([image.data[0] for image in images[:-1]])
    assert np.median(shown[greys == 0]) < 0.2 < 0.3 < np.median(shown[greys == 100])


def test_a_stream_is_turned_mirrored_and_opened_again_and_its_password_is_told_to_nobody(graph):
    picture = np.zeros((48, 64, 3), np.uint8)
    picture[:24] = 200
    with mjpeg_camera(picture) as camera:
        node = graph.start_node("camera", source=camera.url, rotate=90, mirror=True, hfov_deg=90)
        images, infos = graph.collect(Image, "image_raw"), graph.collect(CameraInfo, "camera_info")
        saved = graph.collect(SavedState, "saved_state")
        graph.wait_for(lambda: images and infos and saved, "pictures")
        assert (images[0].width, infos[0].width, round(images[0].data[0], -2)) == (48, 48, 200)
        assert infos[0].k[0] == pytest.approx(32)
        camera.on = False
        graph.wait_for(lambda: "has stopped giving images" in node.output, "a warning")
        camera.picture, camera.on = picture // 2, True
        graph.wait_for(lambda: round(images[-1].data[0], -2) == 100, "pictures again")
    assert "://***@" in saved[0].parameters
    assert PASSWORD not in node.output + saved[0].parameters


@pytest.mark.parametrize(
    ("source", "cause"),
    [("nowhere.gif", "no such file"), (9999, "does not exist"), ("/dev/null", "gives no images")],
)
def test_a_source_that_cannot_be_used_gives_one_line(graph, source, cause):
    node = graph.start_node("camera", source=source)
    assert node.wait() != 0
    (line,) = node.output.splitlines()
    assert cause in line


def test_a_camera_on_a_turning_head_sees_a_still_person_as_still(graph, tmp_path):
    portrait = cv2.imread(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    wall = np.full((360, 480, 3), 120, np.uint8)
    wall[110:245, 182:297] = cv2.resize(portrait, (115, 135), interpolation=cv2.INTER_AREA)
    (tmp_path / "wall").mkdir()
    cv2.imwrite(str(tmp_path / "wall/0.png"), wall)
    graph.start_node("state_publisher")
    graph.start_node("camera", source=tmp_path / "wall", mount="head")
    graph.start_node("perception", **{"search.still_time": 0})  # she is a photograph
    joints, people = graph.publisher(JointState, "joint_states"), graph.collect(People, "people")
    head, rest = {"pan": lambda t: 0.0}, load_head("bit").rest

    def move():
        now = graph.now()
        positions = {**rest, "neck_pan": head["pan"](now)}
        state = JointState(name=list(positions), position=list(map(float, positions.values())))
        state.header.stamp = to_time(now)
        joints.publish(state)

    def seen():
        return [p for m in people if m.head_camera_fov for p in m.people if p.visible]

    moving = graph.repeat(0.02, move)
    graph.wait_for(lambda: len(seen()) > 10, "someone")
    first, start = seen()[-1], graph.now()
    people.clear()
    head["pan"] = lambda t: 0.35 * math.sin(2 * (t - start))
    graph.wait_for(lambda: graph.now() - start > math.pi and len(seen()) > 30, "a whole swing")
    for person in seen():
        assert person.id == first.id
        assert read(person.position, Vec3).distance(read(first.position, Vec3)) < 0.1
        assert read(person.velocity, Vec3).norm() < 0.15

    head["pan"] = lambda t: 1.3
    graph.wait_for(lambda: not people[-1].people[0].visible, "a remembered person")
    head["pan"] = lambda t: 0.0
    graph.wait_for(lambda: people[-1].people[0].visible, "the same person again")
    assert [person.id for person in people[-1].people] == [first.id]

    # A picture of an old pose under a new stamp would make the person seem to have moved.
    moving.cancel()
    stopped, reports = graph.now(), graph.collect(DiagnosticArray, "/diagnostics")
    silence = "pose has stopped arriving"
    graph.wait_for(lambda: any(silence in s.message for r in reports for s in r.status), silence)
    assert seconds(people[-1].header.stamp) < stopped
    moving.reset()
    graph.wait_for(lambda: seconds(people[-1].header.stamp) > stopped, "pictures again")


def test_a_fixed_camera_stands_where_it_was_aimed(graph, tmp_path):
    profile, urdf = read_profile("bit_pan_tilt"), tmp_path / "aimed.urdf"
    urdf.write_text(aimed_urdf(profile, CameraPlace("base_link", (0, 0, 1), (-1.5, 0, -1.5))))
    (tmp_path / "head.yaml").write_text(fitted_profile(profile, Calibration(), tmp_path, urdf))
    cv2.imwrite(str(tmp_path / "0.png"), np.zeros((16, 16, 3), np.uint8))
    graph.start_node("camera", source=tmp_path, head=tmp_path / "head.yaml")
    static, images = (
        graph.collect(TFMessage, "/tf_static", LATCHED),
        graph.collect(Image, "image_raw"),
    )
    graph.wait_for(lambda: static and images)
    (link,) = static[0].transforms
    assert (link.header.frame_id, link.child_frame_id) == (AIMED_CAMERA, images[0].header.frame_id)
    assert link.transform.rotation.w == 1
