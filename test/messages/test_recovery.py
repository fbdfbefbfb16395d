"""After any bad inputs, good ones bring eye contact back."""

import logging
import math
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from icu_gaze import Pipeline, load_head
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.health import Health
from icu_gaze.core.people import People, Person, restamped
from icu_gaze.core.stamps import StampGate
from icu_gaze.core.task import ObjectOfInterest, Objects
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.mount import mount_pose
from icu_gaze.messages.inputs import Inputs
from icu_gaze.messages.tf import hear_transforms, transforms_bytes
from icu_gaze.ros.runtime.messages import deserialised, read_fast, to_bytes, to_message
from icu_gaze.sim.servos import Servos

HEAD = load_head("bit")
BASE = Pose(Vec3(2, 1, 0), Quat.about(Z_AXIS, 1.0))
GUEST = Person("guest", BASE.apply(Vec3(1.2, 0.6, 1.6)), looking=True, speaking=True)
FRAMES = ("odom", "map", "", HEAD.robot.root, HEAD.mount_link, HEAD.skull_link)
NUMBERS = (math.nan, math.inf, 1e300, -1e8, 0.0, 3.0)
STEP = 0.04


class Wiring:
    """The three stages, fed with bytes as their nodes feed them."""

    def __init__(self):
        self.t, self.pipeline, self.servos = 100.0, Pipeline(HEAD), Servos(HEAD)
        self.transforms, self.health = Transforms(), Health(logging.getLogger())
        self.inputs, self.gate = Inputs(self.transforms, self.health, "", "head"), StampGate()
        self.focus = None

    def hear_links(self, links, stamp, *, static=False):
        data = transforms_bytes(stamp, links)
        hear_transforms(self.transforms, self.health, data, None if static else self.t)

    def hear_people(self, data):
        with suppress(InputError):
            people = self.inputs.people(read_fast(data, People), lambda: deserialised(data, People))
            if (stamp := self.gate.admit(people.stamp, self.t)) is not None:
                people, objects = self.inputs.begin_step(restamped(people, stamp), HEAD)
                for each in objects:
                    self.pipeline.tell(each)
                events = self.pipeline.evaluator.step(people, *self.inputs.head_poses(HEAD))
                self.focus = self.pipeline.attend(events)

    def move(self, measured):
        self.t += STEP
        self.servos.advance(self.t)
        mount = self.focus and mount_pose(self.transforms, HEAD, "", self.focus.frame, measured)
        if mount and (sent := self.pipeline.animator.step(self.t, self.focus, measured, mount)):
            self.servos.command(self.pipeline.animator.stamped(sent), self.t)

    def joint_links(self, *, moving):
        robot, positions = HEAD.robot, self.servos.positions
        joints = (each for each in robot.chain(HEAD.skull_link) if each.moves == moving)
        return [(j.parent, j.child, j.pose(robot.position(j.name, positions))) for j in joints]

    def good_step(self):
        self.hear_links([("odom", HEAD.robot.root, BASE), *self.joint_links(moving=True)], self.t)
        self.hear_people(to_bytes(People(self.t, "odom", (replace(GUEST, last_seen=self.t),))))
        self.move(self.servos.positions)

    def bad_step(self, random):
        point = Vec3(*random.choices(NUMBERS, k=3))
        stamp = random.choice([0.0, self.t, self.t + 0.9, self.t - 0.9, 2e9])
        frame, other = random.choices(FRAMES, k=2)
        person = replace(GUEST, id=random.choice(["guest", "", "ghost"]), position=point)
        data = to_bytes(People(stamp, frame, (person,) * random.choice([0, 1, 2, 201])))
        measured = dict(self.servos.positions)
        match random.randrange(5):
            case 0 | 1:
                self.hear_links([(frame, other, Pose(point))], stamp)
            case 2:
                self.hear_people(random.choice([data, data, data[:30]]))
            case 3:
                things = Objects(stamp, frame, (ObjectOfInterest("thing", point),))
                self.inputs.hear("objects", to_message(things))
            case 4:
                measured[random.choice([*measured])] = point.x
        self.move(measured)

    def error(self):
        gaze = HEAD.gaze(self.servos.positions)
        return gaze.direction.angle_to(BASE.local(GUEST.position) - gaze.origin)


@pytest.mark.parametrize("seed", range(12))
def test_eye_contact_returns_after_any_sequence_of_bad_inputs(seed):
    random, wiring = Random(seed), Wiring()
    wiring.hear_links(wiring.joint_links(moving=False), 0.0, static=True)
    for _ in range(60):
        wiring.good_step() if random.random() < 0.4 else wiring.bad_step(random)
    for _ in range(round(2 / STEP)):
        wiring.good_step()
    skull = BASE @ HEAD.robot.pose(HEAD.skull_link, wiring.servos.positions)
    placed = wiring.transforms.lookup("odom", HEAD.skull_link)
    assert placed.position.distance(skull.position) < 0.01
    for _ in range(round(3 / STEP)):  # a look at the ghost may have to end first
        focus = wiring.focus
        away = math.hypot(focus.aversion_yaw, focus.aversion_pitch)
        if focus.target == "guest" and abs(wiring.error() - away) < math.radians(3):
            return
        wiring.good_step()
    pytest.fail(f"it is stuck {math.degrees(wiring.error()):.0f} degrees off: {focus.reason}")
