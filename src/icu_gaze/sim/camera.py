"""A simulated camera, which turns a scenario's people into noisy detections."""

import math
from dataclasses import replace
from functools import lru_cache
from random import Random

from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import Keypoint
from icu_gaze.perception.tracking.appearance import Appearance
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.sim.body import skeleton
from icu_gaze.sim.scenario import Scenario, ScriptedPerson

ASPECT = 3 / 4
STANDING_PULL = 0.3  # m/s; someone slower than this mostly keeps their body to the robot
ASIDE = tuple(Quat.about(Z_AXIS, math.radians(d)) for d in (60, -60, 90, -90, 120, -120, 180))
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
    props = [prop.path.at(t) for prop in scenario.objects if prop.path.covers(t)]

    def measured(point: Vec3) -> Vec3:
        seen = optical.apply(point)
        spread = noise * seen.norm()
        if not spread:
            return seen
        return Vec3(gauss(seen.x, spread), gauss(seen.y, spread), gauss(seen.z, spread))

    def detect(actor: ScriptedPerson, eyes: Vec3) -> Detection:
        to_robot = (robot_eyes - eyes).unit()
        chest = to_robot * STANDING_PULL + actor.path.velocity(t, window=1.0)
        if point := actor.facing.point(t):
            face = point - eyes
        elif t in actor.looking:
            face = to_robot
        else:
            face = _facing_nothing(chest, to_robot, [to_robot, *(prop - eyes for prop in props)])
        body = _skeleton(actor, t, eyes, chest) if skeletons else ()
        return Detection(
            measured(eyes),
            optical.orientation @ Quat.facing(face),
            tuple(Keypoint(each.name, measured(each.position)) for each in body),
            speaking=t in actor.speaking,
            label=actor.id,
            bearing_error=noise,
            appearance=clothes_of(actor.id),
        )

    present = ((actor, actor.path.at(t)) for actor in scenario.people if actor.path.covers(t))
    seen = (detect(actor, eyes) for actor, eyes in present if view.eccentricity(eyes) <= 1)
    return replace(view, detections=tuple(seen))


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


def _facing_nothing(chest: Vec3, to_robot: Vec3, things: list[Vec3]) -> Vec3:
    """A head must face somewhere, and should not seem to look at what the script does not say."""
    ways = (chest, *(turn.rotate(to_robot) for turn in ASIDE))
    clear = (way for way in ways if all(way.angle_to(thing) > CLEAR for thing in things))
    return next(clear, -to_robot)
