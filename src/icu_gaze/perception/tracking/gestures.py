"""Gestures, read from how an arm has been held. None rests on a single image."""

import math
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, takewhile

from icu_gaze.config.params import integer, number
from icu_gaze.core.geometry import Z_AXIS, Vec3
from icu_gaze.core.people import Ray
from icu_gaze.perception.tracking.arms import HISTORY, Arm, Posture
from icu_gaze.perception.tracking.swings import swings

FOREHEAD = Vec3(0.0, 0.0, 0.05)  # from between the eyes
CHIN = 0.08  # metres above the shoulder
BEFORE_CHEST = 0.08  # metres inward of its shoulder, from where a hand is busy with the body
HAND = 0.15  # metres from the wrist to the fingers, or to what they hold
TOUCHING, NEAR_FACE = 0.11, 0.22  # metres from between the eyes to there
LIFTED_ELBOW = -0.2  # metres above the shoulder; a hanging one is lower
OVERHEAD = 0.05  # metres above the eyes
FACE_TOUCHES = 3  # postures at the face, after which a hand that is up is not raised
SWEEP = 0.25  # metres; the least stroke of a wave with the whole arm
SWEEP_TURN = 1.0  # seconds; an arm that stays longer at the end of a stroke is raised


@dataclass(frozen=True)
class GestureParams:
    """The parameters `tracking.gestures.*` of the `perception` node."""

    dwell: float = number(0.3, 0.05, HISTORY, "s", "How long a pose must be held to count.")
    steadiness: float = number(0.07, 0.01, 1, "m", "How far a held hand may stray meanwhile.")
    raise_height: float = number(
        -0.08, -0.3, 0.8, "m", "How far above the shoulder a raised hand's wrist is."
    )
    wave_height: float = number(
        -0.15, -0.5, 0.8, "m", "How far above the shoulder a waving hand's wrist is."
    )
    wave_width: float = number(0.08, 0.02, 0.5, "m", "The least sideways swing of a wave.")
    wave_swings: int = integer(
        4, 2, 10, "How many swings of a forearm, each way counted, are a wave."
    )
    wave_window: float = number(1.8, 0.5, HISTORY, "s", "The time in which they must be made.")
    wave_pause: float = number(0.5, 0.1, 2, "s", "A hand that rests this long has stopped waving.")
    grab_distance: float = number(
        0.18, 0.05, 0.5, "m", "How near the forehead the left wrist is in a grab."
    )
    point_extension: float = number(
        0.92, 0.5, 1, "", "How much of its length a pointing arm reaches."
    )
    point_slope: float = number(
        0.65, 0.1, 1.5, "rad", "How steeply a pointing arm may slope. Steeper is raised, or hangs."
    )


def is_waving(arm: Arm, params: GestureParams) -> bool:
    return _sweeps_overhead(arm, params) or _swings_forearm(arm, params)


def _sweeps_overhead(arm: Arm, params: GestureParams) -> bool:
    """The whole arm goes wide over the head and comes back, however slowly, and only once."""
    postures = _since_it_rose(arm, HISTORY, lambda p: p.wrist.z > p.shoulder.z)
    if not any(map(_is_overhead, postures)):
        return False
    sideways = _sideways(postures)
    turns = [0, *swings(sideways, params.wave_width)]

    def is_sweep(start: int, turn: int) -> bool:
        late = bisect([p.stamp for p in postures], postures[turn].stamp + SWEEP_TURN)
        stroke, back = sideways[start : turn + 1], sideways[turn:late]
        wide = max(stroke) - min(stroke) >= SWEEP and max(back) - min(back) >= params.wave_width
        return wide and _is_overhead(postures[turn])

    moving = arm.latest.stamp - postures[turns[-1]].stamp <= SWEEP_TURN
    return moving and any(is_sweep(*stroke) for stroke in pairwise(turns[:-1]))


def _swings_forearm(arm: Arm, params: GestureParams) -> bool:
    """An upright forearm swings from side to side, beside the head and not before the chest."""
    postures = _since_it_rose(arm, params.wave_window, lambda p: _is_up(p, params.wave_height))
    if not postures:
        return False
    sideways = _sideways(postures)
    heights = [posture.wrist.z - posture.shoulder.z for posture in postures]
    strokes = swings(sideways, params.wave_width)
    return (
        len(strokes) >= params.wave_swings
        and postures[-1].stamp - postures[strokes[-1]].stamp < params.wave_pause
        and _travel(sideways) > _travel(heights)
        and sum(sideways) / len(sideways) > -BEFORE_CHEST
    )


