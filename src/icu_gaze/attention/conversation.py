"""Gaze in conversation: Bender's times at the partner and away, at Gifford's gaze level."""

from dataclasses import dataclass, replace
from random import Random

from icu_gaze.attention import aversion
from icu_gaze.attention.floor import Floor
from icu_gaze.attention.look import Look, Plan, Rank, own_event
from icu_gaze.attention.scene import Scene
from icu_gaze.core.events import Event
from icu_gaze.core.geometry import clamp
from icu_gaze.core.params import number, switch, text

SHORTEST = 0.5  # seconds; servos could not follow the shortest draws of a plain exponential
GAZE_LEVELS = {"low": -1, "normal": 0, "high": 1}


@dataclass(frozen=True)
class Role:
    at_partner: float = number(2, SHORTEST, 60, "s", "The mean time of a look at the partner.")
    away: float = number(2, SHORTEST, 60, "s", "The mean time of a look away.")
    largest_deg: float = number(25, 1, 60, "degrees", "The largest look away.")


@dataclass(frozen=True)
class ConversationParams:
    enabled: bool = switch(True, "Time the gaze by who is speaking.")
    model: str = text("inferred", "How the eyes look away.", "inferred", "original", "random")
    gaze_level: str = text("normal", "How much eye contact.", *GAZE_LEVELS)
    level_step: float = number(0.15, 0, 0.5, "", "What a gaze level adds to the partner's share.")
    speaking: Role = Role(at_partner=1.8, away=2.1, largest_deg=27.5)
    listening: Role = Role(at_partner=2.5, away=1.6, largest_deg=22.7)
    simple_deg: float = number(15, 1, 60, "degrees", "The largest look away of the simple models.")
    random_period: float = number(2, SHORTEST, 60, "s", "How often the random model looks anew.")
    force: float = number(0.5, 0, 1, "", "Others' cues must beat this while the partner is silent.")
    group_glance: float = number(1.5, SHORTEST, 60, "s", "The longest glance at a listener.")
    turn_time: float = number(1.5, SHORTEST, 60, "s", "The least look at whoever gets the turn.")


class Conversation:
    def __init__(self, params: ConversationParams, floor: Floor, random: Random) -> None:
        self.params = params
        self._floor = floor
        self._random = random

    def turn(self, scene: Scene, cues: dict[str, Event]) -> Plan:
        """A look at someone who has just got the turn."""
        turn, self._floor.turn = self._floor.turn, None
        if not (turn and self.params.enabled and turn[0] in scene.people):
            return ()
        id_, why = turn
        if why == "began to speak" and scene.target == id_ and scene.events.engaged == (id_,):
            return ()  # a single partner is attended already, and the timing must stay Bender's
        duration = max(self.params.turn_time, self._draw(self._means()[0]))
        return (Look(self.event(id_, scene, cues), Rank.SOCIAL, why, duration),)

    def partner(self, scene: Scene, cues: dict[str, Event]) -> str:
        """Someone alone with the robot is a partner in silence too, so that it does not stare."""
        if not self.params.enabled:
            return ""
        engaged = scene.events.engaged
        alone = len(engaged) == 1 and engaged[0] in cues
        return self._floor.partner or (engaged[0] if alone else "")

    def event(self, partner: str, scene: Scene, cues: dict[str, Event]) -> Event:
        """The partner's latest cue, unless it is only the conversation that holds the gaze."""
        cue = cues.get(partner)
        if cue and (partner in self._floor.speakers or not self._floor.partner):
            return cue
        position = scene.people[partner].position
        return own_event(
            "endogenous", "conversation", scene.t, position, partner, self.params.force
        )

    def plan(self, event: Event, scene: Scene) -> Plan:
        """The next look of the cycle: at the partner, then away or at someone else."""
        params, partner = self.params, event.target
        doing = "talking to" if self._robot_has_the_floor() else "attending to"
        look = Look(event, Rank.SOCIAL, f"{doing} the partner", 0.0)
        others = [id_ for id_ in scene.events.engaged if id_ != partner and id_ in scene.people]
        was_at_partner = scene.look and scene.target == partner and not any(scene.look.aversion)
        at_partner, away = self._means()
        if params.model == "random" and not (others and scene.target == partner):
            offset = aversion.any_direction(self._random, params.simple_deg)
            return (replace(look, duration=params.random_period, aversion=offset),)
        if not was_at_partner and params.model != "random":
            return (replace(look, duration=self._draw(at_partner)),)
        if others:
            other = scene.people[max(others, key=scene.waited)]
            glance = own_event(
                "endogenous", "group", scene.t, other.position, other.id, event.force
            )
            duration = min(self._draw(away), params.group_glance)
            return (Look(glance, Rank.SOCIAL, "a glance at another participant", duration),)
        if params.model == "inferred":
            offset = aversion.inferred(self._random, self._role().largest_deg)
        else:
            offset = aversion.any_direction(self._random, params.simple_deg)
        return (replace(look, duration=self._draw(away), aversion=offset),)

    def _robot_has_the_floor(self) -> bool:
        return self._floor.robot_speaks and self._floor.partner not in self._floor.speakers

    def _role(self) -> Role:
        return self.params.speaking if self._robot_has_the_floor() else self.params.listening

    def _means(self) -> tuple[float, float]:
        """At the partner and away. The gaze level moves the share, and keeps the cycle's length."""
        role = self._role()
        cycle = role.at_partner + role.away
        shift = GAZE_LEVELS[self.params.gaze_level] * self.params.level_step * cycle
        at_partner = clamp(role.at_partner + shift, SHORTEST, cycle - SHORTEST)
        return at_partner, cycle - at_partner

    def _draw(self, mean: float) -> float:
        return SHORTEST + (mean - SHORTEST) * self._random.expovariate(1)
