"""A short-lived node for a command, and the check that keeps made-up input from a real head."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from icu_gaze.core.errors import InputError
from icu_gaze.ros.runtime.node import LATCHED

DISCOVERY = 3.3  # seconds; a running node may be heard only at its next announcement, every 3 s
UNNAMED = "_NODE_NAME_UNKNOWN_"  # until its name arrives, a moment after its topics
HARMLESS = ("simulator", "recorder", "_icu", "rosbag2", "_ros2cli")


@contextmanager
def tool_node(name: str, namespace: str = "") -> Iterator[Any]:
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        try:
            node = rclpy.create_node(
                name, namespace=namespace, start_parameter_services=False, enable_rosout=False
            )
        except rclpy.exceptions.InvalidNamespaceException:
            raise InputError(f"'{namespace}' is not a namespace") from None
        yield node
    finally:
        rclpy.try_shutdown()


def full_name(name: str, namespace: str) -> str:
    return f"{namespace.rstrip('/')}/{name}"


def refuse_a_real_head(
    node: Any, way_round: str, trajectory: str = "joint_trajectory", since: float | None = None
) -> None:
    """Whatever reports joints or obeys trajectories, and is not our simulator, may be hardware.

    It counts in any namespace, as /tf and /clock are everyone's. The node has listened `since`.
    """

    def suspects() -> list[str]:
        ends = node.get_subscriptions_info_by_topic(node.resolve_topic_name(trajectory))
        for topic, _ in node.get_topic_names_and_types():
            if topic.endswith("/joint_states"):
                ends += node.get_publishers_info_by_topic(topic)
        return [end.node_name for end in ends if not end.node_name.startswith(HARMLESS)]

    discover(lambda: any(name != UNNAMED for name in suspects()), since)
    for name in suspects():
        raise InputError(
            f"the node '{name}' looks like a real head, which this would move; "
            f"{way_round} if that is meant"
        )


def discover(found: Callable[[], bool], since: float | None = None) -> None:
    """Wait until something is found, or until all that runs has had time to be."""
    deadline = (since or time.monotonic()) + DISCOVERY
    while not found() and time.monotonic() < deadline:
        time.sleep(0.05)


PATIENCE = 10.0  # seconds


def fetch_description(topic: str) -> str:
    received: list[String] = []
    with tool_node("_icu_head_init") as node:
        node.create_subscription(String, topic, received.append, LATCHED)
        deadline = time.monotonic() + PATIENCE
        while not received and time.monotonic() < deadline:
            rclpy.spin_once(node, timeout_sec=0.1)
    if not received:
        raise InputError(f"no URDF came in {PATIENCE:g} s; is robot_state_publisher running?")
    return str(received[0].data)
