"""A bag's inputs, read as the live nodes read them."""

import logging
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from icu_gaze.config.inbox import CAPACITY
from icu_gaze.core.errors import InputError
from icu_gaze.core.health import Health
from icu_gaze.core.people import People, restamped
from icu_gaze.core.stamps import StampGate
from icu_gaze.core.task import Objects
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.model import Head
from icu_gaze.messages.inputs import Inputs
from icu_gaze.messages.tf import hear_transforms
from icu_gaze.messages.topics import SIDE_INPUTS, TRANSFORMS
from icu_gaze.recording.bags.reader import Bag, DamagedBagError, Record
from icu_gaze.recording.replay.steps import Step
from icu_gaze.session.pipeline import Message


class RecordedInputs:
    """Follows the side inputs and transforms of a bag, and makes steps of people."""

    def __init__(self, bag: Bag, head: Head, prefix: str, listed: Objects) -> None:
        self.bag, self.head = bag, head
        self.transforms, self.health = Transforms(), Health(logging.getLogger())
        self._root = prefix + head.robot.root
        self._inputs = Inputs(self.transforms, self.health, prefix, bag.namespace or "head")
        self._inputs.listed = listed
        self._pending: deque[Message] = deque(maxlen=CAPACITY)
        self._gate = StampGate()

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """Those of `topics`, and the transforms and side inputs, which it has taken in by then."""
        for record in self.bag.records([*topics, *SIDE_INPUTS, *TRANSFORMS]):
            if record.topic in TRANSFORMS:
                with self.health.reading(record.topic):
                    now = None if record.topic == "/tf_static" else record.t
                    hear_transforms(self.transforms, self.health, record.data, now)
            elif record.topic in SIDE_INPUTS:
                message = self.bag.decode(record)
                with self.health.reading(record.topic):
                    self._pending += self._inputs.hear(record.topic, message)
            yield record

    def people(self) -> Iterator[tuple[float, People]]:
        """Those on the topic, and when they came."""
        for record in self.records(["people"]):
            if record.topic == "people":
                fast_read = self.bag.read_fast(record, People)
                try:
                    yield record.t, self._inputs.people(fast_read, partial(self.bag.decode, record))
                except DamagedBagError:
                    raise
                except InputError as error:
                    self.health.drop("people", error)

    def steps(self, seen: Iterable[tuple[float, People]]) -> Iterator[Step]:
        for t, people in seen:
            if (stamp := self._gate.admit(people.stamp, t)) is not None:
                people, objects = self._inputs.begin_step(restamped(people, stamp), self.head)
                frames = people.frame, self._root
                base = (
                    self.transforms.lookup(*frames) if self.transforms.connects(*frames) else None
                )
                side_inputs = [*self._pending, *objects]
                self._pending.clear()
                yield Step(t, people, side_inputs, base)
        if bad := sum(n for key, n in self.health.counts.items() if key.startswith("bad ")):
            logging.warning("dropped %d bad messages", bad)

    def with_own_objects(self, steps: Iterable[Step]) -> Iterator[Step]:
        """The live run's steps, but with the objects that are listed here in place of its own."""
        records = self.records(["events"])
        for step in steps:
            next(record for record in records if record.topic == "events")
            assert step.events is not None
            kept = tuple(each for each in step.events.consumed if each.name != Objects.__name__)
            side_inputs = self._inputs.begin_step(step.people, self.head)[1]
            yield replace(step, side_inputs=side_inputs, events=replace(step.events, consumed=kept))
