"""Counting movements to and fro, of hands or lips."""


def swings(positions: list[float], width: float) -> list[int]:
    """For each stroke, in alternating directions, the index at which it last gained `width`."""
    ends: list[int] = []
    direction, low, high = 0, positions[0], positions[0]
    for index, position in enumerate(positions):
        low, high = min(low, position), max(high, position)
        heading = 1 if position - low >= width else -1 if high - position >= width else 0
        if heading:
            if heading == direction:
                ends.pop()
            ends.append(index)
            direction, low, high = heading, position, position
    return ends
