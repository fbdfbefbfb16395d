"""A subscription to raw audio, as audio_common's nodes publish it."""

from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy

from icu_gaze.audio.stream import AudioFormat, AudioStream
from icu_gaze.audio.voice import Samples
from icu_gaze.core.errors import InputError
from icu_gaze.ros.runtime.messages import message_type
from icu_gaze.ros.runtime.node import IcuNode

LIVE = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
WHOLE = QoSProfile(depth=5000)  # a synthesiser may send minutes of speech in one burst


def listen_to_audio(
    node: IcuNode[Any],
    topic: str,
    assumed: AudioFormat,
    callback: Callable[[Samples, int], None],
    *,
    live: bool,
) -> None:
    """Call back with samples and their rate. TOPIC_info may correct the `assumed` format.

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
        callback(stream.samples(bytes(message.data)), stream.format.sample_rate)

    node.poll(info, f"{topic}_info", stream.describe, LIVE)
    if live:
        node.poll(data, topic, receive, LIVE)
    else:
        node.listen(data, topic, receive, WHOLE)
