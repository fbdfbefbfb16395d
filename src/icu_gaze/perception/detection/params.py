"""Perception's parameters: the tracker's, and those for reading pixels."""

from dataclasses import dataclass

from icu_gaze.config.params import integer, number, text
from icu_gaze.core.errors import InputError
from icu_gaze.perception.detection.bodies import BodyParams
from icu_gaze.perception.detection.heads import FaceDetectionParams
from icu_gaze.perception.detection.schedule import BudgetParams
from icu_gaze.perception.detection.search import SearchParams
from icu_gaze.perception.tracking.params import TrackingParams


@dataclass(frozen=True)
class PerceptionParams:
    """The parameters of `Perceiver` and `Detector`."""

    models: str = text(
        "", "A folder of .tflite files to replace MediaPipe's, or a module:Class.", read_only=True
    )
    hfov_deg: float = number(
        70, 10, 160, "deg", "The field of view of an uncalibrated camera.", common=True
    )
    max_people: int = integer(12, 1, 50, "With this many in view, newcomers are not looked for.")
    search: SearchParams = SearchParams()
    face: FaceDetectionParams = FaceDetectionParams()
    body: BodyParams = BodyParams()
    budget: BudgetParams = BudgetParams()
    tracking: TrackingParams = TrackingParams()
    runtime: str = text(
        "auto", "What runs the networks.", "auto", "mediapipe", "litert", read_only=True
    )
    detector: str = text(
        "", "Your own detector as module:Class, in place of ours and its networks.", read_only=True
    )

    def __post_init__(self) -> None:
        if self.detector and self.models:
            raise InputError("detector replaces the networks, so give it or models, and not both")
