"""A user's own detector, in place of ours and its networks."""

import math
from collections.abc import Iterable
from typing import Protocol

from icu_gaze.core.errors import InputError, located, shown
from icu_gaze.core.system.json_values import checked
from icu_gaze.core.system.limits import MOST_PEOPLE, at_most
from icu_gaze.perception.tracking.detection import Detection
from icu_gaze.perception.video.frame import Frame


class PersonDetector(Protocol):
    """Any way to find people in an image. The parameter `detector` names its class."""

    def detect(self, frame: Frame) -> Iterable[Detection]:
        """Everyone in this image, in metres in the optical frame: x right, y down, z ahead."""


def detections_by(detector: PersonDetector, frame: Frame) -> tuple[Detection, ...]:
    """In plain types, or an `InputError` that says what is wrong with the detector's answer."""
    with located(f"the detector {type(detector).__name__}"):
        answer = detector.detect(frame)
        if not isinstance(answer, Iterable):
            raise InputError(f"detect must return a list of Detection values, not {shown(answer)}")
        found = tuple(answer)
        at_most(MOST_PEOPLE, len(found), "detections")
        return tuple(map(_usable, found))


def _usable(given: Detection) -> Detection:
    if not isinstance(given, Detection):
        raise InputError(f"detect must return Detection values, not {shown(given)}")
    try:
        detection = checked(given)
    except InputError:
        raise
    except (AttributeError, TypeError, ValueError):
        raise InputError(f"a field has the wrong type in {given!r:.300}") from None
    if detection.position.z <= 0:
        raise InputError(f"position {tuple(detection.position)} is not ahead: z must be above 0")
    if detection.orientation and not abs(math.hypot(*detection.orientation) - 1) < 0.01:
        raise InputError(f"orientation {tuple(detection.orientation)} is not a unit quaternion")
    for name in ("mouth", "size", "bearing_error", "range_error"):
        if not 0 <= (value := getattr(detection, name) or 0) < math.inf:
            raise InputError(f"{name} must be a finite number from 0 up, not {value}")
    return detection
