"""Records the graph into a rosbag2 folder. It is a process of its own: its end is nobody else's."""

import math
import time
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from icu_gaze.config.params import Value
from icu_gaze.core.errors import InputError
from icu_gaze.messages.topics import (
    DEPTHS,
    IMAGES,
    RECORDED,
    camera_namespaces,
    camera_topic,
    transport_of,
)
from icu_gaze.recording.bags.definitions import definition, type_hash
from icu_gaze.recording.bags.write_queue import RecorderNodeParams, WriteQueue, unused
from icu_gaze.recording.bags.writer import Topic
from icu_gaze.ros.runtime.messages import message_type
from icu_gaze.ros.runtime.node import IcuNode

POLL = 0.25  # seconds between searches for new topics
PATIENCE = 20  # polls of waiting for the stages, which may not be running
NOTICE = 2.0  # seconds in which each node sees a subscriber go, and so takes the next for new
FOREVER = {"sec": 9223372036, "nsec": 854775807}


class RecorderNode(IcuNode[RecorderNodeParams]):
    """The `recorder` node."""

    def __init__(self) -> None:
        super().__init__("recorder")
        self._out = self.params.out
        self._queue: WriteQueue | None = None
        self._recorded: list[Any] = []
        self._ended = -math.inf
        if self._out and self.memory.recall("restarts"):
            self._out = str(unused(Path(self._out).expanduser()))
        self.when_time_jumps(self._begin_again)
        # One that was stopped before a restart must not begin a bag, only to end it at once.
        if self.params.recording and self.memory.recall("tuned", {}).get("recording", True):
            self._begin(self.params)

    def check_params(self, params: RecorderNodeParams, named: Collection[str]) -> None:
        """A bag begins here, so that whoever asked for it hears why it could not."""
        if params.recording and not self._queue:
            self._begin(params)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        if not self.params.recording:
            self.close()

    def check_health(self) -> None:
        if self._queue:
            self._queue.report(self.params, self.health)

    def close(self) -> None:
        if queue := self._queue:
            self.destroy_timer(self._search)
            while self._recorded:
                self.destroy_subscription(self._recorded.pop())
            queue.end(self.health)
            self._queue, self._ended = None, time.monotonic()

    def _begin(self, params: RecorderNodeParams) -> None:
        cameras = camera_namespaces(params.extra_cameras) if params.images else ()
        images = (camera_topic(camera, topic) for camera in cameras for topic in IMAGES)
        names = (*RECORDED, *images, *params.topics.split())
        # A topic that was remapped is recorded under the name that a replay knows it by.
        self._wanted = {self._actual(name): self._resolved(name, True) for name in names}
        self._polls = 0
        self._unheard = {self._resolved(name, True) for name in ("people", "events", "focus")}
        self._queue, self._out = WriteQueue.begun(params, self._out), ""
        self._queue.report(params, self.health)
        self._search = self.create_timer(POLL, self._discover)

    def _begin_again(self) -> None:
        """Readers sort by time, so the laps of a looping clock would be shuffled together."""
        if self._queue:
            self.close()
            first = self.params.out
            self._out = first and str(unused(Path(first).expanduser()))
            try:
                self._begin(self.params)
            except InputError as error:
                self.health.count("not begun", f"stopped recording: {error}", "recording_stopped")

    def _resolved(self, name: str, only_expand: bool = False) -> str:
        try:
            return str(self.resolve_topic_name(name, only_expand=only_expand))
        except Exception:  # rclpy's error has no public class
            raise InputError(f"'{name}' is not a topic's name") from None

    def _actual(self, name: str) -> str:
        base, ending = transport_of(name)
        return self._resolved(self._resolved(base) + ending if ending else name)

    def _is_needless(self, source: str) -> bool:
        """Whether the driver would compress depth, which is slow, only for us."""
        raw = source.removesuffix("/compressedDepth")
        return bool(self.count_publishers(raw)) and not self.count_subscribers(source)

    def _discover(self) -> None:
        self._polls += 1
        # A state saved before the steps that follow it are being recorded would be of no use.
        early = self._unheard and self._polls < PATIENCE
        for source, name in list(self._wanted.items()):
            if name.endswith("/saved_state") and (early or time.monotonic() < self._ended + NOTICE):
                continue
            if name.endswith(DEPTHS[1]) and self._is_needless(source):
                continue
            if publishers := self.get_publishers_info_by_topic(source):
                del self._wanted[source]
                try:
                    self._subscribe(source, name, publishers)
                except InputError as error:
                    self.health.report(source, f"not recording {source}: {error}")

    def _subscribe(self, source: str, name: str, publishers: list[Any]) -> None:
        kind, offers = publishers[0].topic_type, [each.qos_profile for each in publishers]
        reliable = all(each.reliability == ReliabilityPolicy.RELIABLE for each in offers)
        latched = all(each.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in offers)
        qos = QoSProfile(
            depth=10 if kind == "sensor_msgs/msg/Image" else 200,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        offered = yaml.safe_dump([*map(_described, offers)], sort_keys=False)
        topic = Topic(name, kind, definition(kind), offered, type_hash(kind))
        keep = partial(self._keep, topic)
        self._recorded.append(
            self.create_subscription(message_type(kind), source, keep, qos, raw=True)
        )

    def _keep(self, topic: Topic, data: bytes) -> None:
        self.now()  # notices a jump before anything is stamped with it
        self._unheard.discard(topic.name)
        nanoseconds = self.get_clock().now().nanoseconds
        if (
            self._queue
            and not self._queue.put(topic, nanoseconds, data)
            and not self._queue.stopped
        ):
            self.health.count("dropped", f"the disk is too slow: dropped a message of {topic.name}")


def _described(qos: QoSProfile) -> dict[str, object]:
    return {
        "history": "keep_last",
        "depth": qos.depth or 10,  # discovery does not carry it
        "reliability": qos.reliability.name.lower(),
        "durability": qos.durability.name.lower(),
        "deadline": {**FOREVER},
        "lifespan": {**FOREVER},
        "liveliness": "automatic",
        "liveliness_lease_duration": {**FOREVER},
        "avoid_ros_namespace_conventions": False,
    }
