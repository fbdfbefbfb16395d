"""The perception node: images in, people out."""

import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import cv2
from icu_head.msg import Conversation, People
from icu_head.msg import Focus as FocusMessage
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Bool
from visualization_msgs.msg import MarkerArray

from icu_gaze.config.params import Value
from icu_gaze.core.focus import Focus
from icu_gaze.core.transforms import Transforms
from icu_gaze.messages.camera import GRACE, HEARD, CameraFeed
from icu_gaze.messages.topics import (
    COLOURS,
    DEPTHS,
    TYPES,
    camera_namespaces,
    camera_topic,
    transport_of,
)
from icu_gaze.perception.overlay import annotated
from icu_gaze.perception.params import DOZING, PerceptionNodeParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.frame import Frame
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.images import NEWEST, ImageSubscription, image_message
from icu_gaze.ros.runtime.markers import markers
from icu_gaze.ros.runtime.messages import from_bytes, message_type, to_bytes
from icu_gaze.ros.runtime.node import LATCHED, IcuNode
from icu_gaze.ros.runtime.tf import listen_to_tf

POLL = 0.004  # seconds between looks for what an image waits for


class PerceptionNode(IcuNode[PerceptionNodeParams]):
    """The `perception` node."""

    def __init__(self) -> None:
        super().__init__("perception")
        cv2.setNumThreads(1)  # on pictures this small, more threads only add work
        self._perceiver = Perceiver(self.params, clock=time.perf_counter)
        self._focus, self._published = "", -math.inf
        self._people = self.create_publisher(People, "people", 10)
        self._unseen_voice = self.create_publisher(Bool, "unseen_voice", 10)
        self._markers = self.create_publisher(MarkerArray, "people/markers", 1)
        self._source = HeadSource(self, self.params.head)
        transforms = listen_to_tf(self)
        self._cameras = [
            _CameraInput(self, namespace, transforms, self._perceiver.reset, self._deliver)
            for namespace in camera_namespaces(self.params.extra_cameras)
        ]
        self._poll = self.create_timer(POLL, self._deliver)
        for topic in HEARD:
            self.poll(message_type(TYPES[topic]), topic, partial(self._hear, topic), NEWEST)
        self.poll(FocusMessage, "focus", self._receive_focus, NEWEST, raw=True)
        self.poll(Conversation, "conversation_state", self._receive_state, LATCHED)
        self.when_time_jumps(self._reset)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._perceiver.params = self.params
        for camera in self._cameras:
            camera.feed.params = self.params

    def check_health(self) -> None:
        for camera in self._cameras:
            camera.check_health()

    def _reset(self) -> None:
        self._published = -math.inf
        self._perceiver.reset()
        for camera in self._cameras:
            camera.feed.reset()

    def _receive_focus(self, data: bytes) -> None:
        self._focus = from_bytes(data, Focus).target

    def _receive_state(self, conversation: Conversation) -> None:
        for camera in self._cameras:
            camera.period = DOZING if conversation.state == "asleep" else 0.0

    def _hear(self, topic: str, message: Any) -> None:
        for camera in self._cameras:
            camera.feed.hear(topic, message, self.now())

    def _deliver(self) -> None:
        for camera in self._cameras:
            if frame := camera.feed.frame(self._source.head, self.now()):
                with self.health.reading("image_raw"):
                    self._perceive(frame, camera)
        waiting = any(camera.feed.waiting for camera in self._cameras)
        (self._poll.reset if waiting and self._source.head else self._poll.cancel)()

    def _perceive(self, frame: Frame, camera: "_CameraInput") -> None:
        people = self._perceiver.step(frame, self._focus)
        if people.stamp > self._published:  # what a later camera adds goes out with the next
            self._published = people.stamp
            if people.unseen_voice is not None:
                self._unseen_voice.publish(Bool(data=people.unseen_voice))
            self._people.publish(to_bytes(people))
        self._perceiver.report(self.health, frame.source)
        camera.delays.append(self.now() - frame.stamp)
        self.health.values["people"] = len(people.people)
        if camera.debug_image.get_subscription_count():
            picture = annotated(self._perceiver.corrected or frame, people)
            camera.debug_image.publish(image_message(picture, frame.stamp, ""))
        if self._markers.get_subscription_count():
            self._markers.publish(markers(people))


class _CameraInput:
    """One camera's subscriptions, feed and health."""

    def __init__(
        self,
        node: PerceptionNode,
        namespace: str,
        transforms: Transforms,
        on_move: Callable[[], None],
        on_image: Callable[[], None],
    ) -> None:
        self._node, self._on_image, params = node, on_image, node.params
        self._name = partial(camera_topic, namespace)
        self.feed = CameraFeed(params, transforms, node.health, on_move, self._full_name, namespace)
        self.debug_image = node.create_publisher(Image, self._name("people/image"), 1)
        self.delays: list[float] = []
        self.period, self._taken = 0.0, -math.inf
        self._last_image = time.monotonic() + GRACE
        self._colour = self._subscribe(COLOURS[params.camera.compressed])
        self._depth = self._subscribe(DEPTHS[params.camera.compressed_depth])
        node.poll(CameraInfo, self._name("camera_info"), partial(self._hear, "camera_info"), NEWEST)

    def check_health(self) -> None:
        health, key = self._node.health, self.feed.key
        for subscription in (self._colour, self._depth):
            subscription.match_publishers(self._node.params.camera.reliable)
        if time.monotonic() - self._last_image > GRACE:
            silence = f"no images arrive on {self._colour.topic}"
            health.report(key("images"), silence, "no_images", error=True)
        health.values[key("images restamped")] = self.feed.gate.restamped
        health.values[key("images out of order")] = self.feed.gate.dropped
        health.values[key("images per second")] = len(self.delays)
        health.values[key("longest delay (ms)")] = round(1000 * max(self.delays, default=0))
        self.delays.clear()

    def _subscribe(self, topic: str) -> ImageSubscription:
        name = self._full_name(topic) if transport_of(topic)[1] else self._name(topic)
        kind = message_type(TYPES[topic])
        return ImageSubscription(self._node, kind, name, partial(self._hear, topic))

    def _full_name(self, topic: str) -> str:
        base, ending = transport_of(self._name(topic))
        return f"{self._node.resolve_topic_name(base)}{ending}"

    def _hear(self, topic: str, message: Any) -> None:
        now = self._node.now()
        if topic in COLOURS and 0 <= now - self._taken < self.period:
            return
        self.feed.hear(topic, message, now)
        if topic in COLOURS:
            self._taken = now
            self._last_image = max(self._last_image, time.monotonic())
            self._node.health.clear(self.feed.key("images"))
            self._on_image()
