"""Keeps the plan where the joints are, so that no interruption ends in a leap."""

from collections.abc import Mapping
from functools import partial

from icu_gaze.expression.curves import Wish
from icu_gaze.expression.safety.feedback import FeedbackParams, Follower, slack
from icu_gaze.expression.safety.limiter import Limiter
from icu_gaze.expression.safety.stall_detector import ReadingFilter, StallDetector
from icu_gaze.head.model import Head


class Supervisor:
    """Reads the measured joints, and starts a joint's command afresh where it has stopped."""

    def __init__(self, head: Head, t: float, measured: Mapping[str, float]) -> None:
        self.limiter = Limiter(head.joints, measured)
        self.followers = {name: Follower(measured[name]) for name in head.joints}
        self._joints = head.joints
        self._detectors = {
            name: StallDetector(joint, measured[name]) for name, joint in head.joints.items()
        }
        self._readings = {
            name: ReadingFilter(
                measured[name],
                t,
                head.robot.joints[name].kind == "continuous",
                partial(self.limiter.recent_positions, name),
            )
            for name in head.joints
        }

    @property
    def unsafe(self) -> bool:
        """Some joint may be far from its command, so nothing must be sent."""
        return any(detector.unsafe for detector in self._detectors.values())

    def doubt(self) -> None:
        for detector in self._detectors.values():
            detector.suspect()

    def observe(
        self,
        t: float,
        dt: float,
        measured: Mapping[str, float],
        ages: Mapping[str, float],
        params: FeedbackParams,
    ) -> list[str]:
        """Move on to `t`. Returns the joints that were held, and follow again."""
        limiter, freed = self.limiter, []
        limiter.advance(t)
        plans = {age: limiter.since(t - age)[0] for age in set(ages.values())}
        for i, name in enumerate(self._joints):
            age = ages[name]
            planned = plans[age].positions[i], plans[age].velocities[i]
            readings, detector = self._readings[name], self._detectors[name]
            follower, command = self.followers[name], limiter.states[name]
            if readings.take(t, measured[name], t - age, command[0]):
                if follower.held and not detector.faulted:
                    detector.reset(readings.position, planned[0])
                detector.update(t - age, readings.position, planned, command[0], params)
            elif readings.overdue(t):
                detector.suspect(dt)
            was_held = follower.held
            stale = min(t - readings.stamp, age + dt)
            follower.update(command, readings.position, stale, dt, params)
            if follower.pushed:
                self._restart(name)
            elif was_held and not follower.held:
                freed.append(name)
        if any(detector.stopped for detector in self._detectors.values()):
            self._resume(t, params)
        return freed

    def leashed(self, wishes: dict[str, Wish], params: FeedbackParams) -> dict[str, Wish]:
        for name, wish in wishes.items():
            if self.followers[name].held:
                reach = min(params.tolerance, slack(self._joints[name], params)) / 2
                wishes[name] = self.followers[name].leashed(wish, reach)
        return wishes

    def _resume(self, t: float, params: FeedbackParams) -> None:
        """Joints stop together, and a message for one of them commands all."""
        for name, detector in self._detectors.items():
            readings, (command, speed) = self._readings[name], self.limiter.states[name]
            if readings.overdue(t) or not detector.stalling:
                continue
            if speed or abs(command - readings.position) > slack(self._joints[name], params) / 2:
                self._restart(name)
            else:
                detector.reset(readings.position, command)

    def _restart(self, name: str) -> None:
        position = self._readings[name].position
        self.limiter.restart(name, position)
        self.followers[name].hold(position)
        self._detectors[name].reset(position, position)
