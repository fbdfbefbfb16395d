"""A look is one stretch of gaze. Each rule of attention answers with a plan of them."""

import math
from dataclasses import dataclass
from enum import IntEnum, auto

from icu_gaze.core.events import Event, Kind
from icu_gaze.core.geometry import Vec3

FAR = 3.0  # metres; where a look in a bare direction comes to rest


class Rank(IntEnum):
    """The rules, from the weakest to the strongest. A rule interrupts only looks below it."""

    IDLE = auto()
    EXOGENOUS = auto()
    SOCIAL = auto()
    STRONGER_CUE = auto()
    EXPLORING = auto()
    DRIVING = auto()
    SHOWN = auto()
    TURN = auto()
    FOLLOW_THROUGH = auto()
    TASK = auto()
    OVERDUE = auto()
    ANTICIPATION = auto()
    STARTLE = auto()
    COMMANDED = auto()


@dataclass(frozen=True, slots=True)
class Look:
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
