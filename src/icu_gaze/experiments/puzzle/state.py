"""What the players do and see. The messages of the same names describe each field."""

from dataclasses import dataclass
from typing import Literal

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3

SEATS = (0, 1)
Outcome = Literal["solved", "guessed", "out_of_air", ""]


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where one seat's mouse or hand is on the board."""

    seat: int
    y: float
    z: float
    pressed: bool = False

    def __post_init__(self) -> None:
        if self.seat not in SEATS:
            raise InputError(f"seat must be 0 or 1, not {self.seat}")


@dataclass(frozen=True, slots=True)
class Tile:
    """One box or socket, with the letter on it."""

    id: str
    kind: Literal["box", "shared", "private"]
    position: Vec3
    seat: int = 0
    letter: str = ""


@dataclass(frozen=True, slots=True)
class Player:
    """One seat's user, with what they hold and have won."""

    user: str
    holding: str
    treasures: int
    pointer: Pointer | None


@dataclass(frozen=True, slots=True)
class PuzzleState:
    """All that the players see of a game at one moment."""

    stamp: float
    frame: str
    scene: str
    tiles: tuple[Tile, ...]
    players: tuple[Player, ...]
    air: float
    outcome: Outcome = ""
    winner: int | None = None
