"""The spot that someone most likely points at."""

import math
from collections.abc import Iterator

from icu_gaze.core.events import Pointing
from icu_gaze.core.people import POINTED_AT, Person, Ray
from icu_gaze.core.task import ObjectOfInterest
from icu_gaze.evaluation.percepts import Percepts

FAIR_DISTANCE = 3.0  # metres along a ray that meets nothing
FARTHEST_FLOOR = 5.0  # metres; a flatter ray is meant for something on the way


def pointings(percepts: Percepts, cone: float) -> Iterator[Pointing]:
    for id_, person in percepts.people.items():
        if ray := person.pointing:
            thing = object_near(ray, percepts, cone)
            spot = thing.position if thing else ray.origin + ray.direction * _reach(ray, person)
            yield Pointing(percepts.t, percepts.frame, id_, ray, spot, thing.id if thing else "")


def object_near(ray: Ray, percepts: Percepts, cone: float) -> ObjectOfInterest | None:
    def miss(thing: ObjectOfInterest) -> float:
        return ray.direction.angle_to(thing.position - ray.origin)

    thing = min(percepts.known_objects.values(), key=miss, default=None)
    return thing if thing and miss(thing) <= cone else None


def _reach(ray: Ray, person: Person) -> float:
    for point in person.skeleton:
        if point.name == POINTED_AT:
            return ray.origin.distance(point.position)
    to_floor = -ray.origin.z / ray.direction.z if ray.direction.z < 0 else math.inf
    return to_floor if 0 < to_floor < FARTHEST_FLOOR else FAIR_DISTANCE
