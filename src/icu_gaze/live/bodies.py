"""Simulated servos and real ones, behind the one interface that the runner steps."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from icu_gaze.core.errors import located
from icu_gaze.hardware.driver import Driver, ServoDriverNodeParams
from icu_gaze.hardware.parking import park_and_close
from icu_gaze.hardware.servo_file import load_calibration
from icu_gaze.head.model import Head
from icu_gaze.head.trajectory import Trajectory
from icu_gaze.sim.servos import ServoParams, Servos


class AnyBody(Protocol):
    """Whatever follows the trajectories."""

    def step(self, t: float) -> Mapping[str, float]:
        """Move on to `t`. Returns the joints whose positions are known."""

    def command(self, trajectory: Trajectory, t: float) -> None: ...

    def close(self) -> None: ...


class SimulatedBody:
    """The simulator's servos."""

    def __init__(self, head: Head, params: ServoParams) -> None:
        self._servos = Servos(head, params)
        self.command = self._servos.command

    def step(self, t: float) -> Mapping[str, float]:
        self._servos.advance(t)
        return dict(self._servos.positions)

    def close(self) -> None:
        pass


class RealBody:
    """The servo driver, which keeps the machine's own time."""

    def __init__(self, head: Head, params: ServoDriverNodeParams) -> None:
        calibration = load_calibration(params.servos)
        with located(params.servos):
            self._driver = Driver(head, calibration)
        self._driver.configure(params)
        self._head, self._params = head, params
        self._troubles: dict[str, str] = {}
        self._offset: float | None = None

    def step(self, t: float) -> Mapping[str, float]:
        if self._offset is None:
            self._offset = time.monotonic() - t
        self._driver.step(t + self._offset)
        before, self._troubles = self._troubles, self._driver.troubles()
        for key, trouble in self._troubles.items():
            if trouble != before.get(key, ""):
                logging.warning("%s", trouble or f"{key} works again")
        return self._driver.estimated() | self._driver.measured()

    def command(self, trajectory: Trajectory, t: float) -> None:
        assert self._offset is not None
        shifted = replace(trajectory, stamp=trajectory.stamp and trajectory.stamp + self._offset)
        for topic, joints in self._head.controllers.items():
            self._driver.command(topic, shifted.only(joints), t + self._offset)

    def close(self) -> None:
        park_and_close(self._driver, self._params)
