"""The parameters of the `perception` node."""

from dataclasses import dataclass

from icu_gaze.config.params import RobotParams, number, switch, text
from icu_gaze.perception.detection.params import PerceptionParams

DOZING = 0.24  # seconds between the images that a sleeping head reads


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
