"""Reading a running robot's URDF, for a command that needs it once."""

import time

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from icu_gaze.core.errors import InputError
from icu_gaze.ros.node import LATCHED

PATIENCE = 10.0  # seconds


def fetch_description(topic: str) -> str:
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = rclpy.create_node("_icu_head_init", context=context)
        received: list[String] = []
        node.create_subscription(String, topic, received.append, LATCHED)
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(node)
        deadline = time.monotonic() + PATIENCE
        while not received and time.monotonic() < deadline:
            executor.spin_once(timeout_sec=0.1)
        node.destroy_node()
    finally:
        context.try_shutdown()
    if not received:
        raise InputError(f"no URDF came in {PATIENCE:g} s; is robot_state_publisher running?")
    return str(received[0].data)
