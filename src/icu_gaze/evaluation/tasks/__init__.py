"""Tasks say what people's acts do to the robot's goals."""

from collections.abc import Iterable
from typing import Protocol

from icu_gaze.core.task import TaskProgress
from icu_gaze.evaluation.percepts import Percepts


class Task(Protocol):
    """What the parameter `task.plugin` names. It is made with no arguments."""

    def step(self, percepts: Percepts) -> Iterable[TaskProgress]: ...
