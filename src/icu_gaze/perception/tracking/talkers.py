"""Whose voice a sound is, by the lips that keep time with it and by its direction."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from icu_gaze.audio.loudness import Loudness
from icu_gaze.core.geometry import wrap_angle
from icu_gaze.core.people import Person
from icu_gaze.perception.tracking.detection import Sighting, SoundBearing
from icu_gaze.perception.tracking.face import Speaking, SpeakingParams
from icu_gaze.perception.tracking.synchrony import Synchrony

MEMORY = 1.0  # seconds for which a sound matters
FRESH = 0.35  # seconds; arrays report a few times a second
LASTING = 0.2  # seconds; a door or a dropped cup is over sooner
PAUSE = 0.17  # seconds without a voice that end speech; the detector itself lingers for 0.1 s
# Log odds that a voice is someone's own.
UNLIKELY = -1.0  # under which it is not theirs
MATCHED = 1.0  # over which it is, though their lips rest or did not fit before
RIVAL = 1.0  # by which another must fit better to take it from them
LOYALTY = 0.4  # more, for whoever has it
DIRECTION = 2.0  # more if it comes from their direction, and less if from another


class Talkers:
    """Gives a voice to those whose lips keep time with it, or from whose direction it comes."""

    def __init__(self) -> None:
        self.synchrony = Synchrony()
        self.speakers: set[str] = set()
        self._refuted: set[str] = set()

    def judged(
        self,
        people: Sequence[Person],
        mouths: Mapping[str, Speaking],
        sighting: Sighting,
        params: SpeakingParams,
    ) -> tuple[Person, ...]:
        """The same people, whose `speaking` so far says only that their lips move."""
        located = _located(people, sighting, params)
        speakers = located | {each.id for each in people if each.speaking}
        seen = {each.id for each in people if each.visible}
        told = {id_ for id_ in seen if sighting.stamp - mouths[id_].told <= params.hold}
        if sighting.voice is False:
            speakers, self._refuted = told, set()
        elif sound := sighting.loudness:
            moving = {
                id_: mouths[id_].gaps_in_speech
                for id_ in sorted(seen)
                if id_ in speakers or (id_ in self.speakers and mouths[id_].rests_briefly)
            }
            odds = self.synchrony.evidence(moving, sound)
            for id_ in odds if params.match_deg and _is_located(sighting) else ():
                odds[id_] += DIRECTION if id_ in located else -DIRECTION
            likeliest = self._likeliest({id_: odds[id_] for id_ in odds.keys() & speakers})
            resting = {id_ for id_ in odds.keys() - speakers if odds[id_] > MATCHED}
            speakers = told | (set() if _has_ended(sound) else likeliest or resting)
        self.speakers = speakers
        return tuple(
            each
            if each.speaking == (each.id in speakers)
            else replace(each, speaking=not each.speaking)
            for each in people
        )

    def _likeliest(self, odds: Mapping[str, float]) -> set[str]:
        """Two who fit alike both speak. Neither having the voice nor losing it changes lightly."""
        least = max(UNLIKELY, max(odds.values(), default=0.0) - RIVAL)
        likeliest = {
            id_
            for id_, each in odds.items()
            if each + LOYALTY * (id_ in self.speakers) > least
            and (id_ not in self._refuted or each > MATCHED)
        }
        self._refuted = odds.keys() - likeliest
        return likeliest


def _has_ended(sound: Loudness) -> bool:
    return sound.quiet > PAUSE


def _is_located(sighting: Sighting) -> bool:
    return bool(sighting.sounds) and sighting.stamp - sighting.sounds[-1].stamp <= FRESH


def _located(people: Sequence[Person], sighting: Sighting, params: SpeakingParams) -> set[str]:
    """Those from whose direction a voice comes."""
    if sighting.voice is False or not params.match_deg:
        return set()
    times: dict[str, list[float]] = {}
    for sound in sighting.sounds:
        if source := _source_of(sound, people, sighting, math.radians(params.match_deg)):
            times.setdefault(source.id, []).append(sound.stamp)
    return {
        id_
        for id_, stamps in times.items()
        if sighting.stamp - stamps[-1] <= FRESH + params.hold
        # With no voice detector, only its length tells speech from a bang.
        and (sighting.voice or stamps[-1] - stamps[0] >= LASTING)
    }


def is_voice_unseen(
    people: Sequence[Person], unreadable: Collection[str], sighting: Sighting
) -> bool | None:
    """Whether a voice is heard that neither lips nor its direction give to anybody.

    Someone who faces the robot, but whose lips are `unreadable`, is taken to be the speaker.
    """
    if not sighting.voice:
        return sighting.voice
    if sighting.loudness and _has_ended(sighting.loudness):
        return False
    may_speak = (each.speaking or (each.looking and each.id in unreadable) for each in people)
    return not (_is_located(sighting) or any(may_speak))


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
