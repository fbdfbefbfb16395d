"""Real joints as the body of a session: those of the servo driver, or a script's own."""

import logging
import math
import time
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Protocol, runtime_checkable

from icu_gaze.core.errors import InputError, warn_once
from icu_gaze.core.health import Health
from icu_gaze.core.problems import Problem
from icu_gaze.hardware.driver import ServoDriverNodeParams, load_driver
from icu_gaze.hardware.parking import park_and_close
from icu_gaze.hardware.reports import report_servos
from icu_gaze.head.model import Head
from icu_gaze.head.trajectory import Trajectory

SLOWEST_TICK = 0.09  # seconds


@runtime_checkable
class Joints(Protocol):
    """A script's own servos, in radians by joint name. Both methods are called at each tick.

    They may have a text `problem`. While that is not empty, it is reported and nothing is written.
    """

    def read(self) -> Mapping[str, float]:
        """Where the joints are. Servos that cannot tell give where they were last sent."""

    def write(self, positions: dict[str, float]) -> None:
        """Where they should be one tick from now."""


class ScriptedBody:
    """The body that a script's `Joints` make."""

    def __init__(self, head: Head, joints: Joints, health: Health) -> None:
        self._head, self._joints, self._health = head, joints, health
        self.positions: dict[str, float] = {}
        self.commanded = dict(head.rest)
        self._read_at: float | None = None
        self._plan: tuple[Trajectory, float] | None = None
        self.problem = ""
        if (lost := self._read()) and not getattr(joints, "problem", ""):
            raise InputError(lost)
        self.commanded |= self.positions
        self.positions = {}  # motion starts from two readings of its own

    def advance(self, t: float) -> None:
        lost, problem = self._read(), str(getattr(self._joints, "problem", "") or "")
        if problem != self.problem:
            logging.warning("%s", problem or "the robot is ready again")
            self._health.report("robot", problem, "not_ready", error=True, quiet=True)
            self.problem = problem
        waits = lost and not problem and f"{lost}, so the head waits"
        self._health.report("joints", waits, "joints_unreported")
        if lost or problem:
            self._plan = None
            self.commanded |= self.positions
        if self._read_at is not None and t - self._read_at > SLOWEST_TICK:
            warn_once("a tick was late, which slows the head: read() and write() must not block")
        self._read_at = t

    def _read(self) -> str:
        """Takes the positions that can be believed, and says which cannot."""
        measured, joints = self._joints.read(), self._head.joints
        self.positions = {
            name: float(at)
            for name, joint in joints.items()
            if isinstance(at := measured.get(name, math.nan), Real)
            and joint.stops[0] - math.pi <= at <= joint.stops[1] + math.pi
        }
        lost = ", ".join(name for name in joints if name not in self.positions)
        return lost and f"the servos' read() gives no position for {lost} that could be in radians"

    def command(self, trajectory: Trajectory, t: float) -> None:
        self.commanded, self._plan = trajectory.next_positions(t), (trajectory, t)
        self._joints.write(dict(self.commanded))

    def coast(self, t: float, tick: float) -> None:
        """Go on along the last command, which ends at rest, as a controller would.

        One repeated reading withholds a command, and servos that stood still for it would jerk.
        """
        if self._plan:
            plan, sent = self._plan
            ahead = plan.sample(t + tick - (plan.stamp or sent), plan.points[0])
            positions = dict(zip(plan.joints, ahead.positions, strict=True))
            if positions != self.commanded:
                self.commanded = positions
                self._joints.write(dict(positions))


class ServoBody:
    """The servo driver, which keeps the machine's own time."""

    def __init__(self, head: Head, params: ServoDriverNodeParams, health: Health) -> None:
        self._driver = load_driver(head, params)
        self._head, self._params, self._health = head, params, health
        self.positions: dict[str, float] = {}
        self.commanded = dict(head.rest)
        self._troubles: dict[str, Problem] = {}
        self._offset: float | None = None

    def advance(self, t: float) -> None:
        if self._offset is None:
            self._offset = time.monotonic() - t
        self._driver.step(t + self._offset)
        before, self._troubles = self._troubles, self._driver.troubles()
        for key, trouble in self._troubles.items():
            if trouble.words != before.get(key, Problem()).words:
                logging.warning("%s", trouble or f"{key} works again")
                self._health.report(key, trouble, error=True, quiet=True)
        self.positions = self._driver.estimated() | self._driver.measured()

    def command(self, trajectory: Trajectory, t: float) -> None:
        assert self._offset is not None
        self.commanded = trajectory.next_positions(t)
        shifted = replace(trajectory, stamp=trajectory.stamp and trajectory.stamp + self._offset)
        for topic, joints in self._head.controllers.items():
            self._driver.command(topic, shifted.only(joints), t + self._offset)

    def configure(self, params: ServoDriverNodeParams) -> None:
        self._params = params
        self._driver.configure(params)

    def check_health(self) -> None:
        report_servos(self._driver, self._health)

    def close(self) -> None:
        park_and_close(self._driver, self._params)
