"""Whom each person looks at, as far as the turn of their head shows it."""

import math
from collections.abc import Collection, Mapping
from heapq import nsmallest

from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.core.people import Person

ROBOT = ""
"""As the target of a look. No person has this id."""
TURNED = math.radians(22)  # from the robot, which is more than a head pose's error
FACING = math.radians(20)
DIRECT = 0.7  # of a turn that must bring the face nearer to someone, for it to be toward them
MOST_COMPANY = 8  # the nearest to the robot; every pair of a crowd would take too long


def looks(people: Collection[Person], robot: Vec3) -> dict[str, str]:
    """By id, for those who are seen to look at the robot or at someone."""
    company = nsmallest(MOST_COMPANY, people, key=lambda each: robot.distance(each.position))
    places = {each.id: each.position for each in company}
    found = {}
    for person in people:
        if person.visible and person.looking:
            found[person.id] = ROBOT
        elif person.visible and person.orientation and person.id in places and len(places) > 1:
            eyes, face = person.position, person.orientation.rotate(X_AXIS)
            others = {id_: place - eyes for id_, place in places.items() if id_ != person.id}
            if other := faced(face, robot - eyes, others):
                found[person.id] = other
    return found


def faced(face: Vec3, to_robot: Vec3, to_others: Mapping[str, Vec3]) -> str | None:
    """Eyes make much of a look, so a head that has turned part of the way to someone counts."""
    turn, best, least = face.angle_to(to_robot), None, math.inf
    for id_, direction in to_others.items():
        if (miss := face.angle_to(direction)) < least:
            is_on_its_way = turn > TURNED and miss < to_robot.angle_to(direction) - DIRECT * turn
            if miss < FACING or is_on_its_way:
                best, least = id_, miss
    return best
