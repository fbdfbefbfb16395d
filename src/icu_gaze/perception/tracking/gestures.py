"""Gestures, read from how an arm has been held. None rests on a single image."""

import math
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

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
TOGETHER = 0.27  # metres between the wrists of hands that clap, or hold one thing
TOGETHER_TIME = 1.0  # seconds for which they then do not greet
ROCK = 0.023  # metres to each side; the least of a small wave
ROCK_TIME, ROCK_SAMPLES = 1.5, 9  # seconds, and the fewest postures in them
ROCK_RATES = np.arange(1.2, 4, 0.1)  # hertz
REGULAR = 0.8  # of the movement's variance, which one such rate must explain
PALM_TIME, PALM_SHARE = 0.6, 0.3  # seconds, and the share of their postures with an open palm
FINGER_SWING = 0.05  # metres; the least stroke of an open palm's fingertip
OUTSTRETCHED = 0.35  # metres from the shoulder, across the line of sight
RESTLESS = 1.5  # seconds; a wave over the head is known for one sooner
FLAPS = 3  # strokes of an outstretched arm that are a wave
FLOOR_SLOPE = 1.05  # radians; the steepest arm that points at the floor
HANGING = 1.2  # radians by which the other arm then slopes
LIFTED_WRIST = 0.06  # metres by which its wrist is then above the one that hangs
SLACK = 0.06  # of its length, by which an arm that has begun to point may bend
AIMING = 0.5  # m/s; the hand of an arm that begins to point is slower, and later twice that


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
    waves = _sweeps_overhead, _swings_forearm, _rocks_forearm, _swings_palm, _flaps_arm
    return any(wave(arm, params) for wave in waves) and not _is_busy(arm)


def _is_busy(arm: Arm) -> bool:
    """The hands have just met below the eyes."""
    return any(
        p.other_wrist
        and _across(p.wrist - p.other_wrist, p.sight).norm() < TOGETHER
        and p.wrist.z < p.eyes.z
        for p in arm.recent(TOGETHER_TIME)
    )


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
    return (
        _go_on(postures, swings(sideways, params.wave_width), params.wave_swings, params)
        and _travel(sideways) > _travel(heights)
        and sum(sideways) / len(sideways) > -BEFORE_CHEST
    )


def _rocks_forearm(arm: Arm, params: GestureParams) -> bool:
    """A swing of a few centimetres is told from a skeleton's jitter by its steady rhythm."""
    postures = _since_it_rose(arm, ROCK_TIME, lambda p: _is_up(p, params.wave_height))
    if len(postures) < ROCK_SAMPLES or arm.latest.stamp - postures[0].stamp < ROCK_TIME - 1e-6:
        return False
    sideways, times = np.array(_sideways(postures)), np.array([p.stamp for p in postures])
    if sideways.mean() < 0 or _at_face(arm.latest):
        return False
    goes_on = (
        np.ptp(sideways[times > times[-1] - params.wave_pause]) > 2 * ROCK
        and sideways.var() > ROCK**2 / 2
    )
    phases = math.tau * np.outer(ROCK_RATES, times)
    return bool(goes_on and any(_is_rhythm(sideways - sideways.mean(), each) for each in phases))


def _is_rhythm(positions: NDArray[np.float64], phases: NDArray[np.float64]) -> bool:
    waves = np.array([np.sin(phases), np.cos(phases)])
    fitted = np.linalg.lstsq(waves.T, positions, rcond=None)[0] @ waves
    return bool(fitted.var() > max(ROCK**2 / 2, REGULAR * positions.var()))


def _swings_palm(arm: Arm, params: GestureParams) -> bool:
    """A wave from the wrist, in which the forearm may keep still or be out of the picture."""
    if not _shows_palm(arm):
        return False
    tips = [(p, p.fingertip - p.eyes) for p in arm.recent(params.wave_window) if p.fingertip]
    level = arm.latest.sight.cross(Z_AXIS).unit()
    strokes = swings([tip.dot(level) for _, tip in tips], FINGER_SWING)
    return _go_on([p for p, _ in tips], strokes, params.wave_swings, params)


def _flaps_arm(arm: Arm, params: GestureParams) -> bool:
    """An arm that is held out to the side goes up and down, as to a crowd."""
    postures = _since_it_rose(arm, HISTORY, _is_outstretched)
    heights = [p.wrist.z - p.shoulder.z for p in postures]
    if not postures or sum(heights) < 0:
        return False
    return _go_on(postures, swings(heights, params.wave_width), FLAPS, params)


def _go_on(postures: list[Posture], strokes: list[int], fewest: int, params: GestureParams) -> bool:
    return (
        len(strokes) >= fewest
        and postures[-1].stamp - postures[strokes[-1]].stamp < params.wave_pause
    )


