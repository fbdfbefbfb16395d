"""What a ROS4HRI (REP-155) stack says of faces, bodies, voices and persons, as people."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from icu_gaze.config.params import RobotParams, number, switch, text
from icu_gaze.core.geometry import OPTICAL, Y_AXIS, Pose, Vec3
from icu_gaze.core.people import Keypoint, People
from icu_gaze.core.problems import Problem
from icu_gaze.core.stamps import MAX_SKEW
from icu_gaze.core.system.limits import MOST_PEOPLE, at_most
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.model import Head
from icu_gaze.head.mount import CameraMount, Placement
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.params import TrackingParams
from icu_gaze.perception.tracking.tracker import Tracker

HUMANS = "/humans/"
GROUPS = ("faces", "bodies", "voices", "persons")
PARTS = ("face", "body", "voice")
JOINTS = {
    f"{side[0]}_{joint}": f"{side}_{joint}"
    for side in ("left", "right")
    for joint in ("shoulder", "elbow", "wrist", "hip")
}
TOKEN = re.compile(r"[A-Za-z_]\w*", re.ASCII)
"""An id that can be part of a topic's name."""
STALE = MAX_SKEW + 0.1  # seconds; a frame that comes any later has been restamped
QUIET = 0.2  # seconds without a sighting; then the view counts as empty
NAMING = 0.5  # seconds that a new face waits for its person, so as not to arrive twice
SAME_SPOT = 0.6  # metres across the floor, between a body and the person whose it is


@dataclass(frozen=True)
class Ros4hriParams:
    fixed_frame: str = text("", "Empty: odom where there is one, else the URDF's root.")
    camera_frame: str = text("", "The stack's camera. Empty: the frame that the faces hang from.")
    optical: bool = switch(True, "That frame has z forward. Turn off if it has x forward.")
    rate: float = number(30, 1, 100, "Hz", "How often the frames are read.", read_only=True)
    hfov_deg: float = number(70, 10, 360, "deg", "What the stack can see; beyond, people are kept.")
    tracking: TrackingParams = TrackingParams()


class _Human(NamedTuple):
    frame: str
    """Of the face or, without one, of the body's head."""
    person: str = ""
    body: str = ""
    voice: str = ""


