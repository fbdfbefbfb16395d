"""How `joint_trajectory_controller` differs between distributions, written from its source.

`SampledController` is that of Jazzy and Kilted.
"""

from icu_gaze.head.trajectory import Trajectory
from icu_gaze.sim.controller import SampledController


class HumbleController(SampledController):
    """It commands the present sample, and dates its last command by the present update."""

    def update(self, t, period):
        self._updated = t
        return super().update(t, 0.0)


class SplicingController(SampledController):
    """From version 6.8 on, with `allow_trajectory_replacement`, as it is by default.

    A message starts at its stamp or on arrival, whichever is later. The old points up to then are
    put before it, a period late, even if its own times are negative.
    """

    def update(self, t, period):
        old, new = self._trajectory, self._waiting
        if new and len(old.points) > 1:
            cursor, wait = self._updated - self._began, max(new.stamp - t, 0.0)
            points = [
                point._replace(time=point.time - cursor)
                for point in old.points
                if cursor < point.time < cursor + wait
            ]
            if new.points[0].time > 0:
                points.append(old.sample(cursor + wait, self._start)._replace(time=wait))
            points += (point._replace(time=point.time + wait) for point in new.points)
            self._waiting = Trajectory(new.joints, tuple(points))
        return super().update(t, period)


CONTROLLERS = {"humble": HumbleController, "jazzy": SampledController, "next": SplicingController}
