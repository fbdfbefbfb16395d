"""/tf and /tf_static, to and from `Transforms`."""

from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import TransformStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.transforms import Transforms
from icu_gaze.ros.messages import to_message, to_time
from icu_gaze.ros.node import LATCHED, IcuNode
from icu_gaze.wire.tf import add_transform

Link = tuple[str, str, Pose]
"""Parent, child, and the child's pose in the parent."""


def listen_to_tf(node: IcuNode[Any]) -> Transforms:
    """Transforms that stay up to date while the node spins."""
    transforms = Transforms()

    def add(message: TFMessage, static: bool) -> None:
        now = None if static else node.now()
        for each in message.transforms:
            try:
                if add_transform(transforms, each, now):
                    node.health.count("transforms restamped")
            except InputError as error:
                node.health.count("bad transforms", f"dropped {error}")

    all_latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.listen(TFMessage, "/tf", lambda message: add(message, static=False), 100)
    node.listen(TFMessage, "/tf_static", lambda message: add(message, static=True), all_latched)
    node.when_time_jumps(transforms.forget_history)
    return transforms


class TfBroadcaster:
    def __init__(self, node: IcuNode[Any], *, static: bool = False) -> None:
        """A static broadcaster's listeners get only its last message, so send all links at once."""
        topic, qos = ("/tf_static", LATCHED) if static else ("/tf", 100)
        self._publisher = node.create_publisher(TFMessage, topic, qos)

    def send(self, stamp: float, links: Iterable[Link]) -> None:
        time = to_time(stamp)
        self._publisher.publish(TFMessage(transforms=[_stamped(time, *link) for link in links]))


def _stamped(time: Any, parent: str, child: str, pose: Pose) -> TransformStamped:
    message = TransformStamped(child_frame_id=child)
    message.header.stamp, message.header.frame_id = time, parent
    message.transform.translation = to_message(pose.position, "geometry_msgs/Vector3")
    message.transform.rotation = to_message(pose.orientation, "geometry_msgs/Quaternion")
    return message
