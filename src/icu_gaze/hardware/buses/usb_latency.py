"""How long a USB serial adapter holds answers back. An FTDI chip starts at 16 ms for each."""

import os
import sys
from array import array
from contextlib import suppress
from pathlib import Path

TTYS = Path("/sys/class/tty")
LOW_LATENCY = 1 << 13  # Linux's ASYNC_LOW_LATENCY, which needs no root, unlike the timer's file
FLAGS = 4  # where the flags lie among the ints of a `serial_struct`


def shorten_latency(port: str) -> float:
    """Ask for low latency. Returns the seconds that remain, or 0 if the adapter has no timer."""
    if sys.platform != "linux":
        return 0.0
    import fcntl
    import termios

    with suppress(OSError):  # other adapters may not know the request, and do not need it
        descriptor = os.open(port, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            settings = array("i", bytes(128))
            fcntl.ioctl(descriptor, termios.TIOCGSERIAL, settings)
            settings[FLAGS] |= LOW_LATENCY
            fcntl.ioctl(descriptor, termios.TIOCSSERIAL, settings)
        finally:
            os.close(descriptor)
    try:
        return int((TTYS / Path(port).resolve().name / "device/latency_timer").read_text()) / 1000
    except (OSError, ValueError):
        return 0.0
