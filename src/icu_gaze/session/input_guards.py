"""What happens when an input is late, lost or not yet believed. The nodes use these rules too."""

import math
from collections.abc import Mapping

from icu_gaze.core.stamps import StampGate
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.safety.feedback import unmeasured

STAND_IN_PERIOD = 0.1  # seconds between the steps that are taken without input
SHORTEST_STAND_IN = 0.8 * STAND_IN_PERIOD  # a timer of that very period comes early at times


class InputWatchdog:
    """A stage steps on the stamps of its input, and on the clock while that input is silent."""

    def __init__(self) -> None:
        self.gate = StampGate()
        self._heard: float | None = None

    def admit(self, stamp: float, now: float) -> float | None:
        """The stamp to step on, or None if the input is out of order."""
        self._heard = now
        return self.gate.admit(stamp, now)

    def stands_in(self, now: float, timeout: float) -> bool:
        """Whether to take a step without input now."""
        self._heard = now if self._heard is None else self._heard
        is_due = now - self.gate.latest > SHORTEST_STAND_IN
        return now - self._heard > timeout and is_due and self.gate.admit(now, now) is not None


class JointGuard:
    """Motion stops when a joint's position is lost, and starts only when two readings agree."""

    def __init__(self, known: Mapping[str, float] | None = None) -> None:
        self._previous = dict(known or {})

    def lets_move(self, animator: Animator, measured: Mapping[str, float]) -> bool:
        before, self._previous = self._previous, dict(measured)
        if unmeasured(animator.head, measured):
            animator.reset()
            return False
        gaps = (abs(before.get(name, math.nan) - measured[name]) for name in animator.head.joints)
        return animator.running or all(gap < animator.params.servo.tolerance / 2 for gap in gaps)
