"""A head with a late, noisy camera on it, driven by our stages or by an easing follower."""

import math
import time
from bisect import bisect_left
from collections import deque
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import OPTICAL, Pose, Quat, Vec3
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.head.trajectory import Point, Trajectory
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.tracker import Tracker
from icu_gaze.sim.servos import Servos

TICK, SAMPLE = 0.02, 0.005
FRAME, DELAY = 1 / 30, 0.15
NOISE, RANGE_NOISE = math.radians(0.3), 0.01


def camera_pose(head, positions):
    if head.camera_link:
        return head.robot.pose(head.camera_link, positions)
    return head.robot.pose(head.skull_link, positions) @ head.face @ OPTICAL


def place(head, yaw_deg, pitch_deg=0.0, distance=2.0):
    """A point in the root, as the resting face sees it."""
    face = head.robot.pose(head.mount_link, {}) @ head.face_at_rest
    return face.apply(Vec3.from_angles(math.radians(yaw_deg), math.radians(pitch_deg)) * distance)


class Ours:
    """The real tracker and animator. The script stands in for attention."""

    def __init__(self, head, params=None):
        self.animator = Animator(head, params or ExpressionParams())
        self.costs = []
        self._mount = head.robot.pose(head.mount_link, {})
        self._tracker = Tracker()
        self._people = None

    def see(self, sighting, positions):
        self._people = self._tracker.step(sighting)

    def step(self, t, cue, positions):
        focus = None
        for person in self._people.people if self._people else ():
            if person.id == cue.target:
                state = {"position": person.position, "velocity": person.velocity}
                focus = replace(cue, stamp=t, measured=self._people.stamp, **state)
        start = time.thread_time()
        trajectory = self.animator.step(t, focus, positions, self._mount)
        self.costs.append(time.thread_time() - start)
        return self.animator.stamped(trajectory)


class Follower:
    """Goes 15% of the way at each tick, and places each frame with the pose that it has now.

    It turns the neck alone, as the robots that use it do, unless it is given `eyes` too.
    """

    EASING = 0.15

    def __init__(self, head, eyes=False):
        self.costs = []
        self._head = head
        self._eyes = head.eyes if eyes else ()
        self._home = head.robot.pose(head.mount_link, {}) @ head.home
        self._command = dict(head.rest)
        self._seen = {}

    def see(self, sighting, positions):
        camera = camera_pose(self._head, positions)
        self._seen = {each.label: camera.apply(each.position) for each in sighting.detections}

    def step(self, t, cue, positions):
        start = time.thread_time()
        if cue.target in self._seen:
            point = self._home.local(self._seen[cue.target])
            goals = self._head.neck.aim(point)
            for eye in self._eyes:
                goals |= eye.aim(self._head.neck.motion(positions).local(point))
            for name, goal in goals.items():
                self._command[name] += self.EASING * (goal - self._command[name])
        self.costs.append(time.thread_time() - start)
        return Trajectory(tuple(self._command), (Point(0.0, tuple(self._command.values())),))


@dataclass
class Trace:
    """Angles are in degrees, and yaws are taken from between the eyes."""

    t: list = field(default_factory=list)
    error: list = field(default_factory=list)
    target_yaw: list = field(default_factory=list)
    gaze_yaw: list = field(default_factory=list)
    head_yaw: list = field(default_factory=list)

    def after(self, start, name):
        return np.array(getattr(self, name)[bisect_left(self.t, start - 1e-9) :])

    def add(self, t, head, positions, target):
        gaze = head.gaze(positions)
        face = head.robot.pose(head.skull_link, positions) @ head.face
        self.t.append(t)
        self.error.append(math.degrees(gaze.direction.angle_to(target - gaze.origin)))
        self.target_yaw.append(math.degrees((target - gaze.origin).angles()[0]))
        self.gaze_yaw.append(math.degrees(gaze.direction.angles()[0]))
        self.head_yaw.append(math.degrees(face.orientation.rotate(Vec3(1, 0, 0)).angles()[0]))


def run(head, driver, people, cue, duration, seed):
    """`people` maps ids to their paths in time, and `cue(t)` is the focus without its place."""
    random, servos, trace = Random(seed), Servos(head), Trace()
    frames, exposure = deque(), random.uniform(0, FRAME)
    servos.advance(0.0)
    for i in range(1, round(duration / SAMPLE)):
        t = i * SAMPLE
        if exposure <= t:
            servos.advance(exposure)
            frames.append(_expose(exposure, camera_pose(head, servos.positions), people, random))
            exposure += FRAME
        servos.advance(t)
        while frames and frames[0].stamp + DELAY <= t:
            driver.see(frames.popleft(), servos.positions)
        if i % round(TICK / SAMPLE) == 0:
            servos.command(driver.step(t, cue(t), servos.positions), t)
        trace.add(t, head, servos.positions, people[cue(t).target](t))
    return trace


def attend(target, since=0.0):
    return Focus(0.0, "world", Vec3(), target, is_person=True, since=since, in_company=True)


def _expose(t, camera: Pose, people, random):
    detections = []
    for name, path in people.items():
        seen = camera.local(path(t))
        noise = Quat.from_rpy(random.gauss(0, NOISE), random.gauss(0, NOISE), 0.0)
        seen = noise.rotate(seen) * random.gauss(1, RANGE_NOISE)
        detections.append(Detection(seen, label=name))
    return Sighting(t, "world", camera, tuple(detections))
