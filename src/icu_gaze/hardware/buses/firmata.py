"""Hobby servos on an Arduino that runs StandardFirmata.

Opening the port resets most Arduinos. Their servos then go limp until we attach them again.

Goals go as whole degrees, because the Uno R4 and the nRF52 and STM32 cores take any microseconds
for 180 degrees, and Firmata does not tell which core it runs on. Attaching with a narrower range
would give finer steps, but the nRF52 ignores that range, and others overflow it.
"""

import math
import time
from collections.abc import Mapping, Sequence

from icu_gaze.hardware.buses.bus import BusError, BusStartingError, ServoError, ServoStatus, library
from icu_gaze.hardware.buses.serial_port import SerialPort
from icu_gaze.hardware.kinds import FIRMATA, KINDS
from icu_gaze.hardware.servo_file import Wiring

BOOTLOADER = 2.0  # seconds in which a byte from us could be taken for an upload
START_UP = 8.0  # seconds; after the bootloader, Firmata blinks its version for three
REPEAT = 1.0  # seconds between questions to a board that has not answered
BATCH = 8  # questions that fit in its buffer of 64 bytes
MEGA_PINS = 50
MOST_SERVOS = {False: 12, True: 48}  # for a Mega or not; one more corrupts the firmware's memory
SHORTEST, LONGEST = KINDS[FIRMATA].ends  # microseconds
DEGREES = 180  # between those two


class FirmataBus:
    """A `Bus` of hobby servos, each known by its pin. Nothing here waits for an answer."""

    measures = False
    step = (LONGEST - SHORTEST) / DEGREES

    def __init__(self, wiring: Wiring) -> None:
        library("pyfirmata2", "pyfirmata2")
        from icu_gaze.hardware.buses.firmata_client import FirmataClient

        self._wiring, self._port = wiring, SerialPort(wiring)
        self._new_client, self._client = FirmataClient, FirmataClient()
        self._pulses: dict[int, float] = {}
        self._attached: set[int] = set()
        self._released: set[int] = set()
        """Those that are attached only because the board is full."""
        self._asked: dict[int, float] = {}
        """When each pin was asked what it has not yet answered."""
        self._opened_at = self._probed_at = -math.inf

    def open(self) -> None:
        if not self._port.is_open:
            self._port.open()
            self._port.stay_ready()
            self._client, self._asked = self._new_client(), {}
            self._opened_at, self._probed_at = time.monotonic(), -math.inf
        client, port = self._client, self._wiring.port
        client.receive(self._port.read())
        unknown = [pin for pin in client.servo_pins if pin not in client.pulses]
        if unknown or not client.digital:
            self._probe(unknown)
            raise BusStartingError(f"the Arduino on {port} is starting")
        if not client.servo_pins:
            raise BusError(f"the Firmata on {port} drives no servos: upload StandardFirmata")
        # A board that was not reset still holds what the last program sent.
        self._pulses = {
            pin: min(SHORTEST + value * self.step if value < SHORTEST else value, LONGEST)
            for pin, value in client.pulses.items()
            if value is not None
        }
        self._attached, self._released, self._asked = set(self._pulses), set(), {}

    def close(self) -> None:
        self._port.close()

    def scan(self) -> list[int]:
        return self._client.servo_pins

    def identify(self, servo: int) -> tuple[float, float]:
        if servo not in (pins := self.scan()):
            raise ServoError(f"is on no servo pin: this board has {pins[0]} to {pins[-1]}")
        return self._wiring.kind.ends

    def positions(self, servos: Sequence[int]) -> dict[int, float]:
        return {servo: self._pulses[servo] for servo in servos if servo in self._pulses}

    def status(self, servo: int) -> ServoStatus:
        """Judges the answers that have come, and asks about this pin for the next time."""
        client, port, now = self._client, self._wiring.port, time.monotonic()
        client.receive(self._port.read())
        for pin in self._asked.keys() & client.pulses.keys():
            self._asked.pop(pin)
            if client.pulses[pin] is None and pin in self._attached:
                raise BusError(f"the Arduino on {port} restarted: give the servos their own supply")
        if now - min(self._asked.values(), default=now) > self._wiring.timeout:
            raise BusError(f"the Arduino on {port} stopped answering: check its cable and supply")
        if servo in self._attached:
            self._asked.setdefault(servo, now)
            client.pulses.pop(servo, None)
            client.ask_pulse(servo)
            self._flush()
        return ServoStatus()

    def hold(self, servo: int, position: float) -> None:
        if not self._attached:
            self._client.reset()  # nothing else clears the firmware's count of servos
        if servo not in self._attached:
            if self._is_full():
                raise ServoError(f"is one too many: this board drives {len(self._attached)}")
            self._client.attach(servo, self._degrees(position), self._wiring.kind.ends)
            self._attached.add(servo)
        self._released.discard(servo)
        self.move({servo: position})

    def move(self, goals: Mapping[int, float]) -> None:
        for pin, pulse in goals.items():
            self._client.digital[pin].write(self._degrees(pulse))
            self._pulses[pin] = pulse
        self._flush()

    def release(self, servo: int) -> None:
        """Once full, a board attaches nothing until it is reset, so it lets go of all or none."""
        self._released |= {servo} & self._attached
        if self._released == self._attached or not self._is_full():
            self._attached -= self._released
            while self._released:
                self._client.detach(self._released.pop())
            self._flush()

    def _is_full(self) -> bool:
        return len(self._attached) >= MOST_SERVOS[len(self._client.digital) > MEGA_PINS]

    def _probe(self, unknown: list[int]) -> None:
        """Ask for the pins, and then for what each is doing."""
        client, now = self._client, time.monotonic()
        if now - self._opened_at > START_UP:
            raise BusError(
                f"no Firmata answers on {self._wiring.port} at {self._wiring.baud} baud: "
                "check the port, and upload StandardFirmata from the Arduino IDE's examples"
            )
        if not client.firmware and now - self._opened_at < BOOTLOADER:
            return
        overdue = now - self._probed_at > REPEAT
        if overdue or (unknown and unknown[0] not in self._asked):
            self._probed_at, self._asked = now, dict.fromkeys(unknown[:BATCH], now)
            for pin in self._asked:
                client.ask_pulse(pin)
            if not unknown:
                client.ask_capabilities()
            self._flush()

    def _degrees(self, pulse: float) -> int:
        return min(max(round((pulse - SHORTEST) / self.step), 0), DEGREES)

    def _flush(self) -> None:
        if data := self._client.to_send():
            self._port.write(data)
