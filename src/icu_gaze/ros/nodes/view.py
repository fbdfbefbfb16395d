"""Serves the browser view, and the same scene as markers for RViz."""

import time
from collections.abc import Mapping
from dataclasses import replace

from rclpy.clock import Clock, ClockType
from visualization_msgs.msg import MarkerArray

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.requests import Conversation, Gesture
from icu_gaze.experiments.puzzle.state import Pointer
from icu_gaze.ros.nodes.parts.view_parameters import ViewParameters
from icu_gaze.ros.nodes.parts.view_topics import ViewTopics
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.launch_protocol import announce
from icu_gaze.ros.runtime.markers import scene_markers
from icu_gaze.ros.runtime.messages import message_type, to_message
from icu_gaze.ros.runtime.node import IcuNode
from icu_gaze.sim.directing import Cue
from icu_gaze.web import access
from icu_gaze.web.access import ViewNodeParams
from icu_gaze.web.view.command_gate import Answer, Command
from icu_gaze.web.view.site import IDLE_PERIOD, Site

MARKER_PERIOD = 0.1  # seconds
OUTPUTS: dict[type, tuple[str, str]] = {
    Cue: ("simulator/cue", "icu_head/msg/Cue"),
    Pointer: ("puzzle/pointer", "icu_head/msg/Pointer"),
    Conversation: ("conversation", "icu_head/msg/Conversation"),
    Emotion: ("emotion", "icu_head/msg/Emotion"),
    Gesture: ("gesture", "std_msgs/msg/String"),
}


class ViewNode(IcuNode[ViewNodeParams]):
    """The `view` node."""

    def __init__(self) -> None:
        super().__init__("view")
        params = self.params
        self._source = HeadSource(self, params.head)
        urdf = self._source.profile.urdf
        self._links: tuple[ViewTopics, ViewParameters] | None = None
        self._marked = 0.0
        self._outputs = {
            kind: self.create_publisher(message_type(type_name), topic, 100)
            for kind, (topic, type_name) in OUTPUTS.items()
        }
        self._markers = self.create_publisher(MarkerArray, "view/markers", 1)
        door = access.Door(replace(params, port=self.memory.recall("port", params.port)))
        self._site = site = Site(door, self, urdf and urdf.parent)
        self.memory.keep("port", door.port)  # after a restart, an open page finds it there again
        self._snapshot, self._server, self._page = site.snapshot, site.server, site.page
        self.when_time_jumps(self._snapshot.forget_the_past)
        # The page must answer while a bag or a simulator is paused, and the ROS clock with it.
        self._timer = self.create_timer(
            IDLE_PERIOD, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )
        self._announce(door.url, door.port)

    def send(self, value: Command) -> None:
        self._outputs[type(value)].publish(to_message(value, OUTPUTS[type(value)][1]))

    def set(self, node: str, changes: Mapping[str, object], answer: Answer) -> None:
        if self._links:
            self._links[1].set(node, changes, answer)

    def check_health(self) -> None:
        self.health.values["browsers"] = len(self._server.get_clients())
        if missing := self._page.missing:
            self.health.values["visuals not drawn"] = f"{len(missing)}, such as {missing[0]}"

    def close(self) -> None:
        self._server.stop()

    def _announce(self, url: str, port: int) -> None:
        self.health.values["address"] = url
        if self.params.port not in (0, port):
            print(f"Port {self.params.port} is busy, so this is on {port}.", flush=True)
        announce(f"The view is at {url}{', read-only' * self._site.gate.read_only}")
        if self.params.open_browser and not self.memory.recall("restarts"):
            access.open_in_browser(url)

    def _tick(self) -> None:
        snapshot, browsers = self._snapshot, self._server.get_clients()
        rviz = self._markers.get_subscription_count()
        snapshot.advance(time.monotonic())
        if not (browsers or rviz):
            self._site.gate.work()  # a tab that closes in the middle of a drag lets go
            self._unsubscribe()
            return
        if self._links is None:
            self._links = ViewTopics(self, snapshot, self._source), ViewParameters(self, snapshot)
        self._links[0].poll()
        if browsers:
            self._links[1].poll()
            self._page.show(self._source.head)
        if rviz and self._source.head and snapshot.t >= self._marked + MARKER_PERIOD:
            self._marked = snapshot.t
            self._markers.publish(scene_markers(snapshot, self._source.head))
        self._timer.timer_period_ns = round(1e9 / self.params.rate)

    def _unsubscribe(self) -> None:
        if self._links:
            for link in self._links:
                link.close()
            self._links, self._timer.timer_period_ns = None, round(1e9 * IDLE_PERIOD)
            self._snapshot.health.clear()
            self._snapshot.settings.clear()
            self._snapshot.forget_the_past()
