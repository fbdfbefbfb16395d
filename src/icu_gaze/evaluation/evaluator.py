"""The event evaluator: people, objects and tasks in; events with forces out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from icu_gaze.core.events import Engagement, Event, Events
from icu_gaze.core.geometry import Pose
from icu_gaze.core.inbox import Inbox
from icu_gaze.core.params import number, text
from icu_gaze.core.people import People
from icu_gaze.core.plugins import load_class
from icu_gaze.core.task import Hint, ObjectOfInterest, Objects, Sound, TaskProgress
from icu_gaze.evaluation.arrival import ArrivalParams, Arrivals
from icu_gaze.evaluation.engagement import EngagementParams, Engagements
from icu_gaze.evaluation.force import ForceParams, anticipation_terms, force
from icu_gaze.evaluation.motion import MotionParams, motion_events
from icu_gaze.evaluation.percepts import FieldOfView, Percepts
from icu_gaze.evaluation.sound import SoundParams, sound_events
from icu_gaze.evaluation.tasks import Task
from icu_gaze.evaluation.tasks.showing import ShowingParams, ShowingTask
from icu_gaze.evaluation.tasks.social import SocialParams, SocialTask
from icu_gaze.evaluation.user_model import UserModel, UserModelParams

LONGEST_STEP = 0.5  # seconds; a gap in the input is not time spent doing what was last seen


@dataclass(frozen=True)
class TaskParams:
    gaze_time: float = number(1.5, 0.1, 60, "s", "How long an act holds the gaze, unless it says.")
    anticipated_intensity: float = number(
        0.6, 0, 1, "", "How strongly an anticipated act shows, against a finished one."
    )
    plugin: str = text("", "A task of your own, as module:Class.", read_only=True)

    def __post_init__(self) -> None:
        self.plugin_class()

    def plugin_class(self) -> type[Task] | None:
        return load_class("task.plugin", self.plugin, "step") if self.plugin else None


@dataclass(frozen=True)
class EvaluatorParams:
    force: ForceParams = ForceParams()
    user_model: UserModelParams = UserModelParams()
    field_of_view: FieldOfView = FieldOfView()
    task: TaskParams = TaskParams()
    social: SocialParams = SocialParams()
    showing: ShowingParams = ShowingParams()
    motion: MotionParams = MotionParams()
    arrival: ArrivalParams = ArrivalParams()
    sound: SoundParams = SoundParams()
    engagement: EngagementParams = EngagementParams()


class EventEvaluator:
    def __init__(self, params: EvaluatorParams | None = None) -> None:
        self.params = params or EvaluatorParams()
        self.inbox: Inbox[Objects | Sound | TaskProgress] = Inbox(self.params)
        """Objects and sounds go in here in the fixed frame."""
        self.unplaced: list[TaskProgress] = []
        """The last step's acts that raised no event, since their user and object are unknown."""
        self._t: float | None = None
        self._objects: dict[str, ObjectOfInterest] = {}
        self._hint: Hint | None = None
        self._users = UserModel()
        self._arrivals = Arrivals()
        self._engagements = Engagements()
        self._social = SocialTask()
        self._showing = ShowingTask()
        plugin = self.params.task.plugin_class()
        self._task = plugin() if plugin else None

    def step(self, people: People, head: Pose, body: Pose) -> Events:
        """`head` is between the eyes, x forward and z up; `body` is that with the neck at rest."""
        side_inputs, consumed = self.inbox.take(self.params)
        for each in side_inputs:
            if isinstance(each, Objects):
                self._objects = {thing.id: thing for thing in each.objects}
        percepts = self._perceive(people, head)
        acts = [each for each in side_inputs if isinstance(each, TaskProgress)]
        sounds = [each for each in side_inputs if isinstance(each, Sound)]
        events = (*self._endogenous(percepts, acts), *self._exogenous(percepts, sounds))
        changes = self._engagements.step(percepts, self.params.engagement)
        return Events(
            people.stamp,
            people.frame,
            head,
            body,
            events,
            people=tuple(
                replace(person, skeleton=(), visible=id_ in percepts.people)
                for id_, person in percepts.known_people.items()
            ),
            objects=tuple(self._objects.values()),
            engaged=self._engagements.engaged,
            engagement=tuple(Engagement(people.stamp, people.frame, *each) for each in changes),
            head_camera_fov=people.head_camera_fov,
            hint=self._hint,
            consumed=consumed,
        )

    def _perceive(self, people: People, head: Pose) -> Percepts:
        dt = 0.0 if self._t is None else min(people.stamp - self._t, LONGEST_STEP)
        self._t = people.stamp
        view = self.params.field_of_view
        known = {person.id: person for person in people.people if person.id}
        seen = {id_: p for id_, p in known.items() if p.visible and view.holds(head, p.position)}
        objects = {id_: o for id_, o in self._objects.items() if view.holds(head, o.position)}
        return Percepts(people.stamp, dt, head, seen, objects, known, self._objects)

    def _exogenous(self, percepts: Percepts, sounds: list[Sound]) -> Iterator[Event]:
        yield from motion_events(percepts, self.params.motion)
        yield from self._arrivals.events(percepts, self.params.arrival)
        if sounds:
            yield from sound_events(percepts, sounds[-1], self.params.sound)

    def _endogenous(self, percepts: Percepts, acts: list[TaskProgress]) -> Iterator[Event]:
        self.unplaced = []
        cues: list[TaskProgress] = []
        if self.params.social.enabled:
            cues += self._social.step(percepts, self.params.social)
        if self.params.showing.enabled:
            cues += self._showing.step(percepts, self.params.showing)
        for cue in cues:
            yield from self._anticipate(percepts, cue, social=True)
        if self._task:
            acts += self._task.step(percepts)
        for act in acts:
            yield from self._anticipate(percepts, act, social=False)
            if act.done and act.verdict:
                self._users.record(act.user, act.verdict)
            if act.hint:
                self._hint = act.hint if act.hint.object else None

    def _anticipate(self, percepts: Percepts, act: TaskProgress, social: bool) -> Iterator[Event]:
        if not act.progress:
            return
        target = percepts.known_objects.get(act.object) or percepts.known_people.get(act.user)
        if target is None:
            self.unplaced.append(act)
        elif act.user in percepts.people or act.object in percepts.objects:
            params = self.params
            user_f = self._users.score(act.user, params.user_model)
            distance = percepts.distance(target.position)
            terms = anticipation_terms(params.force, distance, act.progress, user_f)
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
                intensity=abs(act.progress)
                * (1 if act.done else params.task.anticipated_intensity),
            )
