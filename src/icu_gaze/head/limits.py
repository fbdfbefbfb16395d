"""How far and how fast each driven joint may go: the URDF's word, repaired, then the profile's."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import clamp
from icu_gaze.head.urdf import Joint, Mimic, Robot

Part = Literal["neck", "eye", "face", "waist"]

PLACEHOLDER_SPEED = 100.0  # rad/s; exporters write 1000 or 50000 for "no idea"
PLACEHOLDER_ACCELERATION = 1e4  # rad/s²
FARTHEST = 500.0  # rad; no servo turns so far, so such a limit stands for none
ROUNDING = 1e-3  # rad; people type 1.571 for a limit of 1.5708, and do not mean to pass it
WAIST_SPEED = 0.4  # rad/s; it swings the arms too, so only the profile can make it faster
ASSUMED_SPEED = {"neck": 2.0, "eye": 5.0, "face": 5.0}  # rad/s, which hobby servos reach
ASSUMED_SLIDING_SPEED = 0.05  # m/s
ASSUMED_RANGE = {"neck": math.pi, "eye": 0.6, "face": math.pi}  # rad, to either side
RAMP_TIME = {"neck": 0.2, "eye": 0.04, "face": 0.04, "waist": 0.7}  # s to full speed, by default


@dataclass(frozen=True, slots=True)
class DrivenJoint:
    """A joint that we command, with its limits."""

    name: str
    part: Part
    lower: float
    upper: float
    velocity: float
    acceleration: float
    rest: float
    stops: tuple[float, float]
    """The URDF's own range, which a profile can only narrow. Infinite if it gives none."""


def driven_joint(
    robot: Robot, name: str, part: Part, given: Mapping[str, float]
) -> tuple[DrivenJoint, list[str]]:
    """A joint's effective limits, and a note on each thing that had to be guessed or repaired."""
    joint, notes = robot.joints[name], []
    stops = _shared_range(robot, name, _range)
    velocity = _shared_rate(robot, name, "velocity", PLACEHOLDER_SPEED)
    if part == "waist":
        velocity = min(velocity, WAIST_SPEED)
    if joint.lower > joint.upper and not {"lower", "upper"} <= given.keys():
        notes.append("its lower limit is above its upper one, so they were swapped")

    lower, upper = given.get("lower", stops[0]), given.get("upper", stops[1])
    if math.isinf(upper - lower):
        if not joint.turns or part == "waist":
            raise InputError(f"joint '{name}' has no range in the URDF: give lower and upper")
        lower = -ASSUMED_RANGE[part] if math.isinf(lower) else lower
        upper = ASSUMED_RANGE[part] if math.isinf(upper) else upper
        notes.append(f"it has no position limits, so {lower:.3g} to {upper:.3g} rad is assumed")
    if lower >= upper:
        raise InputError(f"joint '{name}' has no room to move from {lower:g} to {upper:g}")
    if lower < stops[0] - ROUNDING or upper > stops[1] + ROUNDING:
        raise InputError(
            f"joint '{name}' cannot go from {lower:g} to {upper:g}: "
            f"the URDF stops it at {stops[0]:g} and {stops[1]:g}"
        )
    lower, upper = max(lower, stops[0]), min(upper, stops[1])

    velocity = given.get("velocity", velocity)
    if math.isinf(velocity):
        velocity = ASSUMED_SPEED[part] if joint.turns else ASSUMED_SLIDING_SPEED
        notes.append(
            f"its speed limit of {joint.velocity:g} is no real one; {velocity:g} is assumed"
        )

    rest = given.get("rest", default_rest(lower, upper))
    if rest and "rest" not in given:
        notes.append(f"0 is not inside its range, so it rests in the middle, at {rest:.3g}")
    if not lower <= rest <= upper:
        raise InputError(f"joint '{name}' cannot rest at {rest:g}, outside {lower:g} to {upper:g}")

    stated = _shared_rate(robot, name, "acceleration", PLACEHOLDER_ACCELERATION)
    usual = velocity / RAMP_TIME[part] if math.isinf(stated) else stated
    if part == "waist":
        usual = min(usual, velocity / RAMP_TIME[part])
    acceleration = given.get("acceleration", usual)
    driven = DrivenJoint(name, part, lower, upper, velocity, acceleration, rest, stops)
    return driven, [f"{name}: {note}" for note in notes]


def within_soft_limits(robot: Robot, joint: DrivenJoint) -> DrivenJoint:
    """The joint, narrowed to where the robot's own safety controller would begin to push back."""
    low, high = _shared_range(robot, joint.name, _soft_range)
    lower, upper = max(joint.lower, low), min(joint.upper, high)
    if lower >= upper:
        raise InputError(
            f"joint '{joint.name}' has no room to move from {joint.lower:g} to {joint.upper:g}: "
            f"its <safety_controller> keeps it between {low:g} and {high:g}"
        )
    return replace(joint, lower=lower, upper=upper, rest=clamp(joint.rest, lower, upper))


def has_speed(joint: Joint) -> bool:
    return 0 < joint.velocity < PLACEHOLDER_SPEED


def default_rest(lower: float, upper: float) -> float:
    """A servo that counts from one end of its travel looks ahead in the middle of it."""
    return 0.0 if lower < 0 < upper else (lower + upper) / 2


def _followers(robot: Robot, name: str) -> Iterator[tuple[Joint, Mimic]]:
    """A joint and all its mimics, each of which must stay within its own limits."""
    for joint in robot.joints.values():
        source = robot.source(joint.name)
        if source.joint == name and source.multiplier and joint.moves:
            yield joint, source


def _shared_range(
    robot: Robot, name: str, range_of: Callable[[Joint], tuple[float, float]]
) -> tuple[float, float]:
    lower, upper = -math.inf, math.inf
    for joint, source in _followers(robot, name):
        low, high = sorted((end - source.offset) / source.multiplier for end in range_of(joint))
        lower, upper = max(lower, low), min(upper, high)
    return lower, upper


def _shared_rate(robot: Robot, name: str, limit: str, placeholder: float) -> float:
    stated = ((getattr(joint, limit), source) for joint, source in _followers(robot, name))
    real = (rate / abs(source.multiplier) for rate, source in stated if 0 < rate < placeholder)
    return min(real, default=math.inf)


def _range(joint: Joint) -> tuple[float, float]:
    return _span(0, 0) if joint.kind == "continuous" else _span(joint.lower, joint.upper)


def _soft_range(joint: Joint) -> tuple[float, float]:
    return _span(joint.soft_lower, joint.soft_upper)


def _span(lower: float, upper: float) -> tuple[float, float]:
    """Exporters write equal ends for no limits. An end that is real holds without the other."""
    if lower == upper:
        return -math.inf, math.inf
    if lower > upper:
        lower, upper = upper, lower
    # The comparisons are false for NaN too.
    low = lower if abs(lower) < FARTHEST else -math.inf
    return low, upper if abs(upper) < FARTHEST else math.inf
