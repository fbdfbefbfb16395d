"""The event evaluator: people, objects and tasks in; events with forces out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar

from icu_gaze.config.inbox import Inbox
from icu_gaze.config.plugins import Plugins
from icu_gaze.core.chance import stream
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.events import ADDRESSED, Engagement, Event, Events, ExternalEvent, Pointing
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import People
from icu_gaze.core.requests import Conversation, Speech
from icu_gaze.core.signals import Signal
from icu_gaze.core.stamps import LONGEST_STEP
from icu_gaze.core.task import Hint, ObjectOfInterest, Objects, Sound, TaskProgress
from icu_gaze.evaluation.addressing import Addressing
from icu_gaze.evaluation.affect.feelings import Feelings
from icu_gaze.evaluation.arrival import Arrivals
from icu_gaze.evaluation.engagement import Engagements
from icu_gaze.evaluation.external import raised
from icu_gaze.evaluation.force import anticipation_terms, force
from icu_gaze.evaluation.motion import motion_events
from icu_gaze.evaluation.params import EvaluatorParams
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.pointing import pointings
from icu_gaze.evaluation.reaching import Reaches
from icu_gaze.evaluation.sound import sound_events
from icu_gaze.evaluation.staged.agent import Agent
from icu_gaze.evaluation.staged.hinting import Hinting
from icu_gaze.evaluation.study import Study
from icu_gaze.evaluation.tasks.showing import ShowingTask
from icu_gaze.evaluation.tasks.social import SocialTask
from icu_gaze.evaluation.user_model import UserModel

T = TypeVar("T")
Report = Objects | Sound | TaskProgress | Emotion | Signal | ExternalEvent | Conversation | Speech
"""What other software tells the evaluator, in the fixed frame."""

MOST_HINTS = 100


@dataclass
class EvaluatorState:
    """All that the evaluator saves. To rename or remove a field within, raise `VERSION`."""

    VERSION: ClassVar[int] = 3

    agent: Agent
    t: float | None = None
    objects: dict[str, ObjectOfInterest] = field(default_factory=dict)
    hints: dict[str, Hint] = field(default_factory=dict)
    users: UserModel = field(default_factory=UserModel)
    arrivals: Arrivals = field(default_factory=Arrivals)
    engagements: Engagements = field(default_factory=Engagements)
    addressing: Addressing = field(default_factory=Addressing)
    reaches: Reaches = field(default_factory=Reaches)
    social: SocialTask = field(default_factory=SocialTask)
    showing: ShowingTask = field(default_factory=ShowingTask)
    study: Study = field(default_factory=Study)
    feelings: Feelings = field(default_factory=Feelings)


class EventEvaluator:
    """The evaluation stage: it gives a force to all that people and objects do."""

    def __init__(self, params: EvaluatorParams | None = None, name: str = "head") -> None:
        """Other agents know this one by its `name`."""
        self.params = params = params or EvaluatorParams()
        self.inbox: Inbox[Report] = Inbox(params)
        self.state = EvaluatorState(Agent(Hinting(name, stream(params.seed, f"staged {name}"))))
        self.unplaced: list[TaskProgress] = []
        """The last step's acts that raised no event, since their user and object are unknown."""
        self.unknown_targets: list[str] = []
        """Those of the last step's external events, which were dropped for that."""
        self._plugins = Plugins()
        for task in params.task.plugin.split():
            self._plugins.create("task.plugin", task, "step")
        for source in params.sources.split():
            self._plugins.create("sources", source, "events")

    @property
    def fault(self) -> str:
        """What the user's classes did wrong in the last step."""
        return "; ".join(self._plugins.faults.values())

    def step(self, people: People, head: Pose, body: Pose) -> Events:
        """`head` is between the eyes, x forward and z up; `body` is that with the neck at rest."""
        params, state = self.params, self.state
        state.feelings.params, state.agent.params = params.affect, params.staged
        reports, consumed = self.inbox.take(params)
        for objects in _only(Objects, reports):
            state.objects = {thing.id: thing for thing in objects.objects}
        percepts = self._perceive(state.study.people(people, params.study), head)
        acts = _only(TaskProgress, reports)
        for task in params.task.plugin.split():
            acts += self._plugins.ask(task, "step", TaskProgress, percepts, strict=False)
        acts = state.study.acts(acts, params.study)
        state.feelings.step(percepts.dt, goals_unmet=bool(self._usable_hints(percepts)))
        for emotion in _only(Emotion, reports):
            state.feelings.feel(emotion)

        for report in reports:
            if isinstance(report, Conversation | Speech):
                state.addressing.hear(report, percepts.t)
        utterances = state.addressing.step(percepts, state.engagements.looks, params.addressing)
        changes = state.engagements.step(percepts, state.addressing.people, params.engagement)
        exogenous = self._exogenous(percepts, _only(Sound, reports))
        events = Events(
            people.stamp,
            people.frame,
            head,
            body,
            (*exogenous, *self._external(percepts, _only(ExternalEvent, reports))),
            people=tuple(
                replace(person, skeleton=(), visible=id_ in percepts.people)
                for id_, person in percepts.known_people.items()
            ),
            objects=tuple(state.objects.values()),
            engagement=tuple(Engagement(people.stamp, people.frame, *each) for each in changes),
            head_camera_fov=people.head_camera_fov,
            consumed=consumed,
            addressing=state.addressing.people,
            utterances=utterances,
            pointing=tuple(pointings(percepts, math.radians(params.showing.cone_deg))),
        )
        self.unplaced = []
        if params.study.condition == "idle":
            state.hints.clear()
            return replace(events, affect=state.feelings.state())
        endogenous = (*self._cues(percepts, events.pointing), *self._acts(percepts, acts))
        events = replace(
            events,
            events=endogenous + events.events,
            engaged=state.engagements.engaged,
            affect=state.feelings.state(),
        )
        hints, favour = self._usable_hints(percepts), self._favour
        if params.staged.enabled:
            heard = _only(Signal, reports)
            return state.agent.step(events, percepts, heard, hints, favour, params.field_of_view)
        hint = max(hints.values(), key=lambda each: (each.urgent, favour(each.user)), default=None)
        return replace(events, hint=hint)

    def unknown_hints(self) -> list[str]:
        """The hinted objects that nobody has told it of."""
        state = self.state
        return [hint.object for hint in state.hints.values() if hint.object not in state.objects]

    def _perceive(self, people: People, head: Pose) -> Percepts:
        t, state = people.stamp, self.state
        dt, state.t = 0.0 if state.t is None else min(t - state.t, LONGEST_STEP), t
        view = self.params.field_of_view
        known = {person.id: person for person in people.people if person.id}
        seen = {id_: p for id_, p in known.items() if p.visible and view.holds(head, p.position)}
        objects = {id_: o for id_, o in state.objects.items() if view.holds(head, o.position)}
        hands = {id_: person.hands for id_, person in seen.items()} if objects else {}
        places = {id_: thing.position for id_, thing in objects.items()}
        reaches = state.reaches.step(t, hands, places, self.params.reach)
        return Percepts(t, dt, people.frame, head, seen, objects, known, state.objects, reaches)

    def _exogenous(self, percepts: Percepts, sounds: list[Sound]) -> Iterator[Event]:
        yield from motion_events(percepts, self.params.motion)
        yield from self.state.arrivals.events(percepts, self.params.arrival)
        if sounds:
            yield from sound_events(percepts, sounds[-1], self.params.sound)

    def _cues(self, percepts: Percepts, pointing: tuple[Pointing, ...]) -> Iterator[Event]:
        params, state = self.params, self.state
        cues: list[tuple[TaskProgress, Vec3 | None]] = []
        if params.social.enabled:
            cues += ((each, None) for each in state.social.step(percepts, params.social))
        if params.showing.enabled:
            engaged = state.engagements.engaged
            cues += state.showing.step(percepts, pointing, engaged, params.showing)
        for cue, spot in cues:
            for event in self._anticipate(percepts, cue, social=True):
                if spot:
                    yield replace(event, target="", position=spot)
                elif not cue.object and cue.user in state.addressing.people:
                    yield replace(event, terms=(*event.terms, ADDRESSED))
                else:
                    yield event

    def _external(self, percepts: Percepts, external: list[ExternalEvent]) -> Iterator[Event]:
        self.unknown_targets = []
        for source in self.params.sources.split():
            external += self._plugins.ask(source, "events", ExternalEvent, percepts)
        for each in external:
            if (event := raised(each, percepts)) is None:
                self.unknown_targets.append(each.target)
            elif event.kind == "exogenous" or self.params.study.condition != "idle":
                yield event

    def _usable_hints(self, percepts: Percepts) -> dict[str, Hint]:
        """In an empty room there is nobody to hint to, and nobody to despair of."""
        hints = self.state.hints.items() if percepts.known_people else ()
        return {user: hint for user, hint in hints if percepts.find(hint.object)}

    def _acts(self, percepts: Percepts, acts: list[TaskProgress]) -> Iterator[Event]:
        for act in acts:
            yield from self._anticipate(percepts, act, social=False)
            self.state.feelings.appraise(act)
            self.state.agent.hinting.see(act)
            if act.done and act.verdict:
                self.state.users.record(act.user, act.verdict)
            if act.hint:
                self._keep(act.hint)

    def _keep(self, hint: Hint) -> None:
        if hint.object:
            self.state.hints[hint.user] = hint
        elif hint.user:
            self.state.hints.pop(hint.user, None)
        else:
            self.state.hints.clear()
        if len(self.state.hints) > MOST_HINTS:
            del self.state.hints[next(iter(self.state.hints))]

    def _favour(self, user: str) -> float:
        return self.state.users.score(user, self.params.user_model)

    def _anticipate(self, percepts: Percepts, act: TaskProgress, social: bool) -> Iterator[Event]:
        if not act.progress:
            return
        target = percepts.known_objects.get(act.object) or percepts.known_people.get(act.user)
        if target is None:
            self.unplaced.append(act)
        elif act.user in percepts.people or act.object in percepts.objects:
            params, distance = self.params, percepts.distance(target.position)
            terms = anticipation_terms(params.force, distance, act.progress, self._favour(act.user))
            share = 1 if act.done else params.task.anticipated_intensity
            yield Event(
                "endogenous",
                act.cause or "task",
                target.id,
                target.position,
                force(terms),
                act.gaze_time or params.task.gaze_time,
                percepts.t,
                user=act.user,
                social=social,
                terms=terms,
                expression="positive" if act.progress > 0 else "negative",
                intensity=abs(act.progress) * share,
            )


def _only(kind: type[T], reports: list[Report]) -> list[T]:
    return [each for each in reports if isinstance(each, kind)]
