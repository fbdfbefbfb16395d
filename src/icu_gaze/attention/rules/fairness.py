"""Nobody is left out: there is a deadline for a look at everyone who is engaged."""

from dataclasses import replace

from icu_gaze.attention.look import Plan, Rank
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene

IN_TALK = 5  # times the deadline; in meetings, 23% of waits for a look pass 15 s, and 5% a minute
CROWD_ROOM = 2.5  # in a crowd the deadline stretches, so that such glances take 1/2.5 of the time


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
