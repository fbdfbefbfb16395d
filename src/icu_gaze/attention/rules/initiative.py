"""Self initiative: left idle with goals unmet, the character draws a user's gaze to an object."""

from dataclasses import dataclass, field

from icu_gaze.attention.look import Look, Plan, Rank
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.events import is_task
from icu_gaze.core.hints import HintClock, hint_event
from icu_gaze.core.task import Hint


@dataclass
class TaskGaze(Rule):
    """Takes the strongest of each user's most recent act and the self-initiative event."""

    rank = Rank.TASK
    clock: HintClock = field(default_factory=HintClock)

    def observe(self, scene: Scene) -> None:
        self.clock.start(scene.params.initiative.wait_spread, scene.random("initiative"))
        rank = scene.look.rank if scene.look else None
        if scene.events.hint is None or rank is Rank.TASK:
            self.clock.idle = 0.0
        elif rank in (Rank.IDLE, Rank.SOCIAL):  # company does not advance the task either
            self.clock.idle += scene.dt

    def plan(self, scene: Scene) -> Plan:
        hint, params = scene.events.hint, scene.params.initiative
        act = scene.selection.strongest(scene, is_task)
        wins = params.enabled and (act is None or params.force > act.force)
        if wins and hint and self.clock.is_due(hint, params.wait) and scene.find(hint.object):
            return self._joint_attention(hint, scene)
        return scene.selection.choose(scene, is_task, self.rank, "the strongest endogenous event")

    def _joint_attention(self, hint: Hint, scene: Scene) -> Plan:
        """Glances that alternate between the user and the object."""
        params, t = scene.params.initiative, scene.t
        user = scene.people.get(hint.user) or scene.nearest_person()
        self.clock.served.clear()  # it is told of one hint at a time
        self.clock.serve(hint, t, params.wait_spread, scene.random("initiative"))
        things, reason = filter(None, (user, scene.find(hint.object))), f"hinting at {hint.object}"
        events = (hint_event(each, user.id if user else "", params.force, t) for each in things)
        return tuple(Look(e, self.rank, reason, params.glance_time) for e in events) * params.rounds
