"""Chooses the one thing that the head attends to."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec

from icu_head import msg

from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.attention.look_goals import LookGoals
from icu_gaze.attention.params import AttentionNodeParams
from icu_gaze.config.params import Value
from icu_gaze.core.events import Events
from icu_gaze.core.focus import GazeRole
from icu_gaze.core.health import PLUGIN_FAULTS
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import Conversation, Request
from icu_gaze.messages import state
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.messages.topics import SIDE_INPUTS
from icu_gaze.ros.nodes.parts.look_actions import LookActions
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.messages import from_bytes, to_bytes, to_message
from icu_gaze.ros.runtime.node import LATCHED, IcuNode
from icu_gaze.ros.runtime.watchdog import Watchdog


class SelectiveAttentionNode(IcuNode[AttentionNodeParams]):
    """The `selective_attention` node."""

    def __init__(self) -> None:
        super().__init__("selective_attention")
        self._source = HeadSource(self, self.params.head)
        self._looks = LookGoals(self.params.frame_prefix, self._tell)
        self._actions = LookActions(self, self._looks)
        if find_spec("interaction_skills"):  # whoever can call the skill has installed it
            from icu_gaze.ros.nodes.parts.look_skill import LookSkill

            LookSkill(self._actions, self._looks, self._source, self.params.frame_prefix)
        self._reset()
        self.when_time_jumps(self._reset)
        self._focus = self.create_publisher(msg.Focus, "focus", 10)
        self._roles = self.create_publisher(msg.GazeRole, "gaze_role", LATCHED)
        self._role: str | None = None
        self._states = self.create_publisher(msg.Conversation, "conversation_state", LATCHED)
        self._conversation: Conversation | None = None
        self._watchdog = Watchdog(self, "events", lambda: self.params.input_timeout, self._idle)
        self.listen(msg.Events, "events", self._weigh, raw=True)
        self.take_inputs(Request, lambda topic, heard: self._tell(SIDE_INPUTS[topic].read(heard)))

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._attention.params = self.params

    def saved(self, blank: SavedState) -> SavedState:
        return replace(blank, stamp=self._watchdog.last_step, state=state.save(self._attention))

    def _reset(self) -> None:
        self._attention = SelectiveAttention(self.params)
        self._latest: Events | None = None
        self._looks.abort_all(Outcome("time jumped back"))

    def _tell(self, request: Request) -> None:
        self._attention.tell(request, self._source.profile.anatomy.gestures)

    def _weigh(self, data: bytes) -> None:
        events = from_bytes(data, Events)
        if (stamp := self._watchdog.admit(events.stamp)) is not None:
            self._latest = events if stamp == events.stamp else replace(events, stamp=stamp)
            self._step(self._latest, answers=events.stamp)

    def _idle(self, now: float) -> None:
        if latest := self._latest:
            self._step(latest.stand_in(now))

    def _step(self, events: Events, answers: float = 0.0) -> None:
        attention = self._attention
        floor = attention.state.scene.floor
        timeouts, lapses = floor.timeouts, floor.lapses
        head, now, params = self._source.head, self.now(), self.params.point_head
        self._looks.before_step(now, events.frame, head, params)
        focus = attention.step(events)
        if focus.role != self._role:
            self._role = focus.role
            self._roles.publish(to_message(GazeRole(focus.stamp, focus.frame, focus.role)))
        if focus.conversation != self._conversation:
            self._conversation = focus.conversation
            self._states.publish(to_message(focus.conversation))
        self._focus.publish(to_bytes(replace(focus, answers=answers)))
        self._looks.after_step(now, focus, attention.commands.outcomes, head, params)
        if attention.fault:
            self.health.count(PLUGIN_FAULTS, attention.fault, "plugin_failed")
        if floor.lapses > lapses:
            self.health.count("lapsed states", "nothing confirmed the conversation's state")
        if floor.timeouts > timeouts:
            self.health.count("stuck speech", "the robot's speech never ended; taking it as over")
