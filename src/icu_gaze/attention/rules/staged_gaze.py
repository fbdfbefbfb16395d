"""The gaze of the head's own staged action, whose stages the evaluator times."""

import math

from icu_gaze.attention.look import Look, Plan, Rank
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.hints import HINT


class Anticipation(Rule):
    """The first stages of a hint, which must be seen whole to be understood."""

    rank = Rank.ANTICIPATION

    def plan(self, scene: Scene) -> Plan:
        return () if scene.events.stage == "follow_through" else _staged_look(scene)


class FollowThrough(Rule):
    """The last stage of a hint, which can give way."""

    rank = Rank.FOLLOW_THROUGH

    def plan(self, scene: Scene) -> Plan:
        return _staged_look(scene)


def is_outdated(look: Look, scene: Scene) -> bool:
    """A staged look lasts for as long as its stage wants the gaze there."""
    if look.rank not in (Rank.ANTICIPATION, Rank.FOLLOW_THROUGH) or look.event.cause != HINT:
        return False
    wanted = [(each.rank, each.event.target) for each in _staged_look(scene)]
    return (look.rank, look.event.target) not in wanted


def _staged_look(scene: Scene) -> Plan:
    intent, stage = scene.events.intent, scene.events.stage
    rank = Rank.FOLLOW_THROUGH if stage == "follow_through" else Rank.ANTICIPATION
    return (Look(intent, rank, f"its hint: {stage.replace('_', '-')}", math.inf),) if intent else ()
