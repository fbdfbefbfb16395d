"""The built-in task: the robot's goal is company, so every social cue is progress."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from icu_gaze.config.params import number, switch
from icu_gaze.core.people import Person
from icu_gaze.core.task import TaskProgress
from icu_gaze.evaluation.percepts import Percepts


@dataclass(frozen=True)
class CueParams:
    progress: float = number(0.5, 0, 1, "", "The size of this cue; 0 turns it off.")
    gaze_time: float = number(2, 0.1, 60, "s", "How long this cue holds the gaze.")
    repeat: float = number(1, 0.1, 3600, "s", "How soon this cue fires again.")


@dataclass(frozen=True)
class SocialParams:
    """The parameters `social.*` of the `event_evaluator` node."""

    enabled: bool = switch(True, "Count social cues as progress.")
    greeting: CueParams = CueParams(progress=0.8, gaze_time=2.5, repeat=2.0)
    speaking: CueParams = CueParams(progress=0.6, gaze_time=2.5, repeat=1.0)
    approaching: CueParams = CueParams(progress=0.4, gaze_time=1.5, repeat=1.0)
    looking: CueParams = CueParams(progress=0.25, gaze_time=2.5, repeat=1.0)
    look_time: float = number(0.3, 0, 60, "s", "A shorter look at the robot is no cue.")
    greeting_pause: float = number(
        10, 0, 3600, "s", "Someone who waves without looking greets anew only after this pause."
    )
    approach_distance: float = number(0.5, 0, 100, "m", "Coming this far is an approach.")
    approach_memory: float = number(30, 0, 3600, "s", "Ground covered this lately is not new.")
    approach_speed: float = number(0.25, 0, 100, "m/s", "Coming more slowly is no approach.")
    approach_deg: float = number(30, 0, 90, "degrees", "Heading farther off is passing by.")


@dataclass(slots=True)
class _Conduct:
    looked: float = 0.0
    approached: float = 0.0
    nearest: float = math.inf
    nearest_at: float = -math.inf
    last_waved: float = -math.inf
    fired: dict[str, float] = field(default_factory=dict)


@dataclass
class SocialTask:
    """Reports greeting, speaking, approaching and looking as progress."""

    conduct: dict[str, _Conduct] = field(default_factory=dict)

    def step(self, percepts: Percepts, params: SocialParams) -> Iterator[TaskProgress]:
        """Each person's largest cue, if it is due. None has a verdict: a host must not sulk."""
        self.conduct = {id_: self.conduct.get(id_) or _Conduct() for id_ in percepts.known_people}
        for id_, person in percepts.people.items():
            conduct = self.conduct[id_]
            cues = {
                name: getattr(params, name) for name in _cues(person, conduct, percepts, params)
            }
            if not cues:
                continue
            name, cue = max(cues.items(), key=lambda item: item[1].progress)
            if percepts.t - conduct.fired.get(name, -math.inf) >= cue.repeat:
                conduct.fired[name] = percepts.t
                yield TaskProgress(id_, "", cue.progress, True, "", name, cue.gaze_time)


def _cues(
    person: Person, conduct: _Conduct, percepts: Percepts, params: SocialParams
) -> Iterator[str]:
    if person.waving or (person.hand_raised and person.looking):
        if person.looking or percepts.t - conduct.last_waved > params.greeting_pause:
            yield "greeting"
        conduct.last_waved = percepts.t

    if person.speaking:
        yield "speaking"

    speed = person.velocity.norm()
    way = (percepts.head.position - person.position)._replace(z=0.0)
    heading = math.degrees(person.velocity.angle_to(way))
    coming = speed > params.approach_speed and heading <= params.approach_deg
    gained = min(_new_ground(way.norm(), conduct, percepts.t, params), speed * percepts.dt)
    conduct.approached = conduct.approached + gained if coming else 0.0
    if coming and conduct.approached >= params.approach_distance:
        yield "approaching"

    conduct.looked = conduct.looked + percepts.dt if person.looking else 0.0
    if person.looking and conduct.looked >= params.look_time:
        yield "looking"


def _new_ground(distance: float, conduct: _Conduct, t: float, params: SocialParams) -> float:
    """Someone who paces or rocks on the spot approaches only once."""
    if t - conduct.nearest_at > params.approach_memory:
        conduct.nearest = distance
    gained, conduct.nearest = max(conduct.nearest - distance, 0.0), min(conduct.nearest, distance)
    if distance <= conduct.nearest + params.approach_distance / 2:
        conduct.nearest_at = t
    return gained
