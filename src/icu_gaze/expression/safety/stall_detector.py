"""Notices within a few readings that a joint has stopped following, before its command runs away.

A servo's lag and delay are unknown, so its distance from the command says little. But no healthy
servo slows down while its command does not, and none stands still while its command travels.
"""

import math
from collections.abc import Callable

from icu_gaze.core.geometry import clamp, wrap_angle
from icu_gaze.expression.curves import State
from icu_gaze.expression.safety.feedback import MOVED, SLOW, USUAL_LAG, FeedbackParams, slack
from icu_gaze.head.limits import DrivenJoint

SHORTEST_SPAN = 0.015  # s between two readings that give a speed
DOUBT = 0.05  # s of bad signs, after which nothing is sent until the joint has stopped
ONE_READING = 0.024  # s; the most that one reading counts for, since it alone may mislead
STOPPED = 0.025  # s without progress; eyes and face get DOUBT, being quicker than their readings
OVERDUE = 0.05  # s without a reading, or 2.5 of their periods if that is longer
PERSIST = 0.07  # s for which a joint must stay where it cannot have got to, to be believed
HAND = 10.0  # rad/s; nothing moves a joint faster against its servo
SLOWING = 0.4  # s; a joint has slowed if it would lose its slack in this time


class Readings:
    """One joint's measured position, without the readings that cannot be true."""

    def __init__(
        self, position: float, t: float, wraps: bool, sent: Callable[[], list[float]]
    ) -> None:
        """`sent` gives its recent commands."""
        self.position, self.stamp = position, -math.inf
        self._wraps, self._sent = wraps, sent
        self._heard, self._period = t, 0.1
        self._raw, self._raw_stamp = position, -math.inf
        self._odd_until = math.inf

    def take(self, t: float, position: float, stamp: float, command: float) -> bool:
        """Whether the reading is new, and is believed."""
        if stamp < self._raw_stamp + 1e-4:
            return False
        if self._wraps:
            position = command + wrap_angle(position - command)
        span = min(stamp - self._raw_stamp, PERSIST)
        jumped = abs(position - self._raw) > MOVED + HAND * span
        self._raw, self._raw_stamp = position, stamp
        if self._is_odd(position):
            if jumped or self._odd_until == math.inf:
                self._odd_until = stamp + (PERSIST if jumped else 0.0)
            if stamp <= self._odd_until:
                return False
        else:
            self._odd_until = math.inf
        self._period += 0.2 * (min(t - self._heard, 2 * self._period + OVERDUE) - self._period)
        self.position, self.stamp, self._heard = position, stamp, t
        return True

    def overdue(self, t: float) -> bool:
        return t - self._heard > max(OVERDUE, 2.5 * self._period)

    def _is_odd(self, position: float) -> bool:
        """A servo stays between where it was and where it has lately been sent."""
        if abs(position - self.position) <= MOVED:
            return False
        known = self.position, *self._sent()
        return not min(known) - MOVED <= position <= max(known) + MOVED


class Watch:
    """Compares one joint's progress with its command's, from one reading to the next."""

    def __init__(self, joint: DrivenJoint, position: float) -> None:
        self._joint = joint
        self._patience = STOPPED if joint.part == "neck" else DOUBT
        self._last = -math.inf, position, position
        self.trust(position, position)

    def trust(self, position: float, planned: float) -> None:
        """Forget all doubt."""
        self._last = self._last[0], position, planned
        self._still_since = position, planned
        self._due = self._doubted_for = self._stopped_for = 0.0
        self._slowed = self.stalling = False
        """`stalling`: it is in doubt, and made no progress at its last reading."""

    @property
    def unsafe(self) -> bool:
        """The controller may have fallen behind, so whatever is sent could make it leap."""
        return self._slowed or self.lost

    @property
    def lost(self) -> bool:
        """It has been in doubt for so long that it must stop before it is trusted again."""
        return self._doubted_for >= DOUBT

    @property
    def stopped(self) -> bool:
        """It has stalled for so long that its last reading says where it is."""
        return self.stalling and self._stopped_for >= self._patience

    def doubt(self, dt: float = DOUBT) -> None:
        """The next reading will not give its present speed, so only the one after can clear it."""
        self._doubted_for += dt
        self._stopped_for, self._slowed, self.stalling = 0.0, True, False
        self._last = -math.inf, *self._last[1:]

    def see(
        self, stamp: float, position: float, planned: State, command: float, params: FeedbackParams
    ) -> None:
        """`planned` was the command at the reading's `stamp`, and `command` is the present one."""
        before, was, was_planned = self._last
        span, room = stamp - before, slack(self._joint, params)
        if span < SHORTEST_SPAN:
            return
        self._last = stamp, position, planned[0]
        if span == math.inf:
            self._after_a_gap(position, planned, was_planned + position - was, room)
            return
        speed, pace = (position - was) / span, (planned[0] - was_planned) / span
        apart, span = abs(pace - speed), min(span, ONE_READING)
        share = apart / self._joint.velocity
        # Of the mean and the last, the one nearer to 0 is what its command has surely kept up.
        lost, due = self._speed_lost(speed, clamp(planned[1], min(pace, 0.0), max(pace, 0.0)))
        # Early in a turn it has little speed to lose, but should be gaining if it is far behind.
        self._slowed = lost > room / SLOWING or (
            share > 0.2 and lost > max(due / 4, 20 * params.noise)
        )
        # The faster its command draws away, the sooner it must be caught.
        room = max(room / 3, room * (0.8 - 2 * share), 3 * params.noise)
        behind = self._left_behind(position, planned[0], apart, params.noise) > room
        still = (position - was) * math.copysign(1.0, command - was) <= params.noise
        if not (self.unsafe or behind or (still and self.stalling)):
            self._doubted_for, self._stopped_for, self.stalling = 0.0, 0.0, False
            return
        span *= USUAL_LAG / max(params.lag, USUAL_LAG)  # a servo known to be slow gets longer
        self._doubted_for, self.stalling = self._doubted_for + span, still
        if still:
            self._stopped_for += span
        else:  # it may have stopped partway through
            self._stopped_for = span * lost / due if self._slowed else 0.0

    def _after_a_gap(self, position: float, planned: State, reached: float, room: float) -> None:
        """Its commands may have been lost along with its readings."""
        self._still_since, self._due = (position, reached), planned[1] / 2
        if self._slowed and abs(planned[0] - reached) > room / 3:
            self._doubted_for = DOUBT

    def _left_behind(self, position: float, planned: float, apart: float, noise: float) -> float:
        """How far its command has drawn away since it last moved toward it, or merely sagged."""
        stood, was_planned = self._still_since
        moved = position - stood
        if abs(moved) > noise and (moved * (planned - stood) > 0 or apart < SLOW):
            self._still_since = position, planned
            return 0.0
        return abs(planned - was_planned - moved)

    def _speed_lost(self, speed: float, pace: float) -> tuple[float, float]:
        """And what is due: any speed that it has reached, for as long as its command keeps it."""
        way = math.copysign(1.0, pace)
        due = clamp(self._due * way, 0.0, abs(pace))
        self._due = way * clamp(speed * way, due, abs(pace))
        return due - max(speed * way, 0.0), due
