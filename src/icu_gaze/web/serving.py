"""The web server behind the screen's face and the players' page."""

import logging
from collections.abc import Callable
from socket import socket
from threading import Thread
from typing import Any

from websockets.http11 import Request, Response
from websockets.sync.server import Server, ServerConnection, serve


def start_server(
    listener: socket,
    visit: Callable[[ServerConnection], None],
    answer: Callable[[ServerConnection, Request], Response | None],
    **options: Any,
) -> Server:
    """`answer` responds to a request for a file, or gives None to let `visit` have the socket."""
    logger = logging.getLogger(__name__)
    logger.setLevel(logging.CRITICAL)  # it has a traceback for each request for a file
    server = serve(
        visit,
        sock=listener,
        process_request=answer,
        compression=None,
        max_size=1024,
        logger=logger,
        **options,
    )
    Thread(target=server.serve_forever, daemon=True).start()
    return server
