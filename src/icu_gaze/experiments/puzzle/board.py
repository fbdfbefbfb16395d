"""Where the boxes and sockets hang: on an upright plane between the robot and the players."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Vec3
from icu_gaze.experiments.puzzle.state import Tile

ROW = 8
WINGS = [(row, column) for row in (1, 2) for column in (3.5, 2.5)]
"""On each side, for the boxes that the lowest row has no room for. The face is between them."""
SHARED_ROW = 3.7  # above the players' faces, so that a look at a socket is not one at a player
REACH = 0.7  # of the spacing: how near a hand must be to a tile's centre
SIDE, COLUMN = 5, 4


@dataclass(frozen=True)
class Board:
    """The place and spacing of the puzzle's tiles."""

    distance: float = number(1.2, 0.2, 10, "m", "How far in front of the robot the board hangs.")
    height: float = number(1.05, -5, 5, "m", "How far above the floor its lowest row is.")
    spacing: float = number(0.2, 0.02, 1, "m", "How far apart its tiles are.")

    def boxes(self, letters: Sequence[str]) -> Iterator[Tile]:
        """In a cup around the face, in the order in which the players read."""
        wings = [(row, side * column) for row, column in WINGS for side in (-1, 1)]
        wings = wings[: max(len(letters) - ROW, 0)]
        rest = len(letters) - len(wings)
        widths = {0: min(rest, ROW), -1: rest - ROW}
        rows = [(row, at - (n - 1) / 2) for row, n in widths.items() for at in range(n)]
        places = sorted([*wings, *rows], key=lambda place: (-place[0], place[1]))
        for letter, (row, column) in zip(letters, places, strict=True):
            yield Tile(f"box_{letter}", "box", self.at(column, row), 0, letter)

    def shared(self, length: int) -> Iterator[Tile]:
        for index in range(length):
            position = self.at(index - (length - 1) / 2, SHARED_ROW)
            yield Tile(f"shared_{index + 1}", "shared", position)

    def private(self, seat: int, length: int) -> Iterator[Tile]:
        """Down the player's own side. Seat 0 is on the robot's left."""
        for index in range(length):
            column, row = divmod(index, COLUMN)
            position = self.at((SIDE + column) * (-1) ** seat, COLUMN - 1 - row)
            yield Tile(f"private{seat}_{index + 1}", "private", position, seat)

    def under(self, point: Vec3, tiles: Iterable[Tile]) -> Tile | None:
        tile = min(tiles, key=lambda tile: tile.position.distance(point), default=None)
        return tile if tile and tile.position.distance(point) <= REACH * self.spacing else None

    def cell(self, y: float, z: float) -> tuple[float, float]:
        """The column and the row of a point, counted from the middle of the lowest row."""
        return y / self.spacing, (z - self.height) / self.spacing

    def at(self, column: float, row: float) -> Vec3:
        return Vec3(self.distance, column * self.spacing, self.height + row * self.spacing)
