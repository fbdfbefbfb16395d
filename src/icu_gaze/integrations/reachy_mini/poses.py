"""The SDK's poses of the head as the joints of the profile's serial neck, and back."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from transforms3d.euler import euler2mat, mat2euler

from icu_gaze import Head, InputError

FASTEST_TURN = 0.5  # rad/s on average, in a move that the daemon makes for us
FASTEST_ANTENNA = 2.0  # rad/s, likewise
FASTEST_SHIFT = 0.04  # m/s, likewise
SHORTEST_MOVE = 0.2  # seconds


class FullPose(NamedTuple):
    """The arguments of the SDK's `set_target`."""

    head: NDArray[np.float64]
    """A 4x4 pose in the frame of the robot's foot, so it includes the body's turn."""
    antennas: list[float]
    body_yaw: float

    @staticmethod
    def of(reachy: Any) -> "FullPose":
        motors, antennas = reachy.get_current_joint_positions()
        return FullPose(reachy.get_current_head_pose(), antennas, motors[0])

    @property
    def shift(self) -> float:
        """How far the head has left the point that it turns about, as it does in sleep."""
        return float(np.linalg.norm(self.head[:3, 3]))

    def time_to(self, goal: "FullPose") -> float:
        turn = np.subtract(mat2euler(goal.head), mat2euler(self.head))
        return max(
            math.hypot(*turn, goal.body_yaw - self.body_yaw) / FASTEST_TURN,
            math.dist(goal.antennas, self.antennas) / FASTEST_ANTENNA,
            math.dist(goal.head[:3, 3], self.head[:3, 3]) / FASTEST_SHIFT,
            SHORTEST_MOVE,
        )


class SerialNeck:
    """The daemon does the inverse kinematics of the real, parallel neck."""

    def __init__(self, head: Head) -> None:
        roles = [hinge.role for hinge in head.neck.hinges]
        if roles != ["pan", "tilt", "roll"] or not head.waist or len(head.antennas) != 2:
            needs = "a waist, a neck that pans, tilts and rolls, and two antennas"
            raise InputError(f"the driver reachy_mini needs {needs}, as the bundled profile has")
        names = head.waist.joint, *head.neck_joints, *(each.joint for each in head.antennas)
        self._joints = [head.joints[name] for name in names]

    def positions(self, full_pose: FullPose) -> dict[str, float]:
        roll, tilt, yaw = mat2euler(full_pose.head)
        pan = math.remainder(yaw - full_pose.body_yaw, math.tau)
        angles = full_pose.body_yaw, pan, tilt, roll, *full_pose.antennas
        return {joint.name: at for joint, at in zip(self._joints, angles, strict=True)}

    def full_pose(self, positions: Mapping[str, float]) -> FullPose:
        """The nearest one within the joints' ranges."""
        within = (min(max(positions[j.name], j.lower), j.upper) for j in self._joints)
        body, pan, tilt, roll, *antennas = map(float, within)
        pose = np.eye(4)
        pose[:3, :3] = euler2mat(roll, tilt, body + pan)
        return FullPose(pose, antennas, body)
