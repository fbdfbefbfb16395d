"""Waiting for what another thread or process does."""

import time

PATIENCE = 60  # seconds; pytest's timeout reaches only the main thread, and others block its exit


def until(condition):
    """Returns the condition's value, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return met
