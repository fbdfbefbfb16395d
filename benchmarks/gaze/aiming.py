"""A simulated builder aims a crooked head by eye: `python -m benchmarks.gaze.aiming`."""

import math
from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np

from icu_gaze.core.geometry import Pose, Quat, Vec3, wrap_angle
from icu_gaze.hardware.buses.bus import ServoStatus
from icu_gaze.hardware.calibration import aim_dialogue
from icu_gaze.hardware.calibration.questions import Terminal
from icu_gaze.hardware.driver import Driver
from icu_gaze.hardware.servo_file import Calibration, Servo, Wiring
from icu_gaze.head.model import gaze_of
from icu_gaze.head.profile import load_head

WIRING = Wiring("maestro", "simulated")
PLACES = ((0, 0, 1.0), (25, 14, 1.3), (-25, 14, 1.3), (-25, -14, 1.3), (25, -14, 1.3))
"""Degrees to the left and up, and metres."""


class Rig:
    """A `Bus` of hobby servos, the head that they really move, its camera, and the builder.

    The camera is 8° and 3 cm off, every linkage 20% and every centre 3°, each in a random way.
    """

    measures, step = False, 1.0

    def __init__(self, head, on_head, seed, judgement_deg=0.0):
        self.head, self.pulses, self.said = head, {}, []
        self._read = 0
        self._random = random = Random(seed)
        self._judgement, self._place, self._bias = judgement_deg, -1, None
        gaze = [name for name, joint in head.joints.items() if joint.part != "face"]
        servos = {n: Servo("bus", i, 1500, 1, (800, 2200), 3.0) for i, n in enumerate(gaze)}
        self.calibration = Calibration({"bus": WIRING}, servos)
        self._linkages = {
            name: replace(
                servo, gear=random.choice((0.8, 1.2)), centre_angle=random.choice((-0.052, 0.052))
            )
            for name, servo in servos.items()
        }
        self.guess = aim_dialogue.first_guess(head, self.calibration, on_head)
        axis, shift = (Vec3(*(random.gauss(0, 1) for _ in "xyz")).unit() for _ in range(2))
        self._camera = self.guess.camera @ Pose(shift * 0.03, Quat.about(axis, math.radians(8)))

    def open(self):
        pass

    close = open

    def identify(self, servo):
        return WIRING.kind.ends

    def positions(self, servos):
        return {servo: self.pulses[servo] for servo in servos if servo in self.pulses}

    def status(self, servo):
        return ServoStatus()

    def hold(self, servo, position):
        self.move({servo: position})

    def move(self, goals):
        self.pulses.update(goals)

    def release(self, servo):
        pass

    def stand(self, left_deg, up_deg, distance):
        way = Vec3.from_angles(math.radians(left_deg), math.radians(up_deg))
        self.person = self.head.face_in_root.apply(way * distance)

    def see(self):
        """With 0.2° of noise, and a distance that is 5% out."""
        camera = self.head.robot.pose(self.guess.link, self._angles()) @ self._camera
        noise = Quat.from_rpy(*(self._random.gauss(0, math.radians(0.2)) for _ in "xyz"))
        return noise.rotate(camera.local(self.person)) * self._random.gauss(1, 0.05)

    def miss(self, links):
        """The degrees by which the gaze must go to the head's left, and up."""
        ray = gaze_of(self.head.robot, links, self.head.forward, self._angles())
        pairs = zip((self.person - ray.origin).angles(), ray.direction.angles(), strict=True)
        return np.degrees([wrap_angle(to - at) for to, at in pairs])

    def answer(self, question):
        """They nudge by whole degrees, towards what they take for a look at them."""
        if "Go there" in question:
            self._place += 1
            self.stand(*PLACES[self._place % len(PLACES)])
            return ""
        if self._bias is None:
            self._bias = [self._random.gauss(0, self._judgement) for _ in range(2)]
        links = [link for link in self.head.gaze_links if link in question]
        left, up = self.miss(links or self.head.gaze_links) + self._bias
        way, size = (
            ("lr"[int(left > 0)], abs(left))
            if abs(left) > abs(up)
            else ("du"[int(up > 0)], abs(up))
        )
        stuck = any("no further" in line for line in self.said[self._read :])
        self._read = len(self.said)
        if stuck or size < 0.65:
            self._bias = None
            return "skip" if stuck else ""
        return f"{way}{min(max(round(size * 0.8), 1), 20)}"

    def aim(self, guess=None):
        """The calibration that the dialogue ends with."""
        driver = Driver(self.head, self.calibration, lambda _: self)
        terminal = Terminal(self.answer, self.said.append)
        with patch.object(aim_dialogue, "sleep"):
            aim = aim_dialogue.AimDialogue(guess or self.guess, driver, terminal, self.see).run()
        return aim.applied_to(self.calibration)

    def errors(self, calibration):
        """The gaze's degrees from people in new places, after one glimpse from the head's rest."""
        head, found, random = self.head, [], Random(0)
        camera = calibration.camera.pose if calibration.camera else self.guess.camera
        home = head.robot.pose(head.mount_link, head.rest) @ head.home
        for _ in range(40):
            self.stand(random.uniform(-25, 25), random.uniform(-14, 14), random.uniform(0.8, 2.5))
            self._send(calibration, head.rest)
            seen = head.robot.pose(self.guess.link, self._angles()) @ self._camera
            believed = head.robot.pose(self.guess.link, head.rest) @ camera
            point = home.local(believed.apply(seen.local(self.person)))
            share = random.uniform(0.3, 1) if head.eyes else 1
            angles = head.rest | {n: a * share for n, a in head.neck.aim(point).items()}
            eyes = [eye.aim(head.neck.motion(angles).local(point)) for eye in head.eyes]
            for name in {name for eye in eyes for name in eye}:
                angles[name] = np.mean([eye[name] for eye in eyes if name in eye])
            self._send(calibration, angles)
            found.append(math.hypot(*self.miss(head.gaze_links)))
        return np.array(found)

    def _send(self, calibration, angles):
        self.move({s.id: s.position(angles[n], WIRING.kind) for n, s in calibration.joints.items()})

    def _angles(self):
        real = {n: s.angle(self.pulses[s.id], WIRING.kind) for n, s in self._linkages.items()}
        return self.head.rest | real


def main():
    print("| Head | Camera | Before | After | With a judgement 1° out |\n|---|---|---|---|---|")
    for name in ("bit_pan_tilt", "bit_shared_eyes", "bit"):
        for on_head in (False, True):
            rigs = [
                [Rig(load_head(name), on_head, seed, off) for seed in range(8)] for off in (0, 1)
            ]
            columns = [[rig.errors(rig.calibration) for rig in rigs[0]]]
            columns += [[rig.errors(rig.aim()) for rig in each] for each in rigs]
            cells = (f"{np.mean(each):.1f}°, {np.max(each):.1f}°" for each in columns)
            print(f"| `{name}` | {'on the head' if on_head else 'fixed'} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
