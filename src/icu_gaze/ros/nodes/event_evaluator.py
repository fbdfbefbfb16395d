"""Turns people, objects and the task's progress into events with forces."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from icu_head import msg
from rclpy.serialization import deserialize_message, serialize_message

from icu_gaze.config.params import Value
from icu_gaze.core.emotions import Affect
from icu_gaze.core.events import Addressers
from icu_gaze.core.health import PLUGIN_FAULTS
from icu_gaze.core.people import People, restamped
from icu_gaze.core.signals import SHARED_TOPIC
from icu_gaze.evaluation.evaluator import EventEvaluator, Report
from icu_gaze.evaluation.params import EvaluatorNodeParams
from icu_gaze.messages import state
from icu_gaze.messages.inputs import Inputs
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.messages import deserialised, read_fast, to_bytes, to_message
from icu_gaze.ros.runtime.node import LATCHED, IcuNode
from icu_gaze.ros.runtime.tf import listen_to_tf
from icu_gaze.ros.runtime.watchdog import Watchdog

ESTIMATE_PERIOD = 0.1  # seconds between reports of an utterance or a point that goes on


class EventEvaluatorNode(IcuNode[EvaluatorNodeParams]):
    """The `event_evaluator` node."""

    def __init__(self) -> None:
        super().__init__("event_evaluator")
        self._source = HeadSource(self, self.params.head)
        self._name = self.get_namespace().strip("/") or "head"
        self._inputs = Inputs(listen_to_tf(self), self.health, self.params.frame_prefix, self._name)
        self._inputs.listed = self.params.listed_objects()
        if kept := self.memory.recall("objects"):  # they may have been published only once
            self._inputs.hear("objects", deserialize_message(bytes.fromhex(kept), msg.Objects))
        self._remembered = self._inputs.published
        self._reset()
        self.when_time_jumps(self._reset)
        self._events = self.create_publisher(msg.Events, "events", 10)
        self._engagement = self.create_publisher(msg.Engagement, "engagement", 100)
        self._affect = self.create_publisher(msg.Affect, "affect", LATCHED)
        self._addressing = self.create_publisher(msg.Addressing, "addressing", LATCHED)
        self._utterances = self.create_publisher(msg.Utterance, "utterances", 100)
        self._running = self.create_publisher(msg.Utterance, "utterances/running", 100)
        self._pointing = self.create_publisher(msg.Pointing, "pointing", 100)
        self._signals = self.create_publisher(msg.Signal, SHARED_TOPIC, 100)
        self._watchdog = Watchdog(self, "people", lambda: self.params.input_timeout, self._idle)
        self.listen(msg.People, "people", self._see, raw=True)
        self.take_inputs(Report, self._hear)

    def check_params(self, params: EvaluatorNodeParams, named: Collection[str]) -> None:
        if "objects_file" in named:
            self._inputs.listed = params.listed_objects()

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._evaluator.params = self.params

    def check_health(self) -> None:
        if self._inputs.published != self._remembered:
            self._remembered = self._inputs.published
            self.memory.keep("objects", serialize_message(to_message(self._remembered)).hex())
        unknown = ", ".join(self._evaluator.unknown_hints())
        message = unknown and f"the task hints at {unknown}, which is not among the objects"
        self.health.lacks("hints", message)

    def saved(self, blank: SavedState) -> SavedState:
        return replace(blank, stamp=self._watchdog.last_step, state=state.save(self._evaluator))

    def _reset(self) -> None:
        self._evaluator = EventEvaluator(self.params, self._name)
        self._inputs.reset()
        self._estimate_due = 0.0
        self._felt: Affect | None = None
        self._addressed: tuple[str, ...] | None = None

    def _hear(self, topic: str, message: object) -> None:
        self._tell(self._inputs.hear(topic, message))

    def _tell(self, reports: list[Any]) -> None:
        for report in reports:
            self._evaluator.inbox.put(report)

    def _see(self, data: bytes) -> None:
        people = self._inputs.people(read_fast(data, People), lambda: deserialised(data, People))
        if (stamp := self._watchdog.admit(people.stamp)) is not None:
            self._step(restamped(people, stamp))

    def _idle(self, now: float) -> None:
        self._step(People(now, self._inputs.frame), blind=True)

    def _step(self, people: People, *, blind: bool = False) -> None:
        if (head := self._source.head) is None:
            return
        people, objects = self._inputs.begin_step(people, head)
        self._tell(objects)
        events = self._evaluator.step(people, *self._inputs.head_poses(head))
        self._events.publish(to_bytes(replace(events, blind=True) if blind else events))
        for each in events.engagement:
            self._engagement.publish(to_message(each))
        if events.addressing != self._addressed:
            self._addressed = events.addressing
            change = Addressers(events.stamp, events.frame, events.addressing)
            self._addressing.publish(to_message(change, "icu_head/Addressing"))
        if is_due := events.stamp >= self._estimate_due:
            self._estimate_due = events.stamp + ESTIMATE_PERIOD
        for said in events.utterances:
            if said.has_ended or is_due or said.start == events.stamp:
                (self._utterances if said.has_ended else self._running).publish(to_message(said))
        for point in events.pointing if is_due else ():
            self._pointing.publish(to_message(point))
        for signal in events.signals:
            self._signals.publish(to_message(signal))
        affect = events.affect
        felt = replace(affect, intensity=round(affect.intensity, 2), mood=round(affect.mood, 2))
        if felt != self._felt:
            self._felt = felt
            self._affect.publish(to_message(felt))
        if self._evaluator.fault:
            self.health.count(PLUGIN_FAULTS, self._evaluator.fault, "plugin_failed")
        for act in self._evaluator.unplaced:
            known = f"neither the user '{act.user}' nor the object '{act.object}' is known"
            self.health.count("unplaced task_progress", f"task_progress raised no event: {known}")
        for target in self._evaluator.unknown_targets:
            dropped = f"dropped an event at '{target}', who is unknown"
            self.health.count("unplaced events", dropped, "dropped_input")
