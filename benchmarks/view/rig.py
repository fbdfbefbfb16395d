"""A real launch with the view, and a real browser on it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory

from icu_gaze.web import access
from icu_gaze.web.view.server import Server

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"

_support = run_path(str(ROOT / "test" / "support" / "browser.py"))
address_in, chromium, open_view = (_support[n] for n in ("address_in", "chromium", "open_view"))
choose = _support["choose"]


@contextmanager
def served():
    """The view's server alone, and its address."""
    listener = access.listen("127.0.0.1", 0)
    address, server = access.url(*listener.getsockname()), Server(listener, ())
    try:
        yield server, address
    finally:
        server.stop()


@contextmanager
def launched(*arguments):
    """The launcher's process and the view's address."""
    command = [sys.executable, "-m", "icu_gaze.cli", "launch", *arguments, "view_port:=0"]
    env = {"ROS_DOMAIN_ID": "49", **os.environ}  # away from a robot that may be running
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder, env=env)
        try:
            while not (address := address_in(log.read_text())):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield process, address
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
