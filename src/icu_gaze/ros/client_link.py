"""The topics and the `look_at` action through which a script's `Robot` reaches a head."""

from functools import partial
from threading import Condition
from typing import Any

import rclpy
from icu_head import action, msg
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.privacy import keep_ros_local
from icu_gaze.core.requests import Conversation, Gesture, LookAt, SpeechLevel
from icu_gaze.messages.topics import SIDE_INPUTS
from icu_gaze.ros.runtime.messages import message_type, to_message
from icu_gaze.ros.runtime.node import LATCHED

TOPICS = {
    Conversation: "conversation",
    Gesture: "gesture",
    Emotion: "emotion",
    SpeechLevel: "speech_level",
}


class ClientLink:
    """A node in a context of its own, so that it leaves the script's own use of rclpy alone."""

    def __init__(self, namespace: str, changed: Condition) -> None:
        self.heard: dict[str, Any] = {}
        """The latest message on each topic, and the head's `profile`."""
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
            (msg.Events, "events", 1),
            (msg.Addressing, "addressing", LATCHED),
            (msg.Conversation, "conversation_state", LATCHED),
            (msg.SavedState, "saved_state", 10),
        ):
            node.create_subscription(kind, topic, partial(self._hear, topic), qos)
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

    def send_goal(self, look: LookAt) -> Any:
        goal = action.LookAt.Goal(target=look.target, duration=float(look.duration))
        goal.point.point = to_message(look.position, "geometry_msgs/Point")
        return self._looks.send_goal_async(goal)

    def spin_once(self) -> None:
        self._executor.spin_once(timeout_sec=0.1)

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()
        self._context.shutdown()

    def _hear(self, topic: str, message: Any) -> None:
        with self._changed:
            if topic != "saved_state":
                self.heard[topic] = message
            elif message.profile:
                self.heard["profile"] = message.profile
            self._changed.notify_all()
