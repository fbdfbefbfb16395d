"""Keeping the chatter of native libraries off the user's terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

STDERR = 2


@contextmanager
def quietly() -> Iterator[None]:
    """Discard what is written to standard error. MediaPipe and FFmpeg heed no setting for it."""
    sys.stderr.flush()
    saved, void = os.dup(STDERR), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(void, STDERR)
        yield
    finally:
        os.dup2(saved, STDERR)
        os.close(saved)
        os.close(void)
