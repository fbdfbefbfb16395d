"""The most that we take in. Each is well above real use, so more is a mistake."""

import json
from pathlib import Path

from icu_gaze.core.errors import InputError

MOST_PEOPLE = 200  # at once
MOST_VISITORS = 2000  # in a whole scenario
MOST_KEYPOINTS = 200  # of one person
MOST_OBJECTS = 1000
MOST_TERMS = 20  # of one event's force
LONGEST_GAZE = 60  # seconds that one event may ask for
LARGEST_NUMBER = 1e9  # beyond any real length, time or speed, and far from overflow when squared
LARGEST_IMAGE = 4096, 3072  # or as many pixels in another shape
LARGEST_FILE = 4_000_000  # bytes of YAML or of a word list
LARGEST_URDF = 20_000_000  # bytes
LARGEST_SOUND = 250_000_000  # bytes of WAV, which take up to nine times as much memory
DEEPEST_NESTING = 32
MOST_VALUES = 2_000_000  # in a YAML file, with each alias counted in full


def at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}")


def read_file(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a device or a pipe has no size to ask for
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(data) > limit:
        raise InputError(f"is larger than the limit of {limit / 1e6:g} MB")
    return data


def decoded(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise InputError("not text in UTF-8 or UTF-16") from None
