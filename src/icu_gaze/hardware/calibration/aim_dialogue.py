"""The course of `icu calibrate --aim`: stand in a few places, and nudge until it looks at you."""

import math
import re
from collections.abc import Callable, Iterator
from time import sleep
from typing import NamedTuple

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL, Pose, Vec3
from icu_gaze.hardware.calibration.aim_fit import AcceptedLook, Aim, Angles, View, fit, trusted_fit
from icu_gaze.hardware.calibration.fitted_head import AIMED_CAMERA
from icu_gaze.hardware.calibration.questions import Terminal
from icu_gaze.hardware.driver import Driver
from icu_gaze.hardware.parking import park
from icu_gaze.hardware.servo_file import Calibration
from icu_gaze.head.kinematics import Hinge
from icu_gaze.head.model import Head
from icu_gaze.head.mount import fixed_camera, turns_with_gaze
from icu_gaze.head.trajectory import Point, Trajectory

PLACES = (
    "straight ahead of it, about a metre away",
    "well to one side, with your face as high as you can",
    "well to the other side, with your face as high as you can",
    "on that same side, crouching",
    "back on the first side, crouching",
)
FEWEST_PLACES = 3
LEAST_SPREAD = math.radians(15)  # between the places, or else a gain is a guess
NECK_SHARE = 0.4  # of the turn, while the eyes are aimed: each joint must be seen to do its part
WAYS = {"l": ("pan", -1), "r": ("pan", 1), "u": ("tilt", 1), "d": ("tilt", -1)}  # as the user sees
NUDGE = re.compile(r"(l|r|u|d|left|right|up|down) ?(\d{1,2}(?:\.\d+)?)?")
MOST_DEGREES = 20  # at once, so that a slip of the finger does no harm
PACE = 0.02  # seconds in a step of the driver
SPEED = 0.6  # rad/s
SETTLING = 0.4  # seconds for a servo to arrive, and for the picture to show it


class _Part(NamedTuple):
    """What is aimed in one go."""

    name: str
    links: tuple[str, ...]
    hinges: dict[str, list[Hinge]]
    neck_share: float


def first_guess(head: Head, calibration: Calibration, on_head: bool) -> Aim:
    """The camera as it was aimed before, or else as the nodes would place it."""
    if (known := calibration.camera) and turns_with_gaze(head, known.link) == on_head:
        return Aim(head, known.link, known.pose)
    link, pose = (head.skull_link, head.face @ OPTICAL) if on_head else fixed_camera(head)
    if on_head and head.camera_link and turns_with_gaze(head, head.camera_link):
        link, pose = head.camera_link, Pose()
    if link == AIMED_CAMERA:  # that link is about to be replaced
        joint = head.robot.chain(link)[-1]
        link, pose = joint.parent, joint.origin
    if on_head and not turns_with_gaze(head, link):
        raise InputError("nothing of this head turns that could carry a camera: leave out --mount")
    return Aim(head, link, pose)


