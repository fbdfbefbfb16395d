"""The servos on one bus: opening it, reading and writing them together, and getting them back."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress

from icu_gaze.core.problems import Problem
from icu_gaze.hardware.axis import RETRY, Axis
from icu_gaze.hardware.buses.bus import Bus, BusError, BusStartingError

EXAMINE = 0.1  # seconds between two servos' turns to give their temperature and alarms
STAGGER = 0.1  # seconds between turning on two PWM servos, whose first lunge can sag the supply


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
            self.close(release=False)
            self._open_at = t + RETRY
            joints = ", ".join(axis.joint.name for axis in self._axes)
            self.trouble = Problem("servo_fault", f"{joints}: {error}")

    def close(self, *, release: bool) -> None:
        for axis in self._axes:
            if release and axis.identified:
                with suppress(BusError):
                    self._bus.release(axis.servo.id)
            axis.lose()
        self._bus.close()
        self._is_open = False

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
