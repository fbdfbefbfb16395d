"""How `icu param` and `icu doctor` reach a run in one process.

A run listens on this machine alone, at a secret path, and leaves that address in a file that only
its user can read. As nodes are, runs are kept apart by ROS_DOMAIN_ID.
"""

import json
import os
import secrets
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from websockets.exceptions import WebSocketException
from websockets.sync.server import ServerConnection

from icu_gaze.config.catalog import declarations_of
from icu_gaze.config.params import values
from icu_gaze.config.resources import cache_folder
from icu_gaze.core.errors import InputError, not_among, unknown
from icu_gaze.core.privacy import redacted
from icu_gaze.live.parts import Parts
from icu_gaze.web import access
from icu_gaze.web.serving import start_server

PATIENCE = 8.0  # seconds for an answer


@contextmanager
def reachable(parts: Parts) -> Iterator[None]:
    """Each request may hold `changes` to a `node`. Each answer holds the state of every part."""

    def visit(connection: ServerConnection) -> None:
        if connection.request and secrets.compare_digest(connection.request.path.encode(), path):
            request, refusal = json.loads(connection.recv(PATIENCE)), ""
            try:
                if request:
                    parts.tune(request["node"], request["changes"])
            except InputError as error:
                refusal = str(error)
            state = {
                name: {"values": redacted(values(part.params)), "statuses": list(part.statuses)}
                for name, part in parts.items()
            }
            connection.send(json.dumps({"refusal": refusal, "parts": state}))

    path = f"/{secrets.token_urlsafe()}".encode()
    _folder().mkdir(parents=True, exist_ok=True)
    listener = access.listen("127.0.0.1", 0)
    port = listener.getsockname()[1]
    server = start_server(listener, (), visit, lambda _: None, "'none'", max_size=2**20)
    file = _folder() / f"run_{port}"
    try:
        file.unlink(missing_ok=True)
        file.touch(0o600)
        file.write_bytes(b"ws://127.0.0.1:%d%s" % (port, path))
        yield
    finally:
        file.unlink(missing_ok=True)
        server.shutdown()


class RemoteRun:
    """A run in another process."""

    def __init__(self, file: Path) -> None:
        self.name, self._url = file.name, file.read_text()
        self.parts: dict[str, Any] = {}
        self.ask()

    def ask(self, **request: object) -> None:
        """Renews `parts`."""
        from websockets.sync.client import connect

        link = socket.create_connection(("127.0.0.1", urlsplit(self._url).port), PATIENCE)
        try:
            with connect(self._url, sock=link) as connection:
                connection.send(json.dumps(request, default=str))
                answer = json.loads(connection.recv(PATIENCE))
        except WebSocketException as error:
            raise ConnectionError(f"{self.name} does not answer: {error}") from None
        self.parts = answer["parts"]
        if answer["refusal"]:
            raise InputError(answer["refusal"])


def running() -> list[RemoteRun]:
    found = []
    for file in sorted(_folder().glob("run_*")):
        with suppress(OSError, ValueError):
            try:
                found.append(RemoteRun(file))
            except ConnectionRefusedError:  # it was killed
                file.unlink()
    return found


class RunParams:
    """One part's parameters, with the methods that `icu param` asks of a node's."""

    def __init__(self, runs: list[RemoteRun], name: str) -> None:
        """Among several runs, `name` begins with that of one, as a namespace does."""
        space, _, self._part = name.strip("/").rpartition("/")
        chosen = [run for run in runs if space in ("", run.name)]
        if len(chosen) != 1:
            names = " or ".join(f"{run.name}/{self._part}" for run in runs)
            raise InputError(f"say which run is meant: {names}")
        self._run, self.name = chosen[0], f"/{self._part}"
        if self._part not in self._run.parts:
            raise not_among("node", self._part, self._run.parts)
        self._values = self._run.parts[self._part]["values"]
        self._declared = declarations_of(self._part, self._values)

    def names(self) -> list[str]:
        return sorted(self._values)

    def tiers(self) -> tuple[list[str], list[str]]:
        common = [name for name in self.names() if self._declared[name].common]
        return common, [name for name in self.names() if name not in common]

    def get(self, names: list[str]) -> dict[str, Any]:
        for name in set(names) - self._values.keys():
            raise unknown("parameter", name, self._values)
        return {name: self._values[name] for name in names}

    def describe(self, name: str) -> tuple[str, str, bool]:
        about = self._declared[name]
        return about.description, about.accepts(), about.read_only

    def set(self, changes: Mapping[str, object]) -> None:
        self._run.ask(node=self._part, changes=changes)


def _folder() -> Path:
    domain = "".join(filter(str.isdecimal, os.environ.get("ROS_DOMAIN_ID", "")))
    return cache_folder() / "running" / (domain or "0")
