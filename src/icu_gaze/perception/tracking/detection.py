"""What a source of people hands to the tracker: the camera, the simulator or another stack."""

import math
from dataclasses import dataclass

from icu_gaze.audio.loudness import Loudness
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.people import Keypoint
from icu_gaze.perception.tracking.appearance import Appearance

LARGEST_POSE_ERROR = 0.07  # radians, which is about a face's width at two metres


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
    mouth: float | None = None
    """The gap between the lips, over the width of the eyes. Its changes reveal speech."""
    size: float | None = None
    """Of the face, over that of an average one. Only a depth sensor can tell."""
    bearing_error: float = 0.0
    range_error: float = 0.0
    """Standard deviations, in radians and as a share, on top of those the tracker assumes."""
    doubtful: bool = False
    """It may be no person at all, so it must be seen again before it is reported."""
    follows: str = ""
    """The id of the person who was being looked for. A hint, where a label is a fact."""
    appearance: Appearance = ()
    """With it, a label holds only while they are tracked: a returner must be recognised."""
    carried: bool = False
    """It only carries on the person whom it `follows`, and can be nobody else."""
    lifeless: bool = False
    """The one whom it `follows` has turned out to be a picture."""
    palms: tuple[Keypoint, ...] = ()
    """With a skeleton, the fingertip of each open palm that is shown: "left" or "right"."""


@dataclass(frozen=True, slots=True)
class SoundBearing:
    """A sound that was heard, in the fixed frame."""

    stamp: float
    origin: Vec3 | None
    """Where the microphones are. Taken to be the robot's eyes, if not given."""
    direction: Vec3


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
    voice: bool | None = None
    """Whether a voice other than the robot's is heard. None without a microphone."""
    on_head: bool = False
    """Whether the camera turns with the head."""
    source: object = None
    """Tells one camera's sightings from another's."""
    sounds: tuple[SoundBearing, ...] = ()
    """Those of the last second, oldest first."""
    pose_error: float = 0.0
    """By how many radians `camera` may point wrongly, as a standard deviation."""
    loudness: Loudness | None = None
    """Of the voice, by the clock of `stamp`. Without it, any moving lips explain a voice."""

    @property
    def is_lost(self) -> bool:
        """Where the camera points is so unsure that nobody in its picture could be placed."""
        return self.pose_error > LARGEST_POSE_ERROR

    def eccentricity(self, point: Vec3) -> float:
        """How far out a point of the fixed frame is: 0 mid-image, 1 at the edge, more beyond."""
        x, y, z = self.camera.local(point)
        sideways = abs(math.atan2(x, z))
        upward = math.atan2(abs(y), z if self.hfov < math.pi else math.hypot(x, z))
        return 2 * max(sideways / self.hfov, upward / self.vfov)
