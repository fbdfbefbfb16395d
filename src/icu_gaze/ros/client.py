"""A script's controls of a head, over its topics and its `look_at` action."""

import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import rclpy
from icu_head import action, msg
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events
from icu_gaze.core.requests import Conversation, Gesture, LookAt, SpeechLevel
from icu_gaze.head.profile import parse_profile
from icu_gaze.messages.codec import read
from icu_gaze.messages.topics import SIDE_INPUTS
from icu_gaze.ros.runtime.messages import message_type, to_message
from icu_gaze.ros.runtime.node import LATCHED
from icu_gaze.session.controls import Controls

TOPICS = {
    Conversation: "conversation",
    Gesture: "gesture",
    Emotion: "emotion",
    SpeechLevel: "speech_level",
}
PATIENCE = 10.0  # seconds for an answer


class Robot(Controls):
    """A head whose nodes are running."""

    def __init__(self, namespace: str = "", timeout: float = 20.0) -> None:
        super().__init__()
        self._heard: dict[str, Any] = {}
        self._context = rclpy.Context()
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
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        if not self._wait(self._is_connected, timeout):
            self.close()
            place = "/" + namespace.strip("/")
            raise InputError(f"no head answers in '{place}'; icu doctor says why")

    def addressing(self) -> list[str]:
        return list(self._heard["addressing"].people)

    def state(self) -> Conversation:
        return read(self._heard["conversation_state"], Conversation)

    def tell(self, message: Conversation | Gesture | Emotion | SpeechLevel) -> None:
        if not self._closed:
            kind = SIDE_INPUTS[TOPICS[type(message)]].type
            self._publishers[type(message)].publish(to_message(message, kind))

    def _gestures(self) -> Sequence[str]:
        self._answer(lambda: "profile" in self._heard, PATIENCE)
        return list(parse_profile(self._heard["profile"], Path("its profile")).anatomy.gestures)

    def _look(self, look: LookAt) -> str:
        goal = action.LookAt.Goal(target=look.target, duration=float(look.duration))
        goal.point.point = to_message(look.position, "geometry_msgs/Point")
        self._answer((sent := self._looks.send_goal_async(goal)).done, PATIENCE)
        self._answer((ended := sent.result().get_result_async()).done, look.duration + PATIENCE)
        return str(ended.result().result.outcome)

    def _shut_down(self) -> None:
        self._thread.join()
        self._node.destroy_node()
        self._context.shutdown()

    def _spin(self) -> None:
        executor = SingleThreadedExecutor(context=self._context)
        executor.add_node(self._node)
        while not self._closed:
            executor.spin_once(timeout_sec=0.1)
            self._confirm()
        executor.shutdown()

    def _hear(self, topic: str, message: Any) -> None:
        with self._changed:
            if topic != "saved_state":
                self._heard[topic] = message
            elif message.profile:
                self._heard["profile"] = message.profile
            self._changed.notify_all()

    def _events(self) -> Events:
        return read(self._heard["events"], Events)

    def _is_connected(self) -> bool:
        heard = {"events", "addressing", "conversation_state"} <= self._heard.keys()
        # Both the evaluator and attention take the state.
        needed = {kind: 1 + (kind is Conversation) for kind in TOPICS}
        found = all(self._publishers[k].get_subscription_count() >= n for k, n in needed.items())
        return heard and found and bool(self._looks.server_is_ready())

    def _answer(self, has_come: Any, timeout: float) -> None:
        if not self._wait(has_come, timeout):
            raise InputError("the head has stopped answering; icu doctor says why")
