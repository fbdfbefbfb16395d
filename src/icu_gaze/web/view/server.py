"""viser's server, closed to other sites and with no way out to the internet."""

import asyncio
import gzip
import io
import logging
import math
import re
import socket
from collections.abc import Callable, Collection
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from importlib.resources import files
from threading import get_ident
from typing import Any

import msgspec
import viser
from viser.infra import _infra
from viser.infra._async_message_buffer import AsyncMessageBuffer
from websockets.asyncio import server as websockets
from websockets.http11 import Request, Response

from icu_gaze.core.errors import InputError
from icu_gaze.web.robot_socket import MODULE, PATH, RobotSocket
from icu_gaze.web.serving import turned_away

# viser's client unpacks itself from inline text, and keeps its assets in data: and blob: URLs.
POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{host} wss://{host}; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'"
)
LARGEST_MESSAGE = 2**22  # bytes
TITLE = "Where the robot looks, and why · icu_head"
RESOLUTION = re.compile(r"/\?fixedDpr=[0-9.]+")


class _LoopsOwnEvent(asyncio.Event):
    """viser sets its event from our thread too, while its own changes the deque of waiters.

    That can be left out, since it also asks its own thread to set it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._thread = get_ident()

    def set(self) -> None:
        if get_ident() == self._thread:
            super().set()


@dataclass
class _Buffer(AsyncMessageBuffer):
    message_event: asyncio.Event = field(default_factory=_LoopsOwnEvent)


vars(_infra)["AsyncMessageBuffer"] = _Buffer


class Server(viser.ViserServer):
    """The view's web server."""

    def __init__(
        self, listener: socket.socket, names: Collection[str], robot: RobotSocket | None = None
    ) -> None:
        """viser has no hook for requests, so while it starts, websockets' `serve` is replaced.

        A proxy in front would not do: viser's own port would stay open to other sites.
        """
        serve, guarded = websockets.serve, []
        logger = logging.getLogger(__name__)
        logger.setLevel(logging.CRITICAL)  # it has a traceback for each tab that closes

        def serve_guarded(handler: Any, *_address: Any, **options: Any) -> Any:
            send_file = options.pop("process_request")

            def guard(connection: Any, request: Request) -> Response | None:
                if robot and request.path in (PATH, MODULE):
                    return robot.answer(connection, request)
                return _answer(names, send_file, connection, request)

            def visit(connection: Any) -> Any:
                connection.is_visers = not robot or connection.request.path != PATH
                return (robot.visit if robot and not connection.is_visers else handler)(connection)

            guarded.append(True)
            options |= {"create_connection": _Connection, "max_size": LARGEST_MESSAGE}
            return serve(visit, sock=listener, process_request=guard, logger=logger, **options)

        vars(websockets)["serve"] = serve_guarded
        try:
            with redirect_stdout(io.StringIO()):
                super().__init__("127.0.0.1", 0, verbose=False)
        finally:
            vars(websockets)["serve"] = serve
        if not guarded:
            self.stop()
            raise InputError(f"viser {viser.__version__} cannot be closed to other sites: use 1.1")

    def request_share_url(self, verbose: bool = True) -> None:
        """A client can ask for the tunnel even when its button is hidden."""

    def stop(self) -> None:
        with redirect_stdout(io.StringIO()):
            super().stop()


class _Connection(websockets.ServerConnection):
    is_visers = True

    async def recv(self, decode: bool | None = None) -> Any:
        """viser would let a client set any field of a control, and not just its value."""
        if not self.is_visers:
            return await super().recv(decode)
        while True:
            data = await super().recv(False)
            with suppress(msgspec.DecodeError, RecursionError):
                message = msgspec.msgpack.decode(data, type=dict[str, Any])
                if list(message.get("updates", ["value"])) == ["value"] and _is_finite(message):
                    return data


def _is_finite(data: object) -> bool:
    if isinstance(data, dict | list):
        return all(map(_is_finite, data.values() if isinstance(data, dict) else data))
    return not isinstance(data, float) or math.isfinite(data)


def _answer(
    names: Collection[str],
    send_file: Callable[[websockets.ServerConnection, Request], Response | None],
    connection: websockets.ServerConnection,
    request: Request,
) -> Response | None:
    """None lets a websocket open."""
    if refusal := turned_away(connection, request, names):
        return refusal
    if "?" in request.path and not RESOLUTION.fullmatch(request.path):
        # A link's query can name another server or a recording, whose scripts the client would run.
        redirect = connection.respond(HTTPStatus.FOUND, "")
        redirect.headers["Location"] = "/"
        return redirect
    if response := send_file(connection, request):
        response.headers["Content-Security-Policy"] = POLICY.format(host=request.headers["Host"])
        if request.path.partition("?")[0] in ("/", "/index.html"):
            response.body = _as_ours(bytes(response.body), response.headers["Content-Encoding"])
            del response.headers["Content-Length"]
            response.headers["Content-Length"] = str(len(response.body))
    return response


@cache
def _as_ours(page: bytes, encoding: str) -> bytes:
    """viser's page, with our title and additions."""
    if encoding == "gzip":
        return gzip.compress(_as_ours(gzip.decompress(page), "identity"), compresslevel=1)
    additions = files("icu_gaze.web.view").joinpath("additions.html").read_bytes()
    return page.replace(b"<title>Viser</title>", f"<title>{TITLE}</title>".encode() + additions, 1)
