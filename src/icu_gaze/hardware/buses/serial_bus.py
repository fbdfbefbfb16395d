"""Dynamixel and Feetech servos, through rustypot. Only registers in RAM are ever written."""

import math
import os
import sys
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from icu_gaze.core.errors import InputError
from icu_gaze.core.problems import Problem
from icu_gaze.hardware.buses.bus import BusError, ServoError, ServoStatus, library
from icu_gaze.hardware.buses.usb_latency import shorten_latency
from icu_gaze.hardware.servo_file import Wiring

PACKAGE = '"rustypot>=1.16"'
SCAN_GAP = 20  # ids; a scan ends after so many that are unused
VOLTAGE = 0x01
# The same bits in every family.
ALARMS = {0x04: Problem("overheated", "overheating"), 0x20: Problem("jammed", "overload")}
ENCODER = Problem("servo_fault", "an encoder fault")
X_ALARMS = {**ALARMS, 0x08: ENCODER, 0x10: Problem("servo_fault", "an electrical fault")}
# From an AX or MX, these two bits only complain of a bad instruction.
FEETECH_ALARMS = {**ALARMS, 0x02: ENCODER, 0x08: Problem("servo_fault", "overcurrent")}
OLD_LIMITS = ("cw_angle_limit", "ccw_angle_limit")
TIMED_PROFILE = 0x04  # a bit of an X servo's drive mode
SMALL_TURN = 0.1  # rad

_Reader = Callable[[str], int]


def _x_acceleration(read: _Reader) -> float:
    """Without a profile velocity, which in a timed profile is milliseconds, there is no profile."""
    velocity, acceleration = read("profile_velocity"), read("profile_acceleration")
    if velocity and read("drive_mode") & TIMED_PROFILE:
        return SMALL_TURN / (velocity / 2000) ** 2
    return acceleration * 214.577 * math.tau / 3600 if velocity else 0.0


def _mx_acceleration(read: _Reader) -> float:
    return math.radians(8.583) * read("goal_acceleration")


def _sts_acceleration(read: _Reader) -> float:
    """The factory's limit has no stated unit, and is taken to count as the user's does."""
    limits = read("acceleration"), read("maximum_acceleration")
    return math.radians(8.7) * min(filter(None, limits), default=0)


class _Family(NamedTuple):
    controller: str
    models: Container[int]
    limits: tuple[str, str] = ("min_position_limit", "max_position_limit")
    position_modes: tuple[int, ...] = ()
    reads_together: bool = False
    alarms: Mapping[int, Problem] = ALARMS
    acceleration: Callable[[_Reader], float] = lambda _: 0.0
    """Reads the servo's own limit in rad/s², or 0 if it has none."""


# Feetech's model number holds the series in one byte. The three lone numbers are MX 2.0 firmware.
# An X servo's other position modes keep whole turns, and would unwind them at the first goal.
FAMILIES = {
    "dynamixel_x": _Family(
        "Xl330",
        {30, 311, 321, *range(1000, 1400)},
        position_modes=(3,),
        reads_together=True,
        alarms=X_ALARMS,
        acceleration=_x_acceleration,
    ),
    "dynamixel_mx": _Family("Mx", {29, 310, 320, 360}, OLD_LIMITS, acceleration=_mx_acceleration),
    "dynamixel_ax": _Family("Ax", {12, 18, 300}, OLD_LIMITS),
    "feetech_sts": _Family(
        "Sts3215",
        {model << 8 | series for model in range(256) for series in (8, 9)},
        position_modes=(0,),
        reads_together=True,
        alarms=FEETECH_ALARMS,
        acceleration=_sts_acceleration,
    ),
    "feetech_scs": _Family("Scs0009", range(5 << 8, 6 << 8), alarms=FEETECH_ALARMS),
}


