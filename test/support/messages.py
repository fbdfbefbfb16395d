"""Message objects for what the nodes publish as bytes."""

from rclpy.serialization import deserialize_message
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.ros.runtime.joints import trajectory_bytes


def trajectory_to_message(trajectory):
    return deserialize_message(trajectory_bytes(trajectory), JointTrajectory)
