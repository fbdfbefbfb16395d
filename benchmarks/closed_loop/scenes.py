"""Who does what in the room, with one cast to develop on and another that is only scored."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from icu_gaze.perception.video.sources import Recording

from .room import Actor

TURN, GAP = 5.5, 0.5  # seconds


@dataclass(frozen=True)
class Cast:
    faces: tuple[str, str, str]
    place: str
    """A recording whose median is the wall. Empty for a bare one."""
    side: int
    """1, or -1 to mirror where everyone stands."""
    order: tuple[int, ...]
    """In which the three take their turns."""


TUNING = Cast(("bbaf2n", "brbk7n", "lbax4n"), "video/people-detection.gif", 1, (0, 1, 2, 0, 1, 2))
HELD_OUT = Cast(
    ("lrwp9a", "id2_vcd_swwp2s", "lbbc2a"), "street/TUD-Campus/img1", -1, (1, 0, 2, 1, 2, 0)
)
BARE_WALL = replace(TUNING, place="")


@dataclass(frozen=True)
class Scene:
    place: Path | None
    actors: tuple[Actor, ...]
    duration: float

    def photograph(self):
        if self.place is None:
            return np.full((8, 8, 3), 170, np.uint8)
        return np.median(list(Recording(self.place))[::4], axis=0).astype(np.uint8)


def one_talker(data, cast):
    return _scene(data, cast, 16, [([(0, 20, 1.3)], [(0, 99)])])


def three_talkers(data, cast):
    starts = 2 + (TURN + GAP) * np.arange(len(cast.order))
    parts = [
        ([(0, *place)], [(at, at + TURN) for at in starts[np.equal(cast.order, who)].tolist()])
        for who, place in enumerate([(28, 1.3), (-5, 1.5), (-32, 1.2)])
    ]
    return _scene(data, cast, starts[-1] + TURN, parts)


def walking_talker(data, cast):
    """Across the room and back at about 0.6 m/s, with stops, in front of someone who stands by."""
    path = (0, 10, 1.7), (3, 10, 1.7), (5, 50, 1.7), (7, 50, 1.7), (11.5, -45, 1.6)
    path += (13, -45, 1.6), (15.5, 5, 1.9), (17, 5, 1.2)
    return _scene(data, cast, 20, [(path, [(0, 99)]), ([(0, -18, 2.3)], [])])


def _scene(data, cast, duration, parts):
    actors = (
        Actor(
            data / "talking" / f"{face}.mpg",
            tuple((t, cast.side * bearing, distance) for t, bearing, distance in path),
            tuple(turns),
        )
        for face, (path, turns) in zip(cast.faces, parts, strict=False)
    )
    return Scene(data / cast.place if cast.place else None, tuple(actors), duration)
