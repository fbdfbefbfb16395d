"""Emulated servos on a pty, speaking Dynamixel's two protocols, for the real rustypot to drive.

The control tables are written out here, so that they check the library's and ours.
"""

import fcntl
import math
import os
import select
import sys
import termios
import threading
import time
import tty
from typing import NamedTuple

import pytest

READ, WRITE, REBOOT, SYNC_READ, SYNC_WRITE = 0x02, 0x03, 0x08, 0x82, 0x83


class Table(NamedTuple):
    """Each register is (address, size)."""

    protocol: int
    ram: int
    steps: int
    model_number: int
    registers: dict
    order: str = "little"


_OLD = {"model": (0, 2), "min": (6, 2), "max": (8, 2), "max_torque": (14, 2), "torque": (24, 1)}
_OLD |= {"goal": (30, 2), "torque_limit": (34, 2), "position": (36, 2), "temperature": (43, 1)}
_FEETECH = {"model": (3, 2), "min": (9, 2), "max": (11, 2), "mode": (33, 1), "torque": (40, 1)}
_FEETECH |= {"goal": (42, 2), "position": (56, 2), "temperature": (63, 1)}
_X = {"model": (0, 2), "mode": (11, 1), "max": (48, 4), "min": (52, 4), "torque": (64, 1)}
_X |= {"alarm": (70, 1), "goal": (116, 4), "position": (132, 4), "temperature": (146, 1)}
_X |= {"drive_mode": (10, 1), "acceleration": (108, 4), "velocity": (112, 4)}
_MX = _OLD | {"acceleration": (73, 1)}
_STS = _FEETECH | {"acceleration": (41, 1), "factory_acceleration": (85, 1)}
TABLES = {
    "dynamixel_x": Table(2, 64, 4096, 1200, _X),
    "dynamixel_mx": Table(1, 24, 4096, 29, _MX),
    "dynamixel_ax": Table(1, 24, 1024, 12, _OLD),
    "feetech_sts": Table(1, 40, 4096, 777, _STS),
    "feetech_scs": Table(1, 40, 1024, 1284, _FEETECH, "big"),
}


class EmulatedServo:
    def __init__(self, kind, position):
        self.table = TABLES[kind]
        self.position = position
        self.answers, self.blocked, self.alarm = True, False, 0
        self.acceleration, self._velocity = (
            None,
            0.0,
        )  # in steps; a test sets the registers to match
        self.goals, self.written = [], set()
        self._memory = bytearray(256)
        start = {"model": self.table.model_number, "max": self.table.steps - 1, "temperature": 30}
        start |= {"max_torque": 1023, "torque_limit": 1023, "mode": 3 * (kind == "dynamixel_x")}
        for name in start.keys() & self.table.registers.keys():
            self[name] = start[name]

    def __getitem__(self, name):
        address, size = self.table.registers[name]
        return int.from_bytes(self._memory[address : address + size], self.table.order)

    def __setitem__(self, name, value):
        address, size = self.table.registers[name]
        self._memory[address : address + size] = value.to_bytes(size, self.table.order, signed=True)

    @property
    def wrote_eeprom(self):
        return min(self.written, default=255) < self.table.ram

    def raise_alarm(self, bits):
        self.alarm, self["torque"] = bits, 0
        if "torque_limit" in self.table.registers:
            self["torque_limit"] = 0

    def advance(self, dt):
        weak = "torque_limit" in self.table.registers and not self["torque_limit"]
        if self["torque"] and not (self.blocked or weak):
            gap, stride = self["goal"] - self.position, self.table.steps * 1.2 * dt
            move = max(-stride, min(stride, gap * (1 - math.exp(-dt / 0.02))))
            if self.acceleration:
                stoppable = math.sqrt(2 * self.acceleration * abs(gap))
                change = math.copysign(min(abs(move) / dt, stoppable), gap) - self._velocity
                self._velocity += max(-self.acceleration * dt, min(self.acceleration * dt, change))
                move = self._velocity * dt
            self.position += move

    def read(self, address, size):
        self["position"] = round(self.position)
        if "alarm" in self.table.registers:
            self["alarm"] = self.alarm
        return bytes(self._memory[address : address + size])

    def write(self, address, data):
        self._memory[address : address + len(data)] = data
        self.written.update(range(address, address + len(data)))
        if address == self.table.registers["goal"][0]:
            self.goals.append(self["goal"])
            if self.table.protocol == 1:  # a goal wakes these
                self["torque"] = 1
        if self.alarm and self.table.protocol == 2:
            self["torque"] = 0


