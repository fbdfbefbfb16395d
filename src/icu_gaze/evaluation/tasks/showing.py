"""Someone shows the robot something, by pointing anywhere or by turning to a known object."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from icu_gaze.config.params import number, switch
from icu_gaze.core.events import Pointing
from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.core.people import Person, Ray
from icu_gaze.core.task import TaskProgress
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.pointing import object_near

ANYWHERE = "pointing", ""
ELSEWHERE = math.radians(30)  # by which an arm must swing to point at something else


@dataclass(frozen=True)
class ShowingParams:
    """The parameters `showing.*` of the `event_evaluator` node."""

    enabled: bool = switch(True, "Follow a point, or a turn of the head to a known object.")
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
    direction: Vec3 = Vec3()


@dataclass
class ShowingTask:
    """Reports each new point or turn towards an object as progress."""

    aims: dict[str, _Aim] = field(default_factory=dict)

    def step(
        self,
        percepts: Percepts,
        pointing: Sequence[Pointing],
        engaged: Collection[str],
        params: ShowingParams,
    ) -> Iterator[tuple[TaskProgress, Vec3 | None]]:
        """Each comes with its spot, if that is no known object."""
        self.aims = {id_: aim for id_, aim in self.aims.items() if id_ in percepts.known_people}
        points = {each.person: each for each in pointing}
        for id_, person in percepts.people.items():
            at = _aimed_at(person, point := points.get(id_), id_ in engaged, percepts, params)
            direction = point.ray.direction if point else Vec3()
            aim = self.aims.get(id_)
            if aim is None:
                aim = self.aims[id_] = _Aim(at, percepts.t, spent=point is None)
                aim.direction = direction
            elif at != aim.at or (at == ANYWHERE and aim.direction.angle_to(direction) > ELSEWHERE):
                aim.at, aim.since, aim.spent, aim.direction = at, percepts.t, False, direction
            if at is None or aim.spent or percepts.t - aim.since < params.hold:
                continue
            aim.spent = True
            cause, thing = at
            wait = params.repeat if thing and thing == aim.shown else params.gaze_time * (not thing)
            if percepts.t - aim.shown_at >= wait:
                aim.shown, aim.shown_at = thing, percepts.t
                act = TaskProgress(id_, thing, params.progress, False, "", cause, params.gaze_time)
                yield act, point.spot if point and not thing else None


def _aimed_at(
    person: Person,
    point: Pointing | None,
    is_engaged: bool,
    percepts: Percepts,
    params: ShowingParams,
) -> tuple[str, str] | None:
    cone = math.radians(params.cone_deg)
    if point:
        # A point at the robot itself would turn the head to whatever lies behind it.
        is_at_us = point.ray.direction.angle_to(percepts.head.position - point.ray.origin) < cone
        return ("pointing", point.object) if point.object or (is_engaged and not is_at_us) else None
    if not (percepts.known_objects and person.orientation) or person.looking:
        return None
    thing = object_near(Ray(person.position, person.orientation.rotate(X_AXIS)), percepts, cone)
    return ("turning", thing.id) if thing else None
