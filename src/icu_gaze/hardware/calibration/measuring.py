"""Finding one joint's centre, direction, range and speed, with the help of a person."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from icu_gaze.core.geometry import clamp
from icu_gaze.hardware.buses.bus import ServoError
from icu_gaze.hardware.calibration.posing import ByHand, ByNudges
from icu_gaze.hardware.calibration.questions import Terminal
from icu_gaze.hardware.kinds import Kind
from icu_gaze.hardware.servo_file import GEARS, SPEEDS, Servo
from icu_gaze.head.model import Head

MARGIN = math.radians(2)  # of the shaft, kept clear of a stop that a hand has found
LEAST_TRAVEL = math.radians(5)
HINT = 40.0  # microseconds, which show a direction and harm nothing
SIGNS = {"yes": 1, "no": -1, "skip": 0}
WAYS = {
    "pan": ("to the head's own left", "to the head's own right"),
    "tilt": ("up", "down"),
    "roll": ("toward the head's right shoulder", "toward its left shoulder"),
}


class Poses(NamedTuple):
    """What to ask for. The first end lies `travel` from the centre: a sign, or a known angle."""

    centre: str
    first: str
    second: str
    travel: float
    angle: float
    """Of the joint, at the centre."""
    known: bool = False


def poses_of(head: Head, joint: str) -> Poses:
    for hinge in (hinge for chain in (head.neck, *head.eyes) for hinge in chain.hinges):
        if hinge.joint == joint:
            first, second = (f"as far {way} as it may go" for way in WAYS[hinge.role])
            limits = head.joints[joint]
            if limits.lower < 0 < limits.upper:
                ahead = "to look straight ahead, level, as at its zero in the URDF"
                return Poses(ahead, first, second, hinge.gain, 0.0)
            rest = f"to its rest, at {math.degrees(limits.rest):.0f}° in the URDF"
            return Poses(rest, first, second, hinge.gain, limits.rest)
    feature = next(f for f in head.features if f.joint == joint)
    words = ("normally open", "closed", "wide open")
    if feature not in head.lids:
        words = ("neutral", "fully lowered", "fully raised")
    if feature in head.jaw:
        words = ("shut", "shut again", "wide open")
    centre, low, high = (f"until it is {word}" for word in words)
    if feature.low == feature.neutral:
        return Poses(centre, high, low, feature.high - feature.neutral, feature.neutral, known=True)
    return Poses(centre, low, high, feature.low - feature.neutral, feature.neutral, known=True)


def measure(
    head: Head,
    name: str,
    place: tuple[str, int],
    kind: Kind,
    poser: ByHand | ByNudges,
    terminal: Terminal,
    done: Mapping[str, Servo],
) -> Servo:
    """`place` is the servo's bus and id, and `done` are the others on that bus.

    Raises `ServoError` if the poses make no sense.
    """
    joint, poses = head.joints[name], poses_of(head, name)
    centre, ends = poser.pose(poses.centre), []
    guesses = [0.0, 0.0]
    if isinstance(poser, ByNudges) and (twin := _twin(head, name, done)):
        guesses = _from_twin(head, name, twin, done[twin])
        poser.go(centre + math.copysign(HINT, guesses[0]))
        goal = poses.first.removeprefix("until it is ")
        question = f"  It can start from {twin}'s travel. Did it just move toward {goal}?"
        sign = SIGNS[terminal.choice(question, list(SIGNS), "yes")]
        guesses = [sign * each for each in guesses]
    for wish, guess in zip((poses.first, poses.second), guesses, strict=True):
        poser.go(centre + guess)
        ends.append(poser.pose(wish))
        poser.go(centre)
    first, second = ends
    if abs(first - centre) * kind.unit < LEAST_TRAVEL:
        raise ServoError("hardly moved: is it this joint's?")
    sign = 1 if first > centre else -1
    if (second - centre) * sign * kind.unit > MARGIN or not all(
        kind.ends[0] <= end <= kind.ends[1] for end in (centre, *ends)
    ):
        raise ServoError(
            f"read {first:g} and {second:g} at the ends, but {centre:g} between them. "
            "If it passes its own zero, refit the horn so that the centre is mid-travel"
        )
    margin = round(MARGIN / kind.unit) if isinstance(poser, ByHand) else 0
    near, far = first - sign * margin, second + sign * margin
    low, high = min(near, far, centre), max(near, far, centre)
    if poses.known:  # a lid must shut where it was seen to, whatever its linkage
        gear = abs(poses.travel / (near - centre)) / kind.unit
    else:
        shaft = round(math.degrees(abs(first - second) * kind.unit))
        question = "  Through how many degrees did the joint turn from end to end?"
        gear = terminal.number(question, shaft, 1, 720) / shaft
    gear = clamp(round(gear, 4), *GEARS)
    speed = clamp(round(min(joint.velocity, kind.speed * gear), 2), *SPEEDS)
    if joint.part not in ("eye", "face"):  # those are too light for their speed to do harm
        speed = terminal.number("  Its top speed, in rad/s", speed, *SPEEDS)
    direction = sign if poses.travel > 0 else -sign
    return Servo(*place, centre, direction, (low, high), speed, gear, poses.angle)


def _twin(head: Head, name: str, done: Mapping[str, Servo]) -> str | None:
    """The calibrated lid, brow or whisker that is most like this one."""
    for group in (head.lids, head.brows, head.whiskers):
        if name in (names := [feature.joint for feature in group]):
            travel = {each: abs(poses_of(head, each).travel) for each in names}
            others = [each for each in names if each in done]
            return min(others, key=lambda each: abs(travel[each] - travel[name]), default=None)
    return None


def _from_twin(head: Head, name: str, twin: str, servo: Servo) -> list[float]:
    """How far from its centre each end would be, were it the mirror image of its twin."""
    own, theirs = poses_of(head, name), poses_of(head, twin)
    ends = [end - servo.centre for end in servo.range]
    if servo.direction * theirs.travel > 0:
        ends.reverse()
    return [-end * min(1.0, abs(own.travel / theirs.travel)) for end in ends]
