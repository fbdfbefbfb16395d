"""Ways to a bag's bytes: for any rosbag2, for ours in constant memory, and for ROS 1's."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

from mcap.data_stream import ReadDataStream
from mcap.records import Channel, Chunk, ChunkIndex, Footer, Message, Schema, Statistics
from mcap.stream_reader import StreamReader, breakup_chunk
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from icu_gaze.recording.bags.writer import read_metadata

PREFIX = 9  # bytes of a record's opcode and length
FOOTER = 28  # bytes of the footer's fields and the closing magic
RENAMED = {"tf/msg/tfMessage": "tf2_msgs/msg/TFMessage"}  # since ROS 1
OVERLAP = 10**8  # nanoseconds; a recorder's threads may overtake one another by this much


@dataclass(frozen=True)
class Stored:
    topic: str
    msgtype: str
    definition: str
    """Empty if the bag holds none."""


class Storage(Protocol):
    topics: list[Stored]
    """Those that hold a message."""
    span: tuple[int, int]
    types: Any

    def messages(self, topics: Collection[str]) -> Iterator[tuple[Stored, int, bytes]]: ...

    def close(self) -> None: ...


def open_storage(path: Path) -> Storage:
    if path.suffix == ".bag" and path.is_file():
        return _Ros1Bag(path)
    try:
        return _OrderedMcap(path)
    except Exception:  # whether it is of another kind or damaged, the library can tell
        return _AnyBag(path)


class _AnyBag:
    def __init__(self, path: Path) -> None:
        reader = AnyReader([path], default_typestore=get_typestore(Stores.ROS2_HUMBLE))
        reader.open()
        self._reader, self.types = reader, reader.typestore
        self._stored = {
            each.id: Stored(each.topic, each.msgtype, each.msgdef.data)
            for each in reader.connections
            if each.msgcount
        }
        self.topics, self.span = [*self._stored.values()], (reader.start_time, reader.end_time)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[Stored, int, bytes]]:
        wanted = {id_ for id_, stored in self._stored.items() if stored.topic in topics}
        chosen = [each for each in self._reader.connections if each.id in wanted]
        for source, nanoseconds, data in self._reader.messages(chosen) if chosen else ():
            yield self._stored[source.id], nanoseconds, data

    def close(self) -> None:
        self._reader.close()


class _Ros1Bag(_AnyBag):
    """Gives its topics, types and bytes as ROS 2 would have recorded them."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        own, self.types = self.types.fielddefs, get_typestore(Stores.ROS2_HUMBLE)
        others = own.keys() - self.types.fielddefs.keys()
        self.types.register({name: own[name] for name in others})
        self._stored = {
            id_: Stored(f"/{each.topic.lstrip('/')}", RENAMED.get(each.msgtype, each.msgtype), "")
            for id_, each in self._stored.items()
        }
        self.topics = [*dict.fromkeys(self._stored.values())]

    def messages(self, topics: Collection[str]) -> Iterator[tuple[Stored, int, bytes]]:
        for stored, nanoseconds, data in super().messages(topics):
            yield stored, nanoseconds, bytes(self.types.ros1_to_cdr(data, stored.msgtype))


class _OrderedMcap:
    """Walks the index on disk. `rosbags` loads it, at 2 kB for each half second that we record."""

    def __init__(self, folder: Path) -> None:
        about = read_metadata(folder)
        if about["storage_identifier"] != "mcap" or about.get("compression_format"):
            raise ValueError("not plain MCAP")
        files = [folder / Path(name).name for name in about["relative_file_paths"]]
        self._spans: list[tuple[int, int]] = []
        self._channels = {file: self._survey(file) for file in files}
        self.topics = [*dict.fromkeys(s for each in self._channels.values() for s in each.values())]
        self.span = min(start for start, _ in self._spans), max(end for _, end in self._spans) + 1
        self.types = get_typestore(Stores.EMPTY)
        for stored in self.topics:
            self.types.register(get_types_from_msg(stored.definition, stored.msgtype))

    def messages(self, topics: Collection[str]) -> Iterator[tuple[Stored, int, bytes]]:
        for path, channels in self._channels.items():
            wanted = {id_ for id_, stored in channels.items() if stored.topic in topics}
            with path.open("rb") as file:
                for index in summary(path):
                    if (
                        isinstance(index, ChunkIndex)
                        and wanted & index.message_index_offsets.keys()
                    ):
                        found = (r for r in chunk_at(file, index) if isinstance(r, Message))
                        for each in sorted(found, key=lambda each: each.log_time):
                            if each.channel_id in wanted:
                                yield channels[each.channel_id], each.log_time, each.data

    def close(self) -> None:
        """It keeps no file open between reads."""

    def _survey(self, path: Path) -> dict[int, Stored]:
        schemas: dict[int, Schema] = {}
        channels: dict[int, Channel] = {}
        chunks: Counter[int] = Counter()
        counts, latest = None, 0
        for record in summary(path):
            if isinstance(record, Schema):
                schemas[record.id] = record
            elif isinstance(record, Channel):
                channels[record.id] = record
            elif isinstance(record, Statistics):
                counts = record.channel_message_counts
                self._spans.append((record.message_start_time, record.message_end_time))
            elif isinstance(record, ChunkIndex) and record.message_index_offsets:
                if record.message_start_time < latest - OVERLAP:
                    raise ValueError("its chunks must be merged")
                latest = max(latest, record.message_end_time)
                chunks.update(record.message_index_offsets.keys())
        if not counts or any(count and not chunks[id_] for id_, count in counts.items()):
            raise ValueError("not fully indexed")
        return {id_: _stored(channels[id_], schemas[channels[id_].schema_id]) for id_ in chunks}


def _stored(channel: Channel, schema: Schema) -> Stored:
    if (channel.message_encoding, schema.encoding) != ("cdr", "ros2msg") or not schema.data:
        raise ValueError("not defined by .msg files")
    return Stored(channel.topic, schema.name, schema.data.decode())


def summary(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        file.seek(-FOOTER, 2)
        start = Footer.read(ReadDataStream(file)).summary_start
        if not start:
            raise ValueError("it has no summary")
        file.seek(start)
        yield from StreamReader(file, skip_magic=True).records


def chunk_at(file: IO[bytes], index: ChunkIndex) -> list[Any]:
    file.seek(index.chunk_start_offset + PREFIX)
    chunk = Chunk.read(ReadDataStream(file))
    if chunk.uncompressed_size != index.uncompressed_size:  # zeros would read as an empty chunk
        raise ValueError("a chunk is damaged")
    return breakup_chunk(chunk, validate_crc=True)
