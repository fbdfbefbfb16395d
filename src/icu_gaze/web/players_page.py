"""Serves the word puzzle to its players. Until a game ends, it sends none of the answers."""

import json
from base64 import b64encode
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from icu_gaze.experiments.puzzle.board import Board
from icu_gaze.experiments.puzzle.host import Host, PlayersPageParams, PuzzleNodeParams
from icu_gaze.experiments.puzzle.state import SEATS, Pointer
from icu_gaze.head.model import Head
from icu_gaze.web import access
from icu_gaze.web.serving import start_server
from icu_gaze.web.view.command_gate import BACKLOG

FILES = {"/tomb.css": "tomb.css", "/game.js": "game.js", "/robot.js": "robot.js"}
POLL = 0.01  # seconds between a connection's looks for something new to send
FAR = 1000.0  # cells; off any board
Cell = Annotated[float, msgspec.Meta(ge=-FAR, le=FAR)]


class Sit(msgspec.Struct, tag=True):
    """A page asks for a seat: the one that it had before a reload, or any."""

    seat: Literal[0, 1] | None = None


class Mouse(msgspec.Struct, tag=True):
    """Where a page's mouse is, in the board's columns and rows."""

    column: Cell
    row: Cell
    pressed: bool


class NewGame(msgspec.Struct, tag=True):
    """A page asks for another game."""

    players: Literal[1, 2]


@dataclass
class _Visitor:
    seat: int | None = None
    wants_seat: bool = False
    pressed: bool = False


