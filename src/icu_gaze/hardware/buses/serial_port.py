"""A board's serial port, through pyserial, with a cause and a cure for each failure."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from icu_gaze.hardware.buses.bus import BusError, library
from icu_gaze.hardware.servo_file import Wiring

if sys.platform == "win32":
    FAILURES: tuple[type[Exception], ...] = (OSError, ValueError)
else:
    import termios

    FAILURES = (OSError, ValueError, termios.error)


class SerialPort:
    """A port that only we may use while it is open. Any call may raise `BusError`."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._make = wiring, library("serial", "pyserial").Serial
        self._port: Any = None

    @property
    def is_open(self) -> bool:
        return self._port is not None

    def open(self) -> None:
        name, wait = self._wiring.port, self._wiring.timeout
        try:
            self._port = self._make(
                name, self._wiring.baud, timeout=wait, write_timeout=wait, exclusive=True
            )
        except FAILURES as error:
            raise BusError(_why_not(name, error)) from None

    def close(self) -> None:
        with suppress(*FAILURES):
            if self._port is not None:
                self._port.close()
        self._port = None

    def stay_ready(self) -> None:
        """Leave DTR raised at the end, so that the next program does not reset an Arduino."""
        if sys.platform != "win32":
            with self._errors():
                settings = termios.tcgetattr(self._port)
                settings[2] &= ~termios.HUPCL
                termios.tcsetattr(self._port, termios.TCSANOW, settings)

    def write(self, data: bytes) -> None:
        with self._errors():
            self._port.write(data)

    def read(self, count: int | None = None) -> bytes:
        """Wait up to the timeout for so many bytes, or else take just those that have come."""
        with self._errors():
            return bytes(self._port.read(self._port.in_waiting if count is None else count))

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except FAILURES:
            raise BusError(f"{self._wiring.port} was unplugged, or hangs: replug it") from None


def usb_ports() -> list[str]:
    ports = import_module("serial.tools.list_ports").comports()
    return sorted(port.device for port in ports if port.vid)


def _why_not(name: str, error: Exception) -> str:
    number = getattr(error, "errno", None)
    if number == errno.ENOENT or "FileNotFoundError" in str(error):  # Windows gives no number
        others = f" There is {', '.join(found)}." if (found := usb_ports()) else ""
        return f"there is no {name}: is it plugged in?{others}"
    if number == errno.EACCES:
        return f"may not open {name}: join its group, usually dialout"
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return f"{name} is in use: close the other program, such as a serial monitor"
    return f"{name} is no serial port that can be opened ({error}): name the board's port"
