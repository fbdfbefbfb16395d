"""Makes a bag readable again after it was cut short or damaged."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml
from mcap.records import Channel, Chunk, ChunkIndex, Message, Schema
from mcap.stream_reader import StreamReader, breakup_chunk

from icu_gaze.core.errors import InputError
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.bags.storage import chunk_at, summary
from icu_gaze.recording.bags.writer import (
    METADATA,
    BagWriter,
    Topic,
    read_metadata,
    refuse_if_recording,
)


class Repaired(NamedTuple):
    messages: int
    lost: float
    """Seconds that were written, but are damaged."""
    aside: Path
    """The folder that now holds the damaged files, untouched."""
    duration: float = 0.0
    recorded: int | None = None
    """How many messages there were, if the recorder got to say so."""
    cut: float = 0.0
    """Seconds by which the bag is shorter now."""


def is_whole(folder: Path) -> bool:
    try:
        with Bag(folder) as bag:
            deque(bag.records(bag.topics), maxlen=0)
        return True
    except InputError:
        return False


def repair(folder: Path) -> Repaired:
    """Takes a bag's folder, or one MCAP file."""
    if folder.is_file() and (folder.parent / METADATA).exists():
        folder = folder.parent
    lone = folder if folder.is_file() else None
    folder = folder.parent if lone else folder
    refuse_if_recording(folder)
    gaps: list[float] = []
    damaged = [lone] if lone else sorted(folder.glob("*.mcap"), key=lambda p: (len(p.name), p.name))
    if not damaged:
        raise InputError(
            f"{folder} holds no MCAP file" if folder.is_dir() else f"{folder}: no such bag"
        )
    recorded = _extent(folder)
    try:
        with TemporaryDirectory(dir=folder, prefix="repairing") as scratch:
            mended = Path(scratch) / folder.resolve().name
            writer = BagWriter(mended)
            for path in damaged:
                for message in _salvage(path, gaps):
                    writer.write(*message)
            if not (saved := writer.close()):
                raise InputError(f"{lone or folder}: not one message can be read")
            names = (folder / f"damaged{number or ''}" for number in count())
            aside = next(name for name in names if not name.exists())
            aside.mkdir()
            for path in (*damaged, *folder.glob(METADATA)):
                path.rename(aside / path.name)
            kept = _extent(mended)
            for path in mended.glob("*.mcap" if lone else "*"):
                path.rename(lone or folder / path.name)
    except OSError as error:
        raise InputError(f"cannot repair {folder}: {error.strerror}") from None
    assert kept is not None
    end = max(recorded[1] - kept[1], 0.0) if recorded else 0.0
    return Repaired(saved, sum(gaps), aside, kept[1], recorded and recorded[0], end)


def _extent(folder: Path) -> tuple[int, float] | None:
    """The messages and the seconds that a bag's metadata promises."""
    with suppress(OSError, yaml.YAMLError, LookupError, TypeError, ValueError):
        about = read_metadata(folder)
        return int(about["message_count"]), about["duration"]["nanoseconds"] / 1e9
    return None


def _salvage(path: Path, gaps: list[float]) -> Iterator[tuple[Topic, int, bytes]]:
    schemas: dict[int, Schema] = {}
    topics: dict[int, Topic] = {}
    for record in _whole_records(path, gaps):
        if isinstance(record, Schema):
            schemas[record.id] = record
        elif isinstance(record, Channel) and record.schema_id in schemas:
            schema, about = schemas[record.schema_id], record.metadata
            topics[record.id] = Topic(
                record.topic,
                schema.name,
                schema.data.decode(errors="replace"),
                about.get("offered_qos_profiles", ""),
                about.get("topic_type_hash", ""),
            )
        elif isinstance(record, Message) and record.channel_id in topics:
            yield topics[record.channel_id], record.log_time, record.data


def _whole_records(path: Path, gaps: list[float]) -> Iterator[Any]:
    """An index, if one was written, leads past damage. Without, it ends at a torn record."""
    index = list(_until_torn(summary(path)))
    with path.open("rb") as file:
        if not any(isinstance(record, ChunkIndex) for record in index):
            index = []
        for record in index or _until_torn(StreamReader(file, emit_chunks=True).records):
            try:
                if isinstance(record, ChunkIndex) and index:
                    yield from chunk_at(file, record)
                elif isinstance(record, Chunk):
                    yield from breakup_chunk(record, validate_crc=True)
                else:
                    yield record
            except Exception:
                gaps.append((record.message_end_time - record.message_start_time) / 1e9)


def _until_torn(records: Iterator[Any]) -> Iterator[Any]:
    with suppress(Exception):  # a torn record fails in any of several libraries' ways
        yield from records
