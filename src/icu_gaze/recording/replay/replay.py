"""A recording's steps as the source of a session."""

import logging
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from icu_gaze.config.params import declarations, updated, values
from icu_gaze.config.plugins import PLUGIN_PARAMETERS
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events, SideInput
from icu_gaze.core.geometry import Pose
from icu_gaze.messages import state
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.messages.side_inputs import recorded
from icu_gaze.recording.replay.steps import Answer, Step
from icu_gaze.session.loop import Decision, Session
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.session.settings import without_plugins


class ReplaySource:
    """Steps the stages as a bag says. The live nodes' guards have already had their say in it."""

    def __init__(
        self,
        pipeline: Pipeline,
        steps: Iterator[Step],
        start: float = 0.0,
        *,
        saved: Mapping[str, SavedState] | None = None,
        overridden: Mapping[str, Collection[str]] | None = None,
        own_head: bool = True,
    ) -> None:
        """The stages take over from their `saved` states, if those are given.

        Recorded changes leave each node's `overridden` parameters alone. With `own_head`, the
        stages judge from where the simulated head points, and not from where the recorded one did.
        """
        self._pipeline, self._overridden, self._own_head = pipeline, overridden or {}, own_head
        self._stages: dict[str, Any] = {
            "event_evaluator": pipeline.evaluator,
            "selective_attention": pipeline.attention,
        }
        self._resumed = {
            node: -math.inf if saved is None else self._resume(node, saved.get(node))
            for node in self._stages
        }
        self._steps, self._start, self._base = steps, start, Pose()
        self._next: Step | None = None
        self._latest: Events | None = None

    def next_time(self) -> float | None:
        self._next = self._next or next(self._steps, None)
        return self._next.t - self._start if self._next else None

    def deliver(self, session: Session, t: float) -> Iterator[Decision]:
        if (step := self._next) is None or step.t - self._start > t:
            return
        self._next, blind = None, bool(step.events and step.events.blind)
        events = replace(self._evaluate(step, session.joints), blind=blind)
        for answer in (
            [Answer(events.stamp, events.stamp)] if step.answers is None else step.answers
        ):
            heard = self._heard(answer, events)
            if answer.stamp > self._resumed["selective_attention"]:
                self._tell("selective_attention", answer.consumed)
                focus = self._pipeline.attend(heard)
                yield Decision(t, heard, replace(focus, stamp=focus.stamp - self._start))

    def base(self, t: float) -> Pose:
        return self._base

    def _heard(self, answer: Answer, events: Events) -> Events:
        """What attention stepped on."""
        if answer.to:
            self._latest = replace(events, stamp=answer.stamp)
            return self._latest
        return (self._latest or events).stand_in(answer.stamp)

    def _resume(self, node: str, saved: SavedState | None) -> float:
        """The stamp up to which the stage has already stepped."""
        if not (saved and saved.state):
            logging.warning("the bag holds no saved state of %s, which starts afresh", node)
            return -math.inf
        state.restore(self._stages[node], saved.state)
        settings = values(self._stages[node].params)
        for name in PLUGIN_PARAMETERS:
            if ":" in str(settings.get(name)):
                logging.warning(
                    "the classes of %s start afresh: a bag holds no state of theirs", name
                )
        return saved.stamp

    def _evaluate(self, step: Step, joints: Mapping[str, float]) -> Events:
        pipeline, live, head = self._pipeline, step.events, self._pipeline.head
        for message in step.side_inputs:
            try:
                pipeline.tell(message)
            except InputError as error:
                logging.warning("leaving out a recorded message: %s", error)
        if live:
            self._base = live.body @ head.face_in_root.inverse()
            if live.stamp <= self._resumed["event_evaluator"]:
                return live
            self._tell("event_evaluator", live.consumed)
        self._base = step.base or self._base
        if live and not self._own_head:
            return pipeline.evaluator.step(step.people, live.head, live.body)
        return pipeline.evaluate(step.people, joints, self._base)

    def _tell(self, node: str, consumed: Iterable[SideInput]) -> None:
        stage = self._stages[node]
        for side_input in map(recorded, consumed):
            if not isinstance(side_input, dict):
                stage.inbox.put(side_input)
                continue
            settable = declarations(stage.params).keys() - set(self._overridden.get(node, ()))
            changes = {name: side_input[name] for name in sorted(settable & side_input.keys())}
            try:
                stage.params = updated(stage.params, without_plugins(changes))
            except InputError as error:
                logging.warning("leaving out a recorded change: %s", error)
