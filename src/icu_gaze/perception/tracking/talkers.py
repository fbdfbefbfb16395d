"""Whose voice a sound is, by its direction. It shows speech where lips cannot."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from icu_gaze.core.geometry import wrap_angle
from icu_gaze.core.people import Person
from icu_gaze.perception.tracking.detection import Sighting, SoundBearing
from icu_gaze.perception.tracking.face import SpeakingParams

MEMORY = 1.0  # seconds for which a sound matters
FRESH = 0.35  # seconds; arrays report a few times a second
LASTING = 0.2  # seconds; a door or a dropped cup is over sooner


def with_talker(
    people: Sequence[Person], sighting: Sighting, params: SpeakingParams
) -> tuple[Person, ...]:
    """The same people, of whom the one that a voice comes from is speaking."""
    if sighting.voice is False or not params.match_deg:
        return tuple(people)
    times: dict[str, list[float]] = {}
    for sound in sighting.sounds:
        if source := _source_of(sound, people, sighting, math.radians(params.match_deg)):
            times.setdefault(source.id, []).append(sound.stamp)
    talkers = {
        id_
        for id_, stamps in times.items()
        if sighting.stamp - stamps[-1] <= FRESH + params.hold
        # With no voice detector, only its length tells speech from a bang.
        and (sighting.voice or stamps[-1] - stamps[0] >= LASTING)
    }
    return tuple(replace(each, speaking=True) if each.id in talkers else each for each in people)


def is_voice_unseen(
    people: Sequence[Person], unreadable: Collection[str], sighting: Sighting
) -> bool | None:
    """Whether a voice is heard that neither lips nor its direction give to anybody.

    Someone who faces the robot, but whose lips are `unreadable`, is taken to be the speaker.
    """
    if not sighting.voice:
        return sighting.voice
    located = sighting.sounds and sighting.stamp - sighting.sounds[-1].stamp <= FRESH
    may_speak = (each.speaking or (each.looking and each.id in unreadable) for each in people)
    return not (located or any(may_speak))


def _source_of(
    sound: SoundBearing, people: Sequence[Person], sighting: Sighting, limit: float
) -> Person | None:
    """Of those who stand that way, one whose lips move, or else the nearest to the bearing."""
    ears = sound.origin or sighting.robot_eyes or sighting.camera.position
    bearing = sound.direction.angles()[0]  # most arrays are flat, and know no elevation

    def off(person: Person) -> float:
        return abs(wrap_angle((person.position - ears).angles()[0] - bearing))

    near = (person for person in people if off(person) <= limit)
    source = min(near, key=lambda person: (not person.speaking, off(person)), default=None)
    return source if source and source.visible else None
