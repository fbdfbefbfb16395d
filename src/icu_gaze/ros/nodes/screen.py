"""Serves a face that is drawn from the head's joints."""

from collections.abc import Mapping
from dataclasses import replace

from icu_head import msg

from icu_gaze.config.params import Value
from icu_gaze.core.events import Events
from icu_gaze.core.focus import Focus
from icu_gaze.core.requests import Conversation
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import read
from icu_gaze.ros.runtime.joints import JointStates
from icu_gaze.ros.runtime.launch_protocol import announce
from icu_gaze.ros.runtime.messages import from_bytes
from icu_gaze.ros.runtime.node import LATCHED, IcuNode
from icu_gaze.web.access import open_in_browser
from icu_gaze.web.screen import Screen, ScreenNodeParams

PERIOD = 0.02  # seconds


class ScreenNode(IcuNode[ScreenNodeParams]):
    """The `screen` node."""

    def __init__(self) -> None:
        super().__init__("screen")
        self._head = load_head(self.params.head)
        self._screen, self._joints = Screen(self._head, self.params), JointStates(self)
        self.poll(msg.Events, "events", self._see, 1)
        self.poll(msg.Focus, "focus", self._hear, 1, raw=True)
        self.poll(msg.Conversation, "conversation_state", self._follow, LATCHED)
        self.create_timer(PERIOD, self._tick)
        self.health.values["address"] = self._screen.url
        announce(f"The face is at {self._screen.url}")
        if self.params.open_browser and not self.memory.recall("restarts"):
            open_in_browser(self._screen.url)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._screen.params = self.params

    def close(self) -> None:
        self._screen.close()

    def _see(self, message: msg.Events) -> None:
        events = read(message, Events)
        into_root = self._head.face_in_root @ events.body.inverse()
        self._screen.viewers = [into_root.apply(each.position) for each in events.people]

    def _hear(self, data: bytes) -> None:
        conversation = self._screen.focus.conversation
        self._screen.focus = replace(from_bytes(data, Focus), conversation=conversation)

    def _follow(self, message: msg.Conversation) -> None:
        self._screen.focus = replace(self._screen.focus, conversation=read(message, Conversation))

    def _tick(self) -> None:
        self._screen.show(self.now(), self._head.rest | self._joints.heard_since(0.0))
