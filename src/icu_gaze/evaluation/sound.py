"""Exogenous events from sounds, which are heard outside the field of view too."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.events import Event
from icu_gaze.core.geometry import wrap_angle
from icu_gaze.core.people import Person
from icu_gaze.core.task import Sound
from icu_gaze.evaluation.motion import exogenous
from icu_gaze.evaluation.percepts import Percepts

DISTANCE = 2.0  # metres; a direction has none, and a talker is usually about this far


@dataclass(frozen=True)
class SoundParams:
    """The parameters `sound.*` of the `event_evaluator` node."""

    force: float = number(0.8, 0, 1, "", "The force of a sound; 0 turns it off.")
    gaze_time: float = number(1.5, 0.1, 60, "s", "How long a sound holds the gaze.")
    match_deg: float = number(20, 0, 180, "degrees", "Someone this near its bearing made it.")


def sound_events(percepts: Percepts, sound: Sound, params: SoundParams) -> Iterator[Event]:
    if not params.force or not sound.direction.norm():
        return
    ears = percepts.head.position

    def off_bearing(person: Person) -> float:
        # Most microphone arrays are flat, and know no elevation.
        return abs(wrap_angle((person.position - ears).angles()[0] - sound.direction.angles()[0]))

    source = min(percepts.known_people.values(), key=off_bearing, default=None)
    if source and off_bearing(source) <= math.radians(params.match_deg):
        if source.speaking:  # an array reports all through their speech, which has its own event
            return
        target, position = source.id, source.position
    else:
        target, position = "", ears + sound.direction.unit() * DISTANCE
    yield exogenous(percepts.t, "sound", target, position, params.force, params.gaze_time)
