"""The head's own action: a hint, which goes through the stages on timers."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

from icu_gaze.config.params import number
from icu_gaze.core.events import Event
from icu_gaze.core.hints import HintClock, hint_event
from icu_gaze.core.signals import Stage
from icu_gaze.core.system.json_values import unsaved
from icu_gaze.core.task import Hint, TaskProgress
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.staged.action import Action
from icu_gaze.evaluation.staged.mind import Mind


@dataclass(frozen=True)
class HintParams:
    """The parameters `staged.hint.*` of the `event_evaluator` node."""

    wait: float = number(6, 0.1, 3600, "s", "The mean time without progress before a hint.")
    wait_spread: float = number(0.33, 0, 1, "", "The share by which that time varies.")
    force: float = number(0.5, 0, 1, "", "A hint waits for any act with more force.")
    interruptible: float = number(1, 0.1, 60, "s", "How long it first looks at the user.")
    uninterruptible: float = number(1, 0.1, 60, "s", "How long it then looks at the object.")
    follow_through: float = number(2, 0.1, 60, "s", "How long it takes to look at both again.")
    cancelling: float = number(1, 0.1, 60, "s", "How long cancelling takes.")
    eye_contact: float = number(
        0, 0, 60, "s", "If above 0, wait this long for the user to look, and else give up."
    )
    answer_time: float = number(
        8, 0.1, 600, "s", "Progress within this time is the hint's success."
    )


@dataclass
class Hinting:
    """Decides when to hint and to whom, and takes the hint through its stages."""

    name: str
    """The head's, by which other agents know it."""
    random: Random
    params: HintParams = unsaved(HintParams)
    mind: Mind = field(default_factory=Mind)
    action: Action | None = None
    clock: HintClock = field(default_factory=HintClock)
    count: int = 0
    busy_until: float = -math.inf
    acting: set[str] = field(default_factory=set)
    awaited: dict[str, float] = field(default_factory=dict)

    def see(self, act: TaskProgress) -> None:
        if act.done and act.progress > 0:
            self.clock.idle = 0.0
            if self.awaited.pop(act.user, None) is not None:
                self.mind.record(f"hint for {act.user}", True)

    def make_way_for(self, acts: Iterable[Event]) -> None:
        """A stronger event puts a hint off. An act of its partner's makes it needless."""
        acts = list(acts)
        self.acting = {act.user for act in acts if act.user}
        for act in acts:
            if act.force > self.params.force:
                self.busy_until = max(self.busy_until, act.stamp + act.gaze_time)

    def step(
        self,
        percepts: Percepts,
        hints: Mapping[str, Hint],
        favour: Callable[[str], float],
        anticipate: bool,
    ) -> Iterator[Action]:
        """The action, each time that it enters a stage. None begins until the last has ended."""
        t = percepts.t
        for user in [user for user, deadline in self.awaited.items() if t > deadline]:
            del self.awaited[user]
            self.mind.record(f"hint for {user}", False)
        clock = self.clock
        clock.served = {user: served for user, served in clock.served.items() if user in hints}
        clock.idle = clock.idle + percepts.dt if hints and not self.action else 0.0
        if self.action is None:
            self.action = self._decide(percepts, hints, favour)
        while self.action and (stage := self._next(self.action, percepts, hints, anticipate)):
            self.action.enter(stage, t)
            if stage == "resolution":
                self.awaited[self.action.partner] = t + self.params.answer_time
            yield self.action
            if stage == "ended":
                self.action = None

    def is_at_user(self, t: float) -> bool:
        """At the user, at the object, and in the follow-through at each once more."""
        if self.action and self.action.stage == "follow_through":
            return t - self.action.since < self.params.follow_through / 2
        return self.action is not None and self.action.stage == "interruptible"

    def intent(self, percepts: Percepts, at_user: bool) -> Event | None:
        action = self.action
        if action is None or action.stage == "cancelling":
            return None
        user = percepts.known_people.get(action.partner)
        thing = user if at_user and user else percepts.find(action.target)
        return hint_event(thing, action.partner, self.params.force, action.since) if thing else None

    def _decide(
        self, percepts: Percepts, hints: Mapping[str, Hint], favour: Callable[[str], float]
    ) -> Action | None:
        """Weigh the desire to help each user against how hints have fared with them."""
        t, clock = percepts.t, self.clock

        def worth(hint: Hint) -> tuple[bool, float]:
            waited = min(t - clock.served.get(hint.user, (hint, -math.inf))[1], 60)
            desire = waited * favour(hint.user)
            return clock.is_pressing(hint), desire * self.mind.success_rate(f"hint for {hint.user}")

        free = (hint for hint in hints.values() if hint.user not in self.acting)
        due = [hint for hint in free if clock.is_due(hint, self.params.wait)]
        if not due or t < self.busy_until:
            return None
        hint = max(due, key=worth)
        clock.serve(hint, t, self.params.wait_spread, self.random)
        self.count += 1
        people = percepts.people.values()
        nearest = min(people, key=lambda person: percepts.distance(person.position), default=None)
        partner = hint.user or (nearest.id if nearest else "")
        return Action(f"{self.name}/{self.count}", "hint", hint.object, partner)

    def _next(
        self, action: Action, percepts: Percepts, hints: Mapping[str, Hint], anticipate: bool
    ) -> Stage:
        params, lasted = self.params, percepts.t - action.since
        match action.stage:
            case "":
                return "interruptible"
            case "interruptible" if not anticipate:
                return "resolution"
            case "interruptible":
                user = percepts.people.get(action.partner)
                follows = not params.eye_contact or (user is not None and user.looking)
                needed = any(hint.object == action.target for hint in hints.values())
                if (
                    not needed
                    or action.partner in self.acting
                    or self.mind.anyone_afraid(but=self.name)
                ):
                    return "cancelling"
                if lasted >= params.interruptible and follows:
                    return "uninterruptible"
                if not follows and lasted >= max(params.eye_contact, params.interruptible):
                    return "cancelling"
            case "uninterruptible" if lasted >= params.uninterruptible:
                return "resolution"
            case "resolution":
                return "follow_through"
            case "follow_through" | "cancelling" if lasted >= getattr(params, action.stage):
                return "ended"
        return ""
