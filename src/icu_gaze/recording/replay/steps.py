"""The steps that the stages take, and those that a live run took."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events, SideInput
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People
from icu_gaze.core.requests import SpeechLevel
from icu_gaze.head.model import Head
from icu_gaze.messages.codec import read, seconds
from icu_gaze.messages.people import PeopleReader
from icu_gaze.recording.bags.reader import Bag, Record
from icu_gaze.session.pipeline import Message

LEAST_WAIT, LONGEST_WAIT = 15, 300  # steps for which messages on other topics are waited for


class Answer(NamedTuple):
    """A step of the live attention."""

    stamp: float
    to: float
    """The stamp of its events. Zero if its watchdog took the step."""
    consumed: tuple[SideInput, ...] = ()


@dataclass
class Step:
    """One step of evaluation and attention, with its side inputs."""

    t: float
    """When it was taken, on the bag's clock."""
    people: People
    side_inputs: list[Message] = field(default_factory=list)
    base: Pose | None = None
    """The URDF's root in the people's frame, if the bag says."""
    events: Events | None = None
    """What the live evaluator made of it."""
    answers: list[Answer] | None = None
    """What the live attention did next, if the bag says. When it lags, it misses events."""


class _Waist:
    """Takes the live waist's turn out of the body's pose, since a replay turns its own waist."""

    def __init__(self, head: Head) -> None:
        self._head, self._joints = head, dict(head.rest)

    def hear(self, states: Any) -> None:
        for name, position in zip(states.name, states.position, strict=False):
            if name in self._joints and math.isfinite(position):
                self._joints[name] = float(position)

    def base(self, events: Events) -> Pose:
        head = self._head
        body = head.robot.pose(head.mount_link, self._joints) @ head.face_at_rest
        return events.body @ body.inverse()


def recorded_steps(bag: Bag, head: Head | None = None) -> Iterator[Step]:
    """The live run's own steps, whose outputs say which side inputs each one took."""
    people: dict[float, tuple[People | None, Record]] = {}
    answers: deque[Answer] = deque()
    waiting: deque[tuple[float, Events, Pose | None, list[Message]]] = deque()
    levels: list[Message] = []  # expression takes these itself, so no step records them
    waist = _Waist(head) if head and head.waist else None
    reader, answered = PeopleReader(), -math.inf if "focus" in bag.topics else math.inf

    def take(known: bool) -> Step:
        t, events, base, side_inputs = waiting.popleft()
        # A step of the watchdog's, or a restamped one, has no such message.
        seen = People(events.stamp, events.frame, events.people, events.head_camera_fov)
        if (source := people.pop(events.stamp, None)) is not None:
            seen = replace(
                reader.take(source[0], partial(bag.decode, source[1]))[0], frame=events.frame
            )
        own = []
        while answers and answers[0].to <= events.stamp:
            own.append(answers.popleft())
        return Step(
            t, seen, side_inputs, base=base, events=events, answers=own if own or known else None
        )

    topics = ["people", "events", "focus", "speech_level", *(["joint_states"] if waist else [])]
    for record in bag.records(topics):
        if record.topic == "speech_level":
            message = bag.decode(record)
            with suppress(InputError):  # as the live node dropped it
                levels = [read(message, SpeechLevel)]
            continue
        if record.topic == "people":
            seen = bag.read_fast(record, People)
            people[seen.stamp if seen else seconds(bag.decode(record).header.stamp)] = seen, record
            if len(people) > 2 * LONGEST_WAIT:
                del people[next(iter(people))]
        elif record.topic == "events":
            events = bag.value(record, Events)
            waiting.append((record.t, events, waist.base(events) if waist else None, levels))
            levels = []
        elif waist and record.topic == "joint_states":
            waist.hear(bag.decode(record))
        else:
            answers.append(_answer(bag, record))
            answered = max(answered, answers[-1].to)
        while len(waiting) > LEAST_WAIT:
            if waiting[0][1].stamp > answered and len(waiting) < LONGEST_WAIT:
                break
            yield take(known="focus" in bag.topics)
    while waiting:
        yield take(known=bool(answers))


def _answer(bag: Bag, record: Record) -> Answer:
    if (focus := bag.read_fast(record, Focus)) and focus.answers:
        return Answer(focus.stamp, focus.answers, focus.consumed)
    message = bag.decode(record)
    stamp = seconds(message.header.stamp)
    to = seconds(message.answers) if hasattr(message, "answers") else stamp
    return Answer(stamp, to, tuple(read(each, SideInput) for each in message.consumed))
