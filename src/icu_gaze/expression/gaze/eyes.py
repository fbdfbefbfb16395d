"""The eyes: each aims at the point from wherever the neck is, so they verge and counter-rotate."""

import math
from collections import Counter
from collections.abc import Mapping

from icu_gaze.core.geometry import Vec3, clamp, wrap_angle
from icu_gaze.expression.curves import State, Wish
from icu_gaze.expression.gaze.line_of_sight import Bearing, eye_reach
from icu_gaze.expression.gaze.saccade import Saccade, SaccadeParams
from icu_gaze.head.model import Head

UNSTRAINED = 0.9  # of their reach

View = tuple[Bearing, Mapping[str, float]]
"""The target, and the positions of the neck's joints."""


class Eyes:
    """Aims the eyes, with a saccade to each new target."""

    def __init__(self, head: Head) -> None:
        self.saccade: Saccade | None = None
        self.pitch = 0.0
        """Where they are heading, in the skull."""
        self._head = head
        # With no neck to relieve them, they would sit against their stops.
        self._share = 1.0 if head.neck.hinges else UNSTRAINED
        self._reach, self._pitches = ([self._share * x for x in r] for r in eye_reach(head))
        self._hinges = {hinge.joint: hinge for eye in head.eyes for hinge in eye.hinges}
        self._sharers = Counter(hinge.joint for eye in head.eyes for hinge in eye.hinges)
        self._errors: dict[str, State] = {}
        self._solved: tuple[View, dict[str, float]] | None = None

    def step(
        self,
        t: float,
        tick: float,
        views: tuple[View, View],
        states: Mapping[str, State],
        leap: bool,
        params: SaccadeParams,
    ) -> dict[str, Wish]:
        """`views` are for now and a tick on. If the target leapt, a saccade goes after it."""
        if not self._hinges:
            return {}
        now, then = map(self._aim, views)
        goals = {name: (now[name], (then[name] - now[name]) / tick) for name in now}
        if leap:
            self._start_saccade(t, goals, states, params)
        elif self.saccade and t >= self.saccade.end:
            self.saccade = None
        tilts = (h.angle(then[name]) for name, h in self._hinges.items() if h.role == "tilt")
        self.pitch = next(tilts, 0.0)
        return {name: self._wish(name, t, *goal) for name, goal in goals.items()}

    def _aim(self, view: View) -> dict[str, float]:
        if self._solved and self._solved[0] == view:
            return self._solved[1]
        point = self._in_skull(*view)
        # A joint that turns both eyes splits the difference between them.
        positions = dict.fromkeys(self._sharers, 0.0)
        for eye in self._head.eyes:
            for name, position in eye.aim(point).items():
                positions[name] += position / self._sharers[name]
        self._solved = view, positions
        return positions

    def _in_skull(self, target: Bearing, neck: Mapping[str, float]) -> Vec3:
        """The target as if the neck were at rest, brought round to where the eyes can reach it."""
        chain = self._head.neck
        point = chain.motion(neck).local(target.point)
        sight = point - chain.ray.origin
        yaw, pitch = sight.angles()
        pan = chain.by_role.get("pan")
        side = target.yaw - (pan.angle(neck[pan.joint]) if pan else 0.0)
        if abs(yaw) > math.pi / 2 or abs(target.pitch) < 1:  # overhead, yaw means nothing
            yaw = side + wrap_angle(yaw - side)
        reachable = clamp(yaw, *self._reach)
        if self._share < 1:
            # An eye that pans within its tilt must tilt the more, the further it looks aside.
            steepest = (math.atan(math.tan(x) * math.cos(reachable)) for x in self._pitches)
            pitch = clamp(pitch, *steepest)
        elif reachable == yaw:
            return point
        return chain.ray.origin + Vec3.from_angles(reachable, pitch) * sight.norm()

    def _start_saccade(
        self, t: float, goals: dict[str, State], states: Mapping[str, State], params: SaccadeParams
    ) -> None:
        turns = {"pan": 0.0, "tilt": 0.0, "roll": 0.0}
        crossing = ramp = 0.0
        for name, (position, velocity) in goals.items():
            hinge, joint = self._hinges[name], self._head.joints[name]
            error = states[name][0] - position
            self._errors[name] = error, states[name][1] - velocity
            turns[hinge.role] = max(turns[hinge.role], abs(error * hinge.gain))
            crossing = max(crossing, abs(error) / joint.velocity)
            ramp = max(ramp, abs(error) / joint.acceleration)
        self.saccade = Saccade(t, math.hypot(*turns.values()), crossing, ramp, params)

    def _wish(self, name: str, start: float, position: float, velocity: float) -> Wish:
        saccade = self.saccade
        if saccade is None:
            return (
                (lambda t: (position + velocity * (t - start), velocity)) if velocity else position
            )
        error = self._errors[name]

        def with_saccade(t: float) -> State:
            left, closing = saccade.remainder(t, *error)
            return position + velocity * (t - start) + left, velocity + closing

        return with_saccade
