import math

import pytest

from icu_gaze.core.geometry import OPTICAL, Pose, Quat, Vec3
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.profile import load_head
from icu_gaze.perception.tracking.ros4hri import Humans, Ros4hriParams

HEAD = load_head("bit")
CAMERA = Pose(Vec3(0.0, 0.0, 1.0)) @ OPTICAL
ANN = Pose(Vec3(2.0, 0.5, 1.6), Quat.from_rpy(0, 0, math.pi + 0.24))


class Stack:
    """Sees at 10 Hz, `delay` late, while the bridge steps at 30 Hz."""

    def __init__(self, delay=0.0, camera=CAMERA):
        self.transforms, self.tick, self.delay = Transforms(), 3000, delay
        self.camera = camera
        self.transforms.add("base_link", "optical", camera)
        self.humans = Humans(self.transforms, Ros4hriParams())

    def run(self, duration, **frames):
        reports = []
        for _ in range(round(duration * 30)):
            self.tick += 1
            for name, pose in frames.items() if self.tick % 3 == 0 else ():
                on_body = name.endswith("_b") and name != "body_b"
                parent, origin = (
                    ("body_b", frames["body_b"]) if on_body else ("optical", self.camera)
                )
                stamp = self.tick / 30 - self.delay
                self.transforms.add(parent, name, origin.inverse() @ pose, stamp)
            reports.append(self.humans.step(self.tick / 30, HEAD))
        return [each for each in reports if each]


@pytest.mark.parametrize("delay", [0.0, 0.3, 0.65, 0.95])
def test_a_face_becomes_a_person_where_it_is_however_late_the_stack(delay):
    stack = Stack(delay)
    stack.run(1)
    stack.humans.hear_ids("faces", ["f"])
    reports = stack.run(2, face_f=ANN)
    (person,) = reports[-1].people
    assert (person.position.distance(ANN.position) < 0.01, person.looking) == (True, True)
    stamps = [each.stamp for each in reports]
    assert stamps == sorted(set(stamps))
    assert stamps[-1] == pytest.approx(stack.tick / 30 - delay, abs=0.1)


def test_a_person_keeps_their_name_through_a_new_face_and_speaks_with_their_voice():
    stack = Stack()
    humans = stack.humans
    humans.hear_ids("persons", [])
    humans.hear_ids("faces", ["f"])
    reports = stack.run(0.2, face_f=ANN)
    humans.hear_ids("persons", ["ann", "3 bad"])
    humans.hear_ids("voices", ["v"])
    assert {topic.split("/")[1] for topic in humans.detail_topics()} == {"ann", "v"}
    humans.hear("persons/ann/face_id", "f")
    reports += stack.run(1, face_f=ANN)
    assert not reports[-1].people[0].speaking
    humans.hear_ids("faces", ["g"])
    for topic, value in {"face_id": "g", "voice_id": "v"}.items():
        humans.hear(f"persons/ann/{topic}", value)
    humans.hear("voices/v/is_speaking", True)
    reports += stack.run(1, face_g=ANN)
    assert {person.id for each in reports for person in each.people} == {"ann"}
    assert reports[-1].people[0].speaking


def test_a_lost_person_leaves_though_their_frame_is_still_broadcast():
    stack = Stack()
    stack.humans.hear_ids("persons", ["ann"])
    stack.humans.hear("persons/ann/face_id", "f")
    stack.humans.hear_ids("faces", ["f"])
    assert stack.run(1, face_f=ANN, person_ann=ANN)[-1].people
    stack.humans.hear_ids("faces", [])
    assert not stack.run(5, person_ann=ANN)[-1].people


def test_a_body_without_a_face_brings_its_head_and_arms():
    stack = Stack()
    stack.humans.hear_ids("bodies", ["b"])
    wrist = Pose(Vec3(1.8, 0.2, 1.1))
    frames = {"body_b": Pose(Vec3(2.0, 0.5, 0.9)), "head_b": ANN, "l_wrist_b": wrist}
    (person,) = stack.run(1, **frames)[-1].people
    assert person.position.distance(ANN.position) < 0.01
    assert [(k.name, k.position.distance(wrist.position) < 0.01) for k in person.skeleton] == [
        ("left_wrist", True)
    ]


def heightless(camera, distance=2.0):
    """Ann's frames as hri_body_detect sends them: with the hips level with the camera's axis."""
    hips = camera.local(ANN.position - Vec3(0.0, 0.0, 0.7))._replace(y=0.0) * (distance / 2)
    heights = {"body_b": 0.0, "head_b": 0.7, "l_wrist_b": 0.1}
    return {name: camera @ Pose(hips - Vec3(0.0, up, 0.0)) for name, up in heights.items()}


@pytest.mark.parametrize("tilt", [0.0, -0.3])
def test_a_body_of_unknown_height_is_met_at_eye_level_however_the_camera_tilts(tilt):
    stack = Stack(camera=Pose(CAMERA.position, Quat.from_rpy(0, tilt, 0)) @ OPTICAL)
    stack.humans.hear_ids("bodies", ["b"])
    (person,) = stack.run(1, **heightless(stack.camera))[-1].people
    assert person.position.z == pytest.approx(HEAD.face_in_root.position.z, abs=0.01)
    assert person.position[:2] == pytest.approx(ANN.position[:2], abs=0.25)
    assert person.position.z - person.skeleton[0].position.z == pytest.approx(0.6, abs=0.05)


def test_such_a_body_takes_the_height_of_its_face_and_keeps_it_when_they_turn_away():
    stack = Stack()
    for group, id_ in {"persons": "ann", "faces": "f", "bodies": "b"}.items():
        stack.humans.hear_ids(group, [id_])
    stack.humans.hear("persons/ann/face_id", "f")
    stack.humans.hear("persons/ann/body_id", "b")
    (facing,) = stack.run(1, face_f=ANN, **heightless(CAMERA))[-1].people
    stack.humans.hear_ids("faces", [])
    (away,) = stack.run(3, **heightless(CAMERA))[-1].people
    for person in (facing, away):
        assert (person.visible, person.position.distance(ANN.position) < 0.01) == (True, True)
        assert person.skeleton[0].position.z == pytest.approx(1.0, abs=0.01)


def test_a_body_at_the_camera_itself_is_nobody():
    stack = Stack()
    stack.humans.hear_ids("bodies", ["b"])
    assert not stack.run(1, **heightless(CAMERA, distance=0))[-1].people


def test_a_face_without_a_transform_is_named():
    stack = Stack()
    stack.humans.hear_ids("faces", ["f"])
    assert not stack.run(1)[-1].people
    assert stack.humans.problem.words == "face_f is tracked, but no transform leads to it"
