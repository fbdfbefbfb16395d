"""Where to look for newcomers."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from icu_gaze.config.params import number
from icu_gaze.perception.detection.heads import FACE_WIDTH
from icu_gaze.perception.networks.models import FACE_SIDE
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.window import Window

REACH = 20  # the detector finds a face down to this fraction of its picture's width
MOST_TILES = 5  # along the image's longer side, were they not to overlap


@dataclass(frozen=True)
class SearchParams:
    """The parameters `search.*` of the `perception` node."""

    range: float = number(6, 1, 20, "m", "How far away people are looked for.")
    near_rate: float = number(3, 0.1, 60, "Hz", "How often the whole image is searched for faces.")
    sweep_time: float = number(1.5, 0.1, 30, "s", "How often each tile is searched for far faces.")
    body_rate: float = number(
        1.5, 0, 30, "Hz", "How often the image is searched for people who face away. 0: never."
    )
    confidence: float = number(0.5, 0.05, 0.99, "", "The least score of a detector's find.")
    sureness: float = number(
        0.7, 0.05, 0.99, "", "The same, for a newcomer with no face landmarks."
    )
    trust_time: float = number(
        5, 0.5, 600, "s", "How long a skeleton alone keeps someone whom no detector finds."
    )
    shape_rate: float = number(
        10, 0, 30, "Hz", "How often a shape that moves is tried for a body. 0: never."
    )
    still_time: float = number(
        3,
        0,
        3600,
        "s",
        "A face that has not moved this long after it was found is a picture. 0: never.",
    )

    @property
    def reach(self) -> float:
        """Further away, heads are a few pixels wide, and are confused with signs and each other."""
        return 1.5 * self.range


def whole(camera: Camera) -> Window:
    return Window((camera.width - 1) / 2, (camera.height - 1) / 2, max(camera.size))


@lru_cache(maxsize=4)
def tiles(camera: Camera, distance: float) -> tuple[Window, ...]:
    """Windows in which a face at `distance` is large enough to find.

    They overlap by a face that is large enough to be found in the whole image.
    """
    longest = max(camera.size)
    side = max(REACH * FACE_WIDTH / distance * camera.fx, FACE_SIDE, longest / MOST_TILES)
    if side > 0.8 * longest:
        return ()
    stride = side - longest / REACH

    def centres(length: int) -> list[float]:
        count = math.ceil(max(0, length - side) / stride) + 1
        ends = (side / 2, length - side / 2) if count > 1 else (length / 2, length / 2)
        return [float(centre) - 0.5 for centre in np.linspace(*ends, count)]

    return tuple(Window(u, v, side) for v in centres(camera.height) for u in centres(camera.width))
