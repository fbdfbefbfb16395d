"""Takes people from a ROS4HRI (REP-155) stack, or publishes ours as its faces."""

import math
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

from icu_head import msg
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Bool, String

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, Pose, Vec3
from icu_gaze.core.people import People
from icu_gaze.head.mount import CameraMount
from icu_gaze.messages.face_regions import face_region, lens_of
from icu_gaze.messages.people import read_people
from icu_gaze.messages.tf import Link
from icu_gaze.perception.tracking.ros4hri import (
    GROUPS,
    HUMANS,
    HriBridgeNodeParams,
    Humans,
    as_token,
)
from icu_gaze.perception.video.camera import Camera
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.messages import message_type, to_message, to_time
from icu_gaze.ros.runtime.node import ANY_PUBLISHER, LATCHED, IcuNode
from icu_gaze.ros.runtime.tf import TfBroadcaster, listen_to_tf

LISTS = {f"{group}/tracked" for group in GROUPS}
WIDEST_LENS = 160.0  # degrees; a pinhole model has no wider view
SURVEY = 0.25  # seconds between looks at who publishes, and how


class HriBridgeNode(IcuNode[HriBridgeNodeParams]):
    """The `hri_bridge` node."""

    def __init__(self) -> None:
        super().__init__("hri_bridge")
        try:
            ids_list = message_type("hri_msgs/IdsList")
        except InputError as error:
            cure = "install ros-$ROS_DISTRO-hri-msgs or, on Kilted, build ROS4HRI's hri_msgs"
            raise InputError(f"{error}: {cure}") from None
        (_Reader if self.params.direction == "read" else _Writer)(self, ids_list)


class _Reader:
    def __init__(self, node: HriBridgeNode, ids_list: Any) -> None:
        self._node, self._ids_list = node, ids_list
        self._source, self._transforms = HeadSource(node, node.params.head), listen_to_tf(node)
        self._people = node.create_publisher(msg.People, "people", 10)
        self._subscriptions: dict[str, Any] = {}
        self._surveyed = 0.0
        self._reset()
        node.when_time_jumps(self._reset)
        node.create_timer(1 / node.params.rate, self._step)

    def _reset(self) -> None:
        """Subscribing anew brings the latched messages again."""
        self._humans = Humans(self._transforms, self._node.params, self._node.params.frame_prefix)
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.popitem()[1])
        self._subscribe(LISTS)

    def _step(self) -> None:
        node, now = self._node, self._node.now()
        names = LISTS | self._humans.detail_topics()
        if names != self._subscriptions.keys() or time.monotonic() > self._surveyed + SURVEY:
            self._subscribe(names)
        sources = [f"{HUMANS}{group}/tracked" for group in ("faces", "bodies")]
        running = any(node.count_publishers(node.resolve_topic_name(each)) for each in sources)
        silence = "" if running else f"nobody publishes {' or '.join(sources)}"
        node.health.lacks("stack", silence)
        if running and self._source.head:
            self._humans.params = node.params
            if people := self._humans.step(now, self._source.head):
                self._people.publish(to_message(people))
            node.health.lacks("transforms", self._humans.problem)

    def _subscribe(self, names: set[str]) -> None:
        """Stacks differ in what they latch, and a latched subscription hears only those."""
        node, subscriptions = self._node, self._subscriptions
        self._surveyed = time.monotonic()
        for name in subscriptions.keys() - names:
            node.destroy_subscription(subscriptions.pop(name))
        for name in names:
            publishers = node.get_publishers_info_by_topic(node.resolve_topic_name(HUMANS + name))
            qos = LATCHED if publishers and all(map(_latches, publishers)) else ANY_PUBLISHER
            if name in subscriptions and _latches(subscriptions[name]) != (qos is LATCHED):
                node.destroy_subscription(subscriptions.pop(name))
            if name not in subscriptions:
                kind = {"tracked": self._ids_list, "is_speaking": Bool}.get(name.split("/")[-1])
                hear = partial(self._hear, name)
                subscriptions[name] = node.listen(kind or String, HUMANS + name, hear, qos)

    def _hear(self, name: str, message: Any) -> None:
        if isinstance(message, self._ids_list):
            self._humans.hear_ids(name.partition("/")[0], message.ids)
        else:
            self._humans.hear(name, message.data)


def _latches(endpoint: Any) -> bool:
    qos: QoSProfile = endpoint.qos_profile
    return bool(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL)


class _Writer:
    def __init__(self, node: HriBridgeNode, ids_list: Any) -> None:
        self._ids_list, self._tf = ids_list, TfBroadcaster(node)
        self._tracked = node.create_publisher(ids_list, f"{HUMANS}faces/tracked", 10)
        self._robot, self._regions = node.get_namespace().strip("/"), _Regions(node)
        node.listen(msg.People, "people", self._publish)

    def _publish(self, message: msg.People) -> None:
        people, _ = read_people(message)
        tracked, links, faces = self._ids_list(), list[Link](), {}
        tracked.header.stamp, tracked.header.frame_id = to_time(people.stamp), people.frame
        for person in people.people:
            if person.visible and person.orientation:
                id_ = as_token(f"{self._robot}_{person.id}" if self._robot else person.id)
                tracked.ids.append(id_)
                faces[id_] = person.position
                links.append(
                    (people.frame, f"face_{id_}", Pose(person.position, person.orientation))
                )
                links.append((f"face_{id_}", f"gaze_{id_}", OPTICAL))
        if links:
            self._tf.send(people.stamp, links)
        self._tracked.publish(tracked)
        self._regions.publish(people, faces)


class _Regions:
    """Each face's `roi` in the main camera's image."""

    def __init__(self, node: HriBridgeNode) -> None:
        self._node, self._type = node, message_type("hri_msgs/NormalizedRegionOfInterest2D")
        self._source, self._transforms = HeadSource(node, node.params.head), listen_to_tf(node)
        self._publishers: dict[str, Any] = {}
        self._info = CameraInfo()
        self._lens: Camera | None = None
        node.poll(CameraInfo, "camera_info", self._calibrate, ANY_PUBLISHER)

    def publish(self, people: People, faces: Mapping[str, Vec3]) -> None:
        node, params, head = self._node, self._node.params, self._source.head
        for id_ in self._publishers.keys() - faces.keys():
            node.destroy_publisher(self._publishers.pop(id_))
        if head is None or not faces:
            return
        named = (params.camera_frame or self._info.header.frame_id).lstrip("/")
        frame = named or params.frame_prefix + head.camera_link
        mount = CameraMount(
            self._transforms, head, params.frame_prefix, people.frame, params.optical
        )
        camera = mount.place(frame, people.stamp).camera
        lens = self._lens or Camera.from_fov(
            640, 480, math.radians(min(params.hfov_deg, WIDEST_LENS))
        )
        for id_, eyes in faces.items():
            if id_ not in self._publishers:
                topic = f"{HUMANS}faces/{id_}/roi"
                self._publishers[id_] = node.create_publisher(self._type, topic, 1)
            if region := face_region(eyes, camera, lens):
                roi = self._type(c=1.0)
                roi.header.stamp, roi.header.frame_id = to_time(people.stamp), frame
                roi.xmin, roi.ymin, roi.xmax, roi.ymax = region
                self._publishers[id_].publish(roi)

    def _calibrate(self, info: CameraInfo) -> None:
        self._info.header = info.header
        if info != self._info:  # a driver repeats it with every image
            self._info, self._lens = info, lens_of(info)
