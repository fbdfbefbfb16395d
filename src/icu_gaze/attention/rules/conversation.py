"""Gaze in conversation: the UCL report's times at the partner and away, at Gifford's level."""

import math

from icu_gaze.attention.conversation import aversion
from icu_gaze.attention.look import SHORTEST, Look, Plan, Rank, own_event
from icu_gaze.attention.params import GAZE_LEVELS, ConversationParams, Role
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.chance import around, draw_evenly
from icu_gaze.core.events import Event
from icu_gaze.core.focus import ConversationRole
from icu_gaze.core.geometry import clamp

REASONS = {
    "speaking": "talking to the partner",
    "listening": "attending to the partner",
    "addressed": "the robot addresses them",
    "new_speaker": "began to speak",
    "handover": "handing over the turn",
    "attended": "most involved in the conversation",
}
GLANCE = 0.7  # seconds
LULL = 6  # times as often it glances round while nobody else speaks
CLOSE = 0.5  # log odds
WAIT_WORTH = 20  # seconds of waiting for a glance that count as much as looking at the robot


class TurnTaking(Rule):
    """Looks at whoever has just got the turn, and retimes the gaze when the robot does."""

    rank = Rank.TURN

    def plan(self, scene: Scene) -> Plan:
        params, (id_, why) = scene.params.conversation, scene.floor.turn or ("", "")
        scene.floor.turn = None
        if not params.enabled:
            return ()
        # A single partner is attended already, and the timing must stay the report's.
        alone = scene.floor.circle.members == [id_] == [scene.target]
        attended = alone and why in ("new_speaker", "attended")
        if scene.look and scene.look.event.cause == "thinking" and scene.floor.partner:
            id_, why, attended = scene.floor.partner, "addressed", False
        if attended or id_ not in scene.people:
            return _change_role(scene)
        duration = max(params.turn_time, _draw(scene, at_partner=True))
        reason = REASONS[why]
        if why == "attended":
            reason += f": {scene.floor.involvement.reason(id_, scene.params.partner)}"
        return (Look(partner_event(id_, scene), Rank.SOCIAL, reason, duration),)


def partner_event(partner: str, scene: Scene) -> Event:
    """The partner's latest cue, unless it is only the conversation that holds the gaze."""
    cue = scene.selection.cues.get(partner)
    if cue and (partner in scene.floor.speakers or not scene.floor.partner):
        return cue
    position, force = scene.people[partner].position, scene.params.conversation.force
    return own_event("endogenous", "conversation", scene.t, position, partner, force)


def out_of_view(scene: Scene) -> list[str]:
    """In a group's silence, those whom the head would neither see nor hear begin to speak."""
    floor = scene.floor
    quiet = (
        floor.partner and scene.t - floor.last_speech > SHORTEST and len(floor.circle.members) > 1
    )
    may_miss = scene.events.head_camera_fov and not floor.has_microphone(scene.t)
    members = floor.circle.members if quiet and may_miss else ()
    return [id_ for id_ in members if not scene.people[id_].visible]


def next_look(event: Event, scene: Scene) -> Look:
    """The next look of the cycle: at the partner, then away or at someone else."""
    params, partner = scene.params.conversation, event.target
    if unseen := out_of_view(scene):
        other = max(unseen, key=scene.waited)
        return _glance(other, event, scene, "may be speaking, out of view", params.group_glance)
    floor = scene.floor
    others = [id_ for id_ in floor.circle.members if _is_due_a_glance(id_, partner, scene)]
    if params.model == "random" and not (others and scene.target == partner):
        return _look(event, scene, params.random_period, _aversion(scene))
    was_at_partner = scene.look and scene.target == partner and not any(scene.look.aversion)
    if not was_at_partner and params.model != "random":
        return _look(event, scene, _draw(scene, at_partner=True))
    if not others:
        return _look(event, scene, _draw(scene, at_partner=False), _aversion(scene))
    floor.last_glance = scene.t
    other = max(others, key=lambda id_: floor.merit(id_, scene) + scene.waited(id_) / WAIT_WORTH)
    duration = min(around(scene.random("talk"), GLANCE, 0.25), params.group_glance)
    return _glance(other, event, scene, "a glance at another participant", duration)


def _is_due_a_glance(id_: str, partner: str, scene: Scene) -> bool:
    """Soon in a lull, if they are nearly as involved as the partner, and otherwise seldom."""
    floor, period = scene.floor, scene.params.conversation.glance_period
    since = scene.t - floor.last_glance
    if id_ == partner or since < period / LULL:
        return False
    is_close = floor.merit(partner, scene) - floor.merit(id_, scene) < CLOSE
    return (is_close and not floor.speakers) or min(since, scene.waited(id_) / 2) >= period


def _glance(id_: str, held: Event, scene: Scene, reason: str, duration: float) -> Look:
    event = own_event("endogenous", "group", scene.t, scene.people[id_].position, id_, held.force)
    return Look(event, Rank.SOCIAL, reason, duration)


def _change_role(scene: Scene) -> Plan:
    """The new role's share holds from the first word, or short turns would blur the two.

    So, as people do, the robot may look away as it begins to speak, and back as it ends.
    """
    look, speaks, params = scene.look, scene.floor.robot_speaks, scene.params.conversation
    if look is None or look.role != ("listening" if speaks else "speaking"):
        return ()
    if params.model == "random" or scene.target not in scene.people:
        return ()
    at_partner, away = not any(look.aversion), look.aversion
    before, now = (
        _mean(params, at_partner, role) / _cycle(params, role) for role in (not speaks, speaks)
    )
    if _evenly(scene, f"stays {speaks} {at_partner}") >= now / before:
        at_partner = not at_partner
        away = (0.0, 0.0) if at_partner else _aversion(scene)
    rest = _draw(scene, at_partner) - SHORTEST
    return (_look(partner_event(scene.target, scene), scene, rest, away),)


def _look(event: Event, scene: Scene, duration: float, away: tuple[float, float] = (0, 0)) -> Look:
    role: ConversationRole = "speaking" if scene.floor.robot_speaks else "listening"
    return Look(event, Rank.SOCIAL, REASONS[role], duration, aversion=away, role=role)


def _aversion(scene: Scene) -> tuple[float, float]:
    params, random = scene.params.conversation, scene.random("talk")
    if params.model == "inferred":
        return aversion.inferred(random, _role(params, scene.floor.robot_speaks).largest_deg)
    return aversion.any_direction(random, params.simple_deg)


def _role(params: ConversationParams, speaks: bool) -> Role:
    return params.speaking if speaks else params.listening


def _cycle(params: ConversationParams, speaks: bool) -> float:
    return _role(params, speaks).at_partner + _role(params, speaks).away


def _mean(params: ConversationParams, at_partner: bool, speaks: bool) -> float:
    """The gaze level moves the partner's share, and keeps the cycle's length."""
    cycle = _cycle(params, speaks)
    shift = GAZE_LEVELS[params.gaze_level] * params.level_step * cycle
    at = clamp(_role(params, speaks).at_partner + shift, SHORTEST, cycle - SHORTEST)
    return at if at_partner else cycle - at


def _draw(scene: Scene, at_partner: bool) -> float:
    """0.5 s + Exp(mean - 0.5 s)"""
    params, speaks = scene.params.conversation, scene.floor.robot_speaks
    exponential = -math.log(1 - _evenly(scene, f"{speaks} {at_partner}"))
    return SHORTEST + (_mean(params, at_partner, speaks) - SHORTEST) * exponential


def _evenly(scene: Scene, deck: str) -> float:
    return draw_evenly(scene.random("talk"), scene.floor.decks.setdefault(deck, []))
