"""An emulated PCA9685 in place of Linux's I2C device, beneath the real Adafruit libraries."""

import errno
from types import SimpleNamespace

MODE1, PRESCALE, FIRST_CHANNEL = 0x00, 0xFE, 0x06
AUTO_INCREMENT, ASLEEP, FULL = 0x20, 0x10, 0x1000


class Pca9685Emulator:
    def __init__(self, folder, monkeypatch):
        import adafruit_extended_bus
        from Adafruit_PureIO import smbus

        self.port = folder / "i2c-1"
        self.port.touch()
        self.answers = True
        self.history = {channel: [] for channel in range(16)}
        """Each pulse width that a channel has put out, in microseconds."""
        self.naps = 0
        self.power_up()
        monkeypatch.setattr(smbus, "SMBus", lambda number: self)
        monkeypatch.setattr(adafruit_extended_bus, "path", SimpleNamespace(exists=lambda _: True))

    def power_up(self):
        self._registers = bytearray(256)
        self._registers[MODE1], self._registers[PRESCALE] = ASLEEP | 1, 0x1E
        for channel in range(16):
            self._registers[FIRST_CHANNEL + 4 * channel + 3] = FULL >> 8

    def pulse(self, channel):
        at = FIRST_CHANNEL + 4 * channel
        on, off = (int.from_bytes(self._registers[i : i + 2], "little") for i in (at, at + 2))
        if off & FULL or self._registers[MODE1] & ASLEEP:
            return None
        return (off - on) % 4096 * (self._registers[PRESCALE] + 1) / 25

    def write_bytes(self, address, data):
        self._acknowledge(address)
        for i, byte in enumerate(data[1:]):
            register, asleep = self._nth(data[0], i), self._registers[MODE1] & ASLEEP
            self.naps += bool(register == MODE1 and byte & ASLEEP and not asleep)
            if register != PRESCALE or asleep:
                self._registers[register] = byte & 0x7F if register == MODE1 else byte
        for channel, pulses in self.history.items():
            if (pulse := self.pulse(channel)) is not None and pulses[-1:] != [pulse]:
                pulses.append(pulse)

    def read_bytes(self, address, count):
        return self.read_i2c_block_data(address, [MODE1], count)

    def read_i2c_block_data(self, address, command, count):
        self._acknowledge(address)
        return bytearray(self._registers[self._nth(command[0], i)] for i in range(count))

    def _nth(self, register, i):
        return register + i * bool(self._registers[MODE1] & AUTO_INCREMENT)

    def _acknowledge(self, address):
        if address != 0x40 or not self.answers:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
