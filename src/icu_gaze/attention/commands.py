"""Looks that other software commands. One runs at a time, and outranks every rule."""

import math
from dataclasses import dataclass

from icu_gaze.attention.look import Look, Rank, own_event
from icu_gaze.attention.scene import Scene
from icu_gaze.core.errors import not_among
from icu_gaze.core.problems import Outcome, OutcomeCode
from icu_gaze.core.requests import CancelLook, LookAt
from icu_gaze.core.system.json_values import unsaved


@dataclass
class Commands:
    """The commanded look that is running, and what became of the others."""

    active: LookAt | None = None
    since: float = 0.0
    outcomes: dict[str, Outcome] = unsaved(dict)
    """Of the commands that ended in the last step, by id."""

    def step(self, requests: list[LookAt | CancelLook], scene: Scene) -> Look | None:
        self.outcomes = {}
        for request in requests:
            self._take(request, scene)
        command = self.active
        if command is None:
            return None
        target = scene.find(command.target)
        usual = scene.params.commands.glance_time if command.glance else math.inf
        duration = command.duration or usual
        if scene.t - self.since >= duration:
            self._end("done")
        elif command.target and target is None:
            self._end("lost")
        else:
            position = target.position if target else command.position
            return Look(
                own_event("commanded", "look_at", self.since, position, command.target, 1.0),
                Rank.COMMANDED,
                "told to",
                duration,
                head_alignment=0.0 if command.glance else 1.0,
                max_speed=command.max_speed or None,
            )
        return None

    def _take(self, request: LookAt | CancelLook, scene: Scene) -> None:
        running = self.active is not None and self.active.id == request.id
        if isinstance(request, CancelLook):
            if running:
                self._end("cancelled")
        elif running:
            self.active = request
        elif request.target and scene.find(request.target) is None:
            error = not_among("target", request.target, (*scene.people, *scene.objects))
            self.outcomes[request.id] = Outcome("refused", str(error))
        elif self.active and request.priority < self.active.priority:
            self.outcomes[request.id] = Outcome("outranked")
        else:
            self._end("replaced")
            self.active, self.since = request, scene.t

    def _end(self, code: OutcomeCode) -> None:
        if self.active:
            self.outcomes[self.active.id] = Outcome(code)
        self.active = None
