"""Publishes a bag into a live graph."""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import rclpy
from icu_head.action import LookAt as LookAtAction
from rclpy.action import ActionClient
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from icu_gaze.core.errors import InputError, unknown
from icu_gaze.core.events import SideInput
from icu_gaze.core.requests import CancelLook, LookAt
from icu_gaze.head.urdf import Robot
from icu_gaze.messages.codec import read
from icu_gaze.messages.side_inputs import recorded
from icu_gaze.messages.topics import IMAGES, INPUTS, TRANSFORMS
from icu_gaze.perception.tracking.ros4hri import HUMANS
from icu_gaze.recording.bags.context import read_context
from icu_gaze.recording.bags.definitions import definition
from icu_gaze.recording.bags.reader import Bag, Record
from icu_gaze.recording.replay.ros4hri import humans_topics
from icu_gaze.ros.runtime.messages import converted, message_type, to_message, to_time
from icu_gaze.ros.runtime.node import LATCHED
from icu_gaze.ros.tools.probe import discover

CLOCK_PERIOD = 0.01  # seconds of real time
MATCHING = 0.5  # seconds for the subscribers to find us in turn
LASTING = (
    "/tf_static",
    "robot_description",
    "affect",
    "gaze_role",
    "puzzle/state",
    "addressing",
    "conversation_state",
)


def inputs_of(bag: Bag) -> list[str]:
    """People if it has them, else what they are made from: with both, all would be said twice."""
    wanted: tuple[str, ...] = INPUTS if "people" in bag.topics else (*INPUTS, *IMAGES)
    if "people" not in bag.topics and (humans := humans_topics(bag)):
        wanted = (*INPUTS, *humans)
    elif not bag.topics.keys() & {"people", *IMAGES}:
        raise bag.lacks("people, images or /humans/faces/tracked")
    return [topic for topic in wanted if topic in bag.topics]


class BagPlayer:
    """Publishes a bag's topics, with its clock."""

    def __init__(self, node: Any, bag: Bag, topics: Collection[str], only_inputs: bool) -> None:
        """With `only_inputs`, the head's own transforms stay out, and commanded looks go in."""
        for topic in topics:
            if topic not in bag.topics:
                raise unknown("topic", topic, bag.topics)
        self._node, self._bag, self._only_inputs = node, bag, only_inputs
        self._publishers = {topic: self._publisher(topic) for topic in topics}
        self._clock = node.create_publisher(Clock, "/clock", 1)
        self._look_at = ActionClient(node, LookAtAction, "look_at")
        self._looks: dict[str, Any] = {}
        context = read_context(bag)
        robot = context.head().robot
        self._own_frames = {context.prefix + joint.child for joint in robot.joints.values()}
        self._learn_frames(String(data=context.description))
        self._holds_faces = only_inputs and any(topic.startswith(HUMANS) for topic in topics)
        if self._holds_faces:
            node.create_subscription(String, "robot_description", self._learn_frames, LATCHED)
        discover(lambda: any(each.get_subscription_count() for each in self._publishers.values()))
        time.sleep(MATCHING)
        rclpy.spin_once(node, timeout_sec=0)

    def play(self, rate: float) -> Iterator[float]:
        """Once through. Yields the bag's time as it goes."""
        (start, _), begun = self._bag.span, time.monotonic()
        topics = [*self._publishers, *(["focus"] if self._only_inputs else [])]
        clock_sent = -1.0
        for record in self._bag.records(topics):
            while True:
                now = time.monotonic()
                bag_time = min(start + (now - begun) * rate, record.t)
                if now - clock_sent >= CLOCK_PERIOD:
                    clock_sent = now
                    self._clock.publish(Clock(clock=to_time(bag_time)))
                    rclpy.spin_once(self._node, timeout_sec=0)
                    yield bag_time - start
                if bag_time >= record.t:
                    break
                time.sleep(min((record.t - bag_time) / rate, CLOCK_PERIOD))
            if record.topic in self._publishers:
                self._publish(record)
            else:
                self._command_looks(record)
        self.release()

    def is_heard(self, topic: str) -> bool:
        return bool(self._publishers[topic].get_subscription_count())

    def release(self) -> None:
        """End the looks that it commanded."""
        for id_ in list(self._looks):
            self._cancel(id_)

    def _publisher(self, topic: str) -> Any:
        lasts = topic in LASTING or topic.startswith(HUMANS)
        latched = DurabilityPolicy.TRANSIENT_LOCAL if lasts else DurabilityPolicy.VOLATILE
        kind = message_type(self._bag.topics[topic].msgtype)
        return self._node.create_publisher(kind, topic, QoSProfile(depth=100, durability=latched))

    def _publish(self, record: Record) -> None:
        """Bytes go as they are, unless the message's definition has changed since."""
        publisher = self._publishers[record.topic]
        written = self._bag.topics[record.topic].definition
        filtered = self._only_inputs and record.topic in TRANSFORMS
        if not filtered and written in ("", definition(record.type)):
            publisher.publish(bytes(record.data))
            return
        message = self._bag.decode(record)
        if filtered and self._holds_faces:
            # A face hangs from the recorded camera, and must not swing along with the live head.
            for each in message.transforms:
                each.header.frame_id = self._apart(each.header.frame_id)
                each.child_frame_id = self._apart(each.child_frame_id)
        elif filtered:
            kept = [t for t in message.transforms if t.child_frame_id not in self._own_frames]
            if not kept:
                return
            message.transforms = kept
        publisher.publish(converted(message, record.type))

    def _learn_frames(self, description: String) -> None:
        with suppress(InputError):
            self._own_frames |= {joint.child for joint in Robot(description.data).joints.values()}

    def _apart(self, frame: str) -> str:
        return f"recorded_{frame}" if frame in self._own_frames else frame

    def _command_looks(self, record: Record) -> None:
        for each in self._bag.decode(record).consumed:
            look = recorded(read(each, SideInput))
            if isinstance(look, CancelLook):
                self._cancel(look.id)
            elif isinstance(look, LookAt) and look.id not in self._looks:
                goal = LookAtAction.Goal(
                    target=look.target,
                    glance=look.glance,
                    duration=float(look.duration),
                    priority=look.priority,
                    max_speed=float(look.max_speed),
                )
                goal.point.point = to_message(look.position, "geometry_msgs/Point")
                self._looks[look.id] = self._look_at.send_goal_async(goal)

    def _cancel(self, id_: str) -> None:
        sent = self._looks.pop(id_, None)
        if sent and sent.done():
            sent.result().cancel_goal_async()
