"""The rules of the word puzzle."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from icu_gaze.experiments.puzzle.state import SEATS, Tile


class Game:
    """The tiles of one game, and the moves that change them."""

    def __init__(self, tiles: Iterable[Tile], answers: Mapping[str, str]) -> None:
        """`answers` holds the right letter of each socket."""
        self.tiles = {tile.id: tile for tile in tiles}
        self.answers = answers
        self.holding = ["" for _ in SEATS]
        self.taken: set[str] = set()
        """The boxes that anyone has grabbed from."""
        self._treasures: set[str] = set()

    def may_use(self, seat: int, tile: Tile) -> bool:
        """Players can change each other's letters in the shared word only."""
        return tile.kind != "private" or tile.seat == seat

    def can_act_on(self, seat: int, tile: Tile) -> bool:
        """An empty hand takes a letter, and a full one puts it in a socket."""
        fits = tile.kind != "box" if self.holding[seat] else bool(tile.letter)
        return fits and self.may_use(seat, tile)

    def grab(self, seat: int, tile: Tile) -> None:
        """A box never runs out."""
        self.holding[seat] = tile.letter
        if tile.kind == "box":
            self.taken.add(tile.id)
        else:
            self.tiles[tile.id] = replace(tile, letter="")

    def release(self, seat: int, socket: Tile | None) -> None:
        """The letter replaces whatever the socket held. Let go elsewhere, it vanishes."""
        letter, self.holding[seat] = self.holding[seat], ""
        if socket:
            self.tiles[socket.id] = replace(socket, letter=letter)
            if socket.kind == "private" and letter == self.answers[socket.id]:
                self._treasures.add(socket.id)

    def unsolved(self) -> list[Tile]:
        """The shared word's sockets that lack their letter."""
        shared = (tile for tile in self.tiles.values() if tile.kind == "shared")
        return [tile for tile in shared if tile.letter != self.answers[tile.id]]

    def treasures(self, seat: int) -> int:
        """Each private socket gives its treasure once."""
        return sum(self.tiles[id_].seat == seat for id_ in self._treasures)

    def richer(self) -> int | None:
        left, right = map(self.treasures, SEATS)
        return None if left == right else int(right > left)
