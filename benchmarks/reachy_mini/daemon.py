"""Reachy Mini's real daemon, in a network that holds nothing else."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.waiting import PATIENCE, until

QUIET = "--no-media", "--dataset-update-interval", "0", "--fastapi-host", "127.0.0.1"
MOCK, MUJOCO = ("--mockup-sim",), ("--sim", "--headless")


class Daemon:
    def __init__(self, folder, *options, before=""):
        """`before` is Python that its process runs first."""
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            raise RuntimeError("the daemon multicasts, so run this under: bash .ci/offline")
        main = f"{before}\nfrom reachy_mini.daemon.app.main import main\nmain()"
        self._command = sys.executable, "-c", main, *QUIET, *options
        self._environment = os.environ | {"DO_NOT_TRACK": "1", "XDG_CONFIG_HOME": str(folder)}
        self.log, self.process = Path(folder) / "daemon.log", None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log
            )
        until(self._is_up)
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def ask(self, path, method="GET"):
        request = Request(f"http://127.0.0.1:8000/api/{path}", method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as answer:
            return json.load(answer)

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.ask("daemon/status")["state"] == "running"
        except OSError:
            return False
