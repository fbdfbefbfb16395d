"""One joint and its servo: the last place where limits are enforced, and when to let go."""

import math
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import clamp
from icu_gaze.core.problems import Problem, ProblemCode
from icu_gaze.hardware.buses.bus import Bus, ServoError, ServoStatus
from icu_gaze.hardware.servo_file import Servo, Wiring
from icu_gaze.head.limits import DrivenJoint

RETRY = 1.0  # seconds between attempts to reach what is missing
LOST_AFTER = 3  # readings in a row
LONGEST_REST = 30.0  # seconds
MOST_DOUBLINGS = 10  # of the rest time
COOLING = 10.0  # degrees
PROGRESS = 0.02  # rad of the shaft, above the noise of any encoder
REACTION = 0.05  # seconds in which a servo answers a new goal, and we read that it has
SMALL_ERROR_TIME = 1.0  # seconds for which a shaft may ignore an error of half `jam_error`
MAX_OUT_OF_RANGE = 0.5  # rad of the shaft; further out, the way back may lead through a stop
PARKED = 1e-3  # rad between a goal and the parking pose
NOTICEABLE = 0.05  # rad


@dataclass(frozen=True)
class SafetyParams:
    """How gently a servo starts, and when it is let go."""

    soft_time: float = number(1.5, 0.1, 30, "s", "A servo gains its full speed over this time.")
    soft_speed: float = number(0.3, 0.01, 5, "rad/s", "Its top speed at first, and out of range.")
    jam_error: float = number(
        0.1, 0.01, 3, "rad", "A shaft this far from its goal, and getting no nearer, is jammed."
    )
    jam_time: float = number(0.15, 0.05, 30, "s", "How long a jam lasts before the servo lets go.")
    rest_time: float = number(
        2, 0.1, 30, "s", "How long it then rests. This doubles while the trouble returns."
    )
    max_temperature: float = number(
        65, 30, 100, "°C", "A servo this hot lets go until it is 10 degrees cooler."
    )


