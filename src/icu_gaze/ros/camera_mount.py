"""Where a camera and the robot's face were when an image was taken."""

import math
from typing import Any, NamedTuple

from icu_gaze.core.geometry import OPTICAL, Pose, Vec3
from icu_gaze.head.model import Head
from icu_gaze.ros.node import IcuNode
from icu_gaze.ros.tf import listen_to_tf

OUT_OF_DATE = 0.5  # seconds


class Placement(NamedTuple):
    fixed_frame: str
    camera: Pose
    robot_eyes: Vec3
    on_head: bool = False
    assumed: bool = False
    problem: str = ""


class CameraMount:
    def __init__(self, node: IcuNode[Any]) -> None:
        self._node = node
        self._transforms = listen_to_tf(node)

    def is_late(self, head: Head, camera: str, stamp: float) -> bool:
        """Whether the camera's pose at `stamp` is still on its way."""
        frames = self._fixed_frame(head), camera
        connected = self._transforms.connects(*frames)
        return connected and self._transforms.known_until(*frames) < stamp - 1e-6

    def place(self, head: Head, camera: str, stamp: float) -> Placement:
        transforms, params, fixed = self._transforms, self._node.params, self._fixed_frame(head)
        if not transforms.connects(fixed, camera):
            face = self._link(head, head.mount_link, stamp) @ head.face_at_rest
            problem = (
                f"no transform from '{camera}' to '{fixed}': "
                "assuming that the camera is where the face is at rest"
            )
            return Placement(fixed, face @ OPTICAL, face.position, assumed=True, problem=problem)
        pose = transforms.lookup(fixed, camera, stamp)
        stale = stamp - transforms.known_until(fixed, camera) > OUT_OF_DATE
        return Placement(
            fixed,
            pose if params.camera.optical else pose @ OPTICAL,
            self._link(head, head.skull_link, stamp).apply(head.face.position),
            any(self._carries(link, camera) for link in (head.skull_link, *head.gaze_links)),
            problem=f"the transform from '{camera}' to '{fixed}' is out of date" if stale else "",
        )

    def _link(self, head: Head, link: str, stamp: float) -> Pose:
        """A link's pose in the fixed frame; its pose at rest, if nobody publishes it."""
        frames = self._fixed_frame(head), self._node.params.frame_prefix + link
        if self._transforms.connects(*frames):
            return self._transforms.lookup(*frames, stamp)
        return head.robot.pose(link, head.rest)

    def _carries(self, link: str, camera: str) -> bool:
        frames = self._node.params.frame_prefix + link, camera
        return self._transforms.connects(*frames) and math.isinf(
            self._transforms.known_until(*frames)
        )

    def _fixed_frame(self, head: Head) -> str:
        params = self._node.params
        root = head.robot.root
        return self._transforms.fixed_frame(params.fixed_frame, root, params.frame_prefix)
