"""Runs a bag's steps through the stages, and the trajectories through simulated servos."""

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
from icu_gaze.messages.side_inputs import recorded
from icu_gaze.recording.bags.context import Context
from icu_gaze.recording.replay.steps import Answer, Step
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.loop import Decision, Tick
from icu_gaze.sim.servos import Servos

LONGEST_GAP = 10.0  # seconds of silence that are simulated; the rest is skipped


class Replay:
    """Steps the stages as a bag says, and moves a simulated head."""

    def __init__(
        self,
        pipeline: Pipeline,
        context: Context | None,
        *,
        overridden: Mapping[str, Collection[str]],
        resume: bool,
        own_head: bool,
    ) -> None:
        """Recorded changes leave each node's `overridden` parameters alone.

        With `resume`, the stages take over from their saved states. With `own_head`, they judge
        from where the simulated head points, and not from where the recorded one did.
        """
        self._pipeline, self._overridden, self._own_head = pipeline, overridden, own_head
        self._servos = Servos(pipeline.head)
        self._resumed = {
            node: self._resume(stage, context, node) if resume and context else -math.inf
            for node, stage in self._stages().items()
        }
        self._base = Pose()
        self._latest: Events | None = None

    def run(self, steps: Iterable[Step], start: float) -> Iterator[Decision | Tick]:
        """Times count from `start`. The joints set off at the first decision."""
        tick: float | None = None
        for step in steps:
            if tick is not None:
                tick = max(tick, step.t - start - LONGEST_GAP)
                while tick < step.t - start:
                    yield self._move(start, tick)
                    tick += 1 / self._pipeline.animator.params.rate
            events = replace(self._evaluate(step), blind=bool(step.events and step.events.blind))
            plain = [Answer(events.stamp, events.stamp)]
            for answer in plain if step.answers is None else step.answers:
                heard = self._heard(answer, events)
                if answer.stamp > self._resumed["selective_attention"]:
                    self._tell("selective_attention", answer.consumed)
                    tick = step.t - start if tick is None else tick
                    focus = self._pipeline.attend(heard)
                    yield Decision(step.t - start, heard, replace(focus, stamp=focus.stamp - start))

    def _heard(self, answer: Answer, events: Events) -> Events:
        """What attention stepped on."""
        if answer.to:
            self._latest = replace(events, stamp=answer.stamp)
            return self._latest
        return (self._latest or events).stand_in(answer.stamp)

    def _stages(self) -> dict[str, Any]:
        pipeline = self._pipeline
        return {"event_evaluator": pipeline.evaluator, "selective_attention": pipeline.attention}

    def _resume(self, stage: Any, context: Context, node: str) -> float:
        """The stamp up to which the stage has already stepped."""
        saved = context.saved.get(node)
        if not (saved and saved.state):
            logging.warning("the bag holds no saved state of %s, which starts afresh", node)
            return -math.inf
        state.restore(stage, saved.state)
        settings = values(stage.params)
        for name in PLUGIN_PARAMETERS:
            if ":" in str(settings.get(name)):
                logging.warning(
                    "the classes of %s start afresh: a bag holds no state of theirs", name
                )
        return saved.stamp

    def _evaluate(self, step: Step) -> Events:
        pipeline, live, head = self._pipeline, step.events, self._pipeline.head
        for message in step.told:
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
        return pipeline.evaluate(step.people, self._servos.positions, self._base)

    def _tell(self, node: str, consumed: Iterable[SideInput]) -> None:
        stage = self._stages()[node]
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

    def _move(self, start: float, tick: float) -> Tick:
        servos, t = self._servos, start + tick
        servos.advance(t)
        if trajectory := self._pipeline.move(t, servos.positions, self._base):
            servos.command(self._pipeline.animator.stamped(trajectory), t)
        return Tick(tick, dict(servos.commanded), dict(servos.positions))


def without_plugins(parameters: Mapping[str, object]) -> dict[str, object]:
    """A bag is data: only the user's own parameter file may name code to import."""
    named = [n for n in PLUGIN_PARAMETERS if ":" in str(parameters.get(n, ""))]
    for name in named:
        logging.warning("not loading the recorded %s; name it with --params", name)
    return {name: value for name, value in parameters.items() if name not in named}
