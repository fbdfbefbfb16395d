"""The web server behind the screen's face and the players' page, and every page's guard."""

import logging
from collections.abc import Callable, Collection
from http import HTTPStatus
from pathlib import Path
from socket import socket
from threading import Thread
from typing import TYPE_CHECKING, Any

from websockets.http11 import Request, Response
from websockets.sync.server import Server, ServerConnection, serve

from icu_gaze.web.access import refusal

if TYPE_CHECKING:  # asyncio is slow to load
    from websockets.asyncio.server import ServerConnection as AsyncConnection

TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def turned_away(
    connection: "ServerConnection | AsyncConnection",
    request: Request,
    names: Collection[str],
    origins: Collection[str] = (),
) -> Response | None:
    """None if the request may go on, which it may only with a single, plain Host."""
    host, origin = (",".join(request.headers.get_all(name)) for name in ("Host", "Origin"))
    why = refusal(host, origin if "Origin" in request.headers else None, names, origins)
    return connection.respond(HTTPStatus.FORBIDDEN, f"{why}\n") if why else None


def start_server(
    listener: socket,
    names: Collection[str],
    visit: Callable[[ServerConnection], None],
    file_for: Callable[[str], Path | None],
    code: str,
    max_size: int = 1024,
    **options: Any,
) -> Server:
    """`file_for` gives the file at a path, or None to let `visit` have the websocket.

    `code` is where the page's scripts and styles may come from, in a Content-Security-Policy.
    """

    def answer(connection: ServerConnection, request: Request) -> Response | None:
        if response := turned_away(connection, request, names):
            return response
        if (file := file_for(request.path)) is None:
            return None
        response = connection.respond(HTTPStatus.OK, file.read_text(encoding="utf-8"))
        host = request.headers["Host"]
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = f"{TYPES[file.suffix]}; charset=utf-8"
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; script-src {code}; style-src {code}; img-src data:; "
            f"connect-src ws://{host} wss://{host}; frame-ancestors 'none'"
        )
        return response

    logger = logging.getLogger(__name__)
    logger.setLevel(logging.CRITICAL)  # it has a traceback for each request for a file
    server = serve(
        visit,
        sock=listener,
        process_request=answer,
        compression=None,
        max_size=max_size,
        logger=logger,
        **options,
    )
    Thread(target=server.serve_forever, daemon=True).start()
    return server
