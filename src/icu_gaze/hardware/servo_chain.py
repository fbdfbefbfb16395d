"""The servos on one bus: opening it, reading and writing them together, and getting them back."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from icu_gaze.core.geometry import clamp
from icu_gaze.core.problems import Problem
from icu_gaze.hardware.axis import PROGRESS, RETRY, Axis
from icu_gaze.hardware.buses.bus import Bus, BusError, BusStartingError, ServoError

EXAMINE = 0.1  # seconds between two servos' turns to give their temperature and alarms
STAGGER = 0.1  # seconds between turning on two PWM servos, whose first lunge can sag the supply
WATCH = 0.3  # seconds for which a servo that was turned off is watched for a fall
GLANCE = 0.005  # seconds between its readings


class ServoChain:
    """One bus, with the axes that are on it."""

    def __init__(self, bus: Bus, axes: Sequence[Axis]) -> None:
        self.trouble = Problem()
        self._bus, self._axes = bus, axes
        self._is_open = False
        self._open_at = self._connect_at = self._examine_at = -math.inf
        self._turn = 0

    def step(self, angles: Mapping[str, float], t: float, dt: float) -> None:
        try:
            if not self._is_open and t >= self._open_at:
                self._bus.open()
                self._is_open, self.trouble = True, Problem()
            if self._is_open:
                self._read(t, dt)
                self._write(angles, t, dt)
                self._connect(t)
        except BusStartingError:
            pass
        except BusError as error:
            self.close()
            self._open_at = t + RETRY
            joints = ", ".join(axis.joint.name for axis in self._axes)
            self.trouble = Problem("servo_fault", f"{joints}: {error}")

    def release(self) -> list[str]:
        """Turn off each servo that can do without power. Returns the joints of the others."""
        present = [axis for axis in self._axes if axis.identified]
        powered = [axis for axis in present if axis.goal is not None and not axis.may_go_limp()]
        with suppress(BusError):
            for axis in present:
                if axis not in powered:
                    self._bus.release(axis.servo.id)
                    if axis.can_fall and axis.goal is not None and self._catches_fall(axis):
                        powered.append(axis)
        return [axis.joint.name for axis in powered]

    def close(self) -> None:
        for axis in self._axes:
            axis.lose()
        self._bus.close()
        self._is_open = False

    def _catches_fall(self, axis: Axis) -> bool:
        """Its `park` may be short of its stop. If it begins to fall, it is turned on again."""
        servo, start, deadline = axis.servo.id, axis.measured, time.monotonic() + WATCH
        while self._bus.measures and start is not None and time.monotonic() < deadline:
            at = self._bus.positions([servo]).get(servo, start)
            if abs(axis.angle(at) - axis.angle(start)) > PROGRESS:
                with suppress(ServoError):
                    self._bus.hold(servo, clamp(at, *axis.servo.range))
                    return True
            time.sleep(GLANCE)
        return False

    def _read(self, t: float, dt: float) -> None:
        present = [axis for axis in self._axes if axis.identified]
        positions = self._bus.positions([axis.servo.id for axis in present])
        for axis in present:
            if axis.servo.id in positions or self._bus.measures:
                axis.observe(positions.get(axis.servo.id), t, dt)
        present = [axis for axis in present if axis.identified]
        if present and t >= self._examine_at:
            self._examine_at, self._turn = t + EXAMINE, self._turn + 1
            present[self._turn % len(present)].examine(t)

    def _write(self, angles: Mapping[str, float], t: float, dt: float) -> None:
        goals = {a.servo.id: a.approach(angles[a.joint.name], t, dt) for a in self._axes}
        self._bus.move({servo: goal for servo, goal in goals.items() if goal is not None})

    def _connect(self, t: float) -> None:
        """One servo in a step, since each that is missing holds up the others for a timeout."""
        waiting = [axis for axis in self._axes if axis.goal is None and t >= axis.due]
        if waiting and t >= self._connect_at:
            self._connect_at = t if self._bus.measures else t + STAGGER
            min(waiting, key=lambda axis: axis.due).connect(t)
