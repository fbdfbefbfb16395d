"""Someone shows the robot a known object, by pointing at it or by turning to it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from icu_gaze.config.params import number, switch
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.core.people import Person, Ray
from icu_gaze.core.task import ObjectOfInterest, TaskProgress
from icu_gaze.evaluation.percepts import Percepts


@dataclass(frozen=True)
class ShowingParams:
    """The parameters `showing.*` of the `event_evaluator` node."""

    enabled: bool = switch(True, "Follow a point or a turn of the head to a known object.")
    progress: float = number(0.5, 0, 1, "", "The size of being shown something.")
    gaze_time: float = number(1.5, 0.1, 60, "s", "How long the object holds the gaze.")
    cone_deg: float = number(20, 0, 90, "degrees", "How near the object the ray must pass.")
    hold: float = number(0.4, 0, 60, "s", "How long the ray must stay on the object.")
    repeat: float = number(8, 0, 3600, "s", "How soon the same person can show it again.")


@dataclass(slots=True)
class _Aim:
    at: tuple[str, str] | None = None
    """The cause and the object."""
    since: float = 0.0
    spent: bool = True
    """Someone first seen facing an object has not turned to it."""
    shown: str = ""
    shown_at: float = -math.inf


@dataclass
class ShowingTask:
    """Reports each new point or turn towards an object as progress."""

    aims: dict[str, _Aim] = field(default_factory=dict)

    def step(self, percepts: Percepts, params: ShowingParams) -> Iterator[TaskProgress]:
        self.aims = {id_: aim for id_, aim in self.aims.items() if id_ in percepts.known_people}
        if not percepts.known_objects:
            return
        for id_, person in percepts.people.items():
            at = _aimed_at(person, percepts, params)
            aim = self.aims.get(id_)
            if aim is None:
                aim = self.aims[id_] = _Aim(at, percepts.t, spent=person.pointing is None)
            elif at != aim.at:
                aim.at, aim.since, aim.spent = at, percepts.t, False
            if at is None or aim.spent or percepts.t - aim.since < params.hold:
                continue
            aim.spent = True
            cause, thing = at
            if thing != aim.shown or percepts.t - aim.shown_at >= params.repeat:
                aim.shown, aim.shown_at = thing, percepts.t
                yield TaskProgress(id_, thing, params.progress, False, "", cause, params.gaze_time)


def _aimed_at(person: Person, percepts: Percepts, params: ShowingParams) -> tuple[str, str] | None:
    if person.pointing:
        cause, ray = "pointing", person.pointing
    elif person.orientation and not person.looking:
        cause, ray = "turning", Ray(person.position, person.orientation.rotate(X_AXIS))
    else:
        return None

    def miss(thing: ObjectOfInterest) -> float:
        return ray.direction.angle_to(thing.position - ray.origin)

    thing = min(percepts.known_objects.values(), key=miss)
    return (cause, thing.id) if miss(thing) <= math.radians(params.cone_deg) else None
