"""pyFirmata2's board, made fit for a loop that may not wait."""

from collections import deque
from contextlib import suppress
from typing import Any

import pyfirmata2 as firmata

LONGEST = 4096  # bytes of an unfinished message; a sketch that is no Firmata may never end one
SHORT_PINS = 16  # an analog message has room for only these
SET_PIN_VALUE = 0xF5
END_OF_PIN = 0x7F


class _Buffers:
    """Stands where the library expects its port, so that it reads only whole messages."""

    def __init__(self) -> None:
        self.incoming: deque[int] = deque()
        self.outgoing = bytearray()
        self.write = self.outgoing.extend

    def read(self) -> bytes:
        return bytes([self.incoming.popleft()])


class FirmataClient(firmata.Board):  # type: ignore[misc]
    """Writes Firmata's messages, and keeps what the board answers. The caller moves the bytes."""

    def __init__(self) -> None:
        # The library's own constructor spins for five seconds, and shares its handlers.
        self.sp, self._unfinished = _Buffers(), b""
        self._command_handlers: dict[int, Any] = {}
        self.digital: list[Any] = []
        self.servo_pins: list[int] = []
        self.pulses: dict[int, int | None] = {}
        """For each pin that has answered, what it was last sent, or None if it drives no servo."""
        self.add_cmd_handler(firmata.REPORT_FIRMWARE, self._handle_report_firmware)
        self.add_cmd_handler(firmata.CAPABILITY_RESPONSE, self._note_capabilities)
        self.add_cmd_handler(firmata.PIN_STATE_RESPONSE, self._note_pin)

    def exit(self) -> None:
        """The library calls this when it is collected, and would let every servo go."""

    def receive(self, data: bytes) -> None:
        whole, end, rest = (self._unfinished + data).rpartition(bytes([firmata.END_SYSEX]))
        self._unfinished = rest[-LONGEST:]
        self.sp.incoming.extend(whole + end)
        while self.sp.incoming:
            with suppress(IndexError, TypeError):  # noise that looked like a message
                self.iterate()

    def to_send(self) -> bytes:
        data = bytes(self.sp.outgoing)
        self.sp.outgoing.clear()
        return data

    def ask_capabilities(self) -> None:
        self.send_sysex(firmata.CAPABILITY_QUERY, [])

    def ask_pulse(self, pin: int) -> None:
        self.send_sysex(firmata.PIN_STATE_QUERY, [pin])

    def reset(self) -> None:
        self.sp.write([firmata.SYSTEM_RESET])

    def attach(self, pin: int, degrees: int, ends: tuple[int, int]) -> None:
        """A servo gets 1500 µs from being attached until its pulse is set.

        Two long answers keep the board busy while both commands arrive, so it obeys them together.
        """
        for _ in range(2):
            self.send_sysex(firmata.QUERY_FIRMWARE, [])
        self.digital[pin].value = None
        self.servo_config(pin, *ends, angle=degrees)

    def detach(self, pin: int) -> None:
        self.digital[pin].mode = firmata.OUTPUT
        self.sp.write([SET_PIN_VALUE, pin, 0])  # in the middle of a pulse, it would stay high

    def _note_capabilities(self, *data: int) -> None:
        if not self.digital:
            pins = bytes(data).split(bytes([END_OF_PIN]))[:-1][:END_OF_PIN]
            self.digital = [_ServoPin(self, pin, firmata.DIGITAL) for pin in range(len(pins))]
            self.servo_pins = [pin for pin, modes in enumerate(pins) if firmata.SERVO in modes[::2]]

    def _note_pin(self, pin: int, mode: int, *state: int) -> None:
        value = sum(part << 7 * place for place, part in enumerate(state))
        self.pulses[pin] = value if mode == firmata.SERVO else None


class _ServoPin(firmata.Pin):  # type: ignore[misc]
    """The library's pin would send another command altogether for a number above 15."""

    value: int | None

    def write(self, value: int) -> None:
        if value == self.value:
            return
        if self.pin_number < SHORT_PINS:
            self._mode = firmata.SERVO  # one that was found attached has not been configured
            super().write(value)
        else:
            self.value = value
            self.board.send_sysex(
                firmata.EXTENDED_ANALOG, [self.pin_number, *divmod(value, 128)[::-1]]
            )
