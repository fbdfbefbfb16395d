"""The course of `icu calibrate`: the buses, then each joint, saving after every one."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.hardware.buses.bus import Bus, BusError, BusStartingError, ServoError
from icu_gaze.hardware.buses.opening import make_bus
from icu_gaze.hardware.buses.serial_port import usb_ports
from icu_gaze.hardware.calibration.measuring import measure
from icu_gaze.hardware.calibration.posing import HORN_OFF, ByHand, ByNudges
from icu_gaze.hardware.calibration.questions import Terminal
from icu_gaze.hardware.kinds import FIRMATA, KINDS, MAESTRO, PWM
from icu_gaze.hardware.servo_file import ADDRESSES, BAUDS, I2C_PORT, Calibration, Servo, Wiring
from icu_gaze.head.model import Head

NEW, NONE = "new", "none"
POLL = 0.01  # seconds


class CalibrationDialogue:
    """The questions that `icu calibrate` asks, in their order."""

    def __init__(
        self, head: Head, found: Calibration, terminal: Terminal, save: Callable[[str], None]
    ) -> None:
        self.calibration = found
        self._head, self._terminal, self._save = head, terminal, save
        self._open: dict[str, Bus] = {}
        self._last_bus = next(iter(found.buses), NEW)
        self._to_do: list[str] = []
        self._planned: dict[str, tuple[str, int]] = {}
        """The bus and the channel of each joint that was named with a new board."""

    def run(self, joints: Sequence[str]) -> None:
        try:
            for count, name in enumerate(joints, 1):
                self._terminal.say(f"\n{name} ({count} of {len(joints)})")
                self._to_do = [each for each in joints[count - 1 :] if each not in self._planned]
                while not self._try(name):
                    pass
        finally:
            self._close()

    def _try(self, name: str) -> bool:
        before, servos = self.calibration.joints.get(name), dict(self.calibration.joints)
        try:
            bus = (
                self._planned[name][0] if name in self._planned else self._choose_bus(name, before)
            )
            if bus == NONE:
                servos.pop(name, None)
            else:
                servos[name] = self._measure(name, bus, before)
        except (BusError, ServoError) as error:
            subject = "The servo " if isinstance(error, ServoError) else ""
            self._terminal.say(f"  {subject}{error}\n  Once more; Ctrl-C stops.")
            self._planned.pop(name, None)
            self._close()
            return False
        self._keep(replace(self.calibration, joints=servos))
        return True

    def _choose_bus(self, name: str, before: Servo | None) -> str:
        options = [*self.calibration.buses, NEW]
        if self._head.joints[name].part == "face":
            options.append(NONE)
        default = before.bus if before else self._last_bus
        bus = NEW if options == [NEW] else self._terminal.choice("  Its bus", options, default)
        if bus == NEW:
            bus = self._add_bus()
            if not self._open[bus].measures and len(self._to_do) > 1:
                self._plan(bus)
        if bus != NONE:
            self._last_bus = bus
        return bus

    def _add_bus(self) -> str:
        wiring, buses = self._ask_wiring(), self.calibration.buses
        for name, other in buses.items():
            if other.place == wiring.place:
                raise BusError(f"{wiring.place} is already the bus '{name}'")
        names = (wiring.type if n == 1 else f"{wiring.type}_{n}" for n in range(1, len(buses) + 2))
        name = next(name for name in names if name not in buses)
        bus = self._connect(name, wiring)
        if bus.measures:
            self._terminal.say("  Looking for servos...")
            if not (found := bus.scan()):
                raise BusError(f"no {wiring.type} answers: check the power, and try another baud")
            self._terminal.say(f"  Found the ids {', '.join(map(str, found))}.")
            bus.identify(found[0])
        self._keep(replace(self.calibration, buses={**buses, name: wiring}))
        return name

    def _plan(self, bus: str) -> None:
        """One question for all of a board's servos. The joint at hand is on it."""
        joints, free = self._to_do, [str(each) for each in self._open[bus].scan()]
        usual = " ".join([*free, *"-" * len(joints)][: len(joints)])
        self._terminal.say(f"  Each servo will jump to mid-travel in its turn: {HORN_OFF}.")
        while True:
            question = f"  The {self._channel_word(bus)}s of {', '.join(joints)}"
            words = self._terminal.text(question, usual).replace(",", " ").split()
            given = {joint: word for joint, word in zip(joints, words, strict=False) if word != "-"}
            is_whole = len(words) == len(joints) and joints[0] in given
            if is_whole and len({*given.values()} & {*free}) == len(given):
                self._planned |= {joint: (bus, int(word)) for joint, word in given.items()}
                return
            self._terminal.say(
                f"  Type {len(joints)} different ones, from {free[0]} to {free[-1]}, "
                "with - for a later joint that is not on this board."
            )

    def _channel_word(self, bus: str) -> str:
        is_arduino = self.calibration.buses[bus].type == FIRMATA
        return "id" if self._open[bus].measures else "pin" if is_arduino else "channel"

    def _ask_wiring(self) -> Wiring:
        terminal = self._terminal
        kind = terminal.choice("  The type of servo or board", list(KINDS))
        if kind == PWM:
            port = terminal.text("  Its I2C port", "/dev/i2c-1")
            if not I2C_PORT.search(port):
                raise BusError(f"an I2C port is like /dev/i2c-1, not '{port}'")
            address = terminal.number("  Its address, such as 0x40", Wiring.address, *ADDRESSES)
            return Wiring(kind, port, address=int(address))
        # These names survive a replug, where ttyUSB0 may come back as ttyUSB1.
        ports = sorted(Path("/dev/serial/by-id").glob("*")) or usb_ports()
        is_board = kind in (FIRMATA, MAESTRO)
        usual = next(iter(ports), "/dev/ttyACM0" if is_board else "/dev/ttyUSB0")
        port = terminal.text("  Its serial port", str(usual))
        if is_board:
            return Wiring(kind, port)
        factory = 57600 if kind in ("dynamixel_x", "dynamixel_mx") else KINDS[kind].baud
        return Wiring(kind, port, int(terminal.number("  Its baud rate", factory, *BAUDS)))

    def _measure(self, name: str, bus_name: str, before: Servo | None) -> Servo:
        wiring, terminal = self.calibration.buses[bus_name], self._terminal
        bus, (low, high) = self._connect(bus_name, wiring), wiring.kind.ids
        taken = {
            servo.id: joint
            for joint, servo in self.calibration.joints.items()
            if servo.bus == bus_name and joint != name
        }
        ids = range(1, high + 1) if bus.measures else bus.scan()
        free = next((n for n in ids if n not in taken), low)
        if is_planned := name in self._planned:
            servo = self._planned[name][1]
        else:
            question = f"  Its {self._channel_word(bus_name)}"
            servo = int(terminal.number(question, before.id if before else free, low, high))
        if servo in taken:
            raise ServoError(f"{servo} already moves {taken[servo]}")
        same = before if before and (before.bus, before.id) == (bus_name, servo) else None
        known = (same.park or same.centre) if same else None
        poser: ByHand | ByNudges = (
            ByHand(bus, servo, terminal)
            if bus.measures
            else ByNudges(bus, servo, terminal, known, is_warned=is_planned)
        )
        alike = {j: self.calibration.joints[j] for j in taken.values()}
        try:
            return measure(self._head, name, (bus_name, servo), wiring.kind, poser, terminal, alike)
        finally:
            if not self._head.bears_weight(name, self._head.rest):
                with suppress(InputError):
                    bus.release(servo)

    def _connect(self, name: str, wiring: Wiring) -> Bus:
        if name not in self._open:
            if wiring.type == FIRMATA:
                self._terminal.say("  Waiting for the Arduino to start...")
            self._open[name] = make_bus(wiring)
            while not _opens(self._open[name]):
                time.sleep(POLL)
        return self._open[name]

    def _keep(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self._save(calibration.text())

    def _close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()


def _opens(bus: Bus) -> bool:
    with suppress(BusStartingError):
        bus.open()
        return True
    return False
