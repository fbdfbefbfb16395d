"""Hobby servos on a Pololu Maestro, by its compact protocol on the USB command port."""

from collections.abc import Mapping, Sequence

from icu_gaze.hardware.buses.bus import BusError, ServoError, ServoStatus
from icu_gaze.hardware.buses.serial_port import SerialPort
from icu_gaze.hardware.servo_file import Wiring

SET_TARGET, GET_POSITION, GET_ERRORS = 0x84, 0x90, 0xA1
PROTOCOL_ERROR, ALL_ERRORS = 0x10, 0x1FF
OFF = 0  # the target that stops the pulses


class MaestroBus:
    """A `Bus` of hobby servos on one Maestro. It tells which pulse it sends, but no more."""

    measures = False
    step = 0.25

    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._port = wiring, SerialPort(wiring)
        self._pulses: dict[int, float] = {}
        self._sent: dict[int, int] = {}
        self._absent: set[int] = set()

    def open(self) -> None:
        self._port.open()
        self._sent, self._absent = {}, set()
        errors = self._ask(GET_ERRORS)
        if errors is None or errors > ALL_ERRORS:
            raise BusError(
                f"no Maestro answers on {self._wiring.port}: name the first of its two ports, "
                "and choose the serial mode USB Dual Port in Pololu's Control Center"
            )

    def close(self) -> None:
        self._port.close()

    def scan(self) -> list[int]:
        """Not by asking: a channel that it lacks is an error, which turns every servo off."""
        return list(range(self._wiring.kind.ids[1] + 1))

    def identify(self, servo: int) -> tuple[float, float]:
        if servo not in self._absent and self._read(servo) is None:
            if not (self._ask(GET_ERRORS) or 0) & PROTOCOL_ERROR:
                raise self._silence()
            self._absent.add(servo)
        if servo in self._absent:
            raise ServoError("is on a channel that this Maestro lacks: they count from 0")
        return self._wiring.kind.ends

    def positions(self, servos: Sequence[int]) -> dict[int, float]:
        return {servo: self._pulses[servo] for servo in servos if servo in self._pulses}

    def status(self, servo: int) -> ServoStatus:
        if (quarters := self._read(servo)) is None:
            raise self._silence()
        if quarters == OFF and self._sent.get(servo):
            self._ask(GET_ERRORS)  # which puts out its red light
        return ServoStatus(powered=quarters != OFF)

    def hold(self, servo: int, position: float) -> None:
        self._sent.pop(servo, None)
        self.move({servo: position})

    def move(self, goals: Mapping[int, float]) -> None:
        self._send({channel: round(pulse / self.step) for channel, pulse in goals.items()})
        self._pulses.update(goals)

    def release(self, servo: int) -> None:
        if servo not in self._absent:
            self._send({servo: OFF})

    def _send(self, targets: Mapping[int, int]) -> None:
        new = {channel: to for channel, to in targets.items() if self._sent.get(channel) != to}
        if new:
            commands = (bytes([SET_TARGET, n, to & 0x7F, to >> 7]) for n, to in new.items())
            self._port.write(b"".join(commands))
            self._sent.update(new)

    def _read(self, channel: int) -> int | None:
        """The pulse in quarters of a microsecond, within the limits that are set in the board."""
        quarters, (low, high) = self._ask(GET_POSITION, channel), self._wiring.kind.ends
        if quarters and low <= quarters * self.step <= high:
            self._pulses[channel] = quarters * self.step
        elif quarters == OFF:
            self._pulses.pop(channel, None)
        return quarters

    def _ask(self, *command: int) -> int | None:
        self._port.read()  # a late answer would be taken for this one's
        self._port.write(bytes(command))
        answer = self._port.read(2)
        return int.from_bytes(answer, "little") if len(answer) == 2 else None

    def _silence(self) -> BusError:
        return BusError(f"the Maestro on {self._wiring.port} stopped answering: check its cable")