def need_rustypot():
    if sys.version_info >= (3, 14):
        pytest.importorskip("rustypot", reason="rustypot has no wheel for this Python")


class SerialEmulator:
    """`port` is a link to the pty. Unless `live`, the servos move only in `advance`."""

    def __init__(self, port, kind, positions, live=False):
        need_rustypot()
        self.port, self.kind, self._live = port, kind, live
        self.servos = {id_: EmulatedServo(kind, at) for id_, at in positions.items()}
        self._protocol = TABLES[kind].protocol
        self._thread = None
        self.plug_in()

    def plug_in(self):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.port.symlink_to(os.ttyname(self._slave))
        self._plugged = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def unplug(self):
        if self._plugged:
            self._plugged = False
            self._thread.join()
            self.port.unlink()
            os.close(self._master)
            os.close(self._slave)

    def advance(self, dt):
        for servo in self.servos.values():
            servo.advance(dt)

    def _serve(self):
        pending, before = b"", time.monotonic()
        while True:
            ready = select.select([self._master], [], [], 0.02)[0]
            if not (ready or self._plugged):
                return
            if self._live:
                now = time.monotonic()
                self.advance(now - before)
                before = now
            if ready:
                pending = self._consume(pending + os.read(self._master, 4096))
            else:  # a real port forgets the claim of a process that was killed; a pty does not
                fcntl.ioctl(self._slave, termios.TIOCNXCL)

    def _consume(self, data):
        start, width = (3, 1) if self._protocol == 1 else (5, 2)
        while len(data) >= start + width:
            end = start + width + int.from_bytes(data[start : start + width], "little")
            if len(data) < end:
                break
            packet, data = data[:end], data[end:]
            assert packet[-width:] == self._checksum(packet[:-width])
            body = packet[start + width : -width].replace(b"\xff\xff\xfd\xfd", b"\xff\xff\xfd")
            self._obey(packet[start - 1], body[0], body[1:], width)
        return data

    def _obey(self, id_, instruction, data, width):
        address, size = (int.from_bytes(data[i : i + width], "little") for i in (0, width))
        rest = data[2 * width :]
        heard = {n: servo for n, servo in self.servos.items() if servo.answers}
        if instruction == SYNC_WRITE:
            for i in range(0, len(rest), size + 1):
                if rest[i] in heard:
                    heard[rest[i]].write(address, rest[i + 1 : i + 1 + size])
        elif instruction == SYNC_READ and self.kind in ("dynamixel_x", "feetech_sts"):
            for n in rest:
                if n in heard:
                    self._answer(n, heard[n].read(address, size))
        elif id_ in heard:
            if instruction == WRITE:
                heard[id_].write(address, data[width:])
            elif instruction == REBOOT:
                heard[id_].alarm = 0
            self._answer(id_, heard[id_].read(address, size) if instruction == READ else b"")

    def _answer(self, id_, data):
        alarm = self.servos[id_].alarm
        if self._protocol == 1:
            packet = bytes([255, 255, id_, len(data) + 2, alarm, *data])
        else:
            body = bytes([0x55, 0x80 * bool(alarm), *data])
            body = body.replace(b"\xff\xff\xfd", b"\xff\xff\xfd\xfd")
            packet = bytes([255, 255, 253, 0, id_, len(body) + 2, 0, *body])
        os.write(self._master, packet + self._checksum(packet))

    def _checksum(self, packet):
        if self._protocol == 1:
            return bytes([~sum(packet[2:]) & 255])
        crc = 0
        for byte in packet:
            crc ^= byte << 8
            for _ in range(8):
                crc = (crc << 1 ^ (0x8005 if crc & 0x8000 else 0)) & 0xFFFF
        return crc.to_bytes(2, "little")
