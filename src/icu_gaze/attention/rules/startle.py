"""The rules for exogenous events: iCu's, and a glance at once at whatever is sudden."""

import math
from dataclasses import dataclass, field

from icu_gaze.attention.habituation import source
from icu_gaze.attention.look import Look, Plan, Rank
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.core.events import Event


@dataclass
class Startle(Rule):
    """Glances at a strong and unfamiliar exogenous event, then returns."""

    rank, interrupts, returns = Rank.STARTLE, "at once", True
    startled: dict[str, float] = field(default_factory=dict)

    def plan(self, scene: Scene) -> Plan:
        params, habituation = scene.params.startle, scene.selection.habituation
        if not params.enabled:
            return ()
        self.startled = {s: t for s, t in self.startled.items() if scene.t - t < params.pause}
        busy = self.startled and scene.look and Rank.SOCIAL <= scene.look.rank < Rank.STARTLE
        if busy and len(self.startled) >= params.newcomers:
            return ()

        # Whoever the head is already dealing with is no surprise.
        expected = (scene.target, scene.look.event.user if scene.look else "", *self.startled)

        def startles(event: Event) -> bool:
            return (
                event.kind == "exogenous"
                and event.force >= params.force
                and habituation.threshold(event) < params.familiarity * event.force
                and not habituation.ignores(event, scene.t)
                and not (busy and math.isfinite(scene.since_looked(event.target)))
                and source(event) not in expected
            )

        event = scene.selection.strongest(scene, startles)
        if event is None:
            return ()
        self.startled[source(event)] = scene.t
        return (Look(event, Rank.STARTLE, f"a sudden {event.cause}", params.glance_time),)


class Exogenous(Rule):
    """Takes the strongest exogenous event that beats the spontaneous force and habituation."""

    rank = Rank.EXOGENOUS

    def plan(self, scene: Scene) -> Plan:
        def draws(event: Event) -> bool:
            return (
                event.kind == "exogenous"
                and event.force > scene.params.selection.spontaneous_force
                and not scene.selection.habituation.ignores(event, scene.t)
            )

        return scene.selection.choose(scene, draws, self.rank, "the strongest exogenous event")
