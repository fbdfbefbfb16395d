"""What the driver and `icu calibrate` need of a bus of servos."""

import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from icu_gaze.core.errors import InputError
from icu_gaze.core.problems import Problem


class BusError(InputError):
    """The whole bus is out of reach, until it is opened again."""


class BusStartingError(BusError):
    """The board is still starting. Call `open` again soon, without closing it."""


class ServoError(InputError):
    """One servo does not answer, or cannot be driven as it is set up."""


class ServoStatus(NamedTuple):
    """What one servo reports of its power, heat and faults."""

    powered: bool = True
    temperature: float | None = None
    """In degrees Celsius."""
    alarms: tuple[Problem, ...] = ()
    """Those that the servo raised, and for which it should rest."""
    bad_voltage: bool = False
    acceleration: float = math.inf
    """The limit that is set in the servo itself, in rad/s² of its shaft."""
    latency: float = 0.0
    """The seconds for which its adapter holds back each answer."""

    @property
    def fault(self) -> str:
        return " and ".join(alarm.words for alarm in self.alarms)


class Bus(Protocol):
    """A bus of servos. Positions are in their own units, and any call may raise `BusError`."""

    measures: bool
    """False if a position is only the servo's last command."""
    step: float
    """A goal is rounded to a whole number of these from its kind's `origin`."""

    def open(self) -> None: ...

    def close(self) -> None: ...

    def scan(self) -> list[int]: ...

    def identify(self, servo: int) -> tuple[float, float]:
        """The limits set in the servo itself. Nothing may be written to it until this passes."""

    def positions(self, servos: Sequence[int]) -> Mapping[int, float]:
        """Of those servos for which one is known. A board that lost its pulses knows none."""

    def status(self, servo: int) -> ServoStatus: ...

    def hold(self, servo: int, position: float) -> None:
        """Turn the servo on, with this as its goal."""

    def move(self, goals: Mapping[int, float]) -> None:
        """Only for servos that are on: a goal would wake most of the others."""

    def release(self, servo: int) -> None: ...


def library(module: str, packages: str) -> Any:
    try:
        return import_module(module)
    except (ImportError, NotImplementedError, RuntimeError) as error:
        # Our own extras would put ROS wheels over a real ROS 2, so name the libraries alone.
        raise InputError(f"cannot import {module} ({error}): pip install {packages}") from None
