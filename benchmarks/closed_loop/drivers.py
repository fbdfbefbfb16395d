"""What points the head: our four stages with their defaults, and a plain follower."""

import math

from icu_gaze import Perceiver, PerceptionParams, Pipeline, Trajectory
from icu_gaze.core.geometry import clamp
from icu_gaze.head.trajectory import Point
from icu_gaze.perception.detection import heads, search
from icu_gaze.perception.networks.loading import load_models
from icu_gaze.perception.networks.models import FACE_SIDE

EASING = 0.15  # of the way, at each tick
PATIENCE = 2.0  # seconds without a face, after which the follower looks ahead again


class Ours:
    def __init__(self, head):
        self.perceiver, self.pipeline = Perceiver(PerceptionParams()), Pipeline(head)
        self.ids, self.people, self.focus = set(), None, None

    def see(self, frame, session):
        self.people = self.perceiver.step(frame, self.pipeline.target())
        self.ids |= {person.id for person in self.people.people}
        decision = session.see(self.people, frame.stamp)
        self.focus = decision.focus
        return decision

    def tick(self, t, body):
        """The session has already moved the head."""


class _Idle(Pipeline):
    def move(self, t, joints, base):
        return None


class Follower:
    """Eases the neck toward the largest face, as Reachy Mini's tracker and most kits do."""

    def __init__(self, head):
        self._head, self._models = head, load_models("", "auto")
        self._goal, self._command, self._seen = dict(head.rest), dict(head.rest), -math.inf
        self.pipeline, self.ids = _Idle(head), None

    def see(self, frame, session):
        window = search.whole(frame.camera)
        found = self._models.find_faces(window.cut(frame.image, FACE_SIDE), 0.5)
        faces = [heads.from_box(face, window, frame) for face in found]
        if face := max(faces, key=lambda each: each.spot.width, default=None):
            eyes = self._head.home.local(frame.pose.apply(face.detection.position))
            self._goal, self._seen = self._head.rest | self._head.neck.aim(eyes), frame.stamp

    def tick(self, t, body):
        goal = self._goal if t - self._seen < PATIENCE else self._head.rest
        for name, at in self._command.items():
            stops = self._head.joints[name].stops
            self._command[name] = clamp(at + EASING * (goal[name] - at), *stops)
        still = (0.0,) * len(self._command)
        point = Point(0.02, (*self._command.values(),), still)
        body.command(Trajectory(tuple(self._command), (point,)), t)
