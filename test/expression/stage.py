"""An animator on simulated servos, and the means to watch it."""

import math
from dataclasses import replace
from functools import cache
from itertools import pairwise

from icu_gaze.config.params import updated
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.head.profile import load_head
from icu_gaze.head.trajectory import Point
from icu_gaze.sim.servos import Servos

TICK = 0.02
BUNDLED = ("bit", "bit_shared_eyes", "bit_pan_tilt")
bundled = cache(load_head)


class Stage:
    def __init__(self, head="bit", changes=None):
        self.head = bundled(head) if isinstance(head, str) else head
        self.animator = Animator(self.head, updated(ExpressionParams(), changes or {}))
        self.servos = Servos(self.head)
        self.mount = self.head.robot.pose(self.head.mount_link, {})
        self.t = 0.0
        self.focus = None
        self.sent = None

    def place(self, yaw, pitch=0.0, distance=2.0):
        """A point as the resting face sees it, in degrees."""
        direction = Vec3.from_angles(math.radians(yaw), math.radians(pitch))
        return (self.mount @ self.head.face_at_rest).apply(direction * distance)

    def look(self, yaw, pitch=0.0, distance=2.0, **fields):
        fields = {"target": f"at {yaw}, {pitch}", "since": self.t, **fields}
        self.focus = Focus(self.t, "world", self.place(yaw, pitch, distance), **fields)
        return self

    def change(self, **fields):
        self.focus = replace(self.focus, **fields)
        return self

    def tick(self, measured=None, dt=TICK):
        self.t += dt
        self.servos.advance(self.t)
        measured = self.servos.positions if measured is None else measured
        if self.head.waist:
            self.mount = self.head.robot.pose(self.head.mount_link, self.servos.positions)
        self.sent = self.animator.step(self.t, self.focus, measured, self.mount)
        if self.sent:
            self.servos.command(self.animator.stamped(self.sent), self.t)

    def watch(self, seconds, read=lambda: None):
        """What `read` gives after each tick."""
        return [(self.tick(), read())[1] for _ in range(round(seconds / TICK))]

    def degrees(self, joint):
        return math.degrees(self.servos.positions[joint])

    def error(self):
        gaze = self.head.gaze(self.servos.positions)
        return math.degrees(gaze.direction.angle_to(self.focus.position - gaze.origin))

    def gaze_angles(self):
        return tuple(map(math.degrees, self.head.gaze(self.servos.positions).direction.angles()))

    def head_angles(self):
        face = self.head.robot.pose(self.head.skull_link, self.servos.positions) @ self.head.face
        return tuple(map(math.degrees, face.orientation.rotate(X_AXIS).angles()))


def assert_within_limits(head, start: Point, trajectory):
    """Check the cubics that a controller would draw from `start` through all the points."""
    for a, b in pairwise((start._replace(time=0.0), *trajectory.points)):
        span = b.time - a.time
        for i, name in enumerate(trajectory.joints):
            joint = head.joints[name]
            p, v, q, w = a.positions[i], a.velocities[i], b.positions[i], b.velocities[i]
            assert joint.lower <= q <= joint.upper, name
            square = (3 * (q - p) / span - 2 * v - w) / span
            cube = (v + w - 2 * (q - p) / span) / span**2
            for t in (0, span / 4, span / 2, 3 * span / 4, span):
                position = p + v * t + square * t**2 + cube * t**3
                assert joint.lower - 1e-9 <= position <= joint.upper + 1e-9, name
                assert abs(v + 2 * square * t + 3 * cube * t**2) <= joint.velocity + 1e-6, name
                assert abs(2 * square + 6 * cube * t) <= joint.acceleration * (1 + 1e-5), name
