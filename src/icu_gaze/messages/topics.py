"""The stages' side inputs, and which topics a recording holds.

Names are relative to the robot's namespace, or absolute.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from icu_gaze.config.params import is_topic_name
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import ExternalEvent
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.requests import Conversation, Gesture, Speech, SpeechLevel, UnseenVoice
from icu_gaze.core.signals import SHARED_TOPIC, Signal
from icu_gaze.core.system.json_values import checked
from icu_gaze.core.task import Objects, Sound, TaskProgress
from icu_gaze.messages.codec import read


class Input(NamedTuple):
    """How a topic's messages become values. The stage that takes such values subscribes to it."""

    type: str
    value: Any
    reader: Callable[[Any], Any] | None = None
    """Needed unless the message's fields have the names of the value's."""
    depth: int = 10
    reliable: bool = True

    def read(self, message: Any) -> Any:
        return checked(self.reader(message)) if self.reader else read(message, self.value)


SIDE_INPUTS = {
    "objects": Input("icu_head/msg/Objects", Objects),
    "task_progress": Input("icu_head/msg/TaskProgress", TaskProgress, depth=100),
    "external_events": Input("icu_head/msg/ExternalEvent", ExternalEvent, depth=100),
    "sound_direction": Input(
        "geometry_msgs/msg/Vector3Stamped",
        Sound,
        lambda m: Sound(read(m.vector, Vec3)),
        reliable=False,
    ),
    "emotion": Input("icu_head/msg/Emotion", Emotion),
    "conversation": Input("icu_head/msg/Conversation", Conversation),
    "speech_level": Input("std_msgs/msg/Float32", SpeechLevel, depth=1, reliable=False),
    "speech": Input("icu_head/msg/Speech", Speech),
    "robot_speaking": Input("std_msgs/msg/Bool", Speech, lambda flag: Speech(bool(flag.data))),
    "unseen_voice": Input("std_msgs/msg/Bool", UnseenVoice),
    "gesture": Input("std_msgs/msg/String", Gesture),
    SHARED_TOPIC: Input("icu_head/msg/Signal", Signal, depth=100),
}
"""An entry here is subscribed to, recorded, played and replayed."""

COLOURS = ("image_raw", "image_raw/compressed")
DEPTHS = ("depth/image_raw", "depth/image_raw/compressedDepth")
IMAGES = (*COLOURS, "camera_info", *DEPTHS)
TRANSFORMS = ("/tf", "/tf_static")
OUTPUTS = (
    "events",
    "engagement",
    "affect",
    "focus",
    "gaze_role",
    "addressing",
    "utterances",
    "pointing",
    "conversation_state",
    "joint_trajectory",
    "joint_states",
)
CONTEXT = ("saved_state", "robot_description", "/parameter_events", "/diagnostics")
PUZZLE = ("puzzle/pointer", "puzzle/state")

INPUTS = ("people", "voice_activity", "voice_loudness", *SIDE_INPUTS, *TRANSFORMS)
RECORDED = (*INPUTS, *OUTPUTS, *CONTEXT, *PUZZLE)
SHARED = (*(name for name in RECORDED if name.startswith("/")), "/clock")

TYPES = {
    "people": "icu_head/msg/People",
    **{topic: each.type for topic, each in SIDE_INPUTS.items()},
    "voice_activity": "std_msgs/msg/Bool",
    "voice_loudness": "std_msgs/msg/Float64MultiArray",
    "events": "icu_head/msg/Events",
    "focus": "icu_head/msg/Focus",
    "utterances": "icu_head/msg/Utterance",
    "gaze_role": "icu_head/msg/GazeRole",
    "conversation_state": "icu_head/msg/Conversation",
    "saved_state": "icu_head/msg/SavedState",
    "robot_description": "std_msgs/msg/String",
    "joint_states": "sensor_msgs/msg/JointState",
    "joint_trajectory": "trajectory_msgs/msg/JointTrajectory",
    "image_raw": "sensor_msgs/msg/Image",
    "image_raw/compressed": "sensor_msgs/msg/CompressedImage",
    "depth/image_raw": "sensor_msgs/msg/Image",
    "depth/image_raw/compressedDepth": "sensor_msgs/msg/CompressedImage",
    "camera_info": "sensor_msgs/msg/CameraInfo",
}
"""Of those that we read. Someone else's bag may use the same names for other things."""


def camera_namespaces(extra_cameras: str) -> list[str]:
    """The main camera's, which is empty, and those that the parameter names."""
    names = [name.rstrip("/") or name for name in extra_cameras.replace(",", " ").split()]
    for name in names:
        if not is_topic_name(name):
            raise InputError(f"extra_cameras takes namespaces such as chest or /oak, not '{name}'")
    return ["", *dict.fromkeys(names)]


def camera_topic(namespace: str, topic: str) -> str:
    return f"{namespace}/{topic}" if namespace else topic


def transport_of(topic: str) -> tuple[str, str]:
    """The raw topic, and the ending. As with image_transport, a remapping takes that along."""
    base = re.sub(r"(?<=image_raw)/compressed(Depth)?$", "", topic)
    return base, topic.removeprefix(base)
