"""Starts a launch file's nodes, shows their output, and ends them together."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import yaml

from icu_gaze.core.errors import InputError
from icu_gaze.ros import param_files
from icu_gaze.ros.launching.xml_files import Launched

GRACE = 1.5  # seconds that nodes get to end by themselves
POLL = 0.05


class _Child:
    def __init__(self, node: Launched, command: list[str]) -> None:
        self.name = node.name
        self.complaint = ""
        """The line in which it named bad input."""
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env={
                "RCUTILS_CONSOLE_OUTPUT_FORMAT": "{severity}: {message}",
                **os.environ,
                **node.env,
            },
        )
        self.reader = Thread(target=self._relay, daemon=True)
        self.reader.start()

    def _relay(self) -> None:
        assert self.process.stdout is not None
        for line in self.process.stdout:
            if line.startswith("error: "):
                self.complaint = line.removeprefix("error: ").strip()
            else:
                with suppress(OSError):  # a closed terminal must not block the node
                    print(f"[{self.name}] {line}", end="", flush=True)


def launch(nodes: list[Launched]) -> None:
    """Run until a signal comes. If a node fails, end the rest and raise `InputError`."""
    for file in dict.fromkeys(p for node in nodes for p in node.params if isinstance(p, Path)):
        param_files.check(file)
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: signals.append(received))
    children: list[_Child] = []
    failed = None
    with TemporaryDirectory(prefix="icu_launch_") as folder:
        try:
            for index, node in enumerate(nodes):
                children.append(_Child(node, _command(node, Path(folder) / str(index))))
            while not (signals or failed) and any(c.process.poll() is None for c in children):
                time.sleep(POLL)
                failed = next((child for child in children if child.process.poll()), None)
        finally:
            _stop(children)
    if failed and not signals:
        cause = failed.complaint or f"ended with exit code {failed.process.returncode}"
        raise InputError(f"{failed.name}: {cause}")


def _command(node: Launched, stem: Path) -> list[str]:
    command = [sys.executable, "-u", "-m", "icu_gaze.ros.nodes", node.executable, "--ros-args"]
    command += ["-r", f"__node:={node.name}", "-r", f"__ns:={node.namespace or '/'}"]
    for index, params in enumerate(node.params):
        if not isinstance(params, Path):
            section = {f"{node.namespace}/{node.name}": {param_files.PARAMETERS: params}}
            params = stem.with_suffix(f".{index}.yaml")
            params.write_text(yaml.safe_dump(section))
        command += ["--params-file", str(params)]
    for source, target in node.remaps:
        command += ["-r", f"{source}:={target}"]
    return command


def _stop(children: list[_Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + GRACE
    for child in children:
        try:
            child.process.wait(max(0.0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()
        child.reader.join(POLL)
