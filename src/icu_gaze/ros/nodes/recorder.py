"""Records the graph into a rosbag2 folder. It is a process of its own: its end is nobody else's."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from icu_gaze.bags.definitions import definition, type_hash
from icu_gaze.bags.spool import Spool
from icu_gaze.bags.topics import IMAGES, RECORDED
from icu_gaze.bags.writer import Topic
from icu_gaze.core.errors import InputError
from icu_gaze.core.params import number, switch, text
from icu_gaze.ros.messages import message_type
from icu_gaze.ros.node import IcuNode
from icu_gaze.ros.process import run

POLL = 0.25  # seconds between searches for new topics
PATIENCE = 20  # polls of waiting for the stages, which may not be running
FOREVER = {"sec": 9223372036, "nsec": 854775807}
MEGABYTE = 1e6


@dataclass(frozen=True)
class Params:
    out: str = text("", "The bag's folder, which must not exist.", read_only=True)
    images: bool = switch(False, "Record the camera's images too.", read_only=True)
    topics: str = text("", "Further topics, such as audio, with spaces between.", read_only=True)
    queue_mb: float = number(100, 0.001, 1e5, "MB", "Messages that do not fit in this are dropped.")
    reserve_mb: float = number(500, 0, 1e12, "MB", "Stop when the disk has only this much left.")


class Recorder(IcuNode[Params]):
    def __init__(self) -> None:
        super().__init__("recorder", Params())
        params = self.params
        if not params.out:
            raise InputError("name the bag's folder in the parameter 'out'")
        names = (*RECORDED, *(IMAGES if params.images else ()), *params.topics.split())
        # A topic that was remapped is recorded under the name that a replay knows it by.
        self._wanted = {self._resolved(name): self._resolved(name, True) for name in names}
        self._polls = 0
        self._unheard = {self._resolved(name, True) for name in ("people", "events", "focus")}
        self._folder = Path(params.out).expanduser()
        self._spool = Spool(self._folder, params.queue_mb * MEGABYTE, params.reserve_mb * MEGABYTE)
        self.create_timer(POLL, self._discover)
        print(f"Recording to {self._folder}", flush=True)

    def check_health(self) -> None:
        spool = self._spool
        spool.queue_bytes = self.params.queue_mb * MEGABYTE
        spool.reserve_bytes = self.params.reserve_mb * MEGABYTE
        self.health.values["messages"] = spool.written
        self.health.report("stopped", spool.stopped and f"stopped recording: {spool.stopped}")

    def close(self) -> None:
        self._spool.close()
        print(f"Recorded {self._spool.written} messages in {self._folder}", flush=True)

    def _resolved(self, name: str, only_expand: bool = False) -> str:
        try:
            return str(self.resolve_topic_name(name, only_expand=only_expand))
        except Exception:  # rclpy's error has no public class
            raise InputError(f"'{name}' is not a topic's name") from None

    def _discover(self) -> None:
        self._polls += 1
        for source, name in list(self._wanted.items()):
            # A state saved before the steps that follow it are being recorded would be of no use.
            if name.endswith("/saved_state") and self._unheard and self._polls < PATIENCE:
                continue
            if publishers := self.get_publishers_info_by_topic(source):
                del self._wanted[source]
                try:
                    self._subscribe(source, name, publishers)
                except InputError as error:
                    self.health.problem(source, f"not recording {source}: {error}")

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
        self.create_subscription(
            message_type(kind), source, partial(self._keep, topic), qos, raw=True
        )

    def _keep(self, topic: Topic, data: bytes) -> None:
        self._unheard.discard(topic.name)
        nanoseconds = self.get_clock().now().nanoseconds
        if not self._spool.put(topic, nanoseconds, data) and not self._spool.stopped:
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


def main() -> int:
    return run(Recorder)
