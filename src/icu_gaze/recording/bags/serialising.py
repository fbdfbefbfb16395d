"""Values as a bag's messages, without ROS."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from icu_gaze.config.resources import share
from icu_gaze.messages import cdr
from icu_gaze.messages.codec import Field
from icu_gaze.messages.topics import TYPES
from icu_gaze.recording.bags.writer import Topic

PRIMITIVES = {"float64": "double", "float32": "float", "bool": "boolean", "string": "string"}


def layout_in(types: Any, type_name: str) -> list[Field]:
    """The fields of a type in one of rosbags' stores."""
    package, *_, short = type_name.split("/")
    layout = []
    for field, (node, about) in types.fielddefs[f"{package}/msg/{short}"][1]:
        many = "" if node != Nodetype.SEQUENCE else "optional" if about[1] == 1 else "list"
        node, about = about[0] if many else (node, about)
        kind = about.replace("/msg", "") if node == Nodetype.NAME else PRIMITIVES[about[0]]
        layout.append((field, kind, many))
    return layout


@cache
def writable(name: str) -> tuple[Topic, Callable[[Any], bytes]]:
    """One of our topics, and what makes its bytes of a value with the message's fields."""
    types, kind = _our_types(), TYPES[name]
    definition, _ = types.generate_msgdef(kind, ros_version=2)
    topic = Topic(f"/{name}", kind, definition, hash=types.hash_rihs01(kind))
    return topic, cdr.writer(kind, partial(layout_in, types))


@cache
def _our_types() -> Any:
    types = get_typestore(Stores.ROS2_JAZZY)
    for file in (share() / "msg").glob("*.msg"):
        text = file.read_text(encoding="utf-8")
        types.register(get_types_from_msg(text, f"icu_head/msg/{file.stem}"))
    return types
