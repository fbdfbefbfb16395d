"""Drives a head whose nodes are running. docs/conversation.md has an example."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from icu_gaze.config.resources import has_nodes
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import Conversation, Gesture, LookAt, SpeechLevel
from icu_gaze.head.profile import parse_profile
from icu_gaze.messages.codec import read
from icu_gaze.ros.building import compile_messages
from icu_gaze.session.controls import Controls

PATIENCE = 10.0  # seconds for an answer


class Robot(Controls):
    """A head whose nodes are running. Only making one loads ROS."""

    def __init__(self, namespace: str = "", timeout: float = 20.0) -> None:
        compile_messages()
        if not has_nodes():
            raise InputError("this installation has no ROS nodes: use Runner in place of Robot")
        from icu_gaze.ros.client_link import ClientLink

        super().__init__()
        self._link = ClientLink(namespace, self._changed, self._observe)
        self._heard = self._link.heard
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        if not self._wait(self._link.is_connected, timeout):
            self.close()
            place = "/" + namespace.strip("/")
            raise InputError(f"no head answers in '{place}'; icu doctor says why")

    def state(self) -> Conversation:
        return read(self._heard["conversation_state"], Conversation)

    def time(self) -> float:
        return self._link.time()

    def tell(self, message: Conversation | Gesture | Emotion | SpeechLevel) -> None:
        if not self._closed:
            self._link.publish(message)

    def _events(self) -> Events:
        return self._link.events

    def _share_name(self, id_: str, name: str) -> None:
        self._link.share_name(id_, name)

    def _gestures(self) -> Sequence[str]:
        self._answer(lambda: "profile" in self._heard, PATIENCE)
        return list(parse_profile(self._heard["profile"], Path("its profile")).anatomy.gestures)

    def _look(self, look: LookAt) -> Outcome:
        self._answer((sent := self._link.send_goal(look)).done, PATIENCE)
        self._answer((ended := sent.result().get_result_async()).done, look.duration + PATIENCE)
        return Outcome.parse(ended.result().result.outcome)

    def _shut_down(self) -> None:
        self._thread.join()
        self._link.close()

    def _spin(self) -> None:
        while not self._closed:
            self._link.spin_once()
            self._confirm()
            if self._link.events.blind:  # perception may restart, and give others the same ids
                self._forget_names(self.names)

    def _answer(self, has_come: Callable[[], object], timeout: float) -> None:
        if not self._wait(has_come, timeout):
            raise InputError("the head has stopped answering; icu doctor says why")
