"""Tasks say what people's acts do to the robot's goals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from icu_gaze.config.params import number, text
from icu_gaze.config.plugins import load_class
from icu_gaze.core.task import TaskProgress
from icu_gaze.evaluation.percepts import Percepts


class Task(Protocol):
    """A judge of people's acts, which `task.plugin` names. It is made with no arguments."""

    def step(self, percepts: Percepts) -> Iterable[TaskProgress]: ...


@dataclass(frozen=True)
class TaskParams:
    """The parameters `task.*` of the `event_evaluator` node."""

    gaze_time: float = number(1.5, 0.1, 60, "s", "How long an act holds the gaze, unless it says.")
    anticipated_intensity: float = number(
        0.6, 0, 1, "", "How strongly an anticipated act shows, against a finished one."
    )
    plugin: str = text("", "A task of your own, as module:Class.", read_only=True)

    def __post_init__(self) -> None:
        if self.plugin:
            load_class("task.plugin", self.plugin, "step")
