"""People drawn on the image that they were seen in."""

import colorsys
import zlib
from collections.abc import Iterator

import cv2
import numpy as np

from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.perception.detection.heads import spot_at
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.frame import Frame

WIDEST = 960  # pixels; a debug image need not be 4K
SURE = 0.5  # the least confidence of a joint that is drawn
BONES = (
    ("left_shoulder", "right_shoulder"),
    ("left_hip", "right_hip"),
    *(
        (f"{side}_{start}", f"{side}_{end}")
        for side in ("left", "right")
        for start, end in (("shoulder", "elbow"), ("elbow", "wrist"), ("shoulder", "hip"))
    ),
)


def colour(person: Person) -> tuple[float, float, float]:
    """Red, green and blue from 0 to 1, always the same for an id."""
    return colorsys.hsv_to_rgb(zlib.crc32(person.id.encode()) % 360 / 360, 0.8, 1.0)


def states(person: Person) -> list[str]:
    names = ("looking", "speaking", "waving", "hand_raised", "grabbing", "pointing")
    return [name for name in names if getattr(person, name)] if person.visible else ["remembered"]


def strokes(person: Person) -> Iterator[tuple[Vec3, Vec3]]:
    """The bones, the way that the head faces, and the pointing ray."""
    joints = {point.name: point.position for point in person.skeleton if point.confidence >= SURE}
    yield from ((joints[a], joints[b]) for a, b in BONES if a in joints and b in joints)
    if person.orientation:
        yield person.position, person.position + person.orientation.rotate(X_AXIS) * 0.2
    if person.pointing:
        yield person.pointing.origin, person.pointing.origin + person.pointing.direction * 0.5


def annotated(frame: Frame, people: People) -> Pixels:
    scale = min(1.0, WIDEST / frame.camera.width)
    canvas = cv2.resize(frame.image, None, fx=scale, fy=scale)
    size = max(0.4, canvas.shape[1] / 1100)  # legible when the view shows it 480 pixels wide
    for person in people.people:
        if frame.pose.local(person.position).z <= 0:
            continue
        ink = [255 * channel for channel in colour(person)]
        for stroke in strokes(person):
            start, end = (frame.pixels(*stroke) * scale).clip(-1e4, 1e4).astype(int).tolist()
            cv2.line(canvas, start, end, ink, 2, cv2.LINE_AA)
        u, v, width = (round(min(at * scale, 1e4)) for at in spot_at(frame, person.position, 1.0))
        u, v = max(u, -10000), max(v, -10000)
        cv2.circle(canvas, (u, v), round(0.7 * width), ink, 1 + person.visible, cv2.LINE_AA)
        distance = person.position.distance(frame.pose.position)
        pale = [(255 + channel) / 2 for channel in ink]  # pure blue is lost on the black outline
        for row, line in enumerate([f"{person.id} {distance:.1f} m", *states(person)]):
            place = u - width, v + width + round(30 * size) * (row + 1)
            for shade, thickness in (((0, 0, 0), 4), (pale, 1 + (size > 0.7))):
                cv2.putText(canvas, line, place, 0, size, shade, thickness, cv2.LINE_AA)
    return np.asarray(canvas, np.uint8)
