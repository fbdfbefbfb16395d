"""Perception's parameters: the tracker's, and those for reading pixels."""

from dataclasses import dataclass

from icu_gaze.core.params import integer, number, text
from icu_gaze.perception.bodies import BodyParams
from icu_gaze.perception.heads import FaceParams
from icu_gaze.perception.schedule import BudgetParams
from icu_gaze.perception.search import SearchParams
from icu_gaze.tracking.params import TrackingParams


@dataclass(frozen=True)
class PerceptionParams:
    models: str = text(
        "", "A folder of .tflite files that replace MediaPipe's of the same names.", read_only=True
    )
    hfov_deg: float = number(70, 10, 160, "deg", "The field of view of an uncalibrated camera.")
    max_people: int = integer(12, 1, 50, "With this many in view, newcomers are not looked for.")
    search: SearchParams = SearchParams()
    face: FaceParams = FaceParams()
    body: BodyParams = BodyParams()
    budget: BudgetParams = BudgetParams()
    tracking: TrackingParams = TrackingParams()
