"""The tracker's parameters."""

from dataclasses import dataclass

from icu_gaze.config.params import integer, number, numbers
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.perception.tracking.appearance import AppearanceParams
from icu_gaze.perception.tracking.arms import HandParams
from icu_gaze.perception.tracking.face import LookingParams, SpeakingParams
from icu_gaze.perception.tracking.gestures import GestureParams
from icu_gaze.perception.tracking.motion import FilterParams


@dataclass(frozen=True)
class TrackingParams:
    """The parameters of `Tracker`."""

    visible_time: float = number(
        0.5, 0.05, 5, "s", "How long someone in view counts as visible after a detection."
    )
    occlusion_time: float = number(
        2, 0.1, 60, "s", "How long someone may be missing from the view before they have left."
    )
    memory: float = number(
        60, 0, 3600, "s", "How long someone is remembered after the camera turned away."
    )
    confirmations: int = integer(3, 1, 30, "How many doubtful detections make a person.")
    match_distance: float = number(
        0.3, 0.05, 2, "m", "How far a detection may lie from where someone was expected."
    )
    stray_distance: float = number(
        0.7, 0, 5, "m", "How much further, for someone who has not been seen for a while."
    )
    ignore_zones: tuple[float, ...] = numbers(
        -1e6,
        1e6,
        "m",
        "Boxes in the fixed frame in which nobody appears, such as around a poster: "
        "x, y, z of one corner, then of the opposite one, for each box.",
        common=True,
    )
    motion: FilterParams = FilterParams()
    looking: LookingParams = LookingParams()
    speaking: SpeakingParams = SpeakingParams()
    hands: HandParams = HandParams()
    gestures: GestureParams = GestureParams()
    appearance: AppearanceParams = AppearanceParams()

    def __post_init__(self) -> None:
        if len(self.ignore_zones) % 6:
            raise InputError(
                f"ignore_zones needs six numbers for each box, not {len(self.ignore_zones)} in all"
            )

    def ignores(self, point: Vec3) -> bool:
        zones = self.ignore_zones
        return any(
            all(min(zones[i], zones[i + 3]) <= v <= max(zones[i], zones[i + 3]) for i, v in axes)
            for axes in (enumerate(point, start) for start in range(0, len(zones), 6))
        )
