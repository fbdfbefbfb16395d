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
FAULT_TIME = 0.05  # s of signs of a stall, after which nothing is sent until the joint has stopped
LONGEST_EVIDENCE = 0.024  # s; the most that one reading counts for, since it alone may mislead
NECK_STOP_TIME = 0.025  # s without progress; eyes and face, which are quicker, get FAULT_TIME
READING_TIMEOUT = 0.05  # s without a reading
MISSED_PERIODS = 2.5  # of the readings, which are the timeout if that is longer
OUTLIER_TIME = 0.07  # s for which a joint must stay where it cannot have got to, to be believed
FASTEST_PUSH = 10.0  # rad/s; nothing moves a joint faster against its servo
SLOWDOWN_TIME = 0.4  # s; a joint has slowed if it would fall behind by its slack in this time
LARGE_SPEED_ERROR = 0.2  # of the joint's speed limit
LEAST_LOST_SHARE = 0.25  # of its expected speed
NOISE_SPEED = 20  # 1/s; times the encoder's noise, it is the speed that noise can feign
MOST_LAG = 0.8  # of its slack, by which a still joint's command may draw away
LEAST_LAG = 1 / 3  # of its slack, by which it always may
LAG_PER_SPEED_ERROR = 2  # by how much that share falls as the speed error grows
NOISE_MARGIN = 3  # times the encoder's noise


def has_slowed(
    lost: float, expected: float, speed_error: float, slack: float, noise: float
) -> bool:
    """Whether a joint has `lost` too much of its `expected` speed, both in rad/s.

    Early in a turn it is too slow to lose much. So a smaller loss counts too, if its
    `speed_error` against the command, as a share of its speed limit, is large.
    """
    is_clear_loss = lost > max(LEAST_LOST_SHARE * expected, NOISE_SPEED * noise)
    return lost > slack / SLOWDOWN_TIME or (speed_error > LARGE_SPEED_ERROR and is_clear_loss)


def has_fallen_behind(lag: float, speed_error: float, slack: float, noise: float) -> bool:
    """Whether a still joint's command has drawn too far away. The faster, the sooner that is."""
    share = max(LEAST_LAG, MOST_LAG - LAG_PER_SPEED_ERROR * speed_error)
    return lag > max(slack * share, NOISE_MARGIN * noise)


def makes_no_progress(position: float, before: float, command: float, noise: float) -> bool:
    """Whether it has moved toward its command by no more than the encoder's noise."""
    return (position - before) * math.copysign(1.0, command - before) <= noise


class ReadingFilter:
    """One joint's measured position, without the readings that cannot be true."""

    def __init__(
        self, position: float, t: float, wraps: bool, commands: Callable[[], list[float]]
    ) -> None:
        """`commands` gives the positions that it was recently sent to."""
        self.position, self.stamp = position, -math.inf
        self._wraps, self._commands = wraps, commands
        self._heard, self._period = t, 0.1
        self._raw, self._raw_stamp = position, -math.inf
        self._outlier_until = math.inf

    def take(self, t: float, position: float, stamp: float, command: float) -> bool:
        """Whether the reading is new, and is believed."""
        if stamp < self._raw_stamp + 1e-4:
            return False
        if self._wraps:
            position = command + wrap_angle(position - command)
        span = min(stamp - self._raw_stamp, OUTLIER_TIME)
        jumped = abs(position - self._raw) > MOVED + FASTEST_PUSH * span
        self._raw, self._raw_stamp = position, stamp
        if self._is_outlier(position):
            if jumped or self._outlier_until == math.inf:
                self._outlier_until = stamp + (OUTLIER_TIME if jumped else 0.0)
            if stamp <= self._outlier_until:
                return False
        else:
            self._outlier_until = math.inf
        self._period += 0.2 * (
            min(t - self._heard, 2 * self._period + READING_TIMEOUT) - self._period
        )
        self.position, self.stamp, self._heard = position, stamp, t
        return True

    def overdue(self, t: float) -> bool:
        return t - self._heard > max(READING_TIMEOUT, MISSED_PERIODS * self._period)

    def _is_outlier(self, position: float) -> bool:
        """A servo stays between where it was and where it has lately been sent."""
        if abs(position - self.position) <= MOVED:
            return False
        known = self.position, *self._commands()
        return not min(known) - MOVED <= position <= max(known) + MOVED


