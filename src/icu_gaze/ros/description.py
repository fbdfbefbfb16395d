"""Reading a running robot's URDF, for a command that needs it once."""

import time

import rclpy
from std_msgs.msg import String

from icu_gaze.core.errors import InputError
from icu_gaze.ros.node import LATCHED
from icu_gaze.ros.tools import tool_node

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
