"""A microphone that is found whenever it is plugged in.

Each attempt has a process of its own. PortAudio lists devices only as it starts, and to restart
it here would close whatever else the program plays or records.
"""

import sys
import time
from collections import deque
from subprocess import DEVNULL, PIPE, Popen
from threading import Event, Thread
from typing import IO

import numpy as np

from icu_gaze.audio import capture
from icu_gaze.audio.voice import Samples

RETRY = 3.0  # seconds between attempts
HUNG_AFTER = 10.0  # seconds without sound; a device that was pulled out may block for ever
KEPT = 1.0  # seconds of sound that may wait


class Microphone:
    """`name` is a device's number or part of its name, or else "default" or empty."""

    def __init__(self, name: str, channels: int = 1, wants_all: bool = False) -> None:
        """With `wants_all`, a device that has more channels gives those too."""
        self.problem = ""
        """Why there is no sound, while there is none."""
        self._command = sys.executable, "-m", capture.__name__, name, str(channels), str(wants_all)
        self._blocks: deque[tuple[Samples, int]] = deque(maxlen=round(KEPT / capture.BLOCK))
        self._process: Popen[bytes] | None = None
        self._closed, self._heard_at = Event(), time.monotonic()
        self._reader = Thread(target=self._keep_open, daemon=True)
        self._reader.start()

    def read(self) -> list[tuple[Samples, int]]:
        """Each block that has arrived, with its rate. It does not wait."""
        if self._process and time.monotonic() - self._heard_at > HUNG_AFTER:
            self._process.kill()
        return [self._blocks.popleft() for _ in range(len(self._blocks))]

    def close(self) -> None:
        self._closed.set()
        while self._reader.is_alive():
            if self._process:
                self._process.kill()
            self._reader.join(0.05)

    def _keep_open(self) -> None:
        while not self._closed.is_set():
            self._heard_at = time.monotonic()
            # In a session of its own, it outlasts the Ctrl-C that is meant for us.
            with Popen(self._command, stdout=PIPE, stderr=DEVNULL, start_new_session=True) as child:
                assert child.stdout
                self._process = child
                self.problem = self._copy(child.stdout) or "it gives no sound"
                child.kill()
            self._closed.wait(RETRY)

    def _copy(self, output: IO[bytes]) -> str:
        """Returns why it could not be opened, if that is so."""
        first = output.readline().decode(errors="replace").strip()
        if not first.replace(" ", "").isdecimal():
            return first
        rate, channels = map(int, first.split())
        size = 4 * channels * round(capture.BLOCK * rate)
        while len(block := output.read(size)) == size:
            self._blocks.append((np.frombuffer(block, np.float32).reshape(-1, channels), rate))
            self.problem, self._heard_at = "", time.monotonic()
        return ""
