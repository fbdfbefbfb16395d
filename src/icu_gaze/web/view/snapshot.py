"""What the view has lately heard from the other nodes. Its clock is a steady one."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import cv2
import numpy as np

from icu_gaze.config.params import Declaration, Value
from icu_gaze.core.events import Events
from icu_gaze.core.focus import Claim, Focus
from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People, Person
from icu_gaze.core.requests import Conversation
from icu_gaze.experiments.puzzle.state import PuzzleState
from icu_gaze.head.model import Head
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.sim.directing import Cast

T = TypeVar("T")

STALE = 3.0  # seconds; the slowest senders speak once a second
PICTURE_WIDTH = 800  # pixels
MEMORY = 30.0  # seconds of the timeline


class Latest(Generic[T]):
    """A value that lapses when its sender falls silent."""

    def __init__(self) -> None:
        self.value: T | None = None
        self._time = -math.inf

    def put(self, value: T, t: float) -> None:
        self.value, self._time = value, t

    def lapse(self, t: float) -> None:
        if t - self._time > STALE:
            self.value = None


@dataclass
class Span:
    """A stretch of the timeline."""

    target: str
    averted: bool
    start: float
    end: float


@dataclass(frozen=True)
class NodeStatus:
    """One node's latest report on /diagnostics."""

    level: int
    """0 is well, 1 a warning, 2 an error."""
    message: str
    values: Mapping[str, str]
    time: float


@dataclass
class NodeParameters:
    """One node's parameters."""

    declared: Mapping[str, Declaration]
    values: dict[str, Value]
    defaults: Mapping[str, Value] = field(default_factory=dict)


@dataclass
class Snapshot:
    """The latest of everything that the view draws."""

    t: float = 0.0
    joints: dict[str, float] = field(default_factory=dict)
    people: Latest[People] = field(default_factory=Latest)
    events: Latest[Events] = field(default_factory=Latest)
    focus: Latest[Focus] = field(default_factory=Latest)
    cast: Latest[Cast] = field(default_factory=Latest)
    puzzle: Latest[PuzzleState] = field(default_factory=Latest)
    image: Latest[Pixels] = field(default_factory=Latest)
    conversation: Conversation = Conversation()
    addressing: tuple[str, ...] = ()
    names: dict[str, str] = field(default_factory=dict)
    base: Pose = Pose()
    """The URDF's root in the fixed frame."""
    claims: tuple[Claim, ...] | None = None
    """Of the last choice: empty if it had no contest, and None if it was not heard."""
    spans: deque[Span] = field(default_factory=deque)
    stage_since: float = 0.0
    health: dict[str, NodeStatus] = field(default_factory=dict)
    settings: dict[str, NodeParameters] = field(default_factory=dict)

    def advance(self, t: float) -> None:
        self.t = t
        for each in (self.people, self.events, self.focus, self.cast, self.puzzle, self.image):
            each.lapse(t)
        while self.spans and self.spans[0].end < t - MEMORY:
            self.spans.popleft()

    def forget_the_past(self) -> None:
        self.claims = None
        self.spans.clear()

    def everyone(self) -> tuple[Person, ...]:
        return self.people.value.people if self.people.value else ()

    def setting(self, node: str, name: str) -> Value | None:
        return self.settings[node].values.get(name) if node in self.settings else None

    def see(self, picture: Pixels) -> None:
        if (scale := PICTURE_WIDTH / picture.shape[1]) < 1:
            size = PICTURE_WIDTH, max(1, round(picture.shape[0] * scale))
            picture = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)
        self.image.put(picture, self.t)

    def hear_events(self, events: Events, head: Head | None) -> None:
        if self.events.value is None or self.events.value.stage != events.stage:
            self.stage_since = self.t
        self.events.put(events, self.t)
        if head:  # this spares the view /tf, which would cost more than all its other topics
            body = head.robot.pose(head.mount_link, self.joints) @ head.face_at_rest
            self.base = events.body @ body.inverse()

    def hear_focus(self, focus: Focus) -> None:
        before = self.focus.value
        if before is None:
            self.claims = focus.claims or None
        elif focus.claims or before.since != focus.since:
            self.claims = focus.claims
        self.focus.put(focus, self.t)
        last = self.spans[-1] if before and self.spans else None
        if last:
            last.end = self.t
        if last is None or (last.target, last.averted) != (focus.target, focus.averted):
            self.spans.append(Span(focus.target, focus.averted, self.t, self.t))
