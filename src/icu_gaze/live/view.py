"""The view of a run in one process."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from threading import Event
from typing import Any

from icu_gaze.config.params import declarations, values
from icu_gaze.core.errors import InputError
from icu_gaze.core.health import read_pairs
from icu_gaze.core.privacy import redacted
from icu_gaze.head.model import Head
from icu_gaze.live.camera_source import CameraSource
from icu_gaze.live.parts import Parts
from icu_gaze.perception.overlay import annotated
from icu_gaze.session.loop import Decision, Tick
from icu_gaze.web.access import Door
from icu_gaze.web.robot_socket import RobotSocket
from icu_gaze.web.view.command_gate import Answer
from icu_gaze.web.view.site import IDLE_PERIOD, Site
from icu_gaze.web.view.snapshot import NodeParameters, NodeStatus

SLOW_PERIOD = 0.1  # seconds between pictures, and between looks at the parameters
BACKLOG = 200  # records


class LiveView:
    """Draws on a thread of its own, and only while a browser is there."""

    def __init__(
        self,
        parts: Parts,
        head: Head,
        cameras: CameraSource,
        door: Door,
        socket: RobotSocket,
        tell: Callable[[Any], None],
    ) -> None:
        self._parts, self._head, self._cameras, self._tell = parts, head, cameras, tell
        self._records: deque[Decision | Tick] = deque(maxlen=BACKLOG)
        self._shown: dict[str, object] = {}
        self._slow_due = -math.inf
        self.site = Site(door, self, head.urdf_folder, socket)

    def follow(self, record: Decision | Tick) -> None:
        self._records.append(record)

    def send(self, value: object) -> None:
        self._tell(value)

    def set(self, node: str, changes: Mapping[str, object], answer: Answer) -> None:
        try:
            self._parts.tune(node, changes)
        except InputError as error:
            answer(str(error))
        else:
            self._show_parts()
            answer("")

    def show(self, stopped: Event, names: Callable[[], dict[str, str]]) -> None:
        site, period = self.site, 0.0
        while not stopped.wait(period):
            site.snapshot.advance(time.monotonic())
            if site.server.get_clients():
                site.snapshot.names = names()
                self._catch_up()
                site.page.show(self._head)
                period = 1 / self._parts["view"].params.rate
            else:
                self._records.clear()
                site.snapshot.forget_the_past()
                period = IDLE_PERIOD

    def _catch_up(self) -> None:
        snapshot = self.site.snapshot
        for _ in range(len(self._records)):
            if isinstance(record := self._records.popleft(), Tick):
                snapshot.joints.update(record.measured)
                continue
            snapshot.hear_events(record.events, self._head)
            snapshot.hear_focus(record.focus)
            snapshot.conversation = record.focus.conversation
            snapshot.addressing = record.events.addressing
            if record.people:
                snapshot.people.put(record.people, snapshot.t)
        if snapshot.t >= self._slow_due:
            self._slow_due = snapshot.t + SLOW_PERIOD
            self._show_parts()
            if (latest := self._cameras.latest) and self._is_new("picture", latest):
                snapshot.see(annotated(*latest))

    def _show_parts(self) -> None:
        snapshot = self.site.snapshot
        for name, part in self._parts.items():
            if part.statuses and self._is_new(f"{name} status", status := part.statuses[-1]):
                level, message, pairs = status
                snapshot.health[name] = NodeStatus(level, message, read_pairs(pairs)[0], snapshot.t)
            if name != "view" and self._is_new(name, params := part.params):
                declared = declarations(params)
                defaults = {each: about.default for each, about in declared.items()}
                snapshot.settings[name] = NodeParameters(
                    declared, redacted(values(params)), defaults
                )

    def _is_new(self, key: str, value: object) -> bool:
        before, self._shown[key] = self._shown.get(key), value
        return value is not before
