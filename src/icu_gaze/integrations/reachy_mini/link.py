"""The link to the daemon, which takes the robot over whenever it can, and gives it back."""

import logging
import re
import time
from contextlib import AbstractContextManager, nullcontext
from threading import Event, Thread
from typing import Any

from reachy_mini import MoveBusyError, ReachyMini

from icu_gaze import Head, InputError
from icu_gaze.integrations.reachy_mini.poses import FullPose, SerialNeck

PERIOD = 0.05  # seconds between checks of the robot
RETRY = 1.0  # seconds between attempts to connect
STALE = 0.5  # seconds without a pose, after which the head waits
LOST = 3.0  # seconds without one, after which we connect anew
LONGEST_CLOSE = 5.0  # seconds to wait for an attempt to connect, before the run ends without it
SUNK = 0.02  # metres off its pivot, from where the head is raised before it turns
HERE = ("localhost", "127.0.0.1")


class DaemonLink:
    """The robot's `Joints`. Whatever may block happens on a thread of its own."""

    def __init__(self, head: Head, daemon: Any) -> None:
        self.closed = Event()
        self.media: Any = None
        """The SDK's, while there is a connection."""
        self._neck, self._rest = SerialNeck(head), head.rest
        self._lent = daemon if isinstance(daemon, ReachyMini) else None
        self._host, self._port = _address(daemon)
        self._where = f"Reachy Mini's daemon at {self._host}:{self._port}"
        self._reachy: Any = None
        self._found: FullPose | None = None
        self._was_tracking = self._is_silent = False
        self._heard, self._trouble = 0.0, f"{self._where} has not answered yet"
        self._has_tried = Event()
        self._thread = Thread(target=self._keep_connected, daemon=True)
        self._thread.start()
        try:
            self._has_tried.wait()
        except BaseException:  # such as Ctrl-C
            self.close()
            raise

    @property
    def problem(self) -> str:
        return self._trouble or (f"{self._where} has gone silent" if self._is_silent else "")

    def read(self) -> dict[str, float]:
        reachy = self._reachy
        self._is_silent = reachy is None or self._silence(reachy) > STALE
        return {} if self._is_silent else self._neck.positions(FullPose.of(reachy))

    def write(self, positions: dict[str, float]) -> None:
        if (reachy := self._reachy) and not self.problem and not self.closed.is_set():
            try:
                reachy.set_target(*self._neck.full_pose(positions))
            except ConnectionError:  # the SDK refuses for a second after a gap, though poses come
                self._trouble = f"{self._where} takes no commands, so the head waits"

    def close(self) -> None:
        self.closed.set()
        self._thread.join(None if self._reachy else LONGEST_CLOSE)

    def _silence(self, reachy: Any) -> float:
        """The SDK gives its last pose for ever, so only this event tells whether it is news."""
        if reachy.client.head_pose_received.is_set():
            reachy.client.head_pose_received.clear()
            self._heard = time.monotonic()
        return time.monotonic() - self._heard

    def _keep_connected(self) -> None:
        """The SDK reconnects by itself, but not its camera, nor after the daemon's own restart."""
        while not self.closed.is_set():
            try:
                with self._connection() as reachy:
                    self._use(reachy)
            except (ConnectionError, TimeoutError):
                cure = "start it, or name another with --daemon"
                self._trouble = f"{self._where} does not answer, so the head waits: {cure}"
            except Exception as error:  # the SDK raises plain ones, as for a missing plugin
                self._trouble = f"{self._where} cannot be used, so the head waits: {error}"
            self._has_tried.set()
            self.closed.wait(RETRY)

    def _connection(self) -> AbstractContextManager[Any]:
        """The SDK's default would search the network, and might find someone else's robot."""
        lent, self._lent = self._lent, None
        mode = "localhost_only" if self._host in HERE else "network"
        where = {"host": self._host, "port": self._port, "connection_mode": mode}
        return nullcontext(lent) if lent else ReachyMini(**where, log_level="WARNING")

    def _use(self, reachy: Any) -> None:
        self._heard = time.monotonic()
        if reachy.media.audio:
            reachy.media.start_recording()
            reachy.media.start_playing()
        self._reachy, self.media = reachy, reachy.media
        try:
            while not self.closed.wait(PERIOD):
                if self._silence(reachy) > LOST:
                    raise TimeoutError
                self._check(reachy)
                self._has_tried.set()
            self._give_back(reachy)
        finally:
            self._reachy = self.media = None

    def _check(self, reachy: Any) -> None:
        if not self._trouble and FullPose.of(reachy).shift > SUNK:
            self._trouble = "Reachy Mini's head has sunk or been pushed, so it is raised first"
        # A status comes each second. No move may begin on an old one.
        status = reachy.client.get_status(wait=bool(self._trouble), timeout=LOST)
        if hindrance := _hindrance(status):
            self._trouble = hindrance
        elif self._trouble and not self.closed.is_set():
            try:
                self._take_over(reachy, status)
                self._trouble = ""
            except MoveBusyError:
                self._trouble = "Reachy Mini is making a move of its own, so the head waits"

    def _take_over(self, reachy: Any, status: Any) -> None:
        full_pose = FullPose.of(reachy)
        self._was_tracking |= status.face_target.ts is not None  # the only sign that it is on
        # When tracking ends, even if it was off, the head leaps to the daemon's last target.
        reachy.set_target(**full_pose._asdict())
        reachy.stop_head_tracking()
        _go(reachy, self._neck.full_pose(self._neck.positions(full_pose)))
        self._found = self._found or full_pose

    def _give_back(self, reachy: Any) -> None:
        can_move = not _hindrance(reachy.client.get_status(wait=False))
        try:
            if self._found and can_move and self._silence(reachy) < STALE:
                if self._found.shift > SUNK:  # it can sink into its shell only from upright
                    _go(reachy, self._neck.full_pose(self._rest))
                _go(reachy, self._found)
        except (MoveBusyError, OSError) as error:
            logging.warning("Reachy Mini could not go back to where it was found: %s", error)
        if self._was_tracking:
            reachy.start_head_tracking()


def _go(reachy: Any, goal: FullPose) -> None:
    reachy.goto_target(**goal._asdict(), duration=FullPose.of(reachy).time_to(goal))


def _hindrance(status: Any) -> str:
    backend = status.backend_status
    if status.error or not backend:
        return f"Reachy Mini's daemon has stopped the robot: {status.error or status.state.value}"
    if backend.motor_control_mode != "enabled":
        return "Reachy Mini's motors are off, so the head waits: wake it in its dashboard"
    return ""


def _address(daemon: Any) -> tuple[str, int]:
    if isinstance(daemon, ReachyMini):
        return daemon.client.host, daemon.client.port
    text = HERE[0] if daemon is None else daemon
    match = isinstance(text, str) and re.fullmatch(r"(\w[\w.-]*)(?::([0-9]{1,5}))?", text)
    if not match or not 0 < (port := int(match[2] or 8000)) < 2**16:
        raise InputError(f"the daemon must be a host and perhaps :PORT, not {daemon!r}")
    return match[1], port
