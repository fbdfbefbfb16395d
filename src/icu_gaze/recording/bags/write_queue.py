"""Writes on a thread of its own, so that a slow disk never holds up the subscriptions."""

import os
import shutil
import time
from collections import deque
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from icu_gaze.config.params import number, switch, text
from icu_gaze.core.health import Health

if TYPE_CHECKING:
    from icu_gaze.recording.bags.writer import Topic

MEGABYTE = 1e6
FLUSH_PERIOD = 0.5  # seconds; a crash loses no more than this and the time of one write


@dataclass(frozen=True)
class RecorderNodeParams:
    """All parameters of the `recorder` node."""

    recording: bool = switch(True, "Off, it stands by. Each time it goes on, a new bag begins.")
    out: str = text("", "The first bag's folder, which must not exist.", read_only=True)
    folder: str = text("recordings", "Where other bags go, named by the time.", read_only=True)
    images: bool = switch(False, "Record the camera's images too, from the next bag on.")
    topics: str = text("", "Further topics, such as audio, with spaces between.", read_only=True)
    extra_cameras: str = text(
        "", "The namespaces of further cameras, whose images count too.", read_only=True
    )
    queue_mb: float = number(100, 0.001, 1e5, "MB", "Messages that do not fit in this are dropped.")
    reserve_mb: float = number(500, 0, 1e12, "MB", "Stop when the disk has only this much left.")


class WriteQueue:
    """A bag that is being written, and the messages that wait for the disk."""

    def __init__(self, folder: Path, queue_bytes: float, reserve_bytes: float) -> None:
        self.queue_bytes, self.reserve_bytes = queue_bytes, reserve_bytes
        self.stopped = ""
        """Why it has stopped writing, if it has."""
        self.written = 0
        from icu_gaze.recording.bags.writer import BagWriter  # slow to load

        self.folder, self._writer = folder, BagWriter(folder)
        self._queue: deque[tuple[Topic, int, bytes]] = deque()
        self._put = self._taken = 0  # bytes; each is counted by one thread alone
        self._closing = Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    @classmethod
    def begun(cls, params: RecorderNodeParams, out: str) -> "WriteQueue":
        """In the folder `out`, or else in a new one that is named by the time."""
        dated = Path(params.folder, time.strftime("%Y-%m-%d_%H-%M-%S")).expanduser()
        folder = Path(out).expanduser() if out else unused(dated)
        queue = cls(folder, params.queue_mb * MEGABYTE, params.reserve_mb * MEGABYTE)
        print(f"Recording to {folder}", flush=True)
        return queue

    def report(self, params: RecorderNodeParams, health: Health) -> None:
        self.queue_bytes = params.queue_mb * MEGABYTE
        self.reserve_bytes = params.reserve_mb * MEGABYTE
        health.values.update(bag=self.folder.absolute(), messages=self.written)
        stopped = self.stopped and f"stopped recording: {self.stopped}"
        health.report("stopped", stopped, "recording_stopped")

    def end(self, health: Health) -> None:
        self.close()
        health.values["messages"] = self.written
        health.clear("stopped")
        print(f"Recorded {self.written} messages in {self.folder}", flush=True)

    def put(self, topic: "Topic", nanoseconds: int, data: bytes) -> bool:
        """False if the message had to be dropped."""
        if self.stopped or self._put - self._taken + len(data) > self.queue_bytes:
            return False
        self._put += len(data)
        self._queue.append((topic, nanoseconds, data))
        return True

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            closing = False
            while not (closing or self.stopped):
                closing = self._closing.wait(FLUSH_PERIOD)
                self._write_queue()
            self._writer.close()
        except OSError as error:
            self.stopped = f"cannot write: {error.strerror}; icu repair can save the rest"

    def _write_queue(self) -> None:
        free = shutil.disk_usage(self.folder).free
        if free - (self._put - self._taken) < self.reserve_bytes:
            self.stopped = f"the disk has only {free / 1e6:.0f} MB left"
            return
        for _ in range(len(self._queue)):
            topic, nanoseconds, data = self._queue.popleft()
            self._writer.write(topic, nanoseconds, data)
            self._taken, self.written = self._taken + len(data), self.written + 1
        self._writer.flush()


def unused(path: Path) -> Path:
    paths = (path.with_name(f"{path.name}_{n}") if n > 1 else path for n in count(1))
    return next(each for each in paths if not os.path.lexists(each))
