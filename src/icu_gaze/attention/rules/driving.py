"""While the robot drives, it mostly looks where it is going."""

import math
from dataclasses import dataclass, replace

from icu_gaze.attention.look import Plan, Rank, look_along
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.geometry import Vec3


@dataclass
class Driving(Rule):
    """Looks ahead in turns, and leaves the time between them to the other rules."""

    rank = Rank.DRIVING
    aside: float = math.inf

    def observe(self, scene: Scene) -> None:
        ahead = scene.look and scene.look.rank is Rank.DRIVING
        self.aside = 0.0 if ahead else self.aside + scene.dt

    def plan(self, scene: Scene) -> Plan:
        params = scene.params.driving
        velocity = scene.events.body.orientation.inverse().rotate(scene.body_velocity)
        if not params.enabled or velocity.norm() < params.speed or self.aside < params.aside_time:
            return ()
        direction = Vec3.from_angles(velocity.angles()[0], params.pitch)
        reason = "looking where it is going"
        look = look_along(direction, "driving", Rank.DRIVING, reason, scene.t, params.ahead_time)
        return (replace(look, head_alignment=1.0),)
