"""The topics and the `look_at` action through which a script's `Robot` reaches a head."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Condition
from typing import Any

import rclpy
from icu_head import action, msg
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.events import Events, Pointing, Utterance
from icu_gaze.core.geometry import Pose
from icu_gaze.core.privacy import keep_ros_local
from icu_gaze.core.requests import Conversation, Gesture, LookAt, SpeechLevel
from icu_gaze.messages.codec import read, seconds
from icu_gaze.messages.topics import SIDE_INPUTS
from icu_gaze.ros.runtime.messages import from_bytes, message_type, to_message
from icu_gaze.ros.runtime.node import ALL_LATCHED, LATCHED

STALE = 0.35  # seconds without a report, after which speech or a point has ended
GONE = 3.0  # seconds without a step, after which the last one no longer tells of the room
TOPICS = {
    Conversation: "conversation",
    Gesture: "gesture",
    Emotion: "emotion",
    SpeechLevel: "speech_level",
}


class ClientLink:
    """A node in a context of its own, so that it leaves the script's own use of rclpy alone."""

    def __init__(
        self, namespace: str, changed: Condition, observe: Callable[[Events], None]
    ) -> None:
        self.heard: dict[str, Any] = {}
        """The latest message on each topic, and the head's `profile`."""
        self.events, self._observe = Events(0.0, "", Pose(), Pose()), observe
        """The latest, with what comes on topics of its own."""
        self._heard_at = time.monotonic()
        self._speaking: dict[str, Utterance] = {}
        self._ended: list[Utterance] = []
        self._last_ended = "", 0.0
        self._pointing: dict[str, Pointing] = {}
        keep_ros_local()
        self._changed, self._context = changed, rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._node = node = rclpy.create_node(
            f"icu_client_{id(self):x}", namespace=namespace, context=self._context
        )
        self._publishers = {
            kind: node.create_publisher(message_type(SIDE_INPUTS[topic].type), topic, 10)
            for kind, topic in TOPICS.items()
        }
        self._looks = ActionClient(node, action.LookAt, "look_at")
        for kind, topic, qos in (
            (msg.Utterance, "utterances", 100),
            (msg.Utterance, "utterances/running", 100),
            (msg.Pointing, "pointing", 100),
            (msg.Addressing, "addressing", LATCHED),
            (msg.Conversation, "conversation_state", LATCHED),
            (msg.SavedState, "saved_state", 10),
        ):
            node.create_subscription(kind, topic, partial(self._hear, topic), qos)
        node.create_subscription(msg.Events, "events", self._step, 100, raw=True)
        self._names = node.create_publisher(msg.Name, "names", ALL_LATCHED)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(node)

    def is_connected(self) -> bool:
        heard = {"events", "addressing", "conversation_state"} <= self.heard.keys()
        # Both the evaluator and attention take the state.
        needed = {kind: 1 + (kind is Conversation) for kind in TOPICS}
        found = all(self._publishers[k].get_subscription_count() >= n for k, n in needed.items())
        return heard and found and bool(self._looks.server_is_ready())

    def publish(self, message: Any) -> None:
        kind = SIDE_INPUTS[TOPICS[type(message)]].type
        self._publishers[type(message)].publish(to_message(message, kind))

    def share_name(self, id_: str, name: str) -> None:
        self._names.publish(msg.Name(person=id_, name=name))

    def time(self) -> float:
        """By the nodes' clock, which may be a simulation's."""
        return self.events.stamp + time.monotonic() - self._heard_at

    def send_goal(self, look: LookAt) -> Any:
        goal = action.LookAt.Goal(target=look.target, duration=float(look.duration))
        goal.point.point = to_message(look.position, "geometry_msgs/Point")
        return self._looks.send_goal_async(goal)

    def spin_once(self) -> None:
        self._executor.spin_once(timeout_sec=0.1)
        if time.monotonic() - self._heard_at > GONE:  # or an agent's gate could stay shut for ever
            self.events = self.events.stand_in(self.events.stamp)

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()
        self._context.shutdown()

    def _step(self, data: bytes) -> None:
        events = from_bytes(data, Events)
        said = tuple(x for x in self._speaking.values() if abs(events.stamp - x.stamp) < STALE)
        points = tuple(x for x in self._pointing.values() if abs(events.stamp - x.stamp) < STALE)
        self._speaking = {each.person: each for each in said}
        self._pointing = {each.person: each for each in points}
        addressing = tuple(getattr(self.heard.get("addressing"), "people", ()))
        said, self._ended = (*said, *self._ended), []
        with self._changed:
            self.events = replace(events, addressing=addressing, utterances=said, pointing=points)
            self.heard["events"], self._heard_at = True, time.monotonic()
            self._observe(self.events)

    def _hear(self, topic: str, message: Any) -> None:
        with self._changed:
            if topic == "pointing":
                self._pointing[message.person] = read(message, Pointing)
            elif topic == "utterances":
                self._speaking.pop(message.person, None)
                self._ended.append(said := read(message, Utterance))
                self._last_ended = said.person, said.start
            elif topic == "utterances/running":
                if (message.person, seconds(message.start)) != self._last_ended:  # it may be late
                    self._speaking[message.person] = read(message, Utterance)
            elif topic != "saved_state":
                self.heard[topic] = message
            elif message.profile:
                self.heard["profile"] = message.profile
            self._changed.notify_all()
