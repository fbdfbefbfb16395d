"""When to blink, and the shape of a blink.

Blinks are paid for from an account that fills at the human rate. One on a gaze shift puts off the
next spontaneous one, so the rate holds however often attention moves.
"""

from dataclasses import dataclass
from random import Random

from icu_gaze.config.params import number, switch
from icu_gaze.core.chance import around
from icu_gaze.core.geometry import clamp
from icu_gaze.expression.curves import State, smooth_step

CLOSING_SHARE = 1 / 3  # opening takes twice as long as closing
OVERDRAFT = 2.0  # blinks by which the largest shifts may run ahead of the rate
LEAST_CHANCE = 0.2  # of a blink on a change of target, however near the new one is
SHORTEST_GAP = 0.3  # s from the end of one blink to the next


@dataclass(frozen=True)
class BlinkParams:
    """The parameters `blink.*` of the `expression` node."""

    enabled: bool = switch(True, "Blink.")
    human_rate: bool = switch(
        True, "Keep to the rates below. If false, blink at every change of target and never else."
    )
    rest_rate: float = number(17, 0, 60, "1/min", "Blinks, with those on gaze shifts, in silence.")
    conversation_rate: float = number(26, 0, 60, "1/min", "The same while anyone speaks.")
    duration: float = number(
        0.19, 0.08, 2, "s", "The length of a blink, if the lids are that fast."
    )
    sure_shift: float = number(
        0.35, 0.01, 3, "rad", "A change of target this large brings a blink; smaller ones may."
    )


@dataclass(frozen=True, slots=True)
class Blink:
    """The timing of one blink."""

    start: float
    closing: float
    opening: float

    @property
    def end(self) -> float:
        return self.start + self.closing + self.opening

    def closure(self, t: float) -> State:
        """From 0 (as the lids were) to 1 (shut), and its rate of change."""
        if t < self.start + self.closing:
            closed, slope = smooth_step((t - self.start) / self.closing)
            return closed, slope / self.closing
        closed, slope = smooth_step((self.end - t) / self.opening)
        return closed, -slope / self.opening


class Blinks:
    """Chooses when the lids blink."""

    def __init__(self, quickest: float) -> None:
        """`quickest` is the least time in which the lids can shut."""
        self._quickest = quickest
        self._last: Blink | None = None
        self._credit = 0.0
        self._due = 0.5

    def under_way(self, t: float) -> Blink | None:
        return self._last if self._last and t < self._last.end else None

    def step(
        self,
        t: float,
        dt: float,
        shift: float | None,
        talking: bool,
        random: Random,
        params: BlinkParams,
    ) -> None:
        """`shift` is the angle to a new target, at the step in which it changes."""
        rate = params.conversation_rate if talking else params.rest_rate
        self._credit = clamp(self._credit + dt * rate / 60, -OVERDRAFT - 1, OVERDRAFT)
        if self._last and t < self._last.end + (SHORTEST_GAP if params.human_rate else 0.0):
            return
        wanted = shift is not None
        if params.human_rate:
            wanted = self._credit >= self._due or self._brings_blink(shift, random, params)
        if wanted:
            closing = max(params.duration * CLOSING_SHARE, self._quickest)
            self._last = Blink(t, closing, max(params.duration - closing, closing))
            self._credit -= 1
            self._due = around(random, 0.6, 0.8)

    def _brings_blink(self, shift: float | None, random: Random, params: BlinkParams) -> bool:
        if shift is None:
            return False
        size = shift / params.sure_shift
        affordable = self._credit > -OVERDRAFT * (1 - 0.5 / (1 + size))
        return affordable and random.random() < max(size, LEAST_CHANCE)
