"""Simulated servos, with lag and speed limits, behind trajectory controllers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from icu_gaze.config.params import number
from icu_gaze.core.errors import unknown
from icu_gaze.core.geometry import clamp, easing
from icu_gaze.head.controller import check
from icu_gaze.head.model import Head
from icu_gaze.head.trajectory import Trajectory
from icu_gaze.sim.controller import SampledController

STEP = 0.005  # s; the period of the controllers in config/controllers
INSTANT = 1e-6  # s
MOST_STEPS = 1000  # after a leap of the clock, the steps grow instead


@dataclass(frozen=True)
class ServoParams:
    """The parameters `servos.*` of the `simulator` node."""

    lag: float = number(0.03, 0, 1, "s", "Time constant with which a servo follows its set point.")
    neck_speed: float = number(
        math.radians(180), 0, 100, "rad/s", "Top speed of the neck's servos."
    )
    eye_speed: float = number(math.radians(400), 0, 100, "rad/s", "Top speed of the eyes' servos.")
    face_speed: float = number(45, 0, 100, "rad/s", "Top speed of lids, brows and whiskers.")
    controller_rate: float = number(1 / STEP, 10, 2000, "Hz", "How often the controllers update.")


class Servos:
    """Simulated servos, which start at rest and never pass their joints' speeds or stops."""

    def __init__(self, head: Head, params: ServoParams = ServoParams()) -> None:
        self.params = params
        self.positions = dict(head.rest)
        self.velocities = dict.fromkeys(head.joints, 0.0)
        self.commanded = dict(head.rest)
        self._head = head
        self._time: float | None = None
        self.restart()

    def restart(self) -> None:
        """Start the controllers afresh, holding the servos where they are."""
        self.commanded, self._goals = dict(self.positions), dict(self.positions)
        self._next_update = -math.inf
        self._controllers = {
            topic: SampledController(joints, [self.positions[name] for name in joints])
            for topic, joints in self._head.controllers.items()
        }

    def place(self, positions: Mapping[str, float]) -> None:
        """Put the servos there at once, and hold them."""
        self.positions |= {name: positions[name] for name in self.positions if name in positions}
        self.restart()

    def command(self, trajectory: Trajectory, t: float, topic: str | None = None) -> None:
        """Take a trajectory at time `t`, or raise `InputError` as the real controller would refuse.

        Without a `topic`, it is for the controller that has just its joints, or for all of them.
        """
        if topic is not None and topic not in self._controllers:
            raise unknown("controller", topic, self._controllers)
        self.advance(t)
        for name, controller in self._controllers.items():
            if name == topic or (not topic and set(controller.joints) == set(trajectory.joints)):
                controller.command(trajectory, t)
                return
        check(trajectory, tuple(self._head.joints), t)
        for controller in self._controllers.values():
            controller.command(trajectory.only(controller.joints), t)

    def advance(self, t: float) -> None:
        """Move on to time `t`. If the clock went back, the servos stay where they are."""
        start, self._time = self._time, t
        if start is None or t == start:
            return
        if t < start:
            self.restart()
            return
        period = max(1 / self.params.controller_rate, (t - start) / MOST_STEPS)
        while start < t - INSTANT:
            if self._next_update < start + INSTANT:
                self._next_update = start + period
                for controller in self._controllers.values():
                    self._goals.update(
                        zip(controller.joints, controller.update(start, period), strict=True)
                    )
            end = min(t, self._next_update)
            self._follow(end - start, (end - start) / (self._next_update - start))
            start = end

    def _follow(self, dt: float, part: float) -> None:
        """The set points go that `part` of the way to where the controllers last sent them."""
        params = self.params
        top = {"neck": params.neck_speed, "eye": params.eye_speed, "face": params.face_speed}
        # A first-order lag, solved exactly for a set point that moves evenly through the step.
        share = easing(dt, params.lag)
        ramp = 1 - share * params.lag / dt
        for name, goal in self._goals.items():
            last, before = self.positions[name], self.commanded[name]
            if last == before == goal:
                self.velocities[name] = 0.0
                continue
            joint = self._head.joints[name]
            stride = min(joint.velocity, top.get(joint.part, math.inf)) * dt
            set_point = goal - (goal - before) * (1 - part)
            move = (before - last) * share + (set_point - before) * ramp
            position = clamp(last + clamp(move, -stride, stride), *joint.stops)
            self.velocities[name] = (position - last) / dt
            self.positions[name] = set_point if abs(set_point - position) < 1e-12 else position
            self.commanded[name] = set_point
