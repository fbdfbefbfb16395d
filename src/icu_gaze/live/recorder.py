"""Records a run in one process as the bag that the nodes would have made of it."""

import json
from dataclasses import replace
from types import SimpleNamespace as Message

from icu_gaze.config.params import values
from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.config.yaml_text import yaml_text
from icu_gaze.core.errors import InputError
from icu_gaze.core.focus import Focus, GazeRole
from icu_gaze.core.privacy import redacted
from icu_gaze.head.profile import read_profile
from icu_gaze.live.parts import Part, Parts
from icu_gaze.messages import state
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.recording.bags.write_queue import RecorderNodeParams, WriteQueue
from icu_gaze.session.loop import Decision, Tick
from icu_gaze.session.pipeline import Pipeline

TOPICS = (
    *("people", "speech_level", "events", "focus", "gaze_role", "conversation_state"),
    *("joint_trajectory", "joint_states", "saved_state", "utterances"),
)


class Recorder:
    """A sink, which begins a bag whenever its parameter `recording` goes on."""

    def __init__(self, part: Part[RecorderNodeParams], parts: Parts, pipeline: Pipeline) -> None:
        self._part, self._parts, self._pipeline, self._out = part, parts, pipeline, part.params.out
        self._profile = read_yaml(read_profile(parts["expression"].params.head).path)
        self._queue: WriteQueue | None = None
        self._has_saved = False
        self._focus: Focus | None = None
        self._written: dict[str, object] = {}
        self._nanoseconds = 0
        part.adopt, part.check_health = self._adopt, self._check_health
        self._adopt(part.params)

    def follow(self, record: Decision | Tick) -> None:
        if isinstance(record, Decision):
            self._focus = record.focus
        with self._parts.lock:
            if self._queue and isinstance(record, Tick):
                self._write_tick(record)
            elif self._has_saved and isinstance(record, Decision):
                self._write_decision(record)

    def write(self, topic: str, t: float, value: object) -> None:
        with self._parts.lock:
            if self._queue:
                # Readers sort by time, and must find the messages in this order.
                self._nanoseconds = max(round(t * 1e9), self._nanoseconds + 1)
                described, serialise = self._writable[topic]
                self._queue.put(described, self._nanoseconds, serialise(value))

    def close(self) -> None:
        if queue := self._queue:
            self._queue, self._has_saved = None, False
            queue.end(self._part.health)

    def _adopt(self, params: RecorderNodeParams) -> None:
        if params.recording and (params.images or params.topics):
            raise InputError("without ROS, a bag holds neither images nor further topics")
        if not params.recording:
            self.close()
        elif not self._queue:
            from icu_gaze.recording.bags.serialising import writable  # slow to load

            self._writable = {topic: writable(topic) for topic in TOPICS}
            self._queue, self._out, self._written = WriteQueue.begun(params, self._out), "", {}
            self._check_health()

    def _check_health(self) -> None:
        if queue := self._queue:
            queue.report(self._part.params, self._part.health)

    def _write_decision(self, decision: Decision) -> None:
        t, events, focus = decision.t, decision.events, decision.focus
        if decision.people:
            self.write("people", t, decision.people)
        for said in (each for each in events.utterances if each.has_ended):
            self.write("utterances", t, said)
        self.write("events", t, events)
        for topic, change, value in (
            ("gaze_role", focus.role, GazeRole(focus.stamp, focus.frame, focus.role)),
            ("conversation_state", focus.conversation, focus.conversation),
        ):
            if self._written.get(topic) != change:
                self._written[topic] = change
                self.write(topic, t, value)
        self.write("focus", t, replace(focus, answers=events.stamp))

    def _write_tick(self, tick: Tick) -> None:
        if not self._has_saved:  # at a tick, every decision so far has come through here
            self._has_saved = True
            self._save_states(tick.t)
        header, still = {"stamp": tick.t, "frame": ""}, {"effort": ()}
        motion = {"velocities": (), "accelerations": (), "time_from_start": 0.0, **still}
        goal = Message(positions=tick.commanded.values(), **motion)
        sent = Message(joint_names=tick.commanded, points=[goal], **header)
        self.write("joint_trajectory", tick.t, sent)
        places = {"name": tick.measured, "position": tick.measured.values(), "velocity": ()}
        self.write("joint_states", tick.t, Message(**header, **places, **still))

    def _save_states(self, t: float) -> None:
        pipeline, stamp = self._pipeline, self._focus.stamp if self._focus else -1.0
        own = {
            "event_evaluator": {"state": state.save(pipeline.evaluator)},
            "selective_attention": {"state": state.save(pipeline.attention)},
            "expression": {"profile": yaml_text(self._profile), "urdf": pipeline.head.robot.xml},
        }
        for name, part in self._parts.items():
            parameters = json.dumps(redacted(values(part.params)))
            saved = SavedState(stamp, "", name, parameters, **own.get(name, {}))
            self.write("saved_state", t, saved)
