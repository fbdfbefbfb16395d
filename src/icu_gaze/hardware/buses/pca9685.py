"""Hobby servos on a PCA9685.

They report nothing, but the chip outlives us, so its registers say where they were last sent.
"""

import fcntl
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from icu_gaze.hardware.buses.bus import BusError, ServoStatus, library
from icu_gaze.hardware.servo_file import I2C_PORT, Wiring

PACKAGES = "adafruit-circuitpython-pca9685 adafruit-extended-bus"
CLOCK = 25.0  # MHz
COUNTS = 4096  # in a period
FULL = 0x1000  # in a channel's OFF register, it silences the channel and leaves the count
RESTART, AUTO_INCREMENT, ASLEEP = 0x80, 0x20, 0x10


class PwmBus:
    """A `Bus` of hobby servos on one PCA9685 board."""

    measures = False

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._i2c = library("adafruit_extended_bus", PACKAGES).ExtendedI2C
        self._make = library("adafruit_pca9685", PACKAGES).PCA9685
        self._divider = round(CLOCK * 1e6 / COUNTS / wiring.frequency)
        self.step = self._divider / CLOCK
        self._chip: Any = None
        self._opened = ExitStack()
        self._pulses: dict[int, float] = {}
        self._sent: dict[int, int] = {}

    def open(self) -> None:
        with self._errors():
            self._lock()
            number = I2C_PORT.findall(self._wiring.port)[0]
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # that Linux sets the bus's speed itself
                i2c = self._i2c(int(number))
            self._opened.callback(i2c.deinit)
            self._chip = chip = self._make(i2c, address=self._wiring.address)
            chip.mode1_reg = RESTART | AUTO_INCREMENT  # the library has just cleared both
            divider, self._sent = chip.prescale_reg + 1, {}
            self._pulses = dict(self._held_pulses(divider / CLOCK))
            # Setting the frequency cuts a pulse short, which a servo takes for a command.
            if divider != self._divider:
                for channel in self._pulses:
                    self.release(channel)
                chip.frequency = CLOCK * 1e6 / COUNTS / self._divider

    def close(self) -> None:
        self._opened.close()

    def scan(self) -> list[int]:
        return list(range(self._wiring.kind.ids[1] + 1))

    def identify(self, servo: int) -> tuple[float, float]:
        return self._wiring.kind.ends

    def positions(self, servos: Sequence[int]) -> dict[int, float]:
        return {servo: self._pulses[servo] for servo in servos if servo in self._pulses}

    def status(self, servo: int) -> ServoStatus:
        with self._errors():
            if self._chip.mode1_reg & ASLEEP:
                raise BusError(f"the PCA9685 on {self._wiring.place} lost power")
        return ServoStatus()

    def hold(self, servo: int, position: float) -> None:
        self.move({servo: position})

    def move(self, goals: Mapping[int, float]) -> None:
        for channel, pulse in goals.items():
            self._send(channel, round(pulse / self.step))
            self._pulses[channel] = pulse

    def release(self, servo: int) -> None:
        self._send(servo, FULL | round(self._pulses.get(servo, 0) / self.step))

    def _send(self, channel: int, off: int) -> None:
        if self._sent.get(channel) != off:
            with self._errors():
                self._chip.pwm_regs[channel] = (0, off)
            self._sent[channel] = off

    def _held_pulses(self, step: float) -> Iterator[tuple[int, float]]:
        low, high = self._wiring.kind.ends
        for channel in self.scan():
            on, off = self._chip.pwm_regs[channel]
            pulse = (off - on) % COUNTS * step
            if not on & FULL and low - step <= pulse <= high + step:
                yield channel, min(max(pulse, low), high)

    def _lock(self) -> None:
        """I2C lets two programs drive one chip, so claim its address."""
        port = self._wiring.port
        try:
            device = self._opened.enter_context(Path(port).open("r+b", buffering=0))  # noqa: SIM115
            fcntl.lockf(device, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, self._wiring.address)
        except FileNotFoundError:
            raise BusError(f"there is no {port}: is I2C turned on?") from None
        except PermissionError:
            raise BusError(f"may not open {port}: join its group, usually i2c") from None
        except BlockingIOError:
            raise BusError(f"another program drives the PCA9685 on {self._wiring.place}") from None

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except BusError:
            raise
        except (OSError, RuntimeError, ValueError):
            place = self._wiring.place
            raise BusError(f"no PCA9685 answers on {place}: check its wires and address") from None
