"""The last place that every command passes, and the only one that enforces the limits.

A controller draws a cubic from each point of a trajectory to the next, so it is those cubics that
are held within the limits of position, velocity and acceleration, not just the points. Each
trajectory continues the one before and ends at rest, so the head stops safely if no other comes.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import pairwise

from icu_gaze.core.geometry import clamp
from icu_gaze.expression.curves import State, Wish, state_of
from icu_gaze.head.limits import DrivenJoint
from icu_gaze.head.trajectory import Point, Trajectory, interpolate

BRAKING_SHARE = 0.8  # of the acceleration limit, when closing on a wish; the rest is for surprises
SHORTEST_STEP = 0.001  # s between two points
MEMORY = 0.2  # s for which past set points are kept
LONGEST_COAST = 0.1  # s that a joint may take over its quickest stop, to share a point with others


class Envelope:
    """What one joint may do."""

    __slots__ = ("acceleration", "joint", "lower", "speed", "step", "upper")

    def __init__(self, joint: DrivenJoint, state: State, cap: float, step: float) -> None:
        """`cap` lowers the speed limit, and `step` is the longest time between two points."""
        position, velocity = state
        self.joint, self.step = joint, step
        # Any harder, and a joint that turns round at one limit could not stop before the other.
        self.acceleration = min(joint.acceleration, (joint.upper - joint.lower) / (1.5 * step**2))
        self.speed = min(joint.velocity, cap)
        self.lower, self.upper = joint.lower, joint.upper
        if not joint.lower <= position <= joint.upper:
            # Found outside the profile's range, it comes back at a lawful speed, not by a jump.
            stop = position + math.copysign(self._stopping_distance(velocity), velocity)
            self.lower = max(joint.stops[0], min(self.lower, position, stop))
            self.upper = min(joint.stops[1], max(self.upper, position, stop))

    def follow(self, state: State, wish: State, dt: float) -> State:
        """The wish itself if the joint can get there in `dt`, else the best step toward it."""
        position, velocity = wish
        if not self.joint.lower <= position <= self.joint.upper:
            safe = state[0] if math.isnan(position) else position
            wish = clamp(safe, self.joint.lower, self.joint.upper), 0.0
        elif not math.isfinite(velocity):
            wish = position, 0.0
        return wish if self._allows(state, wish, dt) else self._chase(state, wish, dt)

    def stopping_times(self, state: State) -> tuple[float, float]:
        """The shortest and the longest time that even braking may take."""
        position, velocity = state
        room = self.upper - position if velocity > 0 else position - self.lower
        shortest = abs(velocity) / self.acceleration
        return shortest, max(shortest, min(2 * room / abs(velocity), shortest + LONGEST_COAST))

    def _allows(self, start: State, end: State, dt: float) -> bool:
        (p, v), (q, w) = start, end
        # Along a cubic, acceleration changes evenly, so it is largest at one end or the other.
        excess = 6 * (q - p - (v + w) * dt / 2) / (dt * dt)
        mean = (w - v) / dt
        if abs(mean) + abs(excess) > self.acceleration or abs(w) > self.speed:
            return False
        if abs(excess) > abs(mean):
            peak = v + (mean + excess) ** 2 * dt / (4 * excess)
            if abs(peak) > self.speed:
                return False
        # A cubic stays between its Bezier control points.
        lower, upper = self.lower, self.upper
        return (
            lower <= p + v * dt / 3 <= upper
            and lower <= q - w * dt / 3 <= upper
            and lower <= q + math.copysign(self._stopping_distance(w), w) <= upper
        )

    def _chase(self, state: State, wish: State, dt: float) -> State:
        """One step at a constant acceleration, as fast as still lets the joint stop on the wish."""
        (p, v), (q, w) = state, wish
        gap = q - p - (v + w) * dt / 2
        closing = _speed_to_stop(abs(gap), BRAKING_SHARE * self.acceleration, dt)
        # The later a limit is applied, the more it counts.
        w = clamp(w + math.copysign(closing, gap), -self.speed, self.speed)
        w = clamp(w, v - self.acceleration * dt, v + self.acceleration * dt)
        w = min(w, self._safe_speed(self.upper - p, v, dt))
        w = max(w, -self._safe_speed(p - self.lower, -v, dt))
        w = clamp(w, v - self.joint.acceleration * dt, v + self.joint.acceleration * dt)
        w = clamp(w, -self.joint.velocity, self.joint.velocity)
        return clamp(p + (v + w) * dt / 2, self.lower, self.upper), w

    def _safe_speed(self, room: float, speed: float, dt: float) -> float:
        """The highest speed toward a limit that the joint may have after `dt`."""
        left = room - speed * dt / 2
        if left >= -1e-12:
            return _speed_to_stop(max(left, 0.0), self.acceleration, dt + self.step)
        return speed - dt * speed * speed / (2 * max(room, 1e-12))  # it must turn within the step

    def _stopping_distance(self, velocity: float) -> float:
        """With a margin, because braking can change only at a point."""
        return velocity * velocity / (2 * self.acceleration) + abs(velocity) * self.step / 2


def _speed_to_stop(distance: float, deceleration: float, delay: float) -> float:
    """Solves distance = speed * delay / 2 + speed² / (2 * deceleration)."""
    half = deceleration * delay / 2
    return math.sqrt(half * half + 2 * deceleration * distance) - half


class Limiter:
    """Holds each joint's command within its range, speed and acceleration."""

    def __init__(self, joints: Mapping[str, DrivenJoint], measured: Mapping[str, float]) -> None:
        self.states: dict[str, State] = {}
        """The controller's set point at the time of the last `advance`."""
        self._joints = joints
        self._sent: tuple[float, Point, Trajectory] | None = None
        self._past: deque[Point] = deque()
        for name in joints:
            self.restart(name, measured[name])

    def restart(self, name: str, position: float) -> None:
        """Take it that the joint stands there, and has done so for a while."""
        position, _ = self.states[name] = clamp(position, *self._joints[name].stops), 0.0
        i = list(self._joints).index(name)

        def standing(point: Point) -> Point:
            time, p, v, *_ = point
            return Point(time, (*p[:i], position, *p[i + 1 :]), (*v[:i], 0.0, *v[i + 1 :]))

        self._past = deque(map(standing, self._past))
        if self._sent:
            t, start, sent = self._sent
            points = tuple(map(standing, sent.points))
            self._sent = t, standing(start), Trajectory(sent.joints, points)

    def advance(self, t: float) -> None:
        """Work out where the last trajectory has taken the controller by now."""
        past = self._past
        if self._sent:
            sent_at, start, trajectory = self._sent
            now = trajectory.sample(t - sent_at, start)
            for (name, joint), p, v in zip(self._joints.items(), *now[1:3], strict=True):
                self.states[name] = clamp(p, *joint.stops), v
            for point in trajectory.points:
                if past[-1].time + 1e-6 < sent_at + point.time < t - 1e-6:
                    past.append(Point(sent_at + point.time, point.positions, point.velocities))
        past.append(Point(t, *zip(*self.states.values(), strict=True)))
        while len(past) > 1 and past[1].time < t - MEMORY:
            past.popleft()

    def recent_positions(self, name: str) -> list[float]:
        i = list(self._joints).index(name)
        return [point.positions[i] for point in self._past]

    def since(self, t: float) -> list[Point]:
        """The set points from `t` until the last `advance`, with times on the caller's clock."""
        later: list[Point] = []
        for point in reversed(self._past):
            if point.time < t + 1e-6:
                return [interpolate(point, later[0], t) if later else point, *later]
            later.insert(0, point)
        return [later[0]._replace(time=t), *later]

    def command(
        self,
        t: float,
        wishes: Mapping[str, Wish],
        times: Sequence[float],
        caps: Mapping[str, float],
    ) -> Trajectory:
        """The trajectory nearest to `wishes`, with points at `times` after `t`, then a stop."""
        steps = [(t + end, end - start) for start, end in pairwise((0.0, *times))]
        longest = max(dt for _, dt in steps)
        tracks: list[list[State]] = []
        moving: dict[int, Envelope] = {}
        for name, joint in self._joints.items():
            state, wish = self.states[name], wishes[name]
            if state == (wish, 0.0) and joint.lower <= state[0] <= joint.upper:
                tracks.append([state] * len(steps))
                continue
            envelope = Envelope(joint, state, caps.get(name, math.inf), longest)
            tracks.append(
                [state := envelope.follow(state, state_of(wish, at), dt) for at, dt in steps]
            )
            if state[1]:
                moving[len(tracks) - 1] = envelope
        columns = zip(times, zip(*tracks, strict=True), strict=True)
        points = [Point(time, *zip(*states, strict=True)) for time, states in columns]
        trajectory = Trajectory(tuple(self._joints), (*points, *_braking(points[-1], moving)))
        self._sent = t, Point(0.0, *zip(*self.states.values(), strict=True)), trajectory
        return trajectory


def _braking(last: Point, moving: Mapping[int, Envelope]) -> list[Point]:
    """As few points as bring every moving joint to rest, each braking evenly."""
    spans = {
        i: e.stopping_times((last.positions[i], last.velocities[i])) for i, e in moving.items()
    }
    stops: list[float] = []
    stop_of = {}
    for i, (shortest, longest) in sorted(spans.items(), key=lambda item: item[1], reverse=True):
        if not stops or stops[-1] > max(longest, SHORTEST_STEP):
            stops.append(max(shortest, SHORTEST_STEP))
        stop_of[i] = stops[-1]
    points = []
    for time in reversed(stops):
        positions, velocities = list(last.positions), [0.0] * len(last.positions)
        for i, envelope in moving.items():
            braked, velocity = min(time, stop_of[i]), last.velocities[i]
            if braked < stop_of[i]:
                velocities[i] = velocity * (1 - braked / stop_of[i])
            position = positions[i] + (velocity + velocities[i]) * braked / 2
            positions[i] = clamp(position, envelope.lower, envelope.upper)
        points.append(Point(last.time + time, tuple(positions), tuple(velocities)))
    return points
