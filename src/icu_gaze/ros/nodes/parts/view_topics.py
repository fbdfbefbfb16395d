"""The topics that the view follows, for as long as someone is watching."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from icu_head import msg
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, JointState

from icu_gaze.core.events import Events
from icu_gaze.core.focus import Focus
from icu_gaze.core.health import read_key_values
from icu_gaze.core.people import People
from icu_gaze.core.requests import Conversation
from icu_gaze.experiments.puzzle.state import PuzzleState
from icu_gaze.messages.codec import read
from icu_gaze.perception.video.encodings import decode_colour
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.joints import positions_from_message
from icu_gaze.ros.runtime.node import HARDWARE_ID, LATCHED, IcuNode
from icu_gaze.ros.runtime.polling import Polled, drain
from icu_gaze.sim.directing import Cast
from icu_gaze.web.view.snapshot import Latest, NodeStatus, Snapshot


@dataclass
class _Feed:
    subscription: Any
    depth: int
    period: float
    due: float = -math.inf


class ViewTopics:
    """The view's subscriptions, which fill its snapshot."""

    def __init__(self, node: IcuNode[Any], snapshot: Snapshot, source: HeadSource) -> None:
        self._node, self._snapshot, self._source = node, snapshot, source
        self._group = Polled()
        self._feeds: list[_Feed] = []
        # With a depth of 1, DDS drops all but the newest before any is unpacked.
        self._add(JointState, "joint_states", self._move, depth=10, reliable=False)
        self._add(msg.Focus, "focus", lambda m: snapshot.hear_focus(read(m, Focus)), depth=30)
        self._add(msg.Conversation, "conversation_state", self._converse, latched=True)
        self._add(msg.Addressing, "addressing", self._address, latched=True)
        self._add(msg.Events, "events", self._weigh, period=0.1)
        self._add(msg.People, "people", self._into(snapshot.people, People), 1 / 15, reliable=False)
        self._add(msg.Cast, "simulator/cast", self._into(snapshot.cast, Cast), 0.1)
        self._add(msg.PuzzleState, "puzzle/state", self._into(snapshot.puzzle, PuzzleState), 1 / 15)
        self._add(msg.Name, "names", self._call, 0.2, depth=200, latched=True)
        self._add(Image, "people/image", self._see, period=0.1)
        self._add(DiagnosticArray, "/diagnostics", self._check, 0.2, depth=100, reliable=False)

    def poll(self) -> None:
        t = self._snapshot.t
        for feed in self._feeds:
            if t >= feed.due:
                feed.due = max(feed.due + feed.period, t)
                drain(feed.subscription, feed.depth)

    def close(self) -> None:
        for feed in self._feeds:
            self._node.destroy_subscription(feed.subscription)

    def _add(
        self,
        kind: Any,
        topic: str,
        callback: Callable[[Any], None],
        period: float = 0.0,
        *,
        depth: int = 1,
        reliable: bool = True,
        latched: bool = False,
    ) -> None:
        """What others than our own nodes may send is heard by best effort, which matches all."""
        reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        qos = QoSProfile(depth=depth, reliability=reliability)
        if latched:
            qos.durability = LATCHED.durability
        guarded = self._node.health.reading(topic)(callback)
        subscription = self._node.create_subscription(
            kind, topic, guarded, qos, callback_group=self._group
        )
        self._feeds.append(_Feed(subscription, depth, period))

    def _into(self, latest: Latest[Any], value_type: type) -> Callable[[Any], None]:
        return lambda message: latest.put(read(message, value_type), self._snapshot.t)

    def _move(self, message: JointState) -> None:
        self._snapshot.joints.update(positions_from_message(message))

    def _converse(self, message: Any) -> None:
        self._snapshot.conversation = read(message, Conversation)

    def _address(self, message: Any) -> None:
        self._snapshot.addressing = tuple(message.people)

    def _call(self, message: Any) -> None:
        self._snapshot.names = self._snapshot.names | {message.person: message.name}

    def _weigh(self, message: Any) -> None:
        message.people = []  # `people` has them, with their skeletons
        self._snapshot.hear_events(read(message, Events), self._source.head)

    def _see(self, message: Image) -> None:
        self._snapshot.see(decode_colour(message))

    def _check(self, report: DiagnosticArray) -> None:
        for status in report.status:
            space, _, name = status.name.rpartition("/")
            if status.hardware_id == HARDWARE_ID and f"/{space}" == self._node.get_namespace():
                values, _ = read_key_values(status.values)
                level = int.from_bytes(status.level, "big")
                self._snapshot.health[name] = NodeStatus(
                    level, status.message, values, self._snapshot.t
                )
