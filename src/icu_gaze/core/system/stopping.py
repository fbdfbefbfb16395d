"""Signals that ask a process to end. They only set a flag, so that a second one breaks nothing."""

import signal
from collections.abc import Callable

STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
INTERRUPTED = 130  # the exit code that a shell gives for Ctrl-C


def catch_stops() -> Callable[[], bool]:
    """Returns a function that tells whether one has come."""
    received: list[int] = []
    for stop in STOPS:
        under_nohup = stop.name == "SIGHUP" and signal.getsignal(stop) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(stop, lambda number, _: received.append(number))
    return lambda: bool(received)
