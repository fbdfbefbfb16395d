"""Listens to a live graph for the doctor. It publishes nothing, and changes nothing."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise, product
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import (
    DurabilityPolicy,
    QoSCompatibility,
    QoSProfile,
    ReliabilityPolicy,
    qos_check_compatible,
)

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.health import read_key_values
from icu_gaze.core.problems import Problem
from icu_gaze.core.transforms import Transforms
from icu_gaze.doctor.examination import SURE, Streaks, Verdict, diagnose
from icu_gaze.doctor.graph import (
    IMAGES,
    JOINTS,
    STAGES,
    TF,
    TRAJECTORY,
    End,
    Graph,
)
from icu_gaze.doctor.observation import Observation, Report, Sample
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.messages import message_type
from icu_gaze.ros.runtime.node import HARDWARE_ID
from icu_gaze.ros.runtime.polling import MOST_AT_ONCE, Polled, drain
from icu_gaze.ros.tools.probe import DISCOVERY, full_name, tool_node

LOOK = 0.25  # seconds between looks at the graph
RECENT = 3.0  # seconds
REPORTS_LAST = 6.0  # seconds; a slow simulation stretches the second between two reports
ASK = 1.0  # seconds before each request for a node's parameters
ENOUGH_REPORTS = 3  # from each node, before all counts as well
OVERTIME = 3 * SURE  # looks, so that faults that come and go do not keep us for ever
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
        graph, now = _read_graph(self._node), time.time()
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
        offered = {end.reliability for end in graph.sources(topic)}
        reliable = kind in IMAGES and offered == {"reliable"}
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
            if status.hardware_id == HARDWARE_ID:
                values, problems = read_key_values(status.values)
                if status.level != DiagnosticStatus.OK and not problems:  # from an earlier release
                    problems = [Problem("other", status.message)]
                report = Report(self._sample(message.header), problems, values)
                self._reports[f"/{status.name}"].append(report)


def _is_depth(topic: str, message: Any) -> bool:
    encoding = getattr(message, "encoding", "")
    if encoding == "mono16":  # grey pictures come in it too
        return "depth" in topic or "stereo" in topic
    return encoding in DEPTH_ENCODINGS or topic.endswith("/compressedDepth")


def examine(namespace: str, patience: float) -> Verdict:
    """Ends early once all is well. A fault has to outlast `patience`: nodes may be starting.

    It also has to last, since a node that was discovered late has had no time to be heard.
    """
    with tool_node("_icu_doctor", namespace) as node:
        observer, began = Observer(node, namespace), time.monotonic()
        streaks, overtime = Streaks(), 0
        while True:
            look = time.monotonic() + LOOK
            while time.monotonic() < look:
                rclpy.spin_once(node, timeout_sec=0.05)
            seen, spent = observer.observe(), time.monotonic() - began
            verdict = diagnose(seen)
            settled = spent > DISCOVERY and all(
                len(r) >= ENOUGH_REPORTS for r in seen.reports.values()
            )
            streaks.add(verdict)
            overtime += spent > max(patience, DISCOVERY)
            out_of_time = overtime > (0 if streaks.are_sure else OVERTIME)
            if (settled and not verdict.faults) or out_of_time:
                return verdict


def _read_graph(node: Any) -> Graph:
    """All but `node`'s own subscriptions."""
    topics, me = [name for name, _ in node.get_topic_names_and_types()], node.get_name()

    def ends(infos_of: Any) -> list[tuple[End, Any]]:
        infos = ((topic, info) for topic in topics for info in infos_of(topic))
        return [(_end(topic, i), i.qos_profile) for topic, i in infos if i.node_name != me]

    writers = ends(node.get_publishers_info_by_topic)
    readers = ends(node.get_subscriptions_info_by_topic)
    conflicts = {
        (writer, reader): why
        for (writer, offered), (reader, requested) in product(writers, readers)
        if writer.topic == reader.topic and (why := _qos_conflict(offered, requested))
    }
    return Graph(
        tuple(end for end, _ in writers),
        tuple(end for end, _ in readers),
        tuple(full_name(*pair) for pair in node.get_node_names_and_namespaces()),
        conflicts,
    )


def _end(topic: str, info: Any) -> End:
    node, qos = full_name(info.node_name, info.node_namespace), info.qos_profile
    return End(
        node, topic, info.topic_type, qos.reliability.name.lower(), qos.durability.name.lower()
    )


def _qos_conflict(offered: Any, requested: Any) -> str:
    """In rclpy's words. Empty if the two can connect."""
    verdict, reason = qos_check_compatible(offered, requested)
    errors = [part for part in reason.split(";") if part.startswith("ERROR")]
    why = "; ".join(part.removeprefix("ERROR: ").lower() for part in errors)
    return why if verdict == QoSCompatibility.ERROR else ""