class Humans:
    """A ROS4HRI stack's people. Tell it what /humans says, and step it at its rate."""

    def __init__(self, transforms: Transforms, params: Ros4hriParams, prefix: str = "") -> None:
        self.params = params
        self.tracked: dict[str, tuple[str, ...]] = dict.fromkeys(GROUPS, ())
        self.problem = Problem()
        self._transforms, self._prefix = transforms, prefix
        self._details: dict[str, object] = {}
        self._tracker = Tracker(params.tracking)
        self._used: dict[str, float] = {}
        """The stamp of each frame's last sighting."""
        self._appeared: dict[str, float] = {}
        self._camera, self._assumed, self._names_people = "", True, False
        self._sighted = self._latest = -math.inf
        self._delay = 0.0
        self._known: list[Vec3] = []
        """Where everyone was at the last step."""

    def hear_ids(self, group: str, ids: Sequence[str]) -> None:
        at_most(MOST_PEOPLE, len(ids), group)
        self._names_people |= group == "persons"
        gone = set(self.tracked.get(group, ())) - set(ids)
        self.tracked[group] = tuple(dict.fromkeys(filter(None, ids)))
        for topic in list(self._details):
            if topic.startswith(f"{group}/") and topic.split("/")[1] in gone:
                del self._details[topic]

    def hear(self, topic: str, value: object) -> None:
        """A detail, such as `persons/ann/face_id`."""
        self._details[topic] = value

    def detail_topics(self) -> set[str]:
        persons, voices = (filter(TOKEN.fullmatch, self.tracked[g]) for g in ("persons", "voices"))
        links = {f"persons/{id_}/{part}_id" for id_ in persons for part in PARTS}
        return links | {f"voices/{id_}/is_speaking" for id_ in voices}

    def step(self, now: float, head: Head) -> People | None:
        """None while the stack's next sighting is due."""
        params, transforms = self.params, self._transforms
        fresh = self._fresh(now)
        if fresh:
            self._camera = params.camera_frame.lstrip("/") or self._sensor(next(iter(fresh)).frame)
            self._sighted, self._delay = now, now - max(fresh.values())
        elif now - self._sighted < QUIET:
            return None
        stamp = self._latest = max(now - self._delay, self._latest + 1e-3)
        mount = CameraMount(transforms, head, self._prefix, params.fixed_frame, params.optical)
        place = mount.place(self._camera, stamp)
        if place.assumed != self._assumed:  # everyone would seem to leap
            self._tracker, self._assumed = Tracker(), place.assumed
        placed = [each for each in fresh if transforms.connects(self._camera, each.frame)]
        self.problem = place.problem if self._camera else Problem()
        for face in (f"face_{id_}" for id_ in self.tracked["faces"]):
            if not (transforms.parent(face) and transforms.connects(self._camera or face, face)):
                words = f"{face} is tracked, but no transform leads to it"
                self.problem = Problem("no_transform", words)
        detections = tuple(self._detection(each, fresh[each], place) for each in placed)
        fov = math.radians(params.hfov_deg)
        self._tracker.params = params.tracking
        seen = Sighting(stamp, place.fixed_frame, place.camera, detections, fov, fov)
        seen = replace(seen, robot_eyes=place.robot_eyes, on_head=place.on_head)
        people = self._tracker.step(seen)
        self._known = [person.position for person in people.people]
        return people

    def _fresh(self, now: float) -> dict[_Human, float]:
        """Those with a transform that has not been used yet, and its stamp."""
        humans = [each for each in self._humans() if self._transforms.parent(each.frame)]
        self._appeared = {each.frame: self._appeared.get(each.frame, now) for each in humans}
        used, self._used = self._used, {each.frame: self._stamp(each.frame, now) for each in humans}
        return {
            each: self._used[each.frame]
            for each in humans
            if self._used[each.frame] > max(used.get(each.frame, -math.inf), now - STALE)
            and (each.person or not self._names_people or now - self._appeared[each.frame] > NAMING)
        }

    def _humans(self) -> Iterator[_Human]:
        faces = dict.fromkeys(self.tracked["faces"])
        bodies = dict.fromkeys(filter(self._is_located, self.tracked["bodies"]))
        for person in self.tracked["persons"]:
            face, body, voice = (self._link(person, part) for part in PARTS)
            # `person_<id>` is broadcast long after the person is lost, so it is no sighting.
            if face in faces or body in bodies:
                frame = f"face_{face}" if face in faces else f"head_{body}"
                yield _Human(frame, person, body if body in bodies else "", voice)
            faces.pop(face, None)
            bodies.pop(body, None)
        yield from (_Human(f"face_{face}") for face in faces)
        if not faces:  # without a link, a body may belong to one of those faces
            yield from (_Human(f"head_{body}", body=body) for body in bodies)

    def _link(self, person: str, part: str) -> str:
        return str(self._details.get(f"persons/{person}/{part}_id", ""))

    def _stamp(self, frame: str, now: float) -> float:
        return min(self._transforms.known_until(self._sensor(frame), frame), now)

    def _sensor(self, frame: str) -> str:
        """A body's frames hang from `body_<id>`, and that from the camera."""
        top = f"body_{frame.removeprefix('head_')}"
        return self._transforms.parent(top if self._transforms.hangs_from(frame, top) else frame)

    def _hips(self, body: str) -> Vec3 | None:
        """As the stack gives them, in its camera's frame."""
        sensor = self._transforms.parent(frame := f"body_{body}")
        return self._transforms.lookup(sensor, frame).position if sensor else None

    def _is_located(self, body: str) -> bool:
        """hri_body_detect puts a body whose distance it does not know at the camera itself."""
        return (hips := self._hips(body)) is None or hips.norm() > 1e-9

    def _height_correction(self, human: _Human, stamp: float, place: Placement) -> Vec3:
        """hri_body_detect gives the hips no height: their y in its optical frame is always 0.

        The head then seems to be above the camera's axis, however far the camera tilts up. So
        the body is slid to the height of its face, of whoever stood there, or of the robot's eyes.
        """
        hips, crown = self._hips(human.body), f"head_{human.body}"
        if not (hips and abs(hips.y) < 1e-9 and self._transforms.connects(self._camera, crown)):
            return Vec3()
        down = self._in_camera(self._sensor(crown), stamp).orientation.rotate(Y_AXIS)
        slope = place.camera.orientation.rotate(down).z
        if abs(slope) < 0.5:  # that y is no height
            return Vec3()
        head = place.camera.apply(self._in_camera(crown, stamp).position)
        if human.frame == crown:
            near = [(math.dist(each[:2], head[:2]), each.z) for each in self._known]
            height = min([*near, (SAME_SPOT, place.robot_eyes.z)])[1]
        else:
            height = place.camera.apply(self._in_camera(human.frame, stamp).position).z
        return down * ((height - head.z) / slope)

    def _detection(self, human: _Human, stamp: float, place: Placement) -> Detection:
        frame, person, body, voice = human
        pose, shift = self._in_camera(frame, stamp), self._height_correction(human, stamp, place)
        skeleton = tuple(
            Keypoint(ours, self._in_camera(f"{theirs}_{body}", stamp).position + shift)
            for theirs, ours in JOINTS.items()
            if body and self._transforms.connects(self._camera, f"{theirs}_{body}")
        )
        speaking = bool(self._details.get(f"voices/{voice}/is_speaking"))
        if frame.startswith("face_"):
            return Detection(pose.position, pose.orientation, skeleton, speaking, label=person)
        return Detection(pose.position + shift, None, skeleton, speaking, label=person)

    def _in_camera(self, frame: str, stamp: float) -> Pose:
        pose = self._transforms.lookup(self._camera, frame, stamp)
        return pose if self.params.optical else OPTICAL.inverse() @ pose


@dataclass(frozen=True)
class HriBridgeNodeParams(Ros4hriParams, RobotParams):
    """All parameters of the `hri_bridge` node."""

    direction: str = text(
        "read", "Read /humans into people, or the reverse.", "read", "write", read_only=True
    )


def as_token(id_: str) -> str:
    """Readers put an id into topic names, which allow only some characters."""
    token = re.sub(r"[^A-Za-z0-9_]", lambda other: f"x{ord(other[0]):x}", id_)
    token = re.sub(r"_(?=_)", "x5f", token)
    return token if token[0].isalpha() else f"p{token}"