class SerialBus:
    """A `Bus` of Dynamixel or Feetech servos on one serial port."""

    measures = True
    step = 1.0

    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._family = wiring, FAMILIES[wiring.type]
        self._is_x = wiring.type == "dynamixel_x"
        rustypot = library("rustypot", PACKAGE)
        self._make = getattr(rustypot, f"{self._family.controller}PyController", None)
        if not hasattr(self._make, "read_register_with_error"):
            raise InputError(f"this rustypot is too old: pip install {PACKAGE}")
        self._port: Any = None
        self._device = 0
        self._latency = 0.0
        self._accelerations: dict[int, float] = {}

    def open(self) -> None:
        wiring = self._wiring
        self._device = self._plugged_in()
        if sys.platform != "win32" and not os.access(wiring.port, os.R_OK | os.W_OK):
            raise BusError(f"may not open {wiring.port}: join its group, usually dialout")
        self._latency = shorten_latency(wiring.port)  # first, as rustypot keeps the port to itself
        assert self._make is not None
        try:
            self._port = self._make(wiring.port, wiring.baud, wiring.timeout)
        except (OSError, RuntimeError) as error:
            raise BusError(f"cannot open {wiring.port} ({error}): is it in use?") from None

    def close(self) -> None:
        if self._port is not None:
            self._port.close()
        self._port = None

    def scan(self) -> list[int]:
        """rustypot's own scan is too hurried for an adapter that holds answers back for 16 ms."""
        found: list[int] = []
        for servo in range(self._wiring.kind.ids[1] + 1):
            if found and servo > found[-1] + SCAN_GAP:
                break
            with suppress(ServoError):
                self._read(servo, "model_number")
                found.append(servo)
        return found

    def identify(self, servo: int) -> tuple[float, float]:
        # In another family's table, the addresses that we write may lie in EEPROM.
        if (model := self._read(servo, "model_number")) not in self._family.models:
            raise ServoError(f"is model {model}, which is no {self._wiring.type}")
        low, high = (self._read(servo, name) for name in self._family.limits)
        modes = self._family.position_modes
        if low >= high or (modes and self._read(servo, "operating_mode") not in modes):
            raise ServoError("is not in plain position mode: set that with its maker's tool")
        with suppress(ServoError):  # older firmware may lack the register
            self._accelerations[servo] = self._family.acceleration(partial(self._read, servo))
        return low, high

    def positions(self, servos: Sequence[int]) -> dict[int, float]:
        found: dict[int, float] = {}
        if self._family.reads_together and len(servos) > 1:
            with suppress(ServoError):  # one silent servo fails them all
                answers = self._call("sync_read_register", list(servos), "present_position")
                found = dict(zip(servos, answers, strict=True))
        for servo in servos if not found else ():
            with suppress(ServoError):
                found[servo] = self._read(servo, "present_position")
        # While it is off, an X servo counts whole turns too. It forgets them when turned on.
        return {servo: at % 4096 for servo, at in found.items()} if self._is_x else found

    def status(self, servo: int) -> ServoStatus:
        temperature, flags = self._call("read_register_with_error", servo, "present_temperature")
        if self._is_x and flags:
            flags = self._read(servo, "hardware_error_status")
        alarms = tuple(alarm for bit, alarm in self._family.alarms.items() if flags & bit)
        powered = bool(self._read(servo, "torque_enable"))
        acceleration = self._accelerations.get(servo) or math.inf
        bad_voltage = bool(flags & VOLTAGE)
        return ServoStatus(powered, temperature, alarms, bad_voltage, acceleration, self._latency)

    def hold(self, servo: int, position: float) -> None:
        status = self.status(servo)
        if self._is_x and status.alarms:
            self._call("reboot", servo)  # nothing else ends an alarm
            raise ServoError("is restarting after an alarm")
        if ENCODER in status.alarms:  # it would chase its goal blindly
            raise ServoError(f"reports {status.fault}, so it stays off")
        # The goal goes first, or the servo would dart to the last one that it had.
        self.move({servo: position})
        if self._read(servo, "goal_position") != round(position) and not self._is_x:
            raise ServoError("does not take a goal")
        if self._family.limits == OLD_LIMITS and not self._read(servo, "torque_limit"):
            self._write("torque_limit", {servo: self._read(servo, "max_torque")})  # after an alarm
        self._write("torque_enable", {servo: 1})
        if self._is_x and (status := self.status(servo)).bad_voltage and not status.powered:
            self._call("reboot", servo)  # it is set to shut down for its voltage too
            raise ServoError("is restarting after its supply was out of range")

    def move(self, goals: Mapping[int, float]) -> None:
        self._write("goal_position", {servo: round(goal) for servo, goal in goals.items()})

    def release(self, servo: int) -> None:
        self._write("torque_enable", {servo: 0})

    def _read(self, servo: int, register: str) -> int:
        return int(self._call("read_register", servo, register))

    def _write(self, register: str, values: Mapping[int, int]) -> None:
        """A sync write is never answered, so it works at any status return level."""
        try:
            if values:
                self._call("sync_write_register", list(values), register, list(values.values()))
        except ServoError:
            raise BusError(f"cannot write to {self._wiring.port}") from None

    def _call(self, method: str, *arguments: object) -> Any:
        try:
            return getattr(self._port, method)(*arguments)
        except BaseException as error:
            # Noise on the line can make rustypot panic, which is no `Exception`.
            if type(error).__name__ == "PanicException":
                raise BusError(f"garbled answers on {self._wiring.port}") from None
            if not isinstance(error, OSError | RuntimeError):
                raise
        if self._plugged_in() != self._device:
            raise BusError(f"{self._wiring.port} was unplugged")
        raise ServoError("does not answer: check its cable, power, id and baud rate")

    def _plugged_in(self) -> int:
        port = self._wiring.port
        if sys.platform == "win32":  # where a port is no file: from COM10 up, not even by name
            listed = library("serial.tools.list_ports", "pyserial").comports()
            if port.upper().removeprefix("\\\\.\\") in (each.device for each in listed):
                return 0
        else:
            with suppress(OSError):
                return Path(port).stat().st_ino
        raise BusError(f"there is no {port}: is it plugged in?")