class PlayersPage:
    """The players' web server, under the view's rules of access."""

    def __init__(self, params: PlayersPageParams, port: int, urdf_folder: Path | None) -> None:
        listener = access.listen(params.host, port)
        address, self.port = listener.getsockname()[:2]
        self.url = access.url(address, self.port)
        self.read_only = access.is_read_only(address, params.allow_control)
        names, self._folder = access.own_names(params.host, params.names), urdf_folder
        self._visitors: dict[ServerConnection, _Visitor] = {}
        self._wishes: deque[Pointer | NewGame] = deque(maxlen=BACKLOG)
        self._board = Board()
        self._seats: Sequence[int] = SEATS
        self._seating = Lock()
        self._head: Head | None = None
        self._links: list[str] = []
        self._latest: dict[str, str] = {}
        """The newest message of each kind. A slow page misses the others."""
        self._server = start_server(
            listener, names, self._visit, _file_for, "'self'", close_timeout=0.2
        )

    @property
    def is_watched(self) -> bool:
        return bool(self._visitors)

    def wishes(self) -> Iterator[Pointer | NewGame]:
        while self._wishes:
            yield self._wishes.popleft()

    def show(
        self, host: Host, params: PuzzleNodeParams, head: Head, joints: Mapping[str, float]
    ) -> None:
        if head is not self._head:
            self._head = head
            self._post("shapes", self._shapes(head))
        self._board, eyes = host.board, head.face_in_root.position
        self._seats = SEATS[: len(host.seats.open)]
        game = _game(host, params) | {"eyes": host.board.cell(eyes.y, eyes.z)}
        self._post("game", game | {"readOnly": self.read_only})
        poses = (head.robot.pose(link, joints) for link in self._links)
        rows = [(*(pose.position - eyes), *pose.orientation) for pose in poses]
        self._post("poses", np.round(rows, 4).tolist())

    def close(self) -> None:
        self._server.shutdown()
        for connection in list(self._visitors):
            connection.close()

    def _post(self, kind: str, value: object) -> None:
        self._latest = {**self._latest, kind: json.dumps({kind: value})}

    def _shapes(self, head: Head) -> list[dict[str, object]]:
        from icu_gaze.web.drawing.shapes import joined, shapes_of  # slow to import

        meshes = {key: joined(each) for key, each in shapes_of(head, self._folder).meshes.items()}
        self._links = list(dict.fromkeys(link for link, _ in meshes))
        return [
            {
                "link": self._links.index(link),
                "colour": colour,
                "vertices": b64encode(mesh.vertices.astype("<f4").tobytes()).decode(),
                "faces": b64encode(mesh.faces.astype("<u4").tobytes()).decode(),
            }
            for (link, colour), mesh in meshes.items()
        ]

    def _visit(self, connection: ServerConnection) -> None:
        visitor = self._visitors[connection] = _Visitor()
        sent: dict[str, str] = {}
        try:
            with suppress(ConnectionClosed):
                while True:
                    with suppress(TimeoutError, msgspec.DecodeError):
                        text = connection.recv(POLL)
                        wish = msgspec.json.decode(text, type=Sit | Mouse | NewGame)
                        self._hear(visitor, wish)
                        if isinstance(wish, Sit):  # it is answered, though nothing has changed
                            sent.pop("seat", None)
                    self._seat(visitor)
                    seat = (
                        {"seat": json.dumps({"seat": visitor.seat})} if visitor.wants_seat else {}
                    )
                    before, sent = sent, self._latest | seat
                    for kind, message in sent.items():
                        if message != before.get(kind):
                            connection.send(message)
        finally:
            del self._visitors[connection]
            self._let_go(visitor)

    def _hear(self, visitor: _Visitor, wish: object) -> None:
        if isinstance(wish, Sit):
            visitor.wants_seat = True
            self._seat(visitor, wish.seat)
        elif isinstance(wish, Mouse):
            self._point(visitor, wish)
        elif isinstance(wish, NewGame) and visitor.seat is not None and not self.read_only:
            self._wishes.append(wish)
            if wish.players == 1:  # whoever asks for it is the one who plays
                with self._seating:
                    for each in list(self._visitors.values()):
                        each.seat = SEATS[0] if each is visitor else None

    def _seat(self, visitor: _Visitor, wish: int | None = None) -> None:
        """No two pages share a seat. One that finds none watches until one is free."""
        with self._seating:
            taken = {each.seat for each in list(self._visitors.values()) if each is not visitor}
            free = [seat for seat in self._seats if seat not in taken and visitor.wants_seat]
            seat = next((each for each in (wish, visitor.seat, *free) if each in free), None)
            if seat != visitor.seat:
                self._let_go(visitor)
                visitor.seat = seat

    def _point(self, visitor: _Visitor, mouse: Mouse) -> None:
        if visitor.seat is not None and not self.read_only:
            _, y, z = self._board.at(mouse.column, mouse.row)
            self._wishes.append(Pointer(visitor.seat, y, z, mouse.pressed))
            visitor.pressed = mouse.pressed

    def _let_go(self, visitor: _Visitor) -> None:
        if visitor.pressed:
            self._point(visitor, Mouse(0, -FAR, pressed=False))


def _file_for(path: str) -> Path | None:
    file = Path(__file__).with_name("players") / FILES.get(path, "index.html")
    return None if path == "/game" else file


def _game(host: Host, params: PuzzleNodeParams) -> dict[str, Any]:
    state, cell = host.state(0.0, ""), host.board.cell
    return {
        "scene": state.scene,
        "tiles": [
            {"id": t.id, "kind": t.kind, "seat": t.seat, "letter": t.letter}
            | {"at": cell(t.position.y, t.position.z)}
            for t in state.tiles
        ],
        "players": [
            {"holding": p.holding, "treasures": p.treasures}
            | {"at": p.pointer and cell(p.pointer.y, p.pointer.z)}
            for p in state.players[: len(host.seats.open)]
        ],
        "air": round(state.air, 1),
        "fullAir": params.air,
        "outcome": state.outcome,
        "winner": state.winner,
        "word": host.word if state.outcome else None,
        "isUnderWay": host.is_under_way,
        "byHand": params.page.by_hand,
        "isTrial": params.single_game,
    }
