"""What all our nodes share: declared parameters, diagnostics, checked inputs and a clock."""

import json
import time
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from icu_head import msg
from rcl_interfaces.msg import SetParametersResult
from rcl_interfaces.srv import SetParameters
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from icu_gaze.config.catalog import default_params, owner
from icu_gaze.config.param_files import belongs_to_ros
from icu_gaze.config.params import Value, declarations, tuned, updated, values
from icu_gaze.core.errors import InputError
from icu_gaze.core.health import Health
from icu_gaze.core.privacy import redacted
from icu_gaze.messages.codec import read
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.messages.topics import SIDE_INPUTS
from icu_gaze.ros.runtime.descriptors import describe, plain, to_parameter
from icu_gaze.ros.runtime.memory import own_memory
from icu_gaze.ros.runtime.messages import message_type, to_message, to_time
from icu_gaze.ros.runtime.polling import Polled

P = TypeVar("P")
T = TypeVar("T")

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ALL_LATCHED = QoSProfile(depth=200, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ANY_PUBLISHER = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
"""A best-effort subscription matches reliable and best-effort publishers alike."""

HARDWARE_ID = "icu_head"  # marks our statuses on /diagnostics
SLOWEST_POLL = 0.25  # seconds
START_UP = 10.0  # seconds in which the other nodes may not be up yet
JUMP = 0.05  # seconds; a clock that is only being trimmed steps back by less


class IcuNode(Node, Generic[P]):  # type: ignore[misc]
    """The base of our nodes. `P` is the class of its parameters."""

    def __init__(self, name: str) -> None:
        self._declared: Mapping[str, Any] = {}
        self._polled = Polled()
        super().__init__(name)
        self._rcl_clock = self.get_clock().handle  # `Clock.now` costs five times as much
        self.params: P = self._declare(default_params(name))
        """The present values. A change replaces the whole object, between callbacks.

        What ROS holds of them is published and recorded, so it lacks any credentials.
        """
        self.health = Health(self.get_logger(), lambda: time.monotonic() - self._born < START_UP)
        self.memory = own_memory()
        """What it keeps when its launch file restarts it."""
        self._born = time.monotonic()
        self._time = 0.0
        self._resets: list[Callable[[], None]] = []
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._saved_state = self.create_publisher(msg.SavedState, "saved_state", 10)
        self._recorders = 0
        self.create_timer(1.0, self._report)
        for service in self.services:
            if service.srv_type is SetParameters:
                service.callback = partial(self._load, service.callback)

    def check_params(self, params: P, named: Collection[str]) -> None:
        """Override this to refuse a change with `InputError`, such as a file that is missing."""

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        """Override this to hand `self.params` on."""

    def check_health(self) -> None:
        """Override this to update `self.health` before each report."""

    def saved(self, blank: SavedState) -> SavedState:
        """Override this to add what a replay needs besides the parameters."""
        return blank

    def close(self) -> None:
        """Override this to release devices and threads."""

    def now(self) -> float:
        """The ROS time. If it has jumped back, as when a bag loops, the node resets first."""
        before, self._time = self._time, float(self._rcl_clock.get_now().nanoseconds) * 1e-9
        if self._time < before - JUMP:
            self.health.count("time jumps")
            self._born = time.monotonic()
            for reset in self._resets:
                reset()
        return self._time

    def when_time_jumps(self, reset: Callable[[], None]) -> None:
        self._resets.append(reset)

    def listen(
        self,
        kind: Any,
        topic: str,
        callback: Callable[[Any], None],
        qos: Any = 10,
        *,
        raw: bool = False,
    ) -> Any:
        """Subscribe. A message that raises `InputError` is counted, named and dropped."""
        guarded = self.health.reading(topic)(callback)

        def up_to_date(message: Any) -> None:
            self._polled.catch_up()
            guarded(message)

        return self.create_subscription(kind, topic, up_to_date, qos, raw=raw)

    def poll(
        self,
        kind: Any,
        topic: str,
        callback: Callable[[Any], None],
        qos: Any = 10,
        *,
        raw: bool = False,
    ) -> None:
        """Like `listen`, but the messages wait for the next timer or `listen`ed message."""
        polled, guarded = self._polled, self.health.reading(topic)(callback)
        if not polled.subscriptions:
            self.create_timer(SLOWEST_POLL, lambda: None)
        polled.subscriptions.append(
            self.create_subscription(kind, topic, guarded, qos, callback_group=polled, raw=raw)
        )

    def create_timer(self, period: float, callback: Callable[[], object], **options: Any) -> Any:
        def up_to_date() -> None:
            self._polled.catch_up()
            callback()

        return super().create_timer(period, up_to_date, **options)

    def receive(
        self,
        kind: Any,
        topic: str,
        value_type: type[T],
        callback: Callable[[T], None],
        depth: int = 10,
    ) -> Any:
        """Subscribe to messages as values."""
        return self.listen(kind, topic, lambda message: callback(read(message, value_type)), depth)

    def take_inputs(self, values: Any, callback: Callable[[str, Any], None]) -> None:
        """Subscribe to each side input that gives one of these types of value."""
        for topic, each in SIDE_INPUTS.items():
            if issubclass(each.value, values):
                qos = each.depth if each.reliable else ANY_PUBLISHER
                self.listen(message_type(each.type), topic, partial(callback, topic), qos)

    def set_parameters(self, parameter_list: list[Parameter]) -> list[SetParametersResult]:
        return [self.set_parameters_atomically([parameter]) for parameter in parameter_list]

    def set_parameters_atomically(self, parameter_list: list[Parameter]) -> SetParametersResult:
        """Every change comes through here.

        rclpy's own callbacks run only after it has refused `2` for `2.0`.
        """
        for_ros = [p for p in parameter_list if belongs_to_ros(p.name) or not self._declared]
        asked = {p.name: plain(p.value) for p in parameter_list if p not in for_ros}
        if not asked:
            return super().set_parameters_atomically(for_ros)
        try:
            params, changes = tuned(self.params, asked)
            self.check_params(params, asked)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        typed = [to_parameter(name, value) for name, value in redacted(changes).items()]
        result = super().set_parameters_atomically(for_ros + typed)
        if result.successful and changes:
            self.params = params
            self.memory.keep("tuned", {**self.memory.recall("tuned", {}), **changes})
            self.params_changed(changes)
        return result

    def restore_tuning(self) -> None:
        """Take up the changes that were made before a restart."""
        if restarts := self.memory.recall("restarts"):
            self.health.values["restarts"] = restarts
        kept = [
            to_parameter(name, tuple(value) if isinstance(value, list) else value)
            for name, value in self.memory.recall("tuned", {}).items()
        ]
        if not self.set_parameters_atomically(kept).successful:
            for result in self.set_parameters(kept):
                if not result.successful:
                    self.health.count("lost tuning", f"not restored: {result.reason}")

    def _load(self, set_each: Callable[[Any, Any], Any], request: Any, response: Any) -> Any:
        """`ros2 param load` sends a node all that a file holds for any node, in one request.

        A name that comes alone is meant for this node, so it is still refused. Values that must
        fit one another, such as the ends of a range, may do so only once all are set.
        """
        own = [each for each in request.parameters if each.name in self._declared]
        if len(own) > 1:
            self.set_parameters_atomically([*map(Parameter.from_parameter_msg, own)])
        for each in request.parameters:
            unknown = not (each.name in self._declared or belongs_to_ros(each.name))
            if unknown and len(request.parameters) > 1 and (other := owner(each.name)):
                reason = f"skipped, since it is for {other}"
                response.results.append(SetParametersResult(successful=True, reason=reason))
            else:
                set_each(SetParameters.Request(parameters=[each]), response)
        return response

    def _declare(self, defaults: P) -> P:
        declared = declarations(defaults)
        overrides = self._parameter_overrides  # rclpy has no public way to them
        params = updated(
            defaults, {n: plain(p.value) for n, p in overrides.items() if n in declared}
        )
        for name, value in redacted(values(params)).items():
            parameter = to_parameter(name, value)
            start = parameter.type_ if isinstance(value, tuple) else value
            self.declare_parameter(name, start, describe(declared[name]), ignore_override=True)
            if isinstance(value, tuple):
                super().set_parameters_atomically([parameter])
        self._declared = declared
        return params

    def _report(self) -> None:
        report = DiagnosticArray()
        report.header.stamp = to_time(self.now())
        self.check_health()
        level, message, pairs = self.health.status()
        status = DiagnosticStatus(name=self.get_fully_qualified_name().lstrip("/"))
        status.hardware_id, status.values = (
            HARDWARE_ID,
            [KeyValue(key=k, value=v) for k, v in pairs],
        )
        status.level, status.message = bytes([level]), message
        report.status = [status]
        self._diagnostics.publish(report)
        before, self._recorders = self._recorders, self._saved_state.get_subscription_count()
        if self._recorders > before:
            blank = SavedState(0.0, "", self.get_name(), json.dumps(redacted(values(self.params))))
            self._saved_state.publish(to_message(self.saved(blank)))
