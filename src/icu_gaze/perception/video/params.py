"""The parameters of a webcam, a stream or a video."""

from dataclasses import dataclass

from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.errors import InputError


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
