"""Writes a rosbag2 folder with one MCAP file, of which a crash loses only the unflushed end."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from icu_gaze.core.errors import InputError

if sys.platform != "win32":
    import fcntl

METADATA = "metadata.yaml"
VERSION = 8  # the last that Humble can read: 9 makes a list of the QoS, and names its policies
POLICIES = {
    "history": ("system_default", "keep_last", "keep_all", "unknown"),
    "reliability": ("system_default", "reliable", "best_effort", "unknown", "best_available"),
    "durability": ("system_default", "transient_local", "volatile", "unknown", "best_available"),
    "liveliness": (
        "system_default",
        "automatic",
        "",
        "manual_by_topic",
        "unknown",
        "best_available",
    ),
}
"""In the order of rmw's numbers."""


@dataclass(frozen=True)
class Topic:
    """What a bag says of one topic."""

    name: str
    type: str
    definition: str
    qos: str = ""
    """The offered profiles, as rosbag2's YAML."""
    hash: str = ""


def refuse_if_recording(folder: Path) -> None:
    """Until it is closed, a bag looks just like one whose recorder was killed."""
    if sys.platform == "win32":  # which has no recorder
        return
    for path in folder.glob("*.mcap"):
        with suppress(OSError), path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"{folder} is still being recorded") from None


class BagWriter:
    """An MCAP bag that is open for writing."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True)
            self._path = folder / f"{folder.resolve().name}_0.mcap"
            self._file = self._path.open("xb")
        except FileExistsError:
            raise InputError(f"{folder} exists, and a bag is never overwritten") from None
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        with suppress(OSError):  # not every file system has locks
            fcntl.flock(self._file, fcntl.LOCK_EX)
        self._mcap = Writer(self._file)
        self._mcap.start(profile="ros2", library="icu_head")
        self._schemas: dict[str, int] = {}
        self._channels: dict[Topic, int] = {}
        self._counts: dict[Topic, int] = {}
        self._span: tuple[int, int] | None = None
        self.flush()

    def write(self, topic: Topic, nanoseconds: int, data: bytes) -> None:
        if topic not in self._channels:
            self._register(topic)
        self._mcap.add_message(self._channels[topic], nanoseconds, data, nanoseconds)
        self._counts[topic] += 1
        first, last = self._span or (nanoseconds, nanoseconds)
        self._span = min(first, nanoseconds), max(last, nanoseconds)

    def flush(self) -> None:
        self._mcap.flush()  # type: ignore[no-untyped-call]

    def close(self) -> int:
        """Write the index and the metadata, and return the number of messages."""
        self._mcap.finish()  # type: ignore[no-untyped-call]
        self._file.flush()
        metadata = {"rosbag2_bagfile_information": self._metadata()}
        self._path.with_name(METADATA).write_text(yaml.safe_dump(metadata, sort_keys=False))
        self._file.close()
        return sum(self._counts.values())

    def _register(self, topic: Topic) -> None:
        mcap = self._mcap
        if topic.type not in self._schemas:
            definition = topic.definition.encode()
            self._schemas[topic.type] = mcap.register_schema(topic.type, "ros2msg", definition)
        about = {"offered_qos_profiles": _numbered(topic.qos), "topic_type_hash": topic.hash}
        self._channels[topic] = mcap.register_channel(
            topic.name, "cdr", self._schemas[topic.type], about
        )
        self._counts[topic] = 0

    def _metadata(self) -> dict[str, Any]:
        first, last = self._span or (0, 0)

        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": first},
                "duration": {"nanoseconds": last - first},
                "message_count": sum(self._counts.values()),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": topic.name,
                    "type": topic.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _numbered(topic.qos),
                    "type_description_hash": topic.hash,
                },
                "message_count": count,
            }
            for topic, count in self._counts.items()
        ]
        return {
            "version": VERSION,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._path.name],
            "files": [{"path": self._path.name, **extent()}],
            "custom_data": None,
            "ros_distro": "jazzy",
        }


def _numbered(qos: str) -> str:
    profiles = yaml.safe_load(qos) or []
    for profile in profiles:
        profile |= {
            k: names.index(profile[k]) for k, names in POLICIES.items() if profile.get(k) in names
        }
    return yaml.safe_dump(profiles, sort_keys=False) if profiles else ""


def read_metadata(folder: Path) -> Any:
    return yaml.safe_load((folder / METADATA).read_bytes())["rosbag2_bagfile_information"]
