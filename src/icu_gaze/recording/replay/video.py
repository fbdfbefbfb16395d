"""A plain video, as the steps of a replay."""

from collections.abc import Callable, Iterable, Iterator

from icu_gaze.config.weights import provide_vision
from icu_gaze.core.geometry import Pose
from icu_gaze.head.model import Head
from icu_gaze.head.mount import fixed_camera
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.frame import Frame
from icu_gaze.recording.replay.steps import Step


def camera_pose(head: Head) -> Pose:
    """A video's camera stands where the head's fixed one does, and looks ahead."""
    link, offset = fixed_camera(head)
    return head.robot.pose(link, head.rest) @ offset


def video_steps(
    frames: Iterable[Frame], params: PerceptionParams, focus: Callable[[], str]
) -> Iterator[Step]:
    provide_vision(params.models or params.detector)
    perceiver = Perceiver(params)
    for frame in frames:
        yield Step(frame.stamp, perceiver.step(frame, focus()))
