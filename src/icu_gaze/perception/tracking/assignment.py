"""Pairing tracks with detections."""

import math
from collections.abc import Sequence

_FORBIDDEN = 1e9


def assign(costs: Sequence[Sequence[float]], unpaired: float) -> dict[int, int]:
    """The column of each row, at the least total cost. A row left out costs `unpaired`.

    This is the Hungarian method with shortest augmenting paths. SciPy has it too, but importing
    SciPy would add tens of megabytes to every node that tracks.
    """
    if not costs:
        return {}
    real = len(costs[0])
    padded = [[*(min(cost, _FORBIDDEN) for cost in row), *[unpaired] * len(costs)] for row in costs]
    columns = range(len(padded[0]))
    prices = [0.0 for _ in columns]
    owners: dict[int, int] = {}
    for row, own_costs in enumerate(padded):
        reach = [own_costs[c] - prices[c] for c in columns]
        via: dict[int, int] = {}
        open_columns = set(columns)
        while (column := min(open_columns, key=lambda c: (reach[c], c))) in owners:
            open_columns.remove(column)
            displaced = padded[owners[column]]
            base = reach[column] - displaced[column] + prices[column]
            for other in open_columns:
                if (detour := base + displaced[other] - prices[other]) < reach[other]:
                    reach[other], via[other] = detour, column
        for visited in set(columns) - open_columns:
            prices[visited] += reach[visited] - reach[column]
        while column in via:
            owners[column] = owners[via[column]]
            column = via[column]
        owners[column] = row
    return {r: c for c, r in owners.items() if c < real and math.isfinite(costs[r][c])}
