"""Makes a bag readable again after its recorder was killed."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader

from icu_gaze.bags.reader import Bag
from icu_gaze.bags.writer import METADATA, BagWriter, Topic
from icu_gaze.core.errors import InputError


def is_whole(folder: Path) -> bool:
    try:
        with Bag(folder):
            return True
    except InputError:
        return False


def repair(folder: Path) -> tuple[int, Path]:
    """The number of messages saved, and the folder that now holds the damaged files, untouched."""
    damaged = sorted(folder.glob("*.mcap"), key=lambda path: (len(path.name), path.name))
    if not damaged:
        raise InputError(
            f"{folder} holds no MCAP file" if folder.is_dir() else f"{folder}: no such bag"
        )
    try:
        with TemporaryDirectory(dir=folder, prefix="repairing") as scratch:
            mended = Path(scratch) / folder.resolve().name
            writer = BagWriter(mended)
            for path in damaged:
                for message in _salvage(path):
                    writer.write(*message)
            if not (saved := writer.close()):
                raise InputError(f"{folder}: not one message can be read")
            names = (folder / f"damaged{number or ''}" for number in count())
            aside = next(name for name in names if not name.exists())
            aside.mkdir()
            for path in (*damaged, *folder.glob(METADATA)):
                path.rename(aside / path.name)
            for path in mended.iterdir():
                path.rename(folder / path.name)
    except OSError as error:
        raise InputError(f"cannot repair {folder}: {error.strerror}") from None
    return saved, aside


def _salvage(path: Path) -> Iterator[tuple[Topic, int, bytes]]:
    schemas: dict[int, Schema] = {}
    topics: dict[int, Topic] = {}
    with path.open("rb") as file:
        try:
            for record in StreamReader(file, validate_crcs=True).records:
                if isinstance(record, Schema):
                    schemas[record.id] = record
                elif isinstance(record, Channel):
                    schema, about = schemas[record.schema_id], record.metadata
                    topics[record.id] = Topic(
                        record.topic,
                        schema.name,
                        schema.data.decode(),
                        about.get("offered_qos_profiles", ""),
                        about.get("topic_type_hash", ""),
                    )
                elif isinstance(record, Message):
                    yield topics[record.channel_id], record.log_time, record.data
        except OSError:
            raise
        except Exception:  # a torn record fails in any of several libraries' ways
            return
