"""What the evaluator tells attention. The messages of the same names describe each field."""

from dataclasses import dataclass
from typing import Literal

from icu_gaze.core.emotions import Affect
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Person, Ray
from icu_gaze.core.signals import Belief, Signal, Stage
from icu_gaze.core.system.limits import LONGEST_GAZE, MOST_TERMS, at_most
from icu_gaze.core.task import Hint, ObjectOfInterest

Kind = Literal["endogenous", "exogenous", "spontaneous", "commanded"]
Expression = Literal["neutral", "positive", "negative", "surprise"]


@dataclass(frozen=True, slots=True)
class Term:
    """One part of an event's force: a value, and its weight."""

    name: str
    value: float
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Event:
    """Something that competes for the gaze, with its place and its force."""

    kind: Kind
    cause: str
    target: str
    position: Vec3
    force: float
    gaze_time: float
    stamp: float
    user: str = ""
    social: bool = False
    terms: tuple[Term, ...] = ()
    expression: Expression = "neutral"
    intensity: float = 0.0


@dataclass(frozen=True, slots=True)
class ExternalEvent:
    """An event that other software raises, at a known `target` or else at a `position`."""

    cause: str
    kind: Literal["exogenous", "endogenous"] = "exogenous"
    target: str = ""
    position: Vec3 = Vec3()
    force: float = 0.5
    terms: tuple[Term, ...] = ()
    gaze_time: float = 1.5
    user: str = ""
    social: bool = False
    expression: Expression = "neutral"
    intensity: float = 0.0

    def __post_init__(self) -> None:
        if not self.cause:
            raise InputError("an event needs a cause")
        if self.social and (self.kind == "exogenous" or not self.user):
            raise InputError("a social event must be endogenous, and name its user")
        ranges = [("force", self.force, 1), ("intensity", self.intensity, 1)]
        ranges += [(f"the weight of '{term.name}'", term.weight, 1) for term in self.terms]
        for name, value, most in (*ranges, ("gaze_time", self.gaze_time, LONGEST_GAZE)):
            if not 0 <= value <= most:
                raise InputError(f"{name} must be from 0 to {most}, not {value}")
        at_most(MOST_TERMS, len(self.terms), "terms")


def is_task(event: Event) -> bool:
    return event.kind == "endogenous" and not event.social


ADDRESSED = Term("addressed", 1.0, weight=0.0)
"""Marks the cue of someone who speaks to the robot. It adds nothing to the force."""


def is_addressed(event: Event) -> bool:
    return ADDRESSED in event.terms


@dataclass(frozen=True, slots=True)
class Addressers:
    """A change of `Events.addressing`."""

    stamp: float
    frame: str
    people: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Utterance:
    """A stretch of one person's speech, so far or whole."""

    stamp: float
    frame: str
    person: str
    start: float
    end: float
    to_robot: float
    """The probability that it is meant for the robot."""
    has_ended: bool = True


@dataclass(frozen=True, slots=True)
class Pointing:
    """Someone points along a ray, most likely at this spot."""

    stamp: float
    frame: str
    person: str
    ray: Ray
    spot: Vec3
    object: str = ""


@dataclass(frozen=True, slots=True)
class Engagement:
    """A change in whether one person is dealing with the robot."""

    stamp: float
    frame: str
    person: str
    change: Literal["arrived", "engaged", "disengaged", "left"]


@dataclass(frozen=True, slots=True)
class SideInput:
    """The record, as JSON, of a message or a parameter change that a step took in."""

    name: str
    value: str


@dataclass(frozen=True, slots=True)
class Events:
    """The evaluator's output for one step: the events, and the scene that they happened in."""

    stamp: float
    frame: str
    head: Pose
    body: Pose
    events: tuple[Event, ...] = ()
    people: tuple[Person, ...] = ()
    objects: tuple[ObjectOfInterest, ...] = ()
    engaged: tuple[str, ...] = ()
    engagement: tuple[Engagement, ...] = ()
    head_camera_fov: float = 0.0
    blind: bool = False
    hint: Hint | None = None
    stage: Stage = ""
    intent: Event | None = None
    affect: Affect = Affect()
    signals: tuple[Signal, ...] = ()
    beliefs: tuple[Belief, ...] = ()
    consumed: tuple[SideInput, ...] = ()
    addressing: tuple[str, ...] = ()
    """Those who speak to the robot now. Not in the message: it has a topic of its own."""
    utterances: tuple[Utterance, ...] = ()
    """Those that go on or have just ended."""
    pointing: tuple[Pointing, ...] = ()
    """These two also have topics of their own."""

    def stand_in(self, stamp: float) -> "Events":
        """For a later step, when no more have come."""
        return Events(stamp, self.frame, self.head, self.body, blind=True)