class AimDialogue:
    """The questions, and the moves between them. The driver keeps every limit."""

    def __init__(
        self, guess: Aim, driver: Driver, terminal: Terminal, see: Callable[[], Vec3 | None]
    ) -> None:
        """`see` gives the nearest person's eyes in the camera's optical frame."""
        self._guess = self._aim = guess
        self._head, self._driver, self._terminal, self._see = guess.head, driver, terminal, see
        self._parts = list(_parts(guess.head))
        self._looks: list[AcceptedLook] = []
        self._t = 0.0

    def run(self) -> Aim:
        say, driver = self._terminal.say, self._driver
        say(
            "Take the keyboard with you, and keep others out of the picture. Type where\n"
            "its gaze must go, as you see it: l, r, u or d for a degree, or l5 for five.\n"
            "Enter alone accepts."
        )
        try:
            while any(axis.goal is None for axis in driver.axes.values()):
                self._step()
            done = [self._visit(number, place) for number, place in enumerate(PLACES, 1)]
        finally:
            park(driver, 1.0, 1 / PACE, lambda: self._t, lambda: self._step(check=False))
            driver.close(release=True)
        if sum(done) < FEWEST_PLACES:
            raise InputError(f"it takes {FEWEST_PLACES} places, and only {sum(done)} were done")
        aim, kept = trusted_fit(self._guess, self._looks)
        self._report(aim, kept)
        return aim

    def _visit(self, number: int, place: str) -> bool:
        self._go(self._aim.commanded(self._head.rest))
        self._terminal.say(f"\nPlace {number} of {len(PLACES)}: {place}.")
        first = self._view("  Go there, face it, and press Enter (or type skip).")
        before = len(self._looks)
        for part in self._parts if first else ():
            assert first is not None
            self._go(self._towards(self._aim.person(first), part))
            if self._nudged(part) and (last := self._view()):
                # Seen from two poses, a person shows how far a camera on the head has turned.
                moves = turns_with_gaze(self._head, self._aim.link)
                self._looks.append(
                    AcceptedLook(last.angles, part.links, (first, last) if moves else (last,))
                )
        self._aim = fit(self._guess, self._looks)
        return len(self._looks) > before

    def _view(self, question: str = "") -> View | None:
        while not (question and self._terminal.text(question).lower() == "skip"):
            if eyes := self._see():
                return View(self._angles(), eyes)
            question = "  The camera sees no face. Come further in, and press Enter (or type skip)."
        return None

    def _nudged(self, part: _Part) -> bool:
        """False if the user gives up on this part."""
        say = self._terminal.say
        while answer := self._terminal.text(f"  Nudge {part.name} until it looks at you:").lower():
            if answer == "skip":
                return False
            typed = NUDGE.fullmatch(answer.replace(",", "."))
            if not typed or (degrees := float(typed[2] or 1)) > MOST_DEGREES:
                say(f"  Type l, r, u or d, with up to {MOST_DEGREES} degrees; or skip.")
                continue
            (role, sign), angles = WAYS[typed[1][0]], self._goals()
            turn = sign * math.radians(degrees)
            wanted = {h.joint: angles[h.joint] + turn / h.gain for h in part.hinges[role]}
            self._go(angles | wanted)
            if not wanted or any(
                abs(self._goals()[n] - to) > abs(turn) / 2 for n, to in wanted.items()
            ):
                say("  It goes no further that way. If it does not look at you, type skip.")
        return True

    def _towards(self, person: Vec3, part: _Part) -> dict[str, float]:
        head = self._head
        point = (head.robot.pose(head.mount_link, head.rest) @ head.home).local(person)
        real = dict(head.rest)
        for name, angle in head.neck.aim(point).items():
            real[name] += part.neck_share * (angle - real[name])
        eyes = [eye.aim(head.neck.motion(real).local(point)) for eye in head.eyes]
        for name in {name for eye in eyes for name in eye}:
            shared = [eye[name] for eye in eyes if name in eye]
            real[name] = sum(shared) / len(shared)
        return self._aim.commanded(real)

    def _go(self, angles: Angles) -> None:
        """Until the servos have stood still for a moment, whether there or at a limit."""
        here = self._goals()
        duration = max(PACE, *(abs(angles[name] - at) / SPEED for name, at in here.items()))
        for topic, joints in self._head.controllers.items():
            end = Point(duration, tuple(angles[name] for name in joints), (0.0,) * len(joints))
            self._driver.command(topic, Trajectory(joints, (end,)), self._t)
        until = self._t + duration + SETTLING
        while self._t < until:
            self._step()
            if here != (here := self._goals()):
                until = max(until, self._t + SETTLING)

    def _step(self, check: bool = True) -> None:
        sleep(PACE)
        self._t += PACE
        self._driver.step(self._t)
        for trouble in filter(None, self._driver.troubles().values()) if check else ():
            raise InputError(trouble)

    def _goals(self) -> dict[str, float]:
        axes = self._driver.axes.items()
        return self._head.rest | {n: a.angle(a.goal) for n, a in axes if a.goal is not None}

    def _angles(self) -> dict[str, float]:
        return self._goals() | self._driver.measured()

    def _report(self, aim: Aim, kept: list[AcceptedLook]) -> None:
        say = self._terminal.say
        before, after = (math.degrees(max(map(each.miss, kept))) for each in (self._guess, aim))
        say(f"\nIt missed you by up to {before:.1f}°, and now by {after:.1f}°.")
        if slips := len(self._looks) - len(kept):
            say(f"  {slips} of the {len(self._looks)} looks did not fit, and were left out.")
        for name, (gain, offset) in aim.errors.items():
            say(f"  {name}: gain {gain:.2f}, offset {math.degrees(offset):+.1f}°")
        face = self._head.face_in_root
        ways = [face.local(aim.person(look.views[-1])).angles() for look in kept]
        for word, angles in zip(("sideways", "in height"), zip(*ways, strict=True), strict=True):
            if max(angles) - min(angles) < LEAST_SPREAD:
                say(f"  Your places differed little {word}, so it may miss people elsewhere.")


def _parts(head: Head) -> Iterator[_Part]:
    """Each eye that moves by itself, and then the neck. Each may borrow the other's joint."""

    def hinges(*choices: tuple[Hinge, ...]) -> dict[str, list[Hinge]]:
        found = {
            role: [[h for h in c if h.role == role] for c in choices] for role in ("pan", "tilt")
        }
        return {role: next(filter(None, each), []) for role, each in found.items()}

    neck, eyes = head.neck.hinges, tuple(h for eye in head.eyes for h in eye.hinges)
    if len({frozenset(h.joint for h in eye.hinges) for eye in head.eyes}) > 1:
        for link, eye in zip(head.gaze_links, head.eyes, strict=True):
            yield _Part(link, (link,), hinges(eye.hinges, neck), NECK_SHARE)
    elif eyes:
        yield _Part("the eyes", head.gaze_links, hinges(eyes, neck), NECK_SHARE)
    if neck:
        yield _Part("the head", head.gaze_links, hinges(neck, eyes), 1.0)
