"""Rodrigues' loop: perceive, react, decide, perform."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from icu_gaze.config.params import number, switch, text
from icu_gaze.core.emotions import BASIC, Affect
from icu_gaze.core.events import Event, Events, Term, is_task
from icu_gaze.core.signals import Signal
from icu_gaze.core.system.json_values import unsaved
from icu_gaze.core.task import Hint
from icu_gaze.evaluation.percepts import FieldOfView, Percepts
from icu_gaze.evaluation.staged.action import Action
from icu_gaze.evaluation.staged.hinting import Hinting, HintParams
from icu_gaze.evaluation.staged.human_actions import HumanActions

ANTICIPATION = ("interruptible", "uninterruptible")
EMOTION_OF_STAGE = {
    "interruptible": "hope",
    "uninterruptible": "confidence",
    "cancelling": "apprehension",
}
WRONG_EMOTION = {"joy": "distress", "surprise": "confidence"}
"""By basic emotion. Every other becomes joy."""
MOST_DELAYED = 1000


@dataclass(frozen=True)
class StagedParams:
    """The parameters `staged.*` of the `event_evaluator` node."""

    enabled: bool = switch(True, "Stage the hints, and heed other agents' actions.")
    condition: str = text(
        "anticipation",
        "The study's: as designed, no anticipation, or mistimed with wrong emotions.",
        *("anticipation", "none", "mistimed"),
    )
    delay: float = number(0.2, 0, 10, "s", "How long it takes to perceive a signal.")
    mistiming: float = number(2, 0, 60, "s", "When mistimed, the most by which a signal is late.")
    patience: float = number(10, 0.1, 3600, "s", "An agent who is silent this long is forgotten.")
    emotion_time: float = number(2, 0.1, 60, "s", "How long a shown emotion holds for others.")
    shown_from: float = number(0.3, 0, 1, "", "An emotion this strong is shown to others.")
    force: float = number(0.7, 0, 1, "", "The force of another agent's action.")
    gaze_time: float = number(1.5, 0.1, 60, "s", "How long a stage of it holds the gaze.")
    hint: HintParams = HintParams()


@dataclass
class Agent:
    """The head as one agent among others, who signal the stages of their actions."""

    hinting: Hinting
    params: StagedParams = unsaved(StagedParams)
    human_actions: HumanActions = field(default_factory=HumanActions)
    incoming: list[tuple[float, Signal]] = field(default_factory=list)
    outgoing: list[tuple[float, Signal]] = field(default_factory=list)
    shown: tuple[str, float] = "", 0.0

    @property
    def anticipates(self) -> bool:
        return self.params.condition != "none"

    def step(
        self,
        events: Events,
        percepts: Percepts,
        heard: list[Signal],
        hints: Mapping[str, Hint],
        favour: Callable[[str], float],
        view: FieldOfView,
    ) -> Events:
        """The evaluator's `events`, with what the loop adds to them."""
        hinting = self.hinting
        hinting.params = self.params.hint
        hinting.clock.start(hinting.params.wait_spread, hinting.random)
        others = (each for each in heard if each.sender != hinting.name and not each.observer)
        delayed = ((percepts.t + self.params.delay, signal) for signal in others)
        self.incoming = [*self.incoming, *delayed][-MOST_DELAYED:]
        found = list(events.events)
        for signal in self._perceive(percepts, view):
            found += self._react(signal, percepts, hints, events.affect)
        hinting.make_way_for(filter(is_task, found))
        signals = self._perform(percepts, hints, favour, events.affect)
        return replace(
            events,
            events=tuple(found),
            stage=hinting.action.stage if hinting.action else "",
            intent=self._intent(percepts),
            signals=signals,
            beliefs=tuple(hinting.mind.beliefs.values()),
        )

    def _perceive(self, percepts: Percepts, view: FieldOfView) -> list[Signal]:
        """The others' signals that are due, of those senders who are in sight."""
        self.hinting.mind.forget(percepts.t, self.params.patience)
        due, self.incoming = _split(self.incoming, percepts.t)
        perceived = [
            signal
            for signal in due
            if (signal.origin is None or view.holds(percepts.head, signal.origin))
            and (self.anticipates or signal.stage not in ANTICIPATION)
        ]
        for signal in perceived:
            self.hinting.mind.learn(signal, percepts.t)
        return perceived

    def _react(
        self, signal: Signal, percepts: Percepts, hints: Mapping[str, Hint], affect: Affect
    ) -> Iterator[Event]:
        """Reply to another's stage, and look where they act."""
        if signal.stage not in (*ANTICIPATION, "resolution"):
            return
        if self.anticipates and (reply := self._reply(signal, percepts, hints, affect)):
            self._send(self._emotion(reply, 0.6, percepts, reply_to=signal.action_id))
        thing = percepts.find(signal.target)
        position = thing.position if thing else signal.position
        if position is None:
            return
        params, t, target = self.params, percepts.t, thing.id if thing else ""
        about = target, position, params.force, params.gaze_time, t, signal.sender
        event = Event("endogenous", signal.action or "action", *about)
        if signal.stage == "resolution":
            pleased = signal.succeeded != (params.condition == "mistimed")
            event = replace(event, expression="positive" if pleased else "negative")
            event = replace(event, intensity=params.force)
        yield replace(event, terms=(Term("action", params.force),))

    def _perform(
        self,
        percepts: Percepts,
        hints: Mapping[str, Hint],
        favour: Callable[[str], float],
        affect: Affect,
    ) -> tuple[Signal, ...]:
        """Move its own action on, and return all that it broadcasts in this step."""
        t, mind = percepts.t, self.hinting.mind
        for action in self.hinting.step(percepts, hints, favour, self.anticipates):
            signal = _stage_signal(self.hinting.name, action, percepts)
            emotion = EMOTION_OF_STAGE.get(action.stage, affect.emotion)
            signal = replace(signal, origin=percepts.head.position, emotion=emotion, intensity=0.6)
            mind.learn(signal, t)
            if self.anticipates or action.stage not in ANTICIPATION:
                self._send(signal)
        for user, action in self.human_actions.step(percepts, self.params.hint.cancelling):
            signal = replace(_stage_signal(user, action, percepts), observer=self.hinting.name)
            mind.learn(signal, t)
            self.outgoing.append((t, signal))
        self._show(affect, percepts)
        due, self.outgoing = _split(self.outgoing, t)
        return tuple(replace(signal, stamp=t) for signal in due)

    def _intent(self, percepts: Percepts) -> Event | None:
        """Mistimed, the looks come in the wrong order, and with the wrong face."""
        mistimed = self.params.condition == "mistimed"
        at_user = self.anticipates and self.hinting.is_at_user(percepts.t) != mistimed
        event = self.hinting.intent(percepts, at_user)
        return replace(event, expression="negative", intensity=0.6) if event and mistimed else event

    def _reply(
        self, signal: Signal, percepts: Percepts, hints: Mapping[str, Hint], affect: Affect
    ) -> str:
        if self.hinting.mind.beliefs[signal.sender].gap:
            return "confusion"
        if signal.stage != "interruptible":
            return ""
        own = hints.get(signal.partner) or hints.get("")
        ours = signal.partner in percepts.known_people and percepts.find(signal.target)
        misleads = signal.action == "hint" and ours and own and own.object != signal.target
        if misleads or (affect.basic == "fear" and affect.intensity >= self.params.shown_from):
            return "fear"
        reliable = self.hinting.mind.success_rate(signal.sender) >= 0.5
        return "confidence" if reliable else "apprehension"

    def _show(self, affect: Affect, percepts: Percepts) -> None:
        """Its own emotion, when that changes and again before the others would forget it."""
        name, ends = self.shown
        strong = affect.emotion and affect.intensity >= self.params.shown_from
        if strong and (affect.emotion != name or percepts.t >= ends):
            self.shown = affect.emotion, percepts.t + self.params.emotion_time / 2
            signal = self._emotion(affect.emotion, affect.intensity, percepts)
            self.hinting.mind.learn(signal, percepts.t)
            self._send(signal)

    def _emotion(
        self, name: str, intensity: float, percepts: Percepts, reply_to: str = ""
    ) -> Signal:
        return Signal(
            percepts.t,
            percepts.frame,
            self.hinting.name,
            origin=percepts.head.position,
            emotion=name,
            intensity=intensity,
            duration=self.params.emotion_time,
            reply_to=reply_to,
        )

    def _send(self, signal: Signal) -> None:
        late = 0.0
        if self.params.condition == "mistimed":
            late = self.hinting.random.uniform(0, self.params.mistiming)
            if signal.emotion:
                signal = replace(signal, emotion=WRONG_EMOTION.get(BASIC[signal.emotion], "joy"))
        self.outgoing.append((signal.stamp + late, signal))


def _stage_signal(sender: str, action: Action, percepts: Percepts) -> Signal:
    thing = percepts.find(action.target)
    return Signal(
        percepts.t,
        percepts.frame,
        sender,
        action_id=action.id,
        action=action.name,
        stage=action.stage,
        target=action.target,
        partner=action.partner,
        position=thing.position if thing else None,
        succeeded=action.stage == "resolution" and thing is not None,
    )


def _split(
    timed: list[tuple[float, Signal]], t: float
) -> tuple[list[Signal], list[tuple[float, Signal]]]:
    """What is due, and what is not."""
    return [signal for due, signal in timed if due <= t], [each for each in timed if each[0] > t]
