"""What the measured joints say: where the neck really is, and which servos do not follow."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.geometry import clamp, easing
from icu_gaze.expression.curves import State, Wish, state_of
from icu_gaze.head.limits import DrivenJoint
from icu_gaze.head.model import Head

MOVED = 0.02  # rad; less than this may be an encoder's noise
SLOW = 0.3  # rad/s; no servo falls far behind a command as slow as this
CALM_TIME = 0.3  # s after a joint's last move, from which its encoder's noise is ignored
SMOOTHING = 0.03  # s
USUAL_LAG = 0.03  # s
LEAST_TOLERANCE = 3 * MOVED


@dataclass(frozen=True)
class FeedbackParams:
    """The parameters `servo.*` of the `expression` node."""

    lag: float = number(
        USUAL_LAG, 0, 0.5, "s", "How far the servos trail their commands.", common=True
    )
    noise: float = number(
        0.005, 0, 0.1, "rad", "The eyes ignore smaller changes in a still neck's measured position."
    )
    tolerance: float = number(
        0.12,
        LEAST_TOLERANCE,
        7,
        "rad",
        "A joint further than this from its command is not following it.",
        common=True,
    )
    stall_time: float = number(
        0.2, 0.05, 10, "s", "How long such a joint may come no nearer before it counts as held."
    )


class Follower:
    """Compares one joint with what a healthy servo would have done."""

    def __init__(self, measured: float) -> None:
        self.offset = self.next_offset = 0.0
        """How far it is from a healthy servo, now and a tick on."""
        self.held = False
        """It does not follow its commands: it is blocked, limp or stopped."""
        self.pushed = False
        """Something else has just moved it."""
        self.position = measured
        self._expected = self._command = self._anchor = measured
        self._out_of_tolerance = False
        self._steady_gap = self._stuck_for = self._calm_for = 0.0
        self._slow_for = math.inf

    def update(
        self, command: State, measured: float, age: float, dt: float, params: FeedbackParams
    ) -> None:
        position, velocity = command
        share, before = easing(dt, params.lag), self._expected
        ramp = 1 - share * params.lag / dt
        self._expected += (self._command - before) * share + (position - self._command) * ramp
        is_fast = max(abs(velocity), abs(position - self._command) / dt) > SLOW
        self._command, self._slow_for = position, 0.0 if is_fast else self._slow_for + dt
        expected = self._expected - (self._expected - before) * age / dt
        gap, self.position = measured - expected, measured

        was_out = self._out_of_tolerance
        self._out_of_tolerance = min(abs(gap), abs(self.position - position)) > params.tolerance
        self.pushed = self._out_of_tolerance and not was_out and self._slow_for > CALM_TIME
        if self.pushed:
            self.hold(measured)
            gap = 0.0
        self._watch_progress(dt, params)

        self._calm_for = 0.0 if velocity else self._calm_for + dt
        if abs(gap - self._steady_gap) > params.noise or self._calm_for < CALM_TIME:
            self._steady_gap = gap
        self.offset = self.next_offset
        rest = self._steady_gap - self.offset
        self.next_offset += rest * easing(dt, SMOOTHING) if abs(rest) > 1e-6 else 0.0

    def hold(self, position: float) -> None:
        """Its command starts again from there."""
        self._expected = self._command = self._anchor = position
        self.held, self._out_of_tolerance = True, False
        self.offset = self.next_offset = self._steady_gap = 0.0

    def leashed(self, wish: Wish, reach: float) -> Wish:
        """A held joint is only tugged at, so that it does not leap when it is freed."""
        low, high = self._anchor - reach, self._anchor + reach

        def within(t: float) -> State:
            position, velocity = state_of(wish, t)
            return (
                (position, velocity) if low < position < high else (clamp(position, low, high), 0.0)
            )

        return within

    def _watch_progress(self, dt: float, params: FeedbackParams) -> None:
        moved = self.position - self._anchor
        nearer = abs(moved) > MOVED and moved * (self._command - self._anchor) > 0
        fine = not self.held and not self._out_of_tolerance
        if abs(moved) > MOVED or fine:
            self._anchor = self.position
        self._stuck_for = 0.0 if nearer or fine else self._stuck_for + dt
        self.held = not nearer and (self.held or self._stuck_for > params.stall_time)


def slack(joint: DrivenJoint, params: FeedbackParams) -> float:
    """The tolerance suits a neck of 180° a second. A faster joint may make up more at once."""
    return max(LEAST_TOLERANCE, params.tolerance * joint.velocity / math.pi)


def unmeasured(head: Head, measured: Mapping[str, float]) -> list[str]:
    """The driven joints without a position that can be believed."""
    return [name for name in head.joints if not abs(measured.get(name, math.nan)) < 1e6]
