"""Signals that ask a process to end, and how to let it tidy up first."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
INTERRUPTED = 130  # the exit code that a shell gives for Ctrl-C


def catch_stops() -> Callable[[], bool]:
    """Returns a function that tells whether one has come. A second one breaks nothing."""
    received: list[int] = []
    for stop in STOPS:
        under_nohup = stop.name == "SIGHUP" and signal.getsignal(stop) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(stop, lambda number, _: received.append(number))
    return lambda: bool(received)


def exit_at_stops() -> None:
    """A stop that would kill a script outright now unwinds it, as Ctrl-C does."""
    for stop in _handled_here():
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))


@contextmanager
def stops_deferred() -> Iterator[None]:
    """A stop that comes meanwhile takes effect afterwards."""
    received: list[int] = []
    before = {
        s: signal.signal(s, lambda number, _: received.append(number)) for s in _handled_here()
    }
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        if received:
            signal.raise_signal(received[0])


def _handled_here() -> list[signal.Signals]:
    """Python lets only the main thread set handlers, and can restore only its own."""
    is_main = threading.current_thread() is threading.main_thread()
    return [stop for stop in STOPS if is_main and signal.getsignal(stop) is not None]
