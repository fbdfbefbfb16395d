"""Nobody is left out: there is a deadline for a look at everyone who is engaged."""

from dataclasses import dataclass, replace

from icu_gaze.attention.look import Plan, Rank
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.config.params import number, switch

IN_TALK = 5  # times the deadline; in meetings, 23% of waits for a look pass 15 s, and 5% a minute
CROWD_ROOM = 2.5  # in a crowd the deadline stretches, so that such glances take 1/2.5 of the time


@dataclass(frozen=True)
class FairnessParams:
    """The parameters `fairness.*` of the `selective_attention` node."""

    enabled: bool = switch(True, "Share the gaze out. Off, the strongest wins and the rest drop.")
    waiting_gain: float = number(
        0.015, 0, 10, "1/s", "What each second of waiting adds to a claim."
    )
    fatigue: float = number(
        0.3, 0, 10, "", "What having had all the recent gaze takes off it.", common=True
    )
    memory: float = number(10, 0.1, 600, "s", "How long gaze counts as recent.")
    deadline: float = number(
        12,
        1,
        3600,
        "s",
        "Someone engaged waits at most this long, in silence.",
        common=True,
    )
    glance_time: float = number(1, 0.1, 60, "s", "How long the look at the deadline lasts.")


class Overdue(Rule):
    """A glance at the engaged person who has waited longest, once that is too long."""

    rank, returns = Rank.OVERDUE, True

    def plan(self, scene: Scene) -> Plan:
        params = scene.params.fairness
        engaged = [id_ for id_ in scene.events.engaged if id_ in scene.people]
        engaged = [id_ for id_ in engaged if scene.floor.circle.may_glance_at(id_, scene)]
        if not (params.enabled and engaged):
            return ()
        id_ = max(engaged, key=scene.waited)
        deadline = params.deadline * (IN_TALK if scene.floor.partner else 1)
        if scene.waited(id_) < max(deadline, CROWD_ROOM * params.glance_time * len(engaged)):
            return ()
        reason = f"has waited {scene.waited(id_):.0f} s for a look"
        look = scene.look_at(scene.people[id_], "overdue", reason, params.glance_time)
        # Once the glance has been seen it has done its work, so it holds at a low rank.
        return (replace(look, rank=Rank.EXPLORING),)
