"""A plain video, as the steps of a replay."""

import math
from collections.abc import Callable, Iterator

from icu_gaze.config.weights import provide_vision
from icu_gaze.core.geometry import Pose
from icu_gaze.head.model import Head
from icu_gaze.head.mount import fixed_camera
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.sources import Recording
from icu_gaze.recording.replay.steps import Step


def camera_pose(head: Head) -> Pose:
    link, offset = fixed_camera(head)
    return head.robot.pose(link, head.rest) @ offset


def video_steps(
    video: Recording, head: Head, params: PerceptionParams, focus: Callable[[], str]
) -> Iterator[Step]:
    """The camera stands where the head's fixed one does, and looks ahead."""
    provide_vision(params.models or params.detector)
    perceiver = Perceiver(params)
    for frame in video.frames(math.radians(params.hfov_deg), camera_pose(head)):
        yield Step(frame.stamp, perceiver.step(frame, focus()))
