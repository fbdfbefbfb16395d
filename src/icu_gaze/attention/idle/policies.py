"""The choice among the idle policies."""

from dataclasses import dataclass, replace

from icu_gaze.attention.idle.gaito import gaito
from icu_gaze.attention.idle.wander import wander
from icu_gaze.attention.idle.weighted import weighted
from icu_gaze.attention.idle_params import IdleParams
from icu_gaze.attention.look import Look, Plan, Rank, look_along
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.config.plugins import Plugins
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.core.system.json_values import unsaved

REST = 0.5  # seconds; then it asks again whether it can see


@dataclass
class Idle(Rule):
    """Asks the idle policy. It always has a plan: if the policy has none, the gaze wanders."""

    rank = Rank.IDLE
    plugins: Plugins = unsaved(Plugins)

    def plan(self, scene: Scene) -> Plan:
        # A blind head that looked about would seem to be working, and to ignore everyone.
        if scene.events.blind:
            return (rest(scene, "blind", "it sees nothing, so it rests"),)
        params = scene.params.idle
        return self._by_policy(scene, params) or wander(
            scene, params.wander, scene.random("wander")
        )

    def _by_policy(self, scene: Scene, params: IdleParams) -> Plan:
        self.plugins.faults.clear()
        match name := params.policy:
            case "gaito":
                return gaito(scene, params.gaito, scene.random(name))
            case "weighted":
                return weighted(scene, params.weighted, scene.random(name))
            case "wander":
                return ()
        try:
            self.plugins.create("idle.policy", name, "plan")
        except InputError as error:
            self.plugins.faults[name, "plan"] = str(error)
            return ()
        looks = self.plugins.ask(name, "plan", Look, scene, scene.random("plugin"), strict=False)
        return tuple(map(_as_idle, looks))


def _as_idle(look: Look) -> Look:
    """`Scene.look_at` makes a social look, which no stimulus could interrupt."""
    if look.rank is not Rank.SOCIAL or look.event.force:
        return look
    return replace(look, rank=Rank.IDLE, event=replace(look.event, kind="spontaneous"))


def rest(scene: Scene, cause: str, reason: str) -> Look:
    """Straight ahead, with the neck too."""
    return replace(look_along(X_AXIS, cause, Rank.IDLE, reason, scene.t, REST), head_alignment=1.0)
