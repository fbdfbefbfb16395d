"""Where the joints have lately said that the camera was."""

from bisect import bisect_left

import numpy as np

from icu_gaze.core.geometry import Pose, Quat
from icu_gaze.core.transforms import StampedPoses
from icu_gaze.perception.networks.models import Points

MEMORY = 2.5  # seconds


class PoseHistory(StampedPoses):
    """One camera's poses, with quaternions that never flip, so that `turns` can interpolate."""

    def add(self, stamp: float, pose: Pose, memory: float = MEMORY) -> None:
        if self.poses and sum(a * b for a, b in zip(pose[1], self.poses[-1][1], strict=True)) < 0:
            pose = Pose(pose.position, Quat(*(-part for part in pose.orientation)))
        super().add(stamp, pose, memory)

    def spread(self, pose: Pose, start: float, end: float) -> float:
        """The largest angle by which the camera was turned from `pose` between those times."""
        between = self.poses[bisect_left(self.stamps, start) : bisect_left(self.stamps, end)]
        poses = {self.at(start), *between, self.at(end)}
        return max(pose.orientation.angle_to(each.orientation) for each in poses)

    def turns(self, starts: Points, ends: Points) -> Points:
        """The turn about the camera's x and y between each pair of times; 0 if it is yet to end."""
        parts = np.array([pose.orientation for pose in self.poses]).T
        before, after = (  # quaternions whose parts are arrays
            Quat._make(np.interp(times, self.stamps, part) for part in parts)
            for times in (starts, ends)
        )
        x, y, _, w = before.inverse() @ after
        is_past = ends <= self.stamps[-1] + 1e-6
        return np.column_stack([2 * x / w * is_past, 2 * y / w * is_past])
