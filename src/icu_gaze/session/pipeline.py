"""The stages from people to joint motion, wired together without ROS."""

import logging
from collections.abc import Mapping

from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.attention.params import AttentionParams
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose
from icu_gaze.core.health import PLUGIN_FAULTS, Health
from icu_gaze.core.people import People
from icu_gaze.core.requests import Request, SpeechLevel, UnseenVoice
from icu_gaze.evaluation.evaluator import EventEvaluator, Report
from icu_gaze.evaluation.params import EvaluatorParams
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.head.model import Head
from icu_gaze.head.trajectory import Trajectory

Message = Report | Request | SpeechLevel
"""What other software can tell the stages."""


class Pipeline:
    """Evaluation, attention and expression in one object, which a script can step.

    The steps take the measured joints, and `base`: the URDF's root in the fixed frame.
    """

    def __init__(
        self,
        head: Head,
        evaluation: EvaluatorParams | None = None,
        attention: AttentionParams | None = None,
        expression: ExpressionParams | None = None,
    ) -> None:
        self.head = head
        self.evaluator = EventEvaluator(evaluation)
        self.attention = SelectiveAttention(attention)
        self.animator = Animator(head, expression or ExpressionParams())
        self.health = Health(logging.getLogger())
        self.outlives_plugins = True
        """Whether a plugin's failure is only logged, as a live head needs, or is raised."""
        self._focus: Focus | None = None

    def tell(self, message: Message) -> None:
        """It takes effect at the next decision."""
        if isinstance(message, Request):
            self.attention.tell(message, self.head.gestures)
        if isinstance(message, Report):
            self.evaluator.inbox.put(message)
        if isinstance(message, SpeechLevel):
            self.animator.hear(message)

    def decide(
        self, people: People, joints: Mapping[str, float], base: Pose
    ) -> tuple[Events, Focus]:
        events = self.evaluate(people, joints, base)
        return events, self.attend(events)

    def evaluate(self, people: People, joints: Mapping[str, float], base: Pose) -> Events:
        head = self.head
        if people.unseen_voice is not None:
            self.tell(UnseenVoice(people.unseen_voice))
        face = base @ head.robot.pose(head.skull_link, joints) @ head.face
        return self.evaluator.step(people, face, self._mount(joints, base) @ head.face_at_rest)

    def attend(self, events: Events) -> Focus:
        self._focus = self.attention.step(events)
        if fault := self.evaluator.fault or self.attention.fault:
            if not self.outlives_plugins:
                raise InputError(fault, "plugin_failed")
            self.health.count(PLUGIN_FAULTS, fault, "plugin_failed")
        return self._focus

    def target(self) -> str:
        """The id of whoever or whatever has the gaze, which perception gives most time."""
        return self._focus.target if self._focus else ""

    def move(self, t: float, joints: Mapping[str, float], base: Pose) -> Trajectory | None:
        return self.animator.step(t, self._focus, joints, self._mount(joints, base))

    def _mount(self, joints: Mapping[str, float], base: Pose) -> Pose:
        return base @ self.head.robot.pose(self.head.mount_link, joints)
