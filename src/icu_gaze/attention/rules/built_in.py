"""The list of the rules: ours, and those that the parameter `rules` adds."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import get_args

from icu_gaze.attention.idle.policies import Idle
from icu_gaze.attention.look import Look, Plan, Rank
from icu_gaze.attention.rule import Interrupts, Rule
from icu_gaze.attention.rules.conversation import TurnTaking
from icu_gaze.attention.rules.dialogue import Thinking
from icu_gaze.attention.rules.driving import Driving
from icu_gaze.attention.rules.exploring import Exploring
from icu_gaze.attention.rules.fairness import Overdue
from icu_gaze.attention.rules.group_gaze import Shown, Social, StrongerCue
from icu_gaze.attention.rules.initiative import TaskGaze
from icu_gaze.attention.rules.staged_gaze import Anticipation, FollowThrough
from icu_gaze.attention.rules.startle import Exogenous, Startle
from icu_gaze.attention.rules.voice_search import VoiceSearch
from icu_gaze.attention.scene import Scene
from icu_gaze.config.plugins import Plugins
from icu_gaze.core.errors import InputError, unknown


@dataclass
class Rules:
    """Our rules. With every addition switched off, iCu's are left: task, exogenous and idle."""

    startle: Startle = field(default_factory=Startle)
    anticipation: Anticipation = field(default_factory=Anticipation)
    thinking: Thinking = field(default_factory=Thinking)
    overdue: Overdue = field(default_factory=Overdue)
    task: TaskGaze = field(default_factory=TaskGaze)
    follow_through: FollowThrough = field(default_factory=FollowThrough)
    voice_search: VoiceSearch = field(default_factory=VoiceSearch)
    turn: TurnTaking = field(default_factory=TurnTaking)
    shown: Shown = field(default_factory=Shown)
    driving: Driving = field(default_factory=Driving)
    exploring: Exploring = field(default_factory=Exploring)
    stronger_cue: StrongerCue = field(default_factory=StrongerCue)
    social: Social = field(default_factory=Social)
    exogenous: Exogenous = field(default_factory=Exogenous)
    idle: Idle = field(default_factory=Idle)

    def in_order(self, added: Iterable[Rule]) -> list[Rule]:
        """Strongest first. Of two with one rank, the added one is asked first."""
        return sorted([*added, *vars(self).values()], key=lambda rule: -rule.rank)


class UserRule(Rule):
    """A user's rule, whose looks are checked and given its rank."""

    def __init__(self, name: str, plugins: Plugins) -> None:
        self._name, self._plugins = name, plugins
        rule = plugins.create("rules", name, "plan")
        if not isinstance(rule, Rule) or getattr(rule, "rank", None) not in list(Rank)[:-1]:
            raise InputError(f"rules: '{name}' must be a Rule, whose rank is from IDLE to STARTLE")
        if rule.interrupts not in (ways := get_args(Interrupts)):
            raise unknown(f"interrupts of '{name}'", rule.interrupts, ways)
        vars(self).update(rank=Rank(rule.rank), interrupts=rule.interrupts, returns=rule.returns)

    def observe(self, scene: Scene) -> None:
        self._plugins.ask(self._name, "observe", Look, scene)

    def plan(self, scene: Scene) -> Plan:
        looks = self._plugins.ask(self._name, "plan", Look, scene)
        return tuple(replace(look, rank=self.rank) for look in looks)
