"""Each experiment, and the figures taken from it."""

import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from icu_gaze.config.params import updated
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Vec3
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.head.controller import Controller
from icu_gaze.head.model import Head
from icu_gaze.head.neck_finder import find_neck
from icu_gaze.head.profile import read_profile
from icu_gaze.head.urdf import read_robot
from icu_gaze.sim.servos import Servos

from .rig import TICK, attend, place, run

# Shifts between a person's eyes and mouth are meant, so they would only muddy the errors.
ON_THE_SPOT = updated(ExpressionParams(), {"fixation.enabled": False})
STEP_AT, WALK_FROM = 3.0, 3.0
OTHER_HEADS = {
    "icub": (("l_eye", "r_eye"), "+z"),
    "inmoov": (("l_camera_link", "r_camera_link"), "+x"),
    "pr2": (("wide_stereo_optical_frame",), "+z"),
    "pepper": (("CameraTop_optical_frame",), "+z"),
    "interbotix_pxxls_cam": (("pxxls_cam/camera_link",), "+z"),
}
PLACES = ((0, 0, 2), (30, 10, 1.5), (-45, -10, 1), (60, -15, 3), (-10, 15, 0.6))


def other_head(folder, name):
    """Someone else's robot, as `icu head init` finds it, with nothing corrected."""
    robot = read_robot(folder / f"{name}.urdf")
    return Head(robot, find_neck(robot, *OTHER_HEADS[name]).anatomy)


def standing(point):
    return lambda t: point


def step(head, driver, seed):
    """The focus goes from one person to another 30° away."""
    people = {"a": standing(place(head, 0)), "b": standing(place(head, 30))}
    cues = attend("a"), attend("b", STEP_AT)
    return run(head, driver, people, lambda t: cues[t >= STEP_AT - 1e-9], STEP_AT + 3, seed)


def settling_time(trace):
    """From the change of focus until the error is within 2° for good."""
    outside = trace.after(STEP_AT, "error") > 2
    return math.inf if outside[-1] else trace.after(STEP_AT, "t")[1:][outside[:-1]][-1] - STEP_AT


def overshoot(trace):
    return max(0.0, *(trace.after(STEP_AT, "gaze_yaw") - trace.after(STEP_AT, "target_yaw")))


def sideways(t):
    """At 1 m/s to 1.5 m on either side, turning round in 1 s: 2.5 s straight, then the turn."""
    laps, u = divmod(t + 1.25, 3.5)
    turning = max(0.0, u - 2.5)
    return (-1) ** laps * (u - 1.25 - turning**2)


def walk(head, driver, seed, laps=3):
    ahead, cue = place(head, 0), attend("a")
    people = {"a": lambda t: ahead + Vec3(0.0, sideways(t), 0.0)}
    return run(head, driver, people, lambda t: cue, WALK_FROM + 7 * laps, seed)


def rms_error(trace, start=WALK_FROM):
    return math.sqrt(np.mean(trace.after(start, "error") ** 2))


def steady_error(head, driver, seed):
    """The largest error in the fourth second of a look at each of `PLACES`."""
    people = {str(i): standing(place(head, *where)) for i, where in enumerate(PLACES)}
    duration = 4 * len(PLACES)
    trace = run(head, driver, people, lambda t: attend(str(int(t / 4)), t // 4), duration, seed)
    return max(error for t, error in zip(trace.t, trace.error, strict=True) if t % 4 >= 3)


def fast_eyed_head():
    profile = read_profile("bit")
    eyes = [name for name, joint in profile.head().joints.items() if joint.part == "eye"]
    fast = {name: {"velocity": 20.0, "acceleration": 2000.0} for name in eyes}
    return replace(profile, anatomy=replace(profile.anatomy, limits=fast)).head()


def saccade(head, degrees, params=ON_THE_SPOT):
    """The duration and peak speed of a saccade, in the controller's set point at 1 kHz."""
    animator, mount = Animator(head, params), head.robot.pose(head.mount_link, {})
    controller = Controller(tuple(head.joints), tuple(head.rest.values()))
    yaws = []
    for ms in range(1300):
        t, later = ms / 1000, ms >= 1000
        positions = dict(zip(head.joints, controller.set_point(t).positions, strict=True))
        if ms % round(1000 * TICK) == 0:
            point = place(head, degrees * later, distance=100)
            focus = Focus(t, "world", point, str(later), measured=t, head_alignment=0.0)
            controller.command(animator.step(t, focus, positions, mount), t)
        if later:
            yaws.append(math.degrees(head.gaze(positions).direction.angles()[0]))
    speeds = np.diff(yaws) * 1000
    return np.count_nonzero(speeds > 0.01 * speeds.max()) / 1000, speeds.max()


def blink_rate(head, talking, dwell, minutes, seed):
    """Blinks a minute, counted on the lid's servo, with a new person every `dwell` s or so."""
    random, lid = Random(seed), head.lids[0]
    animator, servos = Animator(head, ExpressionParams(seed=seed)), Servos(head)
    mount, change, shut = head.robot.pose(head.mount_link, {}), 0.0, []
    for i in range(round(minutes * 60 / TICK)):
        t = i * TICK
        if t >= change:
            change, point = (
                t + dwell * random.uniform(0.5, 1.5),
                place(head, random.uniform(-40, 40)),
            )
            focus = replace(attend(str(i), t), position=point, in_conversation=talking)
        servos.advance(t)
        servos.command(animator.stamped(animator.step(t, focus, servos.positions, mount)), t)
        shut.append((servos.positions[lid.joint] - lid.neutral) / (lid.low - lid.neutral) > 0.5)
    return sum(now and not before for before, now in pairwise(shut)) / minutes
