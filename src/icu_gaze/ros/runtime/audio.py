"""A subscription to raw audio, as audio_common's nodes publish it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.node import NodeNameNonExistentError
from rclpy.qos import QoSProfile, ReliabilityPolicy

from icu_gaze.audio.stream import AudioFormat, AudioStream
from icu_gaze.audio.voice import Samples
from icu_gaze.core.errors import InputError
from icu_gaze.ros.runtime.messages import message_type
from icu_gaze.ros.runtime.node import IcuNode

LIVE = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
LOOK_AGAIN = 1.0  # seconds between searches for the format's topic
WHOLE = QoSProfile(depth=5000)  # a synthesiser may send minutes of speech in one burst


def listen_to_audio(
    node: IcuNode[Any],
    topic: str,
    assumed: AudioFormat,
    callback: Callable[[Samples, int], None],
    *,
    live: bool,
) -> None:
    """Call back with samples and their rate. Their publisher may correct the `assumed` format.

    `live` sound may lose a piece, and waits for the node's next timer.
    """
    try:
        data, info = (message_type(f"audio_common_msgs/{n}") for n in ("AudioData", "AudioInfo"))
    except InputError as error:
        raise InputError(f"{error}; install ros-drivers' audio_common") from None
    if not hasattr(data(), "data"):
        raise InputError("this audio_common_msgs is another project's; install ros-drivers'")
    stream = AudioStream(assumed)

    def receive(message: Any) -> None:
        samples = stream.samples(bytes(message.data))
        if len(samples) or not message.data:  # only an empty message ends the sound
            callback(samples, stream.rate)

    def follow_info() -> None:
        if stream.is_described:
            timer.cancel()
        for name in (f"{topic}_info", f"{audio}_info", *_info_topics(node, audio)):
            if (resolved := node.resolve_topic_name(name)) not in followed:
                followed.add(resolved)
                node.poll(info, name, stream.describe, LIVE)

    audio, followed = node.resolve_topic_name(topic), set[str]()
    timer = node.create_timer(LOOK_AGAIN, follow_info)
    follow_info()
    if live:
        node.poll(data, topic, receive, LIVE)
    else:
        node.listen(data, topic, receive, WHOLE)


def _info_topics(node: IcuNode[Any], audio: str) -> set[str]:
    """audio_capture's launch file remaps the sound's topic, but not its format's."""
    names = set[str]()
    for each in node.get_publishers_info_by_topic(audio):
        if not each.node_namespace.startswith("/"):  # not discovered yet, or not a ROS node
            continue
        with suppress(NodeNameNonExistentError):  # it has just ended
            topics = node.get_publisher_names_and_types_by_node(each.node_name, each.node_namespace)
            own = {name for name, types in topics if "audio_common_msgs/msg/AudioInfo" in types}
            sounds = [name for name, types in topics if "audio_common_msgs/msg/AudioData" in types]
            names |= own if len(own) == len(sounds) == 1 else set()
    return names
