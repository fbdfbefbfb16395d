"""Side inputs wait here for a stage's next step, whose output records them for a replay."""

import json
from collections import deque
from typing import Any, Generic, TypeVar

from icu_gaze.config.params import values
from icu_gaze.core.events import SideInput
from icu_gaze.core.system.json_values import to_json

T = TypeVar("T")

CAPACITY = 1000  # reached only if the stage is not stepping; then the oldest go


class Inbox(Generic[T]):
    """The side inputs that wait for a stage's next step."""

    def __init__(self, params: object) -> None:
        self._waiting: deque[Any] = deque(maxlen=CAPACITY)
        self._params = params

    def put(self, side_input: T) -> None:
        self._waiting.append(side_input)

    def take(self, params: object) -> tuple[list[T], tuple[SideInput, ...]]:
        """What has waited, and the record of it and of any parameter that changed."""
        taken = list(self._waiting)
        self._waiting.clear()
        record = [SideInput(type(each).__name__, to_json(each)) for each in taken]
        if params is not self._params:
            changes = values(params).items() - values(self._params).items()
            record.insert(0, SideInput("parameters", json.dumps(dict(changes), sort_keys=True)))
            self._params = params
        return taken, tuple(record)
