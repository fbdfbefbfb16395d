"""An `InputWatchdog` on a node's timer and diagnostics."""

from collections.abc import Callable
from typing import Any

from icu_gaze.ros.runtime.node import IcuNode
from icu_gaze.session.input_guards import STAND_IN_PERIOD, InputWatchdog


class Watchdog:
    """Admits an input's stamps, and takes the steps itself while the input is silent."""

    def __init__(
        self,
        node: IcuNode[Any],
        topic: str,
        timeout: Callable[[], float],
        step: Callable[[float], None],
    ) -> None:
        self._node, self._topic, self._timeout, self._step = node, topic, timeout, step
        self._reset()
        node.when_time_jumps(self._reset)
        node.create_timer(STAND_IN_PERIOD, self._watch)

    @property
    def last_step(self) -> float:
        return max(self._rules.gate.latest, 0.0)

    def admit(self, stamp: float) -> float | None:
        """The stamp to step on, or None if the input is out of order."""
        admitted, health = self._rules.admit(stamp, self._node.now()), self._node.health
        health.clear("silence")
        health.values[f"{self._topic} out of order"] = self._rules.gate.dropped
        health.values[f"{self._topic} restamped"] = self._rules.gate.restamped
        return admitted

    def _reset(self) -> None:
        self._rules = InputWatchdog()

    def _watch(self) -> None:
        if self._rules.stands_in(now := self._node.now(), self._timeout()):
            self._node.health.lacks("silence", f"nothing arrives on {self._topic}", "no_input")
            self._step(now)
