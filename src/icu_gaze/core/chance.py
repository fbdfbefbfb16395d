"""Seeded randomness."""

from random import Random


def stream(seed: int, name: str) -> Random:
    """A stream for one policy alone, so that one policy's draws never shift another's."""
    return Random(f"{seed}/{name}")


def around(random: Random, mean: float, spread: float) -> float:
    """A uniform draw that strays from `mean` by at most the share `spread` of it."""
    return mean * random.uniform(1 - spread, 1 + spread)
