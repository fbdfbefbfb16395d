"""A look is one stretch of gaze. Each rule of attention answers with a plan of them."""

import math
from dataclasses import dataclass
from enum import IntEnum, auto

from icu_gaze.core.events import Event, Kind
from icu_gaze.core.focus import ConversationRole
from icu_gaze.core.geometry import Vec3

SHORTEST = 0.5  # seconds that a drawn look lasts at least; servos could not follow shorter ones
FAR = 3.0  # metres; where a look in a bare direction comes to rest


class Rank(IntEnum):
    """The one order of the rules, weakest first. A rule interrupts only looks of a lower rank."""

    IDLE = auto()  # nothing calls for attention
    EXOGENOUS = auto()  # something moves, appears or sounds
    SOCIAL = auto()  # someone looks, speaks or waves; the partner in a conversation
    STRONGER_CUE = auto()  # a much stronger cue than the one that is being answered
    EXPLORING = auto()  # a camera on the head revisits people and scans the room
    DRIVING = auto()  # the robot looks where it is going
    SHOWN = auto()  # someone points or turns to an object
    TURN = auto()  # someone gets the turn to speak
    SEARCH = auto()  # a voice is heard, and a camera on the head shows nobody speaking
    FOLLOW_THROUGH = auto()  # the end of a staged hint
    TASK = auto()  # an act that bears on the task, or self initiative
    OVERDUE = auto()  # someone engaged has waited too long for a look
    ANTICIPATION = auto()  # the beginning of a staged hint; thinking
    STARTLE = auto()  # something sudden
    COMMANDED = auto()  # other software's order, which is no rule and outranks them all


@dataclass(frozen=True, slots=True)
class Look:
    """One stretch of gaze: at what, why, and for how long."""

    event: Event
    rank: Rank
    reason: str
    duration: float
    mutual_duration: float = math.inf
    """The look ends this early if its target is looking back."""
    on_body: bool = False
    """The event's position is in the body's frame, and goes along with the robot."""
    aversion: tuple[float, float] = (0.0, 0.0)
    head_alignment: float | None = None
    max_speed: float | None = None
    saccade_speed: float = 1.0
    role: ConversationRole = ""


Plan = tuple[Look, ...]
"""Looks that follow one another. An empty plan leaves the choice to the next rule."""


def own_event(
    kind: Kind, cause: str, t: float, position: Vec3, target: str = "", force: float = 0.0
) -> Event:
    """An event that comes from within, not from the evaluator. Its look says how long it lasts."""
    return Event(kind, cause, target, position, force, 0.0, t)


def look_along(
    direction: Vec3, cause: str, rank: Rank, reason: str, t: float, duration: float
) -> Look:
    """A look at nothing, in a direction of the body's frame."""
    event = own_event("spontaneous", cause, t, direction * FAR)
    return Look(event, rank, reason, duration, on_body=True)
