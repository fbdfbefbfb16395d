"""The answers that every page's server gives to a browser's request."""

from collections.abc import Collection
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection as AsyncConnection
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection

from icu_gaze.web.access import refusal


def turned_away(
    connection: ServerConnection | AsyncConnection, request: Request, names: Collection[str]
) -> Response | None:
    """None if the request may go on, which it may only with a single, plain Host."""
    host, origin = (",".join(request.headers.get_all(name)) for name in ("Host", "Origin"))
    why = refusal(host, origin if "Origin" in request.headers else None, names)
    return connection.respond(HTTPStatus.FORBIDDEN, f"{why}\n") if why else None


def text_file(
    connection: ServerConnection, request: Request, text: str, kind: str, policy: str
) -> Response:
    """`policy` is a Content-Security-Policy, in which {host} stands for the request's."""
    response = connection.respond(HTTPStatus.OK, text)
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = f"{kind}; charset=utf-8"
    response.headers["Content-Security-Policy"] = policy.format(host=request.headers["Host"])
    return response
