"""What the head does in each state of the robot's dialogue, apart from looking at the partner."""

import math
from dataclasses import dataclass, replace

from icu_gaze.attention.look import Look, Plan, Rank, look_along, own_event
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.geometry import X_AXIS, Vec3

DROOP = -0.45  # rad
DOZING_SPEED = 0.4  # rad/s
LEAST_UTTERANCE = 1.0  # seconds; a shorter one, such as "yes", gets no nod


@dataclass
class Thinking(Rule):
    """Looks up and to one side of the partner for as long as the robot thinks."""

    rank, interrupts = Rank.ANTICIPATION, "at once"

    def plan(self, scene: Scene) -> Plan:
        if scene.floor.state != "thinking":
            return ()
        draw = scene.random("thinking")
        away = draw.choice((-1, 1)) * draw.uniform(0.25, 0.4), draw.uniform(0.15, 0.3)
        look = look_along(X_AXIS, "thinking", self.rank, "thinking", scene.t, draw.uniform(1.5, 3))
        if partner := scene.people.get(scene.floor.partner):
            event = own_event("endogenous", "thinking", scene.t, partner.position, partner.id)
            look = replace(look, event=event, on_body=False)
        return (replace(look, aversion=away),)


def has_stopped_thinking(look: Look, scene: Scene) -> bool:
    return look.event.cause == "thinking" and scene.floor.state != "thinking"


def asleep(scene: Scene) -> Look:
    """It has the rank of a command, so that no rule cuts it short."""
    down = Vec3.from_angles(0.0, DROOP)
    look = look_along(down, "asleep", Rank.COMMANDED, "asleep", scene.t, math.inf)
    return replace(look, head_alignment=1.0, max_speed=DOZING_SPEED)


@dataclass
class Nodding:
    """Nods at a pause, once the partner has spoken for long enough since the last nod."""

    owed: float = 0.8  # so that even a short conversation gets one
    spoken: float = 0.0

    def is_due(self, scene: Scene) -> bool:
        floor = scene.floor
        if floor.state == "listening" and floor.partner in floor.speakers:
            self.spoken += scene.dt
            self.owed += scene.dt * scene.params.conversation.nods_per_minute / 60
            return False
        spoken, self.spoken = self.spoken, 0.0
        if floor.state != "listening" or spoken < LEAST_UTTERANCE or self.owed < 1:
            return False
        self.owed = min(self.owed, 1.5) - scene.random("nods").uniform(0.5, 1.5)
        return True
