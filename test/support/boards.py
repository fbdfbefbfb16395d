"""An Arduino with StandardFirmata, and a Pololu Maestro, each emulated on a pseudo-terminal.

They follow the Firmata protocol's documents and the Maestro's user's guide. To use one:

    with ArduinoEmulator(tmp_path / "tty") as board:
        ...  # give board.port to anything, in this process or another
        board.pulses[9], board.history[9]
"""

import os
import select
import termios
import threading
import time
import tty
from collections import defaultdict
from contextlib import suppress


class Board:
    """`port` is a link to the pty. By itself, this is a board that never says anything."""

    def __init__(self, port):
        self.port, self.answers = port, True
        self.pulses = {}
        """The microseconds of each output that is sending pulses."""
        self.history = defaultdict(list)
        """Every pulse that an output has been set to."""
        self.plug_in()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug_in(self):
        self._master, slave = os.openpty()
        tty.setraw(slave)
        settings = termios.tcgetattr(slave)
        settings[2] |= termios.HUPCL  # as a new USB port has it
        termios.tcsetattr(slave, termios.TCSANOW, settings)
        self.port.symlink_to(os.ttyname(slave))
        os.close(slave)
        self._plugged = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def unplug(self):
        """What was sent before is still obeyed."""
        if self._plugged:
            self._plugged = False
            self._thread.join()
            self.port.unlink()
            os.close(self._master)
            self.pulses.clear()

    def send(self, *data):
        if self.answers:
            os.write(self._master, bytes(data))

    def set_pulse(self, output, pulse):
        self.pulses[output] = pulse
        self.history[output].append(pulse)

    def raise_dtr(self):
        """A program opened the port, and the last one had let the line fall."""

    def tick(self):
        """Time passes, while a program has the port open."""

    def consume(self, data):
        """Obey the whole commands, and return the rest."""
        return b""

    def _serve(self):
        poll, pending, dtr = select.poll(), b"", False
        poll.register(self._master, select.POLLIN)
        while True:
            events = dict(poll.poll(5)).get(self._master, 0)
            if not events & select.POLLHUP:
                if not dtr:
                    dtr = True
                    self.raise_dtr()
                self.tick()
            if events & select.POLLIN:
                with suppress(OSError):
                    pending = self.consume(pending + os.read(self._master, 4096))
            elif not self._plugged:
                return
            elif events & select.POLLHUP:
                dtr = dtr and not termios.tcgetattr(self._master)[2] & termios.HUPCL
                time.sleep(0.005)


class ArduinoEmulator(Board):
    """An Uno. An output's first pulse is the one that it has once a burst of commands is over.

    The R4's Servo library, as those of the nRF52 and STM32, takes every value for degrees.
    """

    def __init__(self, port, pins=20, boot_time=0.1, r4=False):
        self.resets, self.stuck_high, self._r4 = 0, set(), r4
        self._count = 0
        """The most servos that were attached at once. StandardFirmata never lowers it."""
        self._pins, self._boot_time = pins, boot_time
        self._states, self._boots_at, self._fresh = {}, None, set()
        super().__init__(port)

    def reset(self):
        self.resets += 1
        self._boots_at = time.monotonic() + self._boot_time
        self._system_reset()

    def _system_reset(self):
        self.pulses.clear()
        self._states.clear()
        self._count = 0

    raise_dtr = reset

    def tick(self):
        if self._boots_at and time.monotonic() > self._boots_at:
            self._boots_at = None
            self.send(0xF9, 2, 5)
            self._sysex(0x79, b"")

    def consume(self, data):
        while data and not self._boots_at:
            first = data[0]
            size = 3 if first in (0xF4, 0xF5) or first >> 4 in (0x9, 0xE) else 1
            size = data.find(0xF7) + 1 if first == 0xF0 else size
            if not 0 < size <= len(data):
                return data
            (_, *body), data = data[:size], data[size:]
            if first == 0xF0:
                self._sysex(body[0], body[1:-1])
            elif first >> 4 == 0xE:
                self._write(first & 15, body)
            elif first == 0xFF:
                self._system_reset()
            elif first == 0xF4:
                self._set_mode(*body)
            elif first == 0xF5 and not body[1]:
                self.stuck_high.discard(body[0])
        while self._fresh:  # attached, and left at the Servo library's default
            self.set_pulse(self._fresh.pop(), 1500)
        return b""

    def _sysex(self, command, body):
        if command == 0x79:
            self.send(0xF0, 0x79, 2, 5, *"StandardFirmata.ino".encode("utf-16-le"), 0xF7)
        elif command == 0x6B:  # the first two pins are the serial line
            pin = [0, 1, 11, 1, 1, 1, 4, 14, 0x7F]
            self.send(0xF0, 0x6C, 0x7F, 0x7F, *pin * (self._pins - 2), 0xF7)
        elif command == 0x6D:
            state = self._states.get(body[0])
            fields = (1, 0) if state is None else (4, state & 0x7F, state >> 7)
            self.send(0xF0, 0x6E, body[0], *fields, 0xF7)
        elif command == 0x70:
            self._set_mode(body[0], 4)
        elif command == 0x6F:
            self._write(body[0], body[1:])

    def _set_mode(self, pin, mode):
        if mode == 4:
            if self._count < 12:
                self._states[pin] = 0
                self._fresh.add(pin)
                self._count = max(self._count, len(self._states))
        elif self._states.pop(pin, None) is not None:
            self.pulses.pop(pin, None)
            self.stuck_high.add(pin)  # as when it is detached in the middle of a pulse

    def _write(self, pin, parts):
        if pin in self._states:
            self._states[pin] = value = parts[0] | parts[1] << 7
            is_pulse = value >= 544 and not self._r4
            pulse = value if is_pulse else 544 + min(value, 180) * 1856 // 180
            self._fresh.discard(pin)
            self.set_pulse(pin, min(pulse, 2400))


class MaestroEmulator(Board):
    """A Micro Maestro with the factory's limits, in the serial mode USB Dual Port."""

    def __init__(self, port, channels=6, limits=(992, 2000)):
        self.errors, self._channels, self._limits = 0, channels, limits
        super().__init__(port)

    def fail(self, bits=0x10):
        self.errors |= bits
        self.pulses.clear()

    def consume(self, data):
        while data and len(data) >= (size := {0x84: 4, 0x90: 2}.get(data[0], 1)):
            (command, *body), data = data[:size], data[size:]
            if command == 0xA1:
                errors, self.errors = self.errors, 0
                self.send(*errors.to_bytes(2, "little"))
            elif not body or body[0] >= self._channels or max(body) > 0x7F:
                self.fail()
            elif command == 0x90:
                self.send(*round(4 * self.pulses.get(body[0], 0)).to_bytes(2, "little"))
            elif target := body[1] | body[2] << 7:
                self.set_pulse(body[0], min(max(target / 4, self._limits[0]), self._limits[1]))
            else:
                self.pulses.pop(body[0], None)
        return data
