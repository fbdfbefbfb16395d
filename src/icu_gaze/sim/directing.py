"""People directed by hand, over a scenario's script. The messages describe each field."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from icu_gaze.core.errors import InputError, unknown
from icu_gaze.core.geometry import Z_AXIS, Vec3, easing
from icu_gaze.sim import scenario as script

MOST_PEOPLE = 20
FARTHEST = 100.0  # metres
FASTEST = 3.0  # m/s; nobody leaps, which no tracker would follow
ELBOW_ROOM = 0.5  # metres between two people
EASE = 0.12  # seconds
ALWAYS = script.Intervals((-math.inf,), (math.inf,), (Vec3(),))
STATES = {"look": "looking", "speak": "speaking", "wave": "waving"}

Action = Literal["place", "remove", "look", "speak", "wave", "robot_speak", "reset"]


@dataclass(frozen=True, slots=True)
class Actor:
    """One simulated person, as the view may direct them."""

    id: str
    position: Vec3
    looking: bool = False
    speaking: bool = False
    waving: bool = False


@dataclass(frozen=True, slots=True)
class Cast:
    """All the simulated people at one moment."""

    stamp: float
    frame: str
    actors: tuple[Actor, ...] = ()
    robot_speaking: bool = False


@dataclass(frozen=True, slots=True)
class Cue:
    """One direction to a simulated person."""

    action: Action
    id: str = ""
    position: Vec3 = Vec3()
    on: bool = False

    def __post_init__(self) -> None:
        if not self.id and self.action not in ("robot_speak", "reset"):
            raise InputError(f"{self.action} needs a person's id")
        if self.position.norm() > FARTHEST:
            raise InputError(f"'{self.id}' cannot be placed over {FARTHEST:g} m away")


class Director:
    """Takes cues for the simulated people. Whoever gets one leaves the script, until a reset."""

    def __init__(self, scenario: script.Scenario) -> None:
        self._scenario = scenario
        self._directed: dict[str, Actor] = {}
        self._goals: dict[str, Vec3] = {}
        self._removed: set[str] = set()

    def actors(self, t: float) -> tuple[Actor, ...]:
        """Everyone who is there at the scenario's time `t`."""
        scripted = (
            Actor(a.id, a.path.at(t), t in a.looking, t in a.speaking, t in a.waving)
            for a in self._scripted()
            if a.path.covers(t)
        )
        return (*scripted, *self._directed.values())

    def direct(self, cue: Cue, t: float) -> None:
        if cue.action == "reset":
            self._directed, self._goals, self._removed = {}, {}, set()
        elif cue.action == "remove":
            self._take_over(cue, t)
            del self._directed[cue.id], self._goals[cue.id]
            self._removed.add(cue.id)
        elif cue.action == "place":
            if cue.id not in (actor.id for actor in self.actors(t)):
                cue = replace(cue, position=self._free_place(cue.position, t))
            self._take_over(cue, t)
            self._goals[cue.id] = cue.position
        elif cue.action in STATES:
            state: dict[str, bool] = {STATES[cue.action]: cue.on}
            self._directed[cue.id] = replace(self._take_over(cue, t), **state)  # type: ignore[arg-type]

    def staged(self, dt: float) -> script.Scenario:
        """The scenario as directed, after `dt` more of walking to where they were placed."""
        if not (self._directed or self._removed):
            return self._scenario
        for id_, actor in self._directed.items():
            way = (self._goals[id_] - actor.position) * easing(dt, EASE)
            step = way.unit() * min(way.norm(), FASTEST * dt)
            self._directed[id_] = replace(actor, position=actor.position + step)
        directed = map(_standing, self._directed.values())
        return replace(self._scenario, people=(*self._scripted(), *directed))

    def _scripted(self) -> list[script.ScriptedPerson]:
        taken = self._removed | self._directed.keys()
        return [actor for actor in self._scenario.people if actor.id not in taken]

    def _free_place(self, wish: Vec3, t: float) -> Vec3:
        """For a newcomer: beside or behind anyone who stands there, now or by the script."""
        taken = [point for each in self._scripted() for point in each.path.points]
        taken += [actor.position for actor in self.actors(t)]
        back = wish._replace(z=0.0).unit() * ELBOW_ROOM
        aside = Z_AXIS.cross(back)
        places = (wish + back * b + aside * a for b in range(9) for a in (0, 1, -1, 2, -2))
        free = (p for p in places if all(math.dist(p[:2], at[:2]) > ELBOW_ROOM for at in taken))
        return next(free, wish)

    def _take_over(self, cue: Cue, t: float) -> Actor:
        if cue.id not in self._directed:
            present = {actor.id: actor for actor in self.actors(t)}
            if cue.id in present:  # a wave or a sentence that was under way would never end
                actor = replace(present[cue.id], speaking=False, waving=False)
            elif cue.action != "place":
                raise unknown("person", cue.id, present)
            elif any(prop.object.id == cue.id for prop in self._scenario.objects):
                raise InputError(f"'{cue.id}' is an object's id")
            elif len(present) >= MOST_PEOPLE:
                raise InputError(f"there is no room for more than {MOST_PEOPLE} people")
            else:
                actor = Actor(cue.id, cue.position, looking=True)
            self._directed[cue.id], self._goals[cue.id] = actor, actor.position
        return self._directed[cue.id]


def _standing(actor: Actor) -> script.ScriptedPerson:
    states = actor.looking, actor.speaking, actor.waving
    looking, speaking, waving = (ALWAYS if on else script.Intervals() for on in states)
    return script.ScriptedPerson(
        actor.id, script.Path.still(actor.position), looking, speaking, waving
    )