class Axis:
    """One joint with its servo. `measured` and `goal`, which None lets go, are in its units."""

    def __init__(self, joint: DrivenJoint, servo: Servo, wiring: Wiring, bus: Bus) -> None:
        self.joint, self.servo, self.bus = joint, servo, bus
        self.label = f"{joint.name} (id {servo.id} on {wiring.place})"
        self.params = SafetyParams()
        self.measured: float | None = None
        self.goal: float | None = None
        self.commanded = False
        """Whether a trajectory has come since the servo was turned on. An older one is stale."""
        self.status = ServoStatus()
        self.trouble = Problem()
        self.identified = False
        self.due = -math.inf
        """When to try next to turn the servo on."""
        self._kind = wiring.kind
        self.speed = min(servo.speed, joint.velocity)
        self._ends = self._limits(wiring.kind.ends)
        if self._ends[0] > self._ends[1]:
            raise InputError(f"{joint.name}: its servo's range lies outside the joint's limits")
        rest = servo.position(joint.rest, self._kind) if servo.park is None else servo.park
        self.park = self.angle(clamp(rest, *self._ends))
        self.can_fall = False
        """Whether it holds up the head's weight."""
        self._last_goal: float | None = None
        self._misses = self._rests = 0
        self._hot = False
        self._since = self._ramp_start = self._stuck_for = self._mark = self._retreat = 0.0
        self._stopped_at = self._least_error = self._ignored_for = 0.0

    def angle(self, position: float) -> float:
        return self.servo.angle(position, self._kind)

    def shortfall(self, angle: float) -> float:
        """How far the servo stops short of an angle that the head's profile allows."""
        angle = clamp(angle, self.joint.lower, self.joint.upper)
        return abs(angle - self.angle(clamp(self.servo.position(angle, self._kind), *self._ends)))

    def connect(self, t: float) -> None:
        """Turn the servo on where it stands, or say why not."""
        self.due, servo = t + RETRY, self.servo.id
        try:
            own = self.bus.identify(servo)
            self.identified, self._ends = True, self._limits(own)
            self.status = self.bus.status(servo)
            self.measured = self.bus.positions([servo]).get(servo)
            if self.measured is None and not self.bus.measures:
                self.measured = self._unpowered_position()
        except ServoError as error:
            self.lose(str(error))
            return
        try:
            self.bus.hold(servo, self._fit_to_start(own))
        except ServoError as error:
            code = "servo_fault" if error.code == "other" else error.code
            self.trouble = Problem(code, f"{self.label} {error}")
            self.bus.release(servo)  # a driver that was killed leaves it on
            return
        self.goal, self.trouble, self.commanded = self.measured, Problem(), False
        self._since, self._ramp_start, self._stuck_for = t, t, 0.0
        self._misses, self._hot, self._retreat, self._ignored_for = 0, False, 0.0, 0.0

    def lose(self, why: str = "") -> None:
        self.measured = self.goal = None
        self.identified = False
        self.trouble = Problem("servo_fault", why and f"{self.label} {why}")

    def observe(self, position: float | None, t: float, dt: float) -> None:
        if position is None:
            self._misses += 1
            if self._misses >= LOST_AFTER:
                self.lose("does not answer: check its cable and power")
                self.due = t + RETRY
            return
        self._misses, self.measured = 0, position
        if self.goal is None or not self.bus.measures:
            return
        error = (self.goal - position) * self._kind.unit
        advance = (position - self._mark) * self._kind.unit * math.copysign(1, error)
        self._stuck_for += dt  # not by the clock: a stall of ours is no jam
        if abs(error) < self.params.jam_error or advance > PROGRESS:
            self._stuck_for, self._mark, self._retreat = 0.0, position, 0.0
        elif advance < 0:
            self._mark, self._retreat = position, self._retreat - advance
        if (
            self._ignores_small_error(position, abs(error), dt)
            or self._stuck_for >= self._jam_timeout()
        ):
            self._let_go("jammed", "is jammed or held", t)

    def examine(self, t: float) -> None:
        """Read the servo's slower signs."""
        if self.goal is None:
            self.bus.release(self.servo.id)  # again, since no answer confirms it
            return
        try:
            before, self.status = self.status, self.bus.status(self.servo.id)
        except ServoError:
            return  # `observe` finds out whether it is gone
        # Twice, since a single reading of the temperature can be wild.
        heat = min(status.temperature or 0 for status in (before, self.status))
        if heat >= self.params.max_temperature:
            self._hot = True
            self._let_go("overheated", f"is hot, at {heat:g} °C", t)
        elif self.status.alarms:
            self._let_go(self.status.alarms[0].code, f"reports {self.status.fault}", t)
        elif not self.status.powered:
            self._let_go("servo_fault", "turned itself off, as when its supply dips", t)

    def approach(self, angle: float, t: float, dt: float) -> float | None:
        """The next goal on the way to `angle`, or None if nothing may be sent."""
        if self.goal is None or self._misses:
            return None
        if not (self.commanded and math.isfinite(angle)):
            angle = self.angle(self.goal)
        low, high = self._ends
        if not (self.commanded and low <= self.goal <= high):
            self._ramp_start = t
        share = min((t - self._ramp_start) / self.params.soft_time, 1.0) ** 2
        soft = min(self.params.soft_speed, self.speed)
        stride = (soft + share * (self.speed - soft)) * dt / (self.servo.gear * self._kind.unit)
        wanted = clamp(self.servo.position(angle, self._kind), low, high)
        self.goal = clamp(wanted, self.goal - stride, self.goal + stride)
        self._last_goal = self.goal
        return self.goal

    def is_parked(self) -> bool:
        places = (self.goal, PARKED), (self.measured, NOTICEABLE)
        return all(at is None or abs(self.angle(at) - self.park) < most for at, most in places)

    def may_go_limp(self) -> bool:
        return not self.can_fall or (self.servo.park is not None and self.is_parked())

    def _unpowered_position(self) -> float:
        """Of a PWM servo, which leaps to its first pulse from wherever it really is."""
        if self._last_goal is None:
            return self.servo.position(self.park, self._kind)
        if self.can_fall:
            raise ServoError(
                "lost its pulses and may have fallen, so it stays off: check the supply, "
                "put the head in its parking pose, and start again"
            )
        return self._last_goal

    def _ignores_small_error(self, position: float, error: float, dt: float) -> bool:
        """Expression keeps a stalled joint's error small. Unlike a sag, that error has grown."""
        if abs(position - self._stopped_at) * self._kind.unit > PROGRESS / 2:
            self._stopped_at, self._least_error = position, error
        self._least_error = min(self._least_error, error)
        has_grown = error - self._least_error >= self.params.jam_error / 2
        self._ignored_for = self._ignored_for + dt if has_grown else 0.0
        return self._ignored_for >= max(SMALL_ERROR_TIME, self._jam_timeout())

    def _jam_timeout(self) -> float:
        """A servo that limits its own acceleration must first brake, and then gather speed."""
        ramps = (math.sqrt(2 * way / self.status.acceleration) for way in (self._retreat, PROGRESS))
        return max(self.params.jam_time, REACTION + sum(ramps))

    def _limits(self, own: tuple[float, float]) -> tuple[float, float]:
        """The narrowest of the head's, the file's and the servo's own, in whole steps."""
        joint, step, origin = self.joint, self.bus.step, self._kind.origin
        head = sorted(self.servo.position(end, self._kind) for end in (joint.lower, joint.upper))
        lows, highs = zip(head, self.servo.range, own, strict=True)
        low, high = (max(lows) - origin) / step, (min(highs) - origin) / step
        return origin + math.ceil(low) * step, origin + math.floor(high) * step

    def _fit_to_start(self, own: tuple[float, float]) -> float:
        at, heat = self.measured, self.status.temperature or 0
        if at is None:
            raise ServoError("does not tell its position")
        if heat >= self.params.max_temperature - COOLING * self._hot:
            self._hot = True
            raise ServoError(f"is hot, at {heat:g} °C, so it was let go", "overheated")
        # A servo would snap to its own limit, whatever goal it was given.
        if not own[0] <= at <= own[1] or self._ends[0] > self._ends[1]:
            limits = "{:g} to {:g}".format(*own)
            raise ServoError(f"is at {at:g}, but set to keep within {limits}: turn it by hand")
        beyond = abs(at - clamp(at, *self.servo.range)) * self._kind.unit
        if self.bus.measures and beyond > MAX_OUT_OF_RANGE:
            raise ServoError(f"is at {at:g}, far out of range: turn it by hand, or icu calibrate")
        return at

    def _let_go(self, code: ProblemCode, why: str, t: float) -> None:
        self._rests = min(self._rests + 1, MOST_DOUBLINGS) if t - self._since < LONGEST_REST else 1
        self.due = t + min(self.params.rest_time * 2 ** (self._rests - 1), LONGEST_REST)
        self.goal, self.trouble = None, Problem(code, f"{self.label} {why}, so it was let go")
        self.bus.release(self.servo.id)
