"""One run of the closed loop, in simulated time, and its scores."""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from icu_gaze import Frame, load_head
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.sim.servos import ServoParams, Servos

from .drivers import Ours
from .room import Room
from .webcam import ASSUMED, Webcam

TICK, TICKS_TO_A_COMMAND = 0.005, 4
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


def run(scene, rig, head="bit_pan_tilt", driver=Ours, watch=None):
    """`watch` is called with each frame and the driver that has just seen it."""
    head = load_head(head)
    room = Room(scene.photograph(), scene.actors, head.face_in_root.position)
    webcam, driver = Webcam(room, rig, scene.duration), driver(head)
    servos, times, past, rows, frames = Servos(head, ServoParams(rig.servo_lag)), [], [], [], 0

    def camera(joints):
        return head.robot.pose(head.camera_link, joints)

    def true_pose(t):
        after = min(max(bisect_left(times, t), 1), len(times) - 1)
        share = min(max((t - times[after - 1]) / TICK, 0.0), 1.0)
        return camera(past[after - 1]).toward(camera(past[after]), share)

    for tick in range(1, round(scene.duration / TICK)):
        servos.advance(t := tick * TICK)
        times.append(t)
        past.append(dict(servos.positions))
        joints = dict(servos.positions if rig.feedback else servos.commanded)
        if t * rig.fps >= frames + 1 - 1e-9:
            frames += 1
            frame = Frame(
                t,
                webcam.picture(t, true_pose),
                ASSUMED,
                camera(joints),
                "odom",
                robot_eyes=head.gaze(joints).origin,
                voice=any(actor.speaks(t) for actor in scene.actors),
                on_head=True,
            )
            driver.see(frame, joints)
            if watch:
                watch(frame, driver)
        if tick % TICKS_TO_A_COMMAND == 0:
            if trajectory := driver.move(t, joints):
                servos.command(trajectory, t)
            rows.append((t, *_bearings(head, servos.positions, room, t)))
    return Trace(*np.array(rows).T, driver)


def _bearings(head, joints, room, t):
    gaze, face = head.gaze(joints), head.robot.pose(head.skull_link, joints) @ head.face
    speakers = (each for each in room.actors if each.speaks(t) and each.speaks(t - GRACE))
    to_speaker = [room.centre + each.place(t) - gaze.origin for each in speakers]
    ways = gaze.direction, face.orientation.rotate(X_AXIS), *to_speaker
    return (*(math.degrees(way.angles()[0]) for way in ways), math.nan)[:3]
