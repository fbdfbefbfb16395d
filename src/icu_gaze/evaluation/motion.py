"""Exogenous events from whatever moves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.events import Event, Term
from icu_gaze.core.geometry import Vec3
from icu_gaze.evaluation.percepts import Percepts


@dataclass(frozen=True)
class MotionParams:
    """The parameters `motion.*` of the `event_evaluator` node."""

    scale: float = number(0.8, 0.01, 100, "m/s", "The speed that gives a force of 0.63.")
    floor: float = number(
        0.2, 0, 100, "m/s", "Anything slower is taken for tracking noise.", common=True
    )
    hand_floor: float = number(
        0.5, 0, 100, "m/s", "The same for hands, which are noisier.", common=True
    )
    gaze_time: float = number(1.2, 0.1, 60, "s", "How long a movement holds the gaze.")


def exogenous(
    t: float, cause: str, target: str, position: Vec3, force: float, gaze_time: float
) -> Event:
    return Event(
        "exogenous",
        cause,
        target,
        position,
        force,
        gaze_time,
        t,
        terms=(Term(cause, force),),
        expression="surprise",
        intensity=force,
    )


def motion_events(percepts: Percepts, params: MotionParams) -> Iterator[Event]:
    """force = 1 - exp(-speed / scale). Speeds are in the fixed frame, so ours is not among them."""
    for id_, position, speed in _movers(percepts, params):
        force = 1 - math.exp(-speed / params.scale)
        yield exogenous(percepts.t, "motion", id_, position, force, params.gaze_time)


def _movers(percepts: Percepts, params: MotionParams) -> Iterator[tuple[str, Vec3, float]]:
    for person in percepts.people.values():
        # What the hands add to the body's own motion.
        speeds = [hand.velocity.distance(person.velocity) for hand in person.hands]
        speeds = [speed for speed in speeds if speed > params.hand_floor]
        if (speed := person.velocity.norm()) > params.floor:
            speeds.append(speed)
        if speeds:
            yield person.id, person.position, max(speeds)
    for thing in percepts.objects.values():
        if (speed := thing.velocity.norm()) > params.floor:
            yield thing.id, thing.position, speed
