"""Who publishes and who subscribes. A node is known by its message types, which no remap hides."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

PEOPLE, EVENTS, FOCUS = (f"icu_head/msg/{name}" for name in ("People", "Events", "Focus"))
IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
JOINTS = "sensor_msgs/msg/JointState"
TRAJECTORY = "trajectory_msgs/msg/JointTrajectory"
TF = "tf2_msgs/msg/TFMessage"

STAGES = {
    "perception": (IMAGES, PEOPLE),
    "event_evaluator": ((PEOPLE,), EVENTS),
    "selective_attention": ((EVENTS,), FOCUS),
    "expression": ((FOCUS,), TRAJECTORY),
}
"""What each reads and writes."""


class End(NamedTuple):
    """One publisher or subscriber."""

    node: str
    topic: str
    type: str
    reliability: str = "reliable"
    durability: str = "volatile"


@dataclass(frozen=True)
class Graph:
    """Every publisher and subscriber that was found."""

    publishers: tuple[End, ...] = ()
    subscribers: tuple[End, ...] = ()
    nodes: tuple[str, ...] = ()
    """A name that is used twice is here twice."""
    qos_conflicts: Mapping[tuple[End, End], str] = field(default_factory=dict)
    """Why a publisher cannot reach a subscriber of its topic."""

    def stages(self) -> dict[str, str]:
        """Which stage each node is, in the order of the data."""
        return {
            node: stage
            for stage, (reads, writes) in STAGES.items()
            for node in sorted({end.node for end in self.subscribers if end.type in reads})
            # Expression has no output until it has a URDF.
            if self.writes(node, writes) or short_name(node) == stage
        }

    def reads(self, node: str, *types: str) -> list[str]:
        return _topics(self.subscribers, node, types)

    def writes(self, node: str, *types: str) -> list[str]:
        return _topics(self.publishers, node, types)

    def sources(self, topic: str) -> list[End]:
        return [end for end in self.publishers if end.topic == topic]

    def listeners(self, topic: str) -> list[End]:
        return [end for end in self.subscribers if end.topic == topic]


def short_name(node: str) -> str:
    return node.rpartition("/")[2]


def names(ends: Iterable[End]) -> str:
    return " and ".join(sorted(end.node for end in ends))


def _topics(ends: Iterable[End], node: str, types: tuple[str, ...]) -> list[str]:
    return sorted({end.topic for end in ends if end.node == node and end.type in types})
