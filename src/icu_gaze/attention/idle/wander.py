"""Looks at nothing: iCu's free viewing, and Gaito's default directions."""

import math
from random import Random

from icu_gaze.attention.idle_params import WanderParams
from icu_gaze.attention.look import Plan, Rank, look_along
from icu_gaze.attention.scene import Scene
from icu_gaze.core.chance import around
from icu_gaze.core.geometry import Vec3

FEW_DIRECTIONS = ((0.0, -0.3), (0.45, -0.6), (-0.45, -0.6))
"""Those of a long-glance character, as shares of the yaw and pitch ranges."""


def wander(scene: Scene, params: WanderParams, random: Random) -> Plan:
    if params.glances == "short":
        yaw, pitch = random.uniform(-1, 1), random.uniform(-1, 1)
    else:
        yaw, pitch = random.choice(FEW_DIRECTIONS)
    direction = Vec3.from_angles(
        math.radians(yaw * params.yaw_deg), math.radians(pitch * params.pitch_deg)
    )
    mean = params.short_time if params.glances == "short" else params.long_time
    duration = around(random, mean, params.time_spread)
    reason = "nothing calls for attention"
    return (look_along(direction, "wander", Rank.IDLE, reason, scene.t, duration),)
