"""Seeded randomness."""

from random import Random


def stream(seed: int, name: str) -> Random:
    """A stream for one policy alone, so that one policy's draws never shift another's."""
    return Random(f"{seed}/{name}")


def around(random: Random, mean: float, spread: float) -> float:
    """A uniform draw that strays from `mean` by at most the share `spread` of it."""
    return mean * random.uniform(1 - spread, 1 + spread)


class Deck:
    """Uniform draws that cover their range evenly, so that a few minutes show the true mean."""

    STRATA = 8

    def __init__(self, random: Random) -> None:
        self._random = random
        self._left: list[int] = []

    def draw(self) -> float:
        """From 0 up to, but not including, 1."""
        self._left = self._left or self._random.sample(range(self.STRATA), self.STRATA)
        return min((self._left.pop() + self._random.random()) / self.STRATA, 1 - 1e-12)
