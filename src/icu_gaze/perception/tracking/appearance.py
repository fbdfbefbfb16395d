"""The colours of someone's clothes, by which an id is kept and given back. No face is stored."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest

from icu_gaze.config.params import number, require_rising

Colour = tuple[float, float, float]
"""CIELAB."""
Appearance = tuple[Colour | None, ...]
"""Head, chest, belly and legs, with None for one that did not show."""

LIGHTNESS = 0.5  # how much it counts beside hue, since shade changes it
STRONG = 16  # chroma
WEIGHTS = (0.5, 1.5, 1.0, 1.0)  # heads differ least
MOST_DEPARTED = 200


@dataclass(frozen=True)
class AppearanceParams:
    """The parameters `tracking.appearance.*` of the `perception` node."""

    memory: float = number(
        90, 0, 3600, "s", "How long someone who left can get their id back. 0: never."
    )
    same: float = number(6, 0, 100, "", "Clothes that differ less than this are a returner's.")
    different: float = number(
        12, 1, 1000, "", "Clothes that differ more than this are someone else's."
    )

    def __post_init__(self) -> None:
        require_rising(self, "tracking.appearance", "same", "different")


def differences(one: Appearance, other: Appearance) -> list[float]:
    """For each band that both show."""
    return [_distance(a, b) for a, b in zip(one, other, strict=False) if a and b]


def _distance(a: Colour, b: Colour) -> float:
    """After CIE94: between two strong colours, the same step is less of a change."""
    chroma = min(math.hypot(*a[1:]), math.hypot(*b[1:]))
    hue = math.dist(a[1:], b[1:]) / max(1.0, chroma / STRONG)
    return math.hypot(LIGHTNESS * (a[0] - b[0]), hue)


def difference(one: Appearance, other: Appearance, unknown: float = 0.0) -> float:
    """One band alone says too little."""
    if one == other and sum(map(bool, one)) > 1:
        return 0.0
    weights = [w for w, a, b in zip(WEIGHTS, one, other, strict=False) if a and b]
    total = sum(w * each for w, each in zip(weights, differences(one, other), strict=True))
    return total / sum(weights) if len(weights) > 1 else unknown


def relit(appearance: Appearance, like: Appearance) -> Appearance:
    """As it would be in the light that gives its head the lightness of the head in `like`."""
    own, other = (each[0] if each else None for each in (appearance, like))
    if not (own and other):
        return appearance
    # CIELAB's L + 16, a and b all grow with the cube root of the light.
    gain = (other[0] + 16) / (own[0] + 16)
    return tuple(c and ((c[0] + 16) * gain - 16, c[1] * gain, c[2] * gain) for c in appearance)


def only_match(appearance: Appearance, known: Mapping[str, Appearance], limit: float) -> str:
    """The id of the one who looks like that. Empty if nobody does, or if it is not clear who."""
    ranked = sorted((difference(appearance, each, math.inf), id_) for id_, each in known.items())
    (least, id_), (second, _), *_ = *ranked, (math.inf, ""), (math.inf, "")
    return id_ if least < limit and second > 1.5 * least else ""


def blended(known: Appearance, seen: Appearance, share: float) -> Appearance:
    def mix(one: Colour, other: Colour) -> Colour:
        (a, b, c), (x, y, z) = one, other
        return a + share * (x - a), b + share * (y - b), c + share * (z - c)

    if known == seen:
        return known
    return tuple(mix(a, b) if a and b else a or b for a, b in zip_longest(known, seen))


class Departed:
    """Those who have lately left, in memory only."""

    def __init__(self) -> None:
        self._people: dict[str, tuple[float, Appearance]] = {}

    def add(self, id_: str, stamp: float, appearance: Appearance) -> None:
        self._people[id_] = stamp, appearance
        if len(self._people) > MOST_DEPARTED:
            del self._people[next(iter(self._people))]

    def forget_before(self, stamp: float) -> None:
        self._people = {id_: each for id_, each in self._people.items() if each[0] > stamp}

    def remove(self, id_: str) -> None:
        self._people.pop(id_, None)

    @property
    def looks(self) -> dict[str, Appearance]:
        return {id_: appearance for id_, (_, appearance) in self._people.items()}
