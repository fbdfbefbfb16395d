"""Listens to a live graph. It publishes nothing, and changes nothing."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.transforms import Transforms
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.messages import message_type
from icu_gaze.ros.runtime.polling import MOST_AT_ONCE, Polled, drain
from icu_gaze.ros.tools.doctor.graph import (
    IMAGES,
    JOINTS,
    STAGES,
    TF,
    TRAJECTORY,
    Graph,
    read_graph,
)
from icu_gaze.ros.tools.doctor.observation import Observation, Report, Sample

LOOK = 0.25  # seconds between looks at the graph
RECENT = 3.0  # seconds
REPORTS_LAST = 6.0  # seconds; a slow simulation stretches the second between two reports
ASK = 1.0  # seconds before each request for a node's parameters
CLOCK = "rosgraph_msgs/msg/Clock"
DEPTH_ENCODINGS = ("16UC1", "32FC1")
ANY = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Observer:
    """Gathers an `Observation`. Call `observe` every `LOOK` seconds while `node` spins."""

    def __init__(self, node: Any, namespace: str = "") -> None:
        self._node, self._prefix = node, f"/{namespace.strip('/')}/".replace("//", "/")
        self._samples: dict[str, deque[Sample]] = defaultdict(partial(deque, maxlen=100))
        self._reports: dict[str, deque[Report]] = defaultdict(partial(deque, maxlen=4))
        self._params: dict[str, dict[str, Any]] = {}
        self._transforms = Transforms()
        self._watched: set[tuple[str, str, bool]] = set()
        self._clients: dict[str, Any] = {}
        self._asked: dict[str, float] = {}
        self._simulated: float | None = None
        self._clock_heard = 0.0
        self._looks = deque([time.time()])
        self._streams = Polled()
        self._diagnostics = node.create_subscription(
            DiagnosticArray, "/diagnostics", self._hear_reports, ANY
        )
        self._poll(CLOCK, "/clock", self._hear_clock, ANY)
        node.create_subscription(message_type(TF), "/tf_static", self._hear_frames, LATCHED)

    def observe(self) -> Observation:
        graph, now = read_graph(self._node), time.time()
        # On a busy machine the executor falls behind, and all that it hands over would look stale.
        self._streams.catch_up()
        drain(self._diagnostics, MOST_AT_ONCE)
        stages = {n: stage for n, stage in graph.stages().items() if n.startswith(self._prefix)}
        for node, stage in stages.items():
            self._follow(graph, node, stage)
        return Observation(
            graph,
            stages,
            {t: [s for s in all_ if now - s.wall < RECENT] for t, all_ in self._samples.items()},
            {
                node: recent
                for node, reports in self._reports.items()
                if node.startswith(self._prefix)
                and (recent := [r for r in reports if now - r.sample.wall < REPORTS_LAST])
            },
            self._params,
            self._transforms,
            now - self._clock_heard < RECENT,
            self._delay(now),
        )

    def _delay(self, now: float) -> float:
        """The most by which we were late for a look, while what is still kept was gathered."""
        looks = self._looks
        looks.append(time.time())
        while now - looks[1] > REPORTS_LAST:
            looks.popleft()
        return max(0.0, *(after - before - LOOK for before, after in pairwise(looks)))

    def _poll(self, kind: str, topic: str, hear: Callable[[Any], None], qos: Any) -> None:
        self._streams.subscriptions.append(
            self._node.create_subscription(
                message_type(kind), topic, hear, qos, callback_group=self._streams
            )
        )

    def _follow(self, graph: Graph, node: str, stage: str) -> None:
        reads, writes = STAGES[stage]
        ends = [e for e in graph.subscribers if e.node == node and e.type in (*reads, JOINTS, TF)]
        ends += [e for e in graph.publishers if e.node == node and e.type == writes]
        for end in ends:
            if end.topic != "/tf_static":
                self._watch(graph, end.topic, end.type)
            if end.type == TRAJECTORY:
                for controller in graph.listeners(end.topic):
                    self._ask(controller.node, "joints")
        if stage == "perception":
            self._ask(node, "camera.optical", "camera.frame")

    def _watch(self, graph: Graph, topic: str, kind: str) -> None:
        offered = {end.qos.reliability for end in graph.sources(topic)}
        reliable = kind in IMAGES and offered == {ReliabilityPolicy.RELIABLE}
        if offered and (topic, kind, reliable) not in self._watched:
            self._watched.add((topic, kind, reliable))
            hear = partial(self._hear_tf if kind == TF else self._hear, topic)
            # Best effort would lose most large images.
            self._poll(kind, topic, hear, 1 if reliable else ANY)

    def _ask(self, node: str, *names: str) -> None:
        """After a pause: a node that has not yet discovered us stalls in answering."""

        def keep(answer: Any) -> None:
            values = map(parameter_value_to_python, answer.result().values)
            self._params[node] = dict(zip(names, values, strict=False))

        if node in self._params or not node.startswith("/"):  # or its name has yet to arrive
            return
        if node not in self._clients:
            self._clients[node] = self._node.create_client(GetParameters, f"{node}/get_parameters")
        now = time.monotonic()
        if self._clients[node].service_is_ready() and now > self._asked.setdefault(node, now) + ASK:
            self._asked[node] = now
            request = GetParameters.Request(names=list(names))
            self._clients[node].call_async(request).add_done_callback(keep)

    def _sample(self, header: Any) -> Sample:
        return Sample(seconds(header.stamp), time.time(), self._simulated, header.frame_id)

    def _hear(self, topic: str, message: Any) -> None:
        sample = self._sample(message.header)._replace(
            joints=tuple(getattr(message, "name", None) or getattr(message, "joint_names", ())),
            is_depth=_is_depth(topic, message),
        )
        self._samples[topic].append(sample)

    def _hear_tf(self, topic: str, message: Any) -> None:
        for each in message.transforms:
            self._samples[f"{topic} {each.child_frame_id}"].append(self._sample(each.header))
        self._hear_frames(message)

    def _hear_frames(self, message: Any) -> None:
        """Only the latest pose of each frame matters here."""
        for each in message.transforms:
            frames, given = (each.header.frame_id, each.child_frame_id), each.transform
            parent, child = (frame.lstrip("/") for frame in frames)
            with suppress(InputError):  # the nodes report it
                pose = Pose(read(given.translation, Vec3), read(given.rotation, Quat))
                self._transforms.add(parent, child, pose)

    def _hear_clock(self, message: Any) -> None:
        self._simulated, self._clock_heard = seconds(message.clock), time.time()

    def _hear_reports(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == "icu_head":
                said = "" if status.level == DiagnosticStatus.OK else status.message
                values = {pair.key: pair.value for pair in status.values}
                report = Report(self._sample(message.header), said, values)
                self._reports[f"/{status.name}"].append(report)


def _is_depth(topic: str, message: Any) -> bool:
    encoding = getattr(message, "encoding", "")
    if encoding == "mono16":  # grey pictures come in it too
        return "depth" in topic or "stereo" in topic
    return encoding in DEPTH_ENCODINGS or topic.endswith("/compressedDepth")
