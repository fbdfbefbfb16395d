"""A simulated camera, which turns a scenario's people into noisy detections."""

import math
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from random import Random

from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.looks import MOST_COMPANY, faced
from icu_gaze.core.people import Keypoint
from icu_gaze.perception.tracking.appearance import Appearance
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.sim.body import skeleton
from icu_gaze.sim.scenario import Scenario, ScriptedPerson

ASPECT = 3 / 4
STANDING_PULL = 0.3  # m/s; someone slower than this mostly keeps their body to the robot
ASIDE = tuple(Quat.about(Z_AXIS, math.radians(d)) for d in (60, -60, 90, -90, 120, -120))
DOWN = Vec3(0, 0, -2)
CLEAR = math.radians(45)  # an unscripted head faces this far from the robot and every object


def sight(
    scenario: Scenario, t: float, camera: Pose, robot_eyes: Vec3, random: Random, *, skeletons: bool
) -> Sighting:
    """What an optical frame at `camera` sees at the scenario's time `t`."""
    setup = scenario.camera
    hfov = math.radians(setup.hfov_deg)
    vfov = 2 * math.atan(ASPECT * math.tan(hfov / 2)) if hfov < math.pi else math.tau
    view = Sighting(t, "", camera, (), hfov, vfov, robot_eyes, on_head=setup.on_head)
    optical, noise, gauss = camera.inverse(), math.radians(setup.noise_deg), random.gauss

    def measured(point: Vec3) -> Vec3:
        seen = optical.apply(point)
        spread = noise * seen.norm()
        if not spread:
            return seen
        return Vec3(gauss(seen.x, spread), gauss(seen.y, spread), gauss(seen.z, spread))

    def detect(actor: ScriptedPerson, eyes: Vec3) -> Detection:
        body = _skeleton(actor, t, eyes, _chest(actor, t, robot_eyes)) if skeletons else ()
        return Detection(
            measured(eyes),
            optical.orientation @ facing(scenario, actor, t, robot_eyes),
            tuple(Keypoint(each.name, measured(each.position)) for each in body),
            speaking=t in actor.speaking,
            label=actor.id,
            bearing_error=noise,
            appearance=clothes_of(actor.id),
        )

    present = ((actor, actor.path.at(t)) for actor in scenario.people if actor.path.covers(t))
    seen = (detect(actor, eyes) for actor, eyes in present if view.eccentricity(eyes) <= 1)
    return replace(view, detections=tuple(seen))


def facing(scenario: Scenario, actor: ScriptedPerson, t: float, robot_eyes: Vec3) -> Quat:
    """A head must face somewhere, and should not seem to look at what the script does not say."""
    eyes = actor.path.at(t)
    if point := actor.facing.point(t):
        return Quat.facing(point - eyes)
    to_robot = (robot_eyes - eyes).unit()
    if t in actor.looking:
        return Quat.facing(to_robot)
    present = (each for each in scenario.people if each is not actor and each.path.covers(t))
    others = {each.id: each.path.at(t) - eyes for each in islice(present, MOST_COMPANY)}
    for id_, when in actor.looking_at:
        if t in when and (other := next(p for p in scenario.people if p.id == id_)).path.covers(t):
            return Quat.facing(other.path.at(t) - eyes)
    things = [to_robot, *(p.path.at(t) - eyes for p in scenario.objects if p.path.covers(t))]
    aside = (turn.rotate(to_robot) for turn in ASIDE)
    for way in chain([_chest(actor, t, robot_eyes)], aside):
        if all(way.angle_to(each) > CLEAR for each in things) and not faced(way, to_robot, others):
            return Quat.facing(way)
    return Quat.facing(to_robot + DOWN)


def _chest(actor: ScriptedPerson, t: float, robot_eyes: Vec3) -> Vec3:
    to_robot = (robot_eyes - actor.path.at(t)).unit()
    return to_robot * STANDING_PULL + actor.path.velocity(t, window=1.0)


@lru_cache(maxsize=1000)
def clothes_of(id_: str) -> Appearance:
    """Each has colours of their own, by which alone the tracker can know them again."""
    draw = Random(id_).uniform
    return tuple((draw(10, 90), draw(-50, 50), draw(-50, 50)) for _ in range(4))


def _skeleton(actor: ScriptedPerson, t: float, eyes: Vec3, chest: Vec3) -> tuple[Keypoint, ...]:
    return skeleton(
        eyes,
        chest,
        t,
        waving=t in actor.waving,
        hand_raised=t in actor.hand_raised,
        grabbing=t in actor.grabbing,
        pointing_at=actor.pointing.point(t),
        left_hand=actor.left_hand.at(t) if actor.left_hand.covers(t) else None,
        right_hand=actor.right_hand.at(t) if actor.right_hand.covers(t) else None,
    )
