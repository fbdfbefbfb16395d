"""Keeping the chatter of native libraries off the user's terminal."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from threading import RLock

STDERR = 2
_ONE_THREAD = RLock()  # or a second would save the void, and restore that for good


@contextmanager
def quietly() -> Iterator[None]:
    """Discard what native code writes to standard error, for which it heeds no setting.

    That holds for the whole process, so use it only around calls that cannot block. Python's own
    messages, from any thread, still come through.
    """
    with _ONE_THREAD, ExitStack() as stack:
        sys.stderr.flush()
        kept = stack.enter_context(os.fdopen(os.dup(STDERR), "w", 1, errors="backslashreplace"))
        for handler in logging.root.handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is sys.__stderr__:
                stack.callback(handler.setStream, handler.setStream(kept))
        if sys.stderr is sys.__stderr__:
            stack.enter_context(redirect_stderr(kept))
        stack.callback(os.dup2, kept.fileno(), STDERR)
        with open(os.devnull, "wb") as void:  # noqa: PTH123
            os.dup2(void.fileno(), STDERR)
        yield
