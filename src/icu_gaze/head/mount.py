"""Where a camera and the robot's face were when an image was taken."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from icu_gaze.core.geometry import OPTICAL, X_AXIS, Z_AXIS, Pose, Vec3
from icu_gaze.core.problems import Problem
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.model import Head

OUT_OF_DATE = 0.5  # seconds
PLACEHOLDER = "camera"  # the frame that v4l2_camera names unless it is told another
ALIGNED = 0.7  # the cosine of 45 degrees


class Placement(NamedTuple):
    """Where a camera and the robot's eyes were, and what had to be assumed."""

    fixed_frame: str
    camera: Pose
    robot_eyes: Vec3
    on_head: bool = False
    assumed: bool = False
    problem: Problem = Problem()


@dataclass(frozen=True)
class CameraMount:
    """Places a camera in the fixed frame, by the transforms and the head."""

    transforms: Transforms
    head: Head
    prefix: str = ""
    chosen_frame: str = ""
    """The fixed frame, if the user named one."""
    optical: bool = True
    """Whether the camera's frame has z forward, or else x."""

    def frame_of(self, named: str) -> str:
        """The frame that images name or, for a placeholder that /tf lacks, the profile's camera."""
        fixed, ours = self._fixed_frame(), self.prefix + self.head.camera_link
        if named != PLACEHOLDER or self.transforms.connects(fixed, named):
            return named
        return ours if self.head.camera_link and self.transforms.connects(fixed, ours) else named

    def has_x_forward(self, camera: str, stamp: float) -> bool:
        """Whether the frame is that of a camera's housing, which some drivers name.

        No camera that watches people looks straight up, or across the face that carries it.
        """
        fixed = self._fixed_frame()
        if "optical" in camera.lower() or not self.transforms.connects(fixed, camera):
            return False
        turn = self.transforms.lookup(fixed, camera, stamp).orientation
        if not self._is_on_head(camera):
            return turn.rotate(Z_AXIS).z > ALIGNED
        face = self._link(self.head.skull_link, stamp) @ self.head.face
        turn = face.orientation.inverse() @ turn
        return max(turn.rotate(X_AXIS).x, turn.rotate(Z_AXIS).z) > ALIGNED

    def is_late(self, camera: str, stamp: float) -> bool:
        """Whether the camera's pose at `stamp` is still on its way."""
        frames = self._fixed_frame(), camera
        connected = self.transforms.connects(*frames)
        return connected and self.transforms.known_until(*frames) < stamp - 1e-6

    def place(self, camera: str, stamp: float) -> Placement:
        transforms, head, fixed = self.transforms, self.head, self._fixed_frame()
        if not transforms.connects(fixed, camera):
            face = self._link(head.mount_link, stamp) @ head.face_at_rest
            problem = Problem(
                "no_transform",
                f"no transform from '{camera}' to '{fixed}': "
                "assuming that the camera is where the face is at rest",
            )
            return Placement(fixed, face @ OPTICAL, face.position, assumed=True, problem=problem)
        pose = transforms.lookup(fixed, camera, stamp)
        is_stale = stamp - transforms.known_until(fixed, camera) > OUT_OF_DATE
        stale = f"the transform from '{camera}' to '{fixed}' is out of date" if is_stale else ""
        return Placement(
            fixed,
            self._optical(pose),
            self._link(head.skull_link, stamp).apply(head.face.position),
            self._is_on_head(camera),
            problem=Problem("stale_transform", stale),
        )

    def newest(self, camera: str, now: float) -> tuple[float, Pose] | None:
        """The latest time at which the camera's pose is known, and that pose."""
        frames = self._fixed_frame(), camera
        if not self.transforms.connects(*frames):
            return None
        stamp = min(self.transforms.known_until(*frames), now)
        return stamp, self._optical(self.transforms.lookup(*frames, stamp))

    def _optical(self, pose: Pose) -> Pose:
        return pose if self.optical else pose @ OPTICAL

    def _link(self, link: str, stamp: float) -> Pose:
        """A link's pose in the fixed frame; its pose at rest, if nobody publishes it."""
        frames = self._fixed_frame(), self.prefix + link
        if self.transforms.connects(*frames):
            return self.transforms.lookup(*frames, stamp)
        return self.head.robot.pose(link, self.head.rest)

    def _is_on_head(self, camera: str) -> bool:
        links = self.head.skull_link, *self.head.gaze_links
        return any(self._carries(link, camera) for link in links)

    def _carries(self, link: str, camera: str) -> bool:
        frames = self.prefix + link, camera
        return self.transforms.connects(*frames) and math.isinf(
            self.transforms.known_until(*frames)
        )

    def _fixed_frame(self) -> str:
        return self.transforms.fixed_frame(self.chosen_frame, self.head.robot.root, self.prefix)


def mount_pose(
    transforms: Transforms, head: Head, prefix: str, frame: str, joints: Mapping[str, float]
) -> Pose | None:
    """The neck's base in a frame: by the transforms or, in a link of the URDF, by the joints."""
    robot, mount = head.robot, head.mount_link
    frame = frame or prefix + robot.root
    if transforms.connects(frame, prefix + mount):
        return transforms.lookup(frame, prefix + mount)
    if (link := frame.removeprefix(prefix)) in robot.links:
        return robot.pose(link, joints).inverse() @ robot.pose(mount, joints)
    return None


def turns_with_gaze(head: Head, link: str) -> bool:
    """Whether a joint of the neck or of an eye carries the link."""
    sources = {head.robot.source(joint.name).joint for joint in head.robot.chain(link)}
    return any(name in sources and j.part in ("neck", "eye") for name, j in head.joints.items())


def fixed_camera(head: Head) -> tuple[str, Pose]:
    """A link, and in it the optical frame of a camera that does not turn with the head.

    It is the profile's camera if that is such a one. Otherwise it is where the resting face is.
    """
    if head.camera_link and not turns_with_gaze(head, head.camera_link):
        return head.camera_link, Pose()
    return head.mount_link, head.face_at_rest @ OPTICAL
