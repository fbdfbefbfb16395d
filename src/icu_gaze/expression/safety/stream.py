"""The form in which every version of `joint_trajectory_controller` follows our trajectories."""

from collections.abc import Collection
from dataclasses import replace

from icu_gaze.expression.safety.feedback import SLOW
from icu_gaze.expression.safety.limiter import SHORTEST_STEP
from icu_gaze.head.trajectory import Trajectory

GLIDE = 0.05  # s that a controller gets, at the least, to rejoin the plan


class Stream:
    """The messages for one controller."""

    def __init__(self) -> None:
        self._glide = 0.0, 0.0
        """When the last glide began, and when it ends."""
        self._held: set[str] = set()

    def message(
        self, plan: Trajectory, now: float, due: float, held: Collection[str]
    ) -> Trajectory | None:
        """What to send for this `plan`, if anything. The next one is `due` at that time.

        A joint may be `held` because its controller has stopped, and once back, that would leap
        onto the plan in one update. Given only later points, it glides there from where it is.
        """
        start, gliding = plan.stamp or now, self._glide[0] <= now < self._glide[1]
        if not gliding:
            self._held = set(held) & set(plan.joints)
        if not self._held or self._is_urgent(plan, due - start):
            self._glide = 0.0, 0.0
            return _stamped_ahead(plan, due) if plan.stamp else plan
        if gliding:
            return None  # Humble loses an update at each message, so it might never arrive
        later = tuple(point for point in plan.points if start + point.time >= now + GLIDE)
        later = later or (plan.points[-1]._replace(time=now + GLIDE - start),)
        self._glide = now, start + later[0].time - SHORTEST_STEP
        return replace(plan, points=later)

    def _is_urgent(self, plan: Trajectory, time: float) -> bool:
        """Whether a joint that still follows is moving too fast to wait for a glide."""
        velocities = plan.sample(time, plan.points[0]).velocities
        pairs = zip(plan.joints, velocities, strict=True)
        return any(abs(velocity) > SLOW for name, velocity in pairs if name not in self._held)


def _stamped_ahead(plan: Trajectory, due: float) -> Trajectory:
    """The same motion at the same times, of which the first are now negative.

    From version 6.8 on, the controller starts a message on arrival unless its stamp is still to
    come. Until then it plays the old message's points late, so none of those may lie before `due`.
    """
    shift = plan.stamp - due
    return Trajectory(plan.joints, tuple(p._replace(time=p.time + shift) for p in plan.points), due)
