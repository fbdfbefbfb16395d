"""Publishing images, and subscribing to them whatever their publisher's reliability."""

from array import array
from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image

from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.camera import Camera
from icu_gaze.ros.runtime.messages import to_time
from icu_gaze.ros.runtime.node import IcuNode

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


def image_message(image: Pixels, stamp: float, frame: str) -> Image:
    height, width, channels = image.shape
    message = Image(height=height, width=width, encoding="rgb8", step=width * channels)
    message.header.stamp, message.header.frame_id = to_time(stamp), frame
    message.data = array("B", image.tobytes())  # any other type is checked byte by byte
    return message


def info_message(camera: Camera, header: Any) -> CameraInfo:
    rows = camera.matrix.tolist()
    return CameraInfo(
        header=header,
        width=camera.width,
        height=camera.height,
        distortion_model=(
            "equidistant"
            if camera.fisheye
            else "rational_polynomial"
            if len(camera.distortion) > 5
            else "plumb_bob"
        ),
        d=list(camera.distortion or [0.0] * 5),
        k=[value for row in rows for value in row],
        r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p=[value for row in rows for value in (*row, 0.0)],
    )


class ImageSubscription:
    """Keeps only the newest image.

    Best effort matches every publisher, but loses a whole image with any of its packets, and so
    most of the large ones. This is reliable wherever the publishers are.
    """

    def __init__(
        self, node: IcuNode[Any], message_type: Any, topic: str, callback: Callable[[Any], None]
    ) -> None:
        self._node, self._arguments = node, (message_type, topic, callback)
        self._subscription = node.listen(*self._arguments, NEWEST)
        self._reliability = NEWEST.reliability
        self.topic: str = self._subscription.topic_name

    def match_publishers(self, allow_reliable: bool) -> None:
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        offered = {publisher.qos_profile.reliability for publisher in publishers}
        reliable = allow_reliable and offered == {ReliabilityPolicy.RELIABLE}
        wanted = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        if wanted != self._reliability:
            self._node.destroy_subscription(self._subscription)
            qos = QoSProfile(depth=1, reliability=wanted)
            self._subscription, self._reliability = self._node.listen(*self._arguments, qos), wanted
