"""One run of the closed loop, in simulated time, and its scores."""

import math
from typing import NamedTuple

import numpy as np

from icu_gaze import Frame, Pose, load_head
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.perception.egomotion.pose_history import PoseHistory
from icu_gaze.session.clocks import SimulatedClock
from icu_gaze.session.loop import Session, Tick
from icu_gaze.sim.servos import ServoParams, Servos

from .drivers import Ours
from .room import Room
from .webcam import ASSUMED, Webcam

TICK_RATE = 200  # Hz, at which the true pose is kept
FACED = 10  # degrees
GRACE = 1.0  # seconds at the start of each turn that are not scored
SETTLED = 4.0  # seconds


class Trace(NamedTuple):
    """For each tick: the time, the bearings of gaze and neck, and the speaker's or NaN."""

    t: np.ndarray
    gaze: np.ndarray
    neck: np.ndarray
    speaker: np.ndarray
    driver: object

    @property
    def errors(self):
        """Of the eyes or the face, whichever is nearer: a head with eyes may glance aside."""
        nearer = np.minimum(np.abs(self.gaze - self.speaker), np.abs(self.neck - self.speaker))
        return nearer[np.isfinite(self.speaker)]

    @property
    def faced(self):
        return float((self.errors < FACED).mean())

    @property
    def turning(self):
        """How far the neck turns once it should have settled, in degrees a second."""
        late = self.t >= SETTLED
        return float(np.abs(np.diff(self.neck[late])).sum() / np.ptp(self.t[late]))


class Unmeasured:
    """Servos that report nothing back, and are taken to be where they were sent."""

    def __init__(self, servos):
        self._servos, self.advance, self.command = servos, servos.advance, servos.command

    positions = commanded = property(lambda self: self._servos.commanded)


class FilmedRoom:
    """A session's source, which draws each picture from where the servos really were."""

    def __init__(self, head, room, rig, duration, driver, watch):
        self.servos = Servos(head, ServoParams(rig.servo_lag))
        self._head, self._room, self._rig, self._driver = head, room, rig, driver
        self._webcam, self._watch, self._poses = Webcam(room, rig, duration), watch, PoseHistory()
        self._ticks, self._frames = 1, 1

    def next_time(self):
        return self._ticks / TICK_RATE

    def base(self, t):
        return Pose()

    def deliver(self, session, t):
        head, joints = self._head, session.body.positions
        self._ticks += t >= self.next_time()
        self.servos.advance(t)
        self._poses.add(t, head.robot.pose(head.camera_link, self.servos.positions))
        if t * self._rig.fps >= self._frames - 1e-9:
            self._frames += 1
            frame = Frame(
                t,
                self._webcam.picture(t, self._poses.at),
                ASSUMED,
                head.robot.pose(head.camera_link, joints),
                "odom",
                robot_eyes=head.gaze(joints).origin,
                voice=any(actor.speaks(t) for actor in self._room.actors),
                on_head=True,
            )
            yield self._driver.see(frame, session)
            if self._watch:
                self._watch(frame, self._driver)


def run(scene, rig, head="bit_pan_tilt", driver=Ours, watch=None):
    """`watch` is called with each frame and the driver that has just seen it."""
    head = load_head(head)
    room, driver = Room(scene.photograph(), scene.actors, head.face_in_root.position), driver(head)
    source, rows = FilmedRoom(head, room, rig, scene.duration, driver, watch), []
    body = source.servos if rig.feedback else Unmeasured(source.servos)
    for record in Session(driver.pipeline, source, body, SimulatedClock(scene.duration)):
        if isinstance(record, Tick):
            driver.tick(record.t, body)
            rows.append((record.t, *_bearings(head, source.servos.positions, room, record.t)))
    return Trace(*np.array(rows).T, driver)


def _bearings(head, joints, room, t):
    gaze, face = head.gaze(joints), head.robot.pose(head.skull_link, joints) @ head.face
    speakers = (each for each in room.actors if each.speaks(t) and each.speaks(t - GRACE))
    to_speaker = [room.centre + each.place(t) - gaze.origin for each in speakers]
    ways = gaze.direction, face.orientation.rotate(X_AXIS), *to_speaker
    return (*(math.degrees(way.angles()[0]) for way in ways), math.nan)[:3]
