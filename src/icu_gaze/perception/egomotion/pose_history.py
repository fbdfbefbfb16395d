"""Where the joints have lately said that the camera was."""

from bisect import bisect_left

import numpy as np

from icu_gaze.core.geometry import Pose, Quat
from icu_gaze.perception.networks.models import Points

MEMORY = 2.5  # seconds


class PoseHistory:
    """Interpolates between the poses that it was given, and holds the nearest beyond them."""

    def __init__(self) -> None:
        self._stamps: list[float] = []
        self._poses: list[Pose] = []

    def add(self, stamp: float, pose: Pose) -> None:
        stamps, poses = self._stamps, self._poses
        if poses and sum(a * b for a, b in zip(pose[1], poses[-1][1], strict=True)) < 0:
            pose = Pose(pose.position, Quat(*(-part for part in pose.orientation)))
        at = bisect_left(stamps, stamp)
        place = slice(at, at + (stamps[at : at + 1] == [stamp]))
        stamps[place], poses[place] = [stamp], [pose]
        expired = bisect_left(stamps, stamps[-1] - MEMORY)
        del stamps[:expired], poses[:expired]

    def at(self, stamp: float) -> Pose:
        after = bisect_left(self._stamps, stamp)
        if after in (0, len(self._stamps)):
            return self._poses[min(after, len(self._stamps) - 1)]
        start, end = self._stamps[after - 1 : after + 1]
        return self._poses[after - 1].toward(self._poses[after], (stamp - start) / (end - start))

    def spread(self, pose: Pose, start: float, end: float) -> float:
        """The largest angle by which the camera was turned from `pose` between those times."""
        between = self._poses[bisect_left(self._stamps, start) : bisect_left(self._stamps, end)]
        poses = {self.at(start), *between, self.at(end)}
        return max(pose.orientation.angle_to(each.orientation) for each in poses)

    def turns(self, starts: Points, ends: Points) -> Points:
        """The turn about the camera's x and y between each pair of times; 0 if it is yet to end."""
        parts = np.array([pose.orientation for pose in self._poses]).T
        before, after = (  # quaternions whose parts are arrays
            Quat._make(np.interp(times, self._stamps, part) for part in parts)
            for times in (starts, ends)
        )
        x, y, _, w = before.inverse() @ after
        is_past = ends <= self._stamps[-1] + 1e-6
        return np.column_stack([2 * x / w * is_past, 2 * y / w * is_past])
