"""The mental state: what each agent does and feels, as far as it was perceived."""

from dataclasses import dataclass, field, replace

from icu_gaze.core.emotions import BASIC
from icu_gaze.core.signals import Belief, Signal
from icu_gaze.evaluation.staged.action import NEXT

MOST_AGENTS = 1000
RECORD = 10  # actions of each agent whose success is remembered


@dataclass
class Mind:
    """What is believed of each agent's action and emotion, and how its actions have fared."""

    beliefs: dict[str, Belief] = field(default_factory=dict)
    heard: dict[str, float] = field(default_factory=dict)
    emotion_ends: dict[str, float] = field(default_factory=dict)
    records: dict[str, list[bool]] = field(default_factory=dict)

    def record(self, agent: str, succeeded: bool) -> None:
        self.records[agent] = [*self.records.pop(agent, ()), succeeded][-RECORD:]
        if len(self.records) > MOST_AGENTS:
            del self.records[next(iter(self.records))]

    def success_rate(self, agent: str) -> float:
        """With no record yet, it is even."""
        results = self.records.get(agent, ())
        return (sum(results) + 1) / (len(results) + 2)

    def learn(self, signal: Signal, t: float) -> None:
        """A stage that cannot follow the one believed means that something went unperceived."""
        agent = signal.sender
        belief = self.beliefs.get(agent, Belief(agent))
        if signal.stage:
            # Without ids, beginning again is the only sign of a new action.
            anew = signal.stage == "interruptible" != belief.stage and not signal.action_id
            same = belief.action_id == signal.action_id and belief.stage != "ended" and not anew
            before = belief.stage if same else ""
            legal = signal.stage == before or signal.stage in NEXT[before]
            gap = not legal or (same and belief.gap)
            names = signal.action_id, signal.action, signal.stage, signal.target
            belief = Belief(
                agent, *names, belief.emotion if agent in self.emotion_ends else "", gap
            )
            if signal.stage == "resolution":
                self.record(agent, signal.succeeded)
        if signal.emotion:
            belief = replace(belief, emotion=signal.emotion)
            self.emotion_ends.pop(agent, None)
            if signal.duration > 0:
                self.emotion_ends[agent] = t + signal.duration
        self.beliefs[agent], self.heard[agent] = belief, t

    def forget(self, t: float, patience: float) -> None:
        """Timers: an emotion passes, and an agent who falls silent is given up on."""
        for agent in [agent for agent, end in self.emotion_ends.items() if t >= end]:
            del self.emotion_ends[agent]
            self.beliefs[agent] = replace(self.beliefs[agent], emotion="")
        for agent in [agent for agent, heard in self.heard.items() if t - heard > patience]:
            del self.heard[agent], self.beliefs[agent]
            self.emotion_ends.pop(agent, None)

    def anyone_afraid(self, but: str) -> bool:
        """Apprehension is a reply that does not ask for a stop."""
        return any(
            BASIC.get(belief.emotion) == "fear" and belief.emotion != "apprehension"
            for agent, belief in self.beliefs.items()
            if agent != but
        )
