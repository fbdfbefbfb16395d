"""The bytes of a TFMessage, live or from a bag, into `Transforms`, and links into such bytes.

/tf is a node's busiest input, and unpacking it here is ten times cheaper than making messages.
"""

import math
import struct
from collections.abc import Iterator, Sequence

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.health import Health
from icu_gaze.core.problems import Problem
from icu_gaze.core.stamps import MAX_SKEW
from icu_gaze.core.system.limits import LARGEST_NUMBER
from icu_gaze.core.transforms import Transforms
from icu_gaze.messages import cdr
from icu_gaze.messages.codec import LEAST_NORM, UNIT_TOLERANCE

Link = tuple[str, str, Pose]
"""Parent, child, and the child's pose in the parent."""

ENCAPSULATION = 4  # bytes; CDR aligns each field from here on
_FORMS = [[struct.Struct(end + form).unpack_from for form in ("I", "iII", "7d")] for end in "><"]
_new = tuple.__new__


def hear_transforms(transforms: Transforms, health: Health, data: bytes, now: float | None) -> None:
    restamped, faults = add_transforms(transforms, data, now)
    for _ in range(restamped):
        health.count("transforms restamped")
    for fault in faults:
        health.count("bad transforms", fault.words, fault.code)


def add_transforms(
    transforms: Transforms, data: bytes, now: float | None
) -> tuple[int, list[Problem]]:
    """They are static if `now` is None. Returns how many were restamped, and what was wrong."""
    restamped, faults = 0, []
    for stamp, parent, child, numbers in _unpack(data):
        position, turn = numbers[:3], numbers[3:]
        norm = math.hypot(*turn)
        if not (parent and child) or parent == child:
            words = f"dropped a transform from '{parent}' to '{child}': it needs two frames"
            faults.append(Problem("dropped_input", words))
        elif not (math.hypot(*position) <= LARGEST_NUMBER and LEAST_NORM < norm <= LARGEST_NUMBER):
            words = f"dropped the transform to '{child}': its numbers are not a pose"
            faults.append(Problem("dropped_input", words))
        else:
            if now is None:
                stamp = math.inf
            elif abs(stamp - now) > MAX_SKEW:
                # From another host's clock, it would pair an image with the wrong pose.
                stamp, restamped = now, restamped + 1
            unit = turn if abs(norm - 1) < UNIT_TOLERANCE else [part / norm for part in turn]
            pose = _new(Pose, (_new(Vec3, position), _new(Quat, unit)))
            if conflict := transforms.add(parent, child, pose, stamp, now):
                faults.append(Problem("other", conflict))
    return restamped, faults


def transforms_bytes(stamp: float, links: Sequence[Link]) -> bytes:
    cdr.write_count(out := bytearray(), len(links))
    for parent, child, pose in links:
        cdr.write_time(out, stamp)
        cdr.write_text(out, parent)
        cdr.write_text(out, child)
        cdr.write_numbers(out, (*pose.position, *pose.orientation))
    return cdr.START + out


def _unpack(data: bytes) -> Iterator[tuple[float, str, str, tuple[float, ...]]]:
    try:
        (count, start, numbers), body, at = _FORMS[bool(data[1])], bytes(data[ENCAPSULATION:]), 4
        for _ in range(count(body)[0]):
            sec, nanosec, length = start(body, at)
            at += 12 + length
            parent = body[at - length : at - 1].decode().lstrip("/")
            at += -at % 4
            (length,) = count(body, at)
            at += 4 + length
            child = body[at - length : at - 1].decode().lstrip("/")
            at += -at % 8
            yield sec + nanosec / 1e9, parent, child, numbers(body, at)
            at += 56
    except (struct.error, IndexError, UnicodeDecodeError):
        raise InputError("its bytes are not a TFMessage") from None
