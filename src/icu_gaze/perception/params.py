"""Perception's parameters: the tracker's, and those for reading pixels."""

from dataclasses import dataclass

from icu_gaze.core.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.errors import InputError
from icu_gaze.perception.bodies import BodyParams
from icu_gaze.perception.heads import FaceDetectionParams
from icu_gaze.perception.schedule import BudgetParams
from icu_gaze.perception.search import SearchParams
from icu_gaze.tracking.params import TrackingParams

DOZING = 0.24  # seconds between the images that a sleeping head reads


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


@dataclass(frozen=True)
class FeedParams:
    compressed: bool = switch(False, "Read image_raw/compressed, not image_raw.", read_only=True)
    compressed_depth: bool = switch(
        False, "Read depth/image_raw/compressedDepth, not depth/image_raw.", read_only=True
    )
    reliable: bool = switch(
        True, "Subscribe reliably to a reliable camera. Turn off on weak Wi-Fi."
    )
    stamp_offset: float = number(
        0, -1, 1, "s", "Added to image stamps; negative if they are late.", common=True
    )
    frame: str = text("", "The main camera's frame, if the images name the wrong one.")
    optical: bool = switch(True, "Off, that frame is taken to have x forward, however it lies.")
    patience: float = number(
        0.05, 0, 1, "s", "How long an image waits for its transform and depth."
    )
    depth_tolerance: float = number(0.05, 0, 1, "s", "How far depth's stamp may be from colour's.")


@dataclass(frozen=True)
class PerceptionNodeParams(PerceptionParams, RobotParams):
    """All parameters of the `perception` node."""

    fixed_frame: str = text("", "Empty: odom where there is one, else the URDF's root.")
    extra_cameras: str = text(
        "", "The namespaces of further cameras, with spaces between.", read_only=True
    )
    camera: FeedParams = FeedParams()


@dataclass(frozen=True)
class CameraNodeParams(RobotParams):
    """All parameters of the `camera` node."""

    source: str = text(
        "0", "A device's number or path, a URL, a video, or images' folder.", read_only=True
    )
    rotate: int = integer(0, 0, 270, "Turn the picture clockwise by 0, 90, 180 or 270 degrees.")
    mirror: bool = switch(False, "Then swap left and right, for a camera that mirrors its picture.")
    mount: str = text("fixed", "Where the camera is.", "fixed", "head", read_only=True)
    intrinsics: str = text("", "A ROS calibration YAML or Open3D JSON file.", read_only=True)
    hfov_deg: float = number(70, 10, 160, "deg", "The field of view, without intrinsics.")
    width: int = integer(640, 16, 4096, "Asked of a webcam.", read_only=True)
    height: int = integer(480, 16, 3072, "Asked of a webcam.", read_only=True)
    fps: int = integer(30, 1, 240, "Asked of a webcam. A video keeps its own.", read_only=True)
    warp: bool = switch(
        True, "On the head, turn the picture with it. Off for a camera that is there."
    )
    scene_distance: float = number(1.2, 0.5, 20, "m", "How far away a warped picture hangs.")

    def __post_init__(self) -> None:
        if self.rotate % 90:
            raise InputError(f"rotate must be 0, 90, 180 or 270, not {self.rotate}")