def is_raised(arm: Arm, params: GestureParams) -> bool:
    """A hand that comes from the ear or the mouth is on its way down, unless it is overhead."""
    if not _held(arm, _is_aloft, params):
        return False
    risen = _since_it_rose(arm, HISTORY, lambda p: _is_up(p, params.raise_height))
    return _is_overhead(arm.latest) or sum(map(_at_face, risen)) < FACE_TOUCHES


def is_grabbing(arm: Arm, params: GestureParams) -> bool:
    """iCu's grab: the left hand at the forehead."""
    return arm.side == "left" and bool(_held(arm, _at_forehead, params))


def pointing(arm: Arm, params: GestureParams) -> Ray | None:
    """The line of a straight arm, from the wrist on."""
    held = _held(arm, _is_stretched, params)
    direction = sum((posture.wrist - posture.shoulder for posture in held), Vec3())
    return Ray(held[-1].wrist, direction.unit()) if held else None


def _held(
    arm: Arm, rule: Callable[[Posture, GestureParams], bool], params: GestureParams
) -> list[Posture]:
    """The last dwell's postures if all obey the rule and the hand kept its place, else none."""
    if not rule(arm.latest, params):
        return []
    postures, last = arm.recent(params.dwell), arm.latest
    if last.stamp - postures[0].stamp < params.dwell - 1e-6:
        return []
    shifts = (p.wrist - p.shoulder - (last.wrist - last.shoulder) for p in postures)
    steady = all(shift.cross(last.sight).norm() < params.steadiness for shift in shifts)
    return postures if steady and all(rule(posture, params) for posture in postures) else []


def _is_aloft(posture: Posture, params: GestureParams) -> bool:
    """Up, and neither touching the face nor pointing."""
    beside = (posture.wrist - posture.shoulder).dot(posture.outward) > -BEFORE_CHEST
    return (
        _is_up(posture, params.raise_height)
        and (beside or posture.wrist.z > posture.eyes.z)
        and not (_at_forehead(posture, params) or _at_face(posture))
        and not _is_stretched(posture, params)
    )


def _is_up(posture: Posture, height: float) -> bool:
    if not posture.clear:  # lower down, it may be a neighbour's collar, or a reach seen from above
        height = max(height, CHIN)
    forearm = posture.wrist - posture.elbow
    return posture.wrist.z - posture.shoulder.z > height and forearm.z > 0.5 * forearm.norm()


def _is_overhead(posture: Posture) -> bool:
    return posture.wrist.z - posture.eyes.z > OVERHEAD


def _at_face(posture: Posture) -> bool:
    """With a phone or a cup, say. Only what lies across the line of sight can be judged."""
    forearm = _across(posture.wrist - posture.elbow, posture.sight).unit()
    gap = (_across(posture.wrist - posture.eyes, posture.sight) + forearm * HAND).norm()
    lifted = posture.elbow.z - posture.shoulder.z > LIFTED_ELBOW
    return gap < (NEAR_FACE if lifted else TOUCHING)


def _at_forehead(posture: Posture, params: GestureParams) -> bool:
    gap = posture.wrist - posture.eyes - FOREHEAD
    # Depth within a skeleton is a guess, so it counts for half.
    return (gap - posture.sight * (gap.dot(posture.sight) / 2)).norm() < params.grab_distance


def _is_stretched(posture: Posture, params: GestureParams) -> bool:
    reach = posture.wrist - posture.shoulder
    if abs(reach.angle_to(Z_AXIS) - math.pi / 2) > params.point_slope:
        return False
    length = posture.shoulder.distance(posture.elbow) + posture.elbow.distance(posture.wrist)
    return reach.norm() > params.point_extension * length


def _since_it_rose(arm: Arm, window: float, is_up: Callable[[Posture], bool]) -> list[Posture]:
    if not is_up(arm.latest):
        return []
    return list(takewhile(is_up, reversed(arm.recent(window))))[::-1]


def _sideways(postures: list[Posture]) -> list[float]:
    outward = sum((posture.outward for posture in postures), Vec3()).unit()
    return [(posture.wrist - posture.shoulder).dot(outward) for posture in postures]


def _across(vector: Vec3, sight: Vec3) -> Vec3:
    return vector - sight * vector.dot(sight)


def _travel(positions: list[float]) -> float:
    return sum(abs(b - a) for a, b in pairwise(positions))
