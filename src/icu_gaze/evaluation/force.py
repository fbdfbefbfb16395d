"""iCu's anticipation force, which turns progress into an endogenous event."""

from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Term


@dataclass(frozen=True)
class ForceParams:
    """The parameters `force.*` of the `event_evaluator` node."""

    distance_weight: float = number(0.1, 0, 100, "", "How much nearness counts.", common=True)
    progress_weight: float = number(
        0.7, 0, 100, "", "How much the effect on the goals counts.", common=True
    )
    user_weight: float = number(
        0.2, 0, 100, "", "How much the person's record counts.", common=True
    )

    def __post_init__(self) -> None:
        if not self.distance_weight + self.progress_weight + self.user_weight:
            raise InputError("the three force weights cannot all be 0")


def anticipation_terms(
    weights: ForceParams, distance: float, progress: float, user_f: float
) -> tuple[Term, ...]:
    """force = x distance_f + y |progress_f| + z user_f"""
    x, y, z = weights.distance_weight, weights.progress_weight, weights.user_weight
    total = x + y + z  # `ros2 param set` changes one weight at a time
    return (
        Term("distance", 1 / (distance + 1), x / total),
        Term("progress", progress, y / total),
        Term("user", user_f, z / total),
    )


def force(terms: tuple[Term, ...]) -> float:
    return min(1.0, sum(term.weight * abs(term.value) for term in terms))
