"""/tf and /tf_static, to and from `Transforms`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from icu_gaze.core.transforms import Transforms
from icu_gaze.messages.tf import Link, hear_transforms, transforms_bytes
from icu_gaze.ros.runtime.node import LATCHED, IcuNode


def listen_to_tf(node: IcuNode[Any]) -> Transforms:
    """Transforms that stay up to date while the node spins."""
    transforms = Transforms()

    def add(data: bytes, static: bool) -> None:
        hear_transforms(transforms, node.health, data, None if static else node.now())

    all_latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.poll(TFMessage, "/tf_static", partial(add, static=True), all_latched, raw=True)
    node.poll(TFMessage, "/tf", partial(add, static=False), 100, raw=True)
    node.when_time_jumps(transforms.forget_history)
    return transforms


class TfBroadcaster:
    """A publisher of /tf or /tf_static."""

    def __init__(self, node: IcuNode[Any], *, static: bool = False) -> None:
        """A static broadcaster's listeners get only its last message, so send all links at once."""
        topic, qos = ("/tf_static", LATCHED) if static else ("/tf", 100)
        self._publisher = node.create_publisher(TFMessage, topic, qos)

    def send(self, stamp: float, links: Iterable[Link]) -> None:
        self._publisher.publish(transforms_bytes(stamp, list(links)))
