"""Starts a launch file's nodes, shows their output, restarts them, and ends them together."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Thread
from typing import IO, Literal

from icu_gaze.config import param_files
from icu_gaze.config.yaml_text import ros_text
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.stopping import catch_stops
from icu_gaze.ros.runtime.launch_protocol import COMPLAINT, NOTICE, READY, TAGGED
from icu_gaze.ros.tools.launch.simulated import SIMULATED
from icu_gaze.ros.tools.launch.xml_files import Launched

GRACE = 1.5  # seconds that nodes get to end by themselves
LONGER_GRACE = {"servo_driver": 30.0, "recorder": 30.0}  # to park, and to write the index
POLL = 0.05
SLOWEST_START = 60.0  # seconds
KILLS = (signal.SIGKILL, signal.SIGTERM)
BACKLOG = 1000  # lines; a stalled terminal must not stall a node
LOGGED_ERROR = "ERROR: "  # the severity field of a node's log
LineKind = Literal["output", "notice", "started", "restarted"]


class _Child:
    def __init__(self, node: Launched, folder: Path) -> None:
        self.name, self.respawn = node.name, node.respawn
        self.is_dispensable = node.executable == "recorder"
        self.goes_first = node.executable == "simulator" and SIMULATED in node.environment
        self.grace = LONGER_GRACE.get(node.executable, GRACE)
        self.ready = False
        """Whether it has ever been up. Until then, a failure lies in what the user gave it."""
        self._lines: deque[tuple[LineKind, str]] = deque(maxlen=BACKLOG)
        self._command = _command(node, Path(mkdtemp(dir=folder)) / "params")
        terse = {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{severity}: {message}"}
        self._env = {**terse, **os.environ, **node.environment, READY: "1", "TMPDIR": str(folder)}
        self.start()

    def start(self) -> None:
        self.complaint = ""
        self.process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env=self._env,
        )
        self.reader = Thread(target=self._read, args=[self.process.stdout], daemon=True)
        self.reader.start()

    def let_go(self, answer: str = "\n") -> None:
        """Until then, the node only loads its code. Without an answer, it ends."""
        assert self.process.stdin is not None
        with suppress(OSError, ValueError), self.process.stdin as line:
            line.write(answer)

    def has_ended(self) -> bool:
        if self.process.poll() is None:
            return False
        self.reader.join(POLL)  # for its last words
        return True

    def cause(self) -> str:
        code = self.process.returncode
        ending = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
        return self.complaint or ending

    def show_output(self) -> None:
        while self._lines:
            kind, line = self._lines.popleft()
            _show(kind, f"[{self.name}] {line}")

    def _read(self, output: IO[str]) -> None:
        with output:
            for line in map(str.rstrip, output):
                if line == READY:
                    self.ready = True
                elif line.startswith(COMPLAINT):
                    self.complaint = line.removeprefix(COMPLAINT)
                else:
                    kind: LineKind = (
                        "notice" if line.startswith((NOTICE, LOGGED_ERROR)) else "output"
                    )
                    self._lines.append((kind, line.removeprefix(NOTICE)))


def launch(nodes: list[Launched]) -> None:
    """Run until a signal comes. If a node cannot start, end the rest and raise `InputError`."""
    for file in dict.fromkeys(p for node in nodes for p in node.params if isinstance(p, Path)):
        param_files.check(file)
    stopped = catch_stops()
    children: list[_Child] = []
    with TemporaryDirectory(prefix="icu_launch_") as folder:
        try:
            for node in nodes:
                children.append(_Child(node, Path(folder)))
            failed = _let_go(children, stopped) or _watch(children, stopped)
        finally:
            _stop(children)
    if stopped():
        with suppress(OSError):  # the terminal may be gone
            for child in children:
                child.show_output()
    elif failed:
        failed.show_output()
        raise InputError(f"{failed.name}: {failed.cause()}")


def _let_go(children: list[_Child], stopped: Callable[[], bool]) -> _Child | None:
    """A simulator that looks for a real head goes first, and no other node joins if it fails."""
    for child in sorted(children, key=lambda child: not child.goes_first):
        if not stopped():
            child.let_go()
        while child.goes_first and not (child.ready or stopped()):
            if child.has_ended():
                return child
            time.sleep(POLL)
    return None


def _watch(children: list[_Child], stopped: Callable[[], bool]) -> _Child | None:
    """Show the output, but only once all are up: it would bury the reason why one is not."""
    showing, deadline = False, time.monotonic() + SLOWEST_START
    while children:
        time.sleep(POLL)
        ended = [child for child in children if child.has_ended()]
        if stopped():  # asked last: Ctrl-C reaches the nodes as soon as it does us
            break
        for child in ended:
            # One that was killed while it started says nothing about its input.
            restart = child.respawn and (child.ready or -child.process.returncode in KILLS)
            if child.process.returncode and not (restart or (child.is_dispensable and child.ready)):
                return child
            child.show_output()
            ending = f"[{child.name}] {child.cause()}"
            if restart:
                _show("restarted", f"{ending}; restarting it")
                child.start()
                child.let_go()
            else:
                _show("output", ending)
                children.remove(child)
        if not showing and (all(c.ready for c in children) or time.monotonic() > deadline):
            showing = True
            _show("started", f"Started {', '.join(c.name for c in children)}. Ctrl-C ends them.")
        for child in children if showing else ():
            child.show_output()
    return None


def _show(kind: LineKind, line: str) -> None:
    print(f"{kind}\t{line}" if os.environ.get(TAGGED) else line, flush=True)


def _command(node: Launched, stem: Path) -> list[str]:
    command = [sys.executable, "-u", "-m", "icu_gaze.ros.nodes", node.executable, "--ros-args"]
    command += ["-r", f"__node:={node.name}", "-r", f"__ns:={node.namespace or '/'}"]
    for name, value in node.shared_params.items():
        command += ["-p", f"{name}:={json.dumps(value)}"]
    for index, params in enumerate(node.params):
        if not isinstance(params, Path):
            section = {f"{node.namespace}/{node.name}": {param_files.PARAMETERS: params}}
            params = stem.with_suffix(f".{index}.yaml")
            params.write_text(ros_text(section), encoding="utf-8")
        command += ["--params-file", str(params)]
    for source, target in node.remaps:
        command += ["-r", f"{source}:={target}"]
    return command


def _stop(children: list[_Child]) -> None:
    for child in children:
        child.process.terminate()
        child.let_go("")
    asked = time.monotonic()
    for child in children:
        try:
            child.process.wait(max(0.0, asked + child.grace - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()
        child.reader.join(POLL)
