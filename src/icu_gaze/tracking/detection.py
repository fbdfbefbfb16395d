"""What a source of people hands to the tracker: the camera, the simulator or another stack."""

import math
from dataclasses import dataclass

from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.people import Keypoint


@dataclass(frozen=True, slots=True)
class Detection:
    """One person in one image, in the camera's optical frame."""

    position: Vec3
    """Between the eyes."""
    orientation: Quat | None = None
    """Of the head: x forward, z up."""
    skeleton: tuple[Keypoint, ...] = ()
    """Empty when the pose was not estimated in this image."""
    speaking: bool | None = None
    """Given by a source that knows."""
    label: str = ""
    """Given by a source that knows who is who. It becomes the person's id."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """Everyone detected in one image."""

    stamp: float
    frame: str
    """The fixed frame."""
    camera: Pose
    """The optical frame in the fixed frame, at `stamp`."""
    detections: tuple[Detection, ...] = ()
    hfov: float = math.tau
    vfov: float = math.tau
    """The full angles of view. They tell someone who left from someone out of view."""
    robot_eyes: Vec3 | None = None
    """Where people look to look at the robot, in the fixed frame. The camera, if not given."""
