"""iCu's selection: events wait while a look runs, and the strongest is taken when it ends."""

from collections.abc import Callable
from dataclasses import dataclass, field

from icu_gaze.attention.conversation.floor import Floor
from icu_gaze.attention.habituation import Habituation, source
from icu_gaze.attention.look import Look, Plan, Rank
from icu_gaze.attention.scene_view import SceneView
from icu_gaze.core.chance import around
from icu_gaze.core.events import Event, is_task
from icu_gaze.core.focus import Claim

OUT_OF_VIEW = 3  # a cue lasts this many times longer while nobody could see it repeated


def is_cue(event: Event) -> bool:
    return event.social and event.target == event.user


def is_showing(event: Event) -> bool:
    return event.social and event.target != event.user


@dataclass
class Selection:
    """The events that wait for the gaze, and how strong a claim each has."""

    waiting: dict[str, Event] = field(default_factory=dict)
    """Each user's most recent act, and the strongest of each source's other events."""
    cues: dict[str, Event] = field(default_factory=dict)
    """Each person's latest social cue. Unlike those above, it outlasts being chosen."""
    unanswered: set[str] = field(default_factory=set)
    habituation: Habituation = field(default_factory=Habituation)

    def observe(self, scene: SceneView, floor: Floor) -> None:
        # The microphones hear the robot's own voice too.
        deaf = floor.robot_speaks
        events = [e for e in scene.events.events if not (deaf and e.cause == "sound")]
        if scene.params.conversation.enabled:
            events = [event for event in events if floor.circle.is_relevant(event, scene)]
        self.habituation.params = scene.params.habituation
        exogenous = (event for event in events if event.kind == "exogenous")
        self.habituation.step(exogenous, scene.t, scene.dt, scene.random("habituation"))
        self.waiting = {
            k: event for k, event in self.waiting.items() if _is_still_waiting(event, scene)
        }
        for event in events:
            held = self.waiting.get(_slot(event))
            if held is None or is_task(event) or _supersedes(event, held):
                self.waiting[_slot(event)] = event
        self._follow_cues(events, scene)

    def strongest(self, scene: SceneView, among: Callable[[Event], bool]) -> Event | None:
        rivals = filter(among, self.waiting.values())
        return max(rivals, key=lambda event: strength(event, scene), default=None)

    def choose(
        self, scene: SceneView, among: Callable[[Event], bool], rank: Rank, reason: str
    ) -> Plan:
        """A look at the strongest of some events, for about its gaze time."""
        if (event := self.strongest(scene, among)) is None:
            return ()
        spread = scene.params.selection.gaze_spread
        return (
            Look(event, rank, reason, around(scene.random("selection"), event.gaze_time, spread)),
        )

    def settle(self, winner: Event, scene: SceneView) -> tuple[Claim, ...]:
        """The winner, then all that it beat. In iCu those are dropped; with fairness they wait."""
        threshold = self.habituation.threshold
        claims = tuple(
            Claim(e, strength(e, scene), threshold(e) if e.kind == "exogenous" else 0.0)
            for e in (winner, *(loser for loser in self.waiting.values() if loser != winner))
        )
        if not scene.params.fairness.enabled:
            self.waiting.clear()
        elif self.waiting.get(_slot(winner)) == winner:
            del self.waiting[_slot(winner)]
        return claims

    def _follow_cues(self, events: list[Event], scene: SceneView) -> None:
        self.cues = {id_: cue for id_, cue in self.cues.items() if _is_still_valid(cue, scene)}
        for cue in filter(is_cue, events):
            before = self.cues.get(cue.user)
            if before is None or before.cause != cue.cause:
                self.unanswered.add(cue.user)
            self.cues[cue.user] = cue
        self.unanswered.intersection_update(self.cues)
        if scene.look and is_cue(scene.look.event):
            answered = self.cues.get(scene.target)
            if answered and answered.cause == scene.look.event.cause:
                self.unanswered.discard(scene.target)


def strength(event: Event, scene: SceneView) -> float:
    """Its force. With fairness, waiting raises a user's claim, and long attention lowers it."""
    params = scene.params.fairness
    if not params.enabled or event.kind != "endogenous":
        return event.force
    waited = min(scene.waited(event.user), params.deadline)
    return event.force + params.waiting_gain * waited - params.fatigue * scene.share(event.user)


def _is_still_waiting(event: Event, scene: SceneView) -> bool:
    params = scene.params.selection
    wait = params.exogenous_wait if event.kind == "exogenous" else params.endogenous_wait
    gone = event.target and scene.find(event.target) is None
    return scene.t - event.stamp <= wait and not gone


def _is_still_valid(cue: Event, scene: SceneView) -> bool:
    person = scene.people.get(cue.user)
    patience = scene.params.company.cue_memory * (1 if person and person.visible else OUT_OF_VIEW)
    return person is not None and scene.t - cue.stamp <= patience


def _slot(event: Event) -> str:
    """Its key in `waiting`, where only one event of each sort waits for each source."""
    if event.kind == "exogenous":
        return f"exogenous {source(event)}"
    return f"{'task' if is_task(event) else 'cue' if is_cue(event) else 'showing'} {event.user}"


def _supersedes(event: Event, held: Event) -> bool:
    """A wave that has not been answered is not undone by the look that follows it."""
    return event.force >= held.force or (event.social and event.cause == held.cause)