def _is_outstretched(posture: Posture) -> bool:
    reach = _across(posture.wrist - posture.shoulder, posture.sight)
    return reach.norm() > OUTSTRETCHED and reach.z > -OUTSTRETCHED / 2


def _shows_palm(arm: Arm) -> bool:
    shown = [each.fingertip is not None for each in arm.recent(PALM_TIME)]
    return sum(shown) >= max(2, PALM_SHARE * len(shown))


def _is_restless_overhead(arm: Arm, params: GestureParams) -> bool:
    """It has been over the head for a while, or again, and keeps no aim."""
    if not _is_overhead(arm.latest):
        return False
    first = next(each for each in arm.recent(HISTORY) if _is_overhead(each))
    heights = [each.wrist.z - each.shoulder.z for each in arm.recent(RESTLESS)]
    is_restless = max(heights) - min(heights) > 2 * params.steadiness
    return is_restless and arm.latest.stamp - first.stamp > RESTLESS


def is_raised(arm: Arm, params: GestureParams) -> bool:
    """A hand that comes from the ear or the mouth is on its way down, unless it is overhead."""
    if _shows_palm(arm) or _is_restless_overhead(arm, params):
        return not _is_busy(arm)
    if not _held(arm, _is_aloft, params) or _is_busy(arm):
        return False
    risen = _since_it_rose(arm, HISTORY, lambda p: _is_up(p, params.raise_height))
    return _is_overhead(arm.latest) or sum(map(_at_face, risen)) < FACE_TOUCHES


def is_grabbing(arm: Arm, params: GestureParams) -> bool:
    """iCu's grab: the left hand at the forehead."""
    return arm.side == "left" and bool(_held(arm, _at_forehead, params))


def pointing(arm: Arm, params: GestureParams) -> Ray | None:
    """The line of a straight arm, from the wrist on. Once it points, it may move on and bend."""
    held = arm.recent(params.dwell)
    first, last = held[0], held[-1]
    speed = _across(last.wrist - first.wrist, last.sight).norm() / (last.stamp - first.stamp)
    is_straight = fmean(map(_extension, held)) > params.point_extension - SLACK * bool(arm.ray)
    if arm.ray:
        points = speed < 2 * AIMING and _is_aimed(last, params)
    else:
        lasted = last.stamp - first.stamp >= params.dwell - 1e-6
        points = lasted and speed < AIMING and all(_is_aimed(each, params) for each in held)
    if not (is_straight and points) or _is_busy(arm):
        return None
    if _shows_palm(arm) or _is_restless_overhead(arm, params):
        return None
    return Ray(last.wrist, sum((p.wrist - p.shoulder for p in held), Vec3()).unit())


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
    return _is_aimed(posture, params) and _extension(posture) > params.point_extension


def _extension(posture: Posture) -> float:
    length = posture.shoulder.distance(posture.elbow) + posture.elbow.distance(posture.wrist)
    return posture.wrist.distance(posture.shoulder) / max(length, 1e-6)


def _is_aimed(posture: Posture, params: GestureParams) -> bool:
    """It neither hangs nor is raised."""
    reach = posture.wrist - posture.shoulder
    return abs(_slope(reach)) <= params.point_slope or _aims_at_floor(reach, posture)


def _aims_at_floor(reach: Vec3, posture: Posture) -> bool:
    """Guessed depth makes a hanging arm slope as much, so the other arm is the measure."""
    if posture.other_wrist is None or not -FLOOR_SLOPE < _slope(reach) < 0:
        return False
    other = posture.other_wrist - posture.other_shoulder
    return _slope(other) < -HANGING and _across(reach - other, posture.sight).z > LIFTED_WRIST


def _slope(reach: Vec3) -> float:
    return math.pi / 2 - reach.angle_to(Z_AXIS)


def _since_it_rose(arm: Arm, window: float, is_up: Callable[[Posture], bool]) -> list[Posture]:
    if not is_up(arm.latest):
        return []
    return list(takewhile(is_up, reversed(arm.recent(window))))[::-1]


def _sideways(postures: list[Posture]) -> list[float]:
    """Outward, and across the line of sight, along which a skeleton jitters most."""
    level = postures[-1].sight.cross(Z_AXIS).unit()
    outward = level * math.copysign(1, sum(posture.outward.dot(level) for posture in postures))
    return [(posture.wrist - posture.shoulder).dot(outward) for posture in postures]


def _across(vector: Vec3, sight: Vec3) -> Vec3:
    return vector - sight * vector.dot(sight)


def _travel(positions: list[float]) -> float:
    return sum(abs(b - a) for a, b in pairwise(positions))
