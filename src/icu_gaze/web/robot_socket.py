"""A robot's calls and events as JSON over a WebSocket. docs/conversation.md describes them."""

import asyncio
import base64
import json
import logging
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from socket import socket
from threading import Event
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from icu_gaze.core.errors import InputError, not_among
from icu_gaze.core.requests import SpeechLevel
from icu_gaze.session.controls import Controls
from icu_gaze.web.serving import turned_away

PATH, MODULE = "/robot", "/icu.js"
LARGEST_MESSAGE = 2**22  # bytes, as for the view
MOST_CALLS = 16  # of one connection at once
QUESTIONS = (
    *("people", "engaged", "addressing", "speakers", "who_spoke", "state", "time"),
    *("scene", "describe", "tools", "wait_for_engagement"),
)
ORDERS = ("set_state", "lip_sync", "hush", "gesture", "nod", "shake", "feel", "name", "call")
SLOW_ORDERS = ("say", "look")
SLOW = (*SLOW_ORDERS, "wait_for_engagement")
FORM = 'a message is JSON like {"id": 1, "call": "feel", "arguments": {"emotion": "happy"}}'


class RobotSocket:
    """Other sites are turned away, except the `origins` that the user has named."""

    def __init__(
        self, robot: Controls, names: Collection[str], origins: Collection[str], read_only: bool
    ) -> None:
        self._robot, self._names, self._read_only = robot, names, read_only
        self._origins = {each.lower().rstrip("/") for each in origins} - {"null"}

    def answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets the websocket open."""
        if refusal := turned_away(connection, request, self._names, self._origins):
            return refusal
        if request.path == PATH:
            return None
        if request.path != MODULE:
            return connection.respond(HTTPStatus.NOT_FOUND, f"The robot's socket is at {PATH}.\n")
        response = connection.respond(HTTPStatus.OK, Path(__file__).with_name("icu.js").read_text())
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/javascript"
        response.headers["Access-Control-Allow-Origin"] = "*"  # it holds nothing of the room
        return response

    def serve(self, listener: socket, stopped: Event) -> None:
        """Where there is no view to share a port with."""

        async def until_stopped() -> None:
            options: Any = {"max_size": LARGEST_MESSAGE, "logger": logger, "close_timeout": 0.5}
            async with serve(self.visit, sock=listener, process_request=self.answer, **options):
                while not stopped.is_set():
                    await asyncio.sleep(0.2)

        logger = logging.getLogger(__name__)
        logger.setLevel(logging.CRITICAL)  # it has a traceback for each request for a file
        asyncio.run(until_stopped())

    async def visit(self, connection: ServerConnection) -> None:
        tasks = {asyncio.create_task(self._notify(connection))}
        has_set_state = False
        try:
            with suppress(ConnectionClosed):
                async for text in connection:
                    name, task = self._take(connection, text, len(tasks) <= MOST_CALLS)
                    has_set_state |= name in ("set_state", "say") and not self._read_only
                    tasks = {task, *(each for each in tasks if not each.done())}
                    if name not in SLOW:  # the others keep their order
                        await task
        finally:
            for each in tasks:
                each.cancel()
            await asyncio.wait(tasks)
            # As when a script ends: a closed page must not leave the head thinking for ever.
            if (
                has_set_state
                and not self._robot.is_closed
                and self._robot.state().state != "asleep"
            ):
                self._robot.set_state("idle")

    async def _notify(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            async for event in self._robot.aio.events():
                await connection.send(_json({"event": event}))

    def _take(
        self, connection: ServerConnection, text: str | bytes, has_room: bool
    ) -> tuple[object, asyncio.Task[None]]:
        try:
            request = msgspec.json.decode(text, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError):
            request = {}

        async def reply() -> None:
            try:
                if not has_room:
                    raise InputError(f"{MOST_CALLS} calls are already under way")
                if not {"call"} <= request.keys() <= {"id", "call", "arguments"}:
                    raise InputError(FORM)
                outcome = {"result": await self._do(request.get("call"), request.get("arguments"))}
            except (InputError, TypeError, ValueError, AttributeError, OverflowError) as error:
                outcome = {"error": str(error)}
            with suppress(ConnectionClosed):
                await connection.send(_json({"id": request.get("id"), **outcome}))

        return request.get("call"), asyncio.create_task(reply())

    async def _do(self, name: Any, arguments: Any) -> object:
        if name not in (valid := (*QUESTIONS, *ORDERS, *SLOW_ORDERS, "speech_level")):
            raise not_among("call", name, valid)
        if self._read_only and name not in QUESTIONS:
            raise InputError("this robot is read-only from here")
        if not isinstance(arguments, dict | None):
            raise InputError(FORM)
        given, robot = dict(arguments or {}), self._robot
        if name == "speech_level":
            robot.tell(SpeechLevel(float(given.get("level", 0))))
            return None
        for key in given.keys() & {"audio", "chunk"}:  # always the sound itself, and never a path
            given[key] = base64.b64decode(given[key], validate=True)
        result = await getattr(robot.aio, name)(**given)
        return result._asdict() if name == "say" else result


def _json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))