class StallDetector:
    """Compares one joint's progress with its command's, from one reading to the next."""

    def __init__(self, joint: DrivenJoint, position: float) -> None:
        self._joint = joint
        self._stop_time = NECK_STOP_TIME if joint.part == "neck" else FAULT_TIME
        self._last = -math.inf, position, position
        """The last reading's stamp and position, and the command at that time."""
        self.reset(position, position)

    def reset(self, position: float, planned: float) -> None:
        """Take it that the joint follows its command again."""
        self._last = self._last[0], position, planned
        self._still_since = position, planned
        self._expected_speed = self._suspect_for = self._stopped_for = 0.0
        self._slowed = self.stalling = False
        """`stalling`: a stall is suspected, and it made no progress at its last reading."""

    @property
    def unsafe(self) -> bool:
        """The controller may have fallen behind, so whatever is sent could make it leap."""
        return self._slowed or self.faulted

    @property
    def faulted(self) -> bool:
        """A stall has been suspected for so long that it must stop before it is commanded again."""
        return self._suspect_for >= FAULT_TIME

    @property
    def stopped(self) -> bool:
        """It has stalled for so long that its last reading says where it is."""
        return self.stalling and self._stopped_for >= self._stop_time

    def suspect(self, dt: float = FAULT_TIME) -> None:
        """Count `dt` without readings as a sign of a stall.

        The next reading will not give its present speed, so only the one after can clear it.
        """
        self._suspect_for += dt
        self._stopped_for, self._slowed, self.stalling = 0.0, True, False
        self._last = -math.inf, *self._last[1:]

    def update(
        self, stamp: float, position: float, planned: State, command: float, params: FeedbackParams
    ) -> None:
        """`planned` was the command at the reading's `stamp`, and `command` is the present one."""
        before, was, was_planned = self._last
        span, allowed, noise = stamp - before, slack(self._joint, params), params.noise
        if span < SHORTEST_SPAN:
            return
        self._last = stamp, position, planned[0]
        if span == math.inf:
            self._after_a_gap(position, planned, was_planned + position - was, allowed)
            return
        speed, planned_speed = (position - was) / span, (planned[0] - was_planned) / span
        difference, span = abs(planned_speed - speed), min(span, LONGEST_EVIDENCE)
        speed_error = difference / self._joint.velocity
        # Of its command's mean and last speed, the one nearer to 0 was surely kept up throughout.
        sustained = clamp(planned[1], min(planned_speed, 0.0), max(planned_speed, 0.0))
        lost, expected = self._lost_and_expected(speed, sustained)
        self._slowed = has_slowed(lost, expected, speed_error, allowed, noise)
        lag = self._lag(position, planned[0], difference, noise)
        behind = has_fallen_behind(lag, speed_error, allowed, noise)
        still = makes_no_progress(position, was, command, noise)
        if not (self.unsafe or behind or (still and self.stalling)):
            self._suspect_for, self._stopped_for, self.stalling = 0.0, 0.0, False
            return
        span *= USUAL_LAG / max(params.lag, USUAL_LAG)  # a servo known to be slow gets longer
        self._suspect_for, self.stalling = self._suspect_for + span, still
        if still:
            self._stopped_for += span
        else:  # it may have stopped partway through
            self._stopped_for = span * lost / expected if self._slowed else 0.0

    def _after_a_gap(self, position: float, planned: State, reached: float, allowed: float) -> None:
        """Its commands may have been lost along with its readings."""
        self._still_since, self._expected_speed = (position, reached), planned[1] / 2
        if self._slowed and abs(planned[0] - reached) > LEAST_LAG * allowed:
            self._suspect_for = FAULT_TIME

    def _lag(self, position: float, planned: float, speed_difference: float, noise: float) -> float:
        """How far its command has drawn away since it last moved toward it, or merely sagged."""
        stood, was_planned = self._still_since
        moved = position - stood
        if abs(moved) > noise and (moved * (planned - stood) > 0 or speed_difference < SLOW):
            self._still_since = position, planned
            return 0.0
        return abs(planned - was_planned - moved)

    def _lost_and_expected(self, speed: float, commanded: float) -> tuple[float, float]:
        """It is expected to keep any speed that it has reached, for as long as its command does."""
        way = math.copysign(1.0, commanded)
        expected = clamp(self._expected_speed * way, 0.0, abs(commanded))
        self._expected_speed = way * clamp(speed * way, expected, abs(commanded))
        return expected - max(speed * way, 0.0), expected
