"""Reads any rosbag2 bag: MCAP or sqlite3, split or compressed, from Humble on. And ROS 1's."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from rosbags.typesys import get_types_from_msg

from icu_gaze.core.errors import InputError, unknown
from icu_gaze.messages import cdr
from icu_gaze.messages.codec import Field, read
from icu_gaze.messages.topics import COLOURS, IMAGES, SHARED, TYPES
from icu_gaze.perception.tracking.ros4hri import HUMANS
from icu_gaze.recording.bags.cameras import NOT_COLOUR, named_beside
from icu_gaze.recording.bags.definitions import definition
from icu_gaze.recording.bags.serialising import layout_in
from icu_gaze.recording.bags.storage import open_storage
from icu_gaze.recording.bags.writer import METADATA, refuse_if_recording

ANCHORS = ("people", "focus", *COLOURS)
"""Their namespace is the robot's."""
T = TypeVar("T")


class DamagedBagError(InputError):
    """The file itself is at fault, not one message in it."""


@dataclass(frozen=True, slots=True)
class Record:
    """One message of a bag, still as bytes."""

    topic: str
    """Relative, if it is in the robot's namespace."""
    t: float
    type: str
    data: bytes


class Bag:
    """An open rosbag2 folder or file, whose topics have the names that we know them by."""

    def __init__(self, path: Path, remaps: Mapping[str, str] | None = None) -> None:
        """`remaps` gives, for a name in the bag, the name that we know it by."""
        self.path = path
        self._readers: dict[tuple[str, type], Callable[[bytes], Any]] = {}
        if not path.exists():
            raise InputError(f"{path}: no such bag")
        if path.is_dir() and not (path / METADATA).exists():
            refuse_if_recording(path)
            if inner := min(path.glob(f"*/{METADATA}"), default=None):
                raise InputError(f"{path} is not a bag, but {inner.parent} is")
            cure = f"; if its recorder was killed, run: icu repair {path}"
            raise InputError(f"{path} has no {METADATA}{cure if any(path.glob('*.mcap')) else ''}")
        with self._reading():
            self._storage = open_storage(path)
        self.types = {each.topic: each.msgtype for each in self._storage.topics}
        """By the recorded names."""
        self.namespace, self._names = _local_names(set(self.types), remaps or {})
        self._names |= named_beside(self._names, self.types)
        for each in self._storage.topics:
            if TYPES.get(name := self._names[each.topic], each.msgtype) != each.msgtype:
                logging.warning("passing over %s, which is no %s", each.topic, TYPES[name])
                self._names[each.topic] = each.topic
        self.topics = {self._names[each.topic]: each for each in self._storage.topics}

    def __enter__(self) -> "Bag":
        return self

    def __exit__(self, *_: object) -> None:
        self._storage.close()

    @property
    def span(self) -> tuple[float, float]:
        start, end = self._storage.span
        return start / 1e9, end / 1e9

    def holds(self, topic: str, type_ending: str) -> bool:
        return topic in self.topics and self.topics[topic].msgtype.endswith(type_ending)

    def lacks(self, what: str) -> InputError:
        held = sorted({f"{c.topic} ({c.msgtype})" for c in self._storage.topics}) or ["nothing"]
        return InputError(
            f"{self.path} has no {what}. It holds: {', '.join(held)}. --remap can rename a topic"
        )

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        if chosen := {topic for topic, name in self._names.items() if name in topics}:
            with self._reading():
                for source, nanoseconds, data in self._storage.messages(chosen):
                    yield Record(self._names[source.topic], nanoseconds / 1e9, source.msgtype, data)

    def read_fast(self, record: Record, value_type: type) -> Any:
        """The value straight from the bytes. None if it is invalid, or of an older definition."""
        if (key := (record.type, value_type)) not in self._readers:
            try:
                self._readers[key] = cdr.reader(record.type, value_type, self._layout)
            except (LookupError, ValueError):  # it has a field that the value lacks
                self._readers[key] = lambda _: None
        return self._readers[key](record.data)

    def value(self, record: Record, value_type: type[T]) -> T:
        return self.read_fast(record, value_type) or read(self.decode(record), value_type)

    def decode(self, record: Record) -> Any:
        types = self._types_with(record.type)
        with self._reading():
            # The library's own call refuses the spare bytes that rclpy's serialiser leaves behind.
            layout = types.get_msgdef(record.type)
            unpack = layout.deserialize_cdr_le if record.data[1] else layout.deserialize_cdr_be
            return unpack(record.data[4:], 0, layout.cls, types)[0]

    def _types_with(self, name: str) -> Any:
        """The bag's own definitions or, as Humble's sqlite3 bags have none, the installed ones."""
        types = self._storage.types
        if name not in types.fielddefs:
            found = get_types_from_msg(definition(name), name)
            types.register({k: v for k, v in found.items() if k not in types.fielddefs})
        return types

    def _layout(self, type_name: str) -> list[Field]:
        package, *_, short = type_name.split("/")
        return layout_in(self._types_with(f"{package}/msg/{short}"), type_name)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # damage shows in any of several libraries' ways
            cause = " ".join(str(error).split()) or type(error).__name__
            is_mcap = self.path.suffix == ".mcap" or any(self.path.glob("*.mcap"))
            cure = (
                f"; if it is cut short or damaged, run: icu repair {self.path}" if is_mcap else ""
            )
            raise DamagedBagError(f"cannot read {self.path}: {cause}{cure}") from None


def _local_names(topics: set[str], remaps: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The robot's namespace, and the name that we know each topic by."""
    absolute = {f"/{source.lstrip('/')}": name for source, name in remaps.items()}
    for source in absolute.keys() - topics:
        raise unknown("topic", source, topics)
    chosen = {topic for topic, name in absolute.items() if name in COLOURS}
    cameras = chosen or {topic for topic in topics if not NOT_COLOUR.search(topic)}
    spaces = (
        topic.removesuffix(anchor)
        for anchor in ANCHORS
        for topic in sorted(
            topics, key=lambda topic: (absolute.get(topic) != anchor, len(topic), topic)
        )
        if topic.endswith(f"/{anchor}") and (anchor not in COLOURS or topic in cameras)
    )
    space = next(spaces, "/")
    names = {}
    for topic in topics:
        name = absolute.get(topic, topic.removeprefix(space))
        if name in IMAGES and topic not in absolute and name in absolute.values():
            name = topic  # two cameras' images must not be shuffled together
        shared = f"/{name.lstrip('/')}"
        names[topic] = shared if shared in SHARED or shared.startswith(HUMANS) else name
    return space.strip("/"), names
