"""Martinho's emotivector: an outcome is felt against what was expected of it."""

from dataclasses import dataclass
from typing import Literal

from icu_gaze.config.params import number
from icu_gaze.core.geometry import easing

DESIRED = 1.0  # the signal is progress, and the most is best

Expected = Literal["reward", "nothing", "punishment"]
Outcome = Literal["better", "as predicted", "worse"]


@dataclass(frozen=True)
class EmotivectorParams:
    """The parameters `affect.emotivector.*` of the `event_evaluator` node."""

    learning_time: float = number(0.5, 0.01, 600, "s", "How fast the prediction follows progress.")
    forgetting_time: float = number(20, 0.1, 3600, "s", "How fast it returns to expecting nothing.")
    error_time: float = number(10, 0.1, 3600, "s", "How fast the usual error follows the last one.")
    least_tolerance: float = number(0.25, 0, 2, "", "An error this small is always as predicted.")
    indifference: float = number(0.1, 0, 1, "", "A prediction this small expects nothing.")


@dataclass(frozen=True, slots=True)
class Sensation:
    expected: Expected
    outcome: Outcome
    surprise: float
    goal_salience: float

    def __str__(self) -> str:
        return f"expected {self.expected}, {self.outcome}"


@dataclass
class Emotivector:
    """A prediction of one user's progress, and how far off it usually is."""

    prediction: float = 0.0
    usual_error: float = 0.0
    signal: float = 0.0
    error: float = 0.0

    def step(self, dt: float, params: EmotivectorParams) -> None:
        self.prediction += (self.signal - self.prediction) * easing(dt, params.learning_time)
        self.usual_error += (self.error - self.usual_error) * easing(dt, params.error_time)
        kept = 1 - easing(dt, params.forgetting_time)
        self.signal, self.error = self.signal * kept, self.error * kept

    def anticipate(self, x: float) -> None:
        self.signal = x

    def sense(self, x: float, params: EmotivectorParams) -> Sensation:
        p, d = self.prediction, DESIRED
        tolerance = max(self.usual_error, params.least_tolerance)
        self.signal, self.error = x, abs(x - p)
        return Sensation(
            "nothing" if abs(p) <= params.indifference else "reward" if p > 0 else "punishment",
            "as predicted" if abs(x - p) <= tolerance else "better" if x > p else "worse",
            surprise=(x - p) ** 2,
            goal_salience=(p - d) ** 2 - (x - d) ** 2,
        )
