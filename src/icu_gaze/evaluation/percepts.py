"""Only stimuli inside the field of view become percepts."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Person
from icu_gaze.core.task import ObjectOfInterest
from icu_gaze.evaluation.reaching import Reach


@dataclass(frozen=True)
class FieldOfView:
    """The part of the room in which stimuli become percepts."""

    width_deg: float = number(200, 1, 360, "degrees", "How wide the character sees.")
    height_deg: float = number(135, 1, 180, "degrees", "How high the character sees.")
    range: float = number(15, 0.1, 1000, "m", "How far the character sees.")

    def holds(self, head: Pose, point: Vec3) -> bool:
        local = head.local(point)
        yaw, pitch = map(math.degrees, local.angles())
        within = 2 * abs(yaw) <= self.width_deg and 2 * abs(pitch) <= self.height_deg
        return within and local.norm() <= self.range


@dataclass(frozen=True, slots=True)
class Percepts:
    """What one step knows, by id and in the fixed frame."""

    t: float
    dt: float
    frame: str
    head: Pose
    people: Mapping[str, Person]
    """Those who are seen now, inside the field of view."""
    objects: Mapping[str, ObjectOfInterest]
    """Those inside the field of view."""
    known_people: Mapping[str, Person]
    known_objects: Mapping[str, ObjectOfInterest]
    reaches: Mapping[str, Reach]
    """What each person's hand is at, or is heading for."""

    def find(self, id_: str) -> Person | ObjectOfInterest | None:
        return self.known_objects.get(id_) or self.known_people.get(id_)

    def distance(self, point: Vec3) -> float:
        return self.head.position.distance(point)
