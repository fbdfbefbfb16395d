"""The other nodes' parameters, followed and changed without ever waiting for an answer."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from rcl_interfaces import srv
from rcl_interfaces.msg import ParameterEvent
from rclpy.parameter import parameter_value_to_python

from icu_gaze.config.catalog import declarations_of
from icu_gaze.config.param_files import belongs_to_ros
from icu_gaze.config.params import Declaration, Value
from icu_gaze.core.errors import InputError
from icu_gaze.ros.runtime.descriptors import plain
from icu_gaze.ros.runtime.node import IcuNode
from icu_gaze.ros.tools.param import parameter_messages
from icu_gaze.web.view.command_gate import Answer
from icu_gaze.web.view.snapshot import STALE, NodeParameters, Snapshot

PATIENCE = 4.0  # seconds for an answer
SEARCH_PERIOD = 0.5  # seconds between searches for nodes that have started
REFRESH = 15.0  # seconds; a change is missed if its event comes before DDS has matched us
SERVICES = {
    "list_parameters": srv.ListParameters,
    "get_parameters": srv.GetParameters,
    "set_parameters_atomically": srv.SetParametersAtomically,
}


@dataclass
class _Call:
    client: Any
    future: Any
    deadline: float
    then: Callable[[Any], None]
    otherwise: Answer


class ViewParameters:
    """The view's link to the other nodes' parameters."""

    def __init__(self, node: IcuNode[Any], snapshot: Snapshot) -> None:
        self._node, self._snapshot = node, snapshot
        self._prefix = node.get_namespace().rstrip("/") + "/"
        self._clients: dict[tuple[str, str], Any] = {}
        self._calls: list[_Call] = []
        self._publisher_ids: dict[str, set[bytes]] = {}
        self._due: dict[str, float] = {}
        self._searched = -math.inf
        self._events = node.listen(ParameterEvent, "/parameter_events", self._follow, 100)

    def poll(self) -> None:
        t = self._snapshot.t
        for call in [c for c in self._calls if c.future.done() or t > c.deadline]:
            self._calls.remove(call)
            if call.future.done():
                call.then(call.future.result())
            else:
                call.client.remove_pending_request(call.future)
                call.otherwise("The node did not answer.")
        if t >= self._searched + SEARCH_PERIOD:
            self._searched = t
            self._search()

    def set(self, node: str, changes: Mapping[str, object], answer: Answer) -> None:
        def answered(response: Any) -> None:
            answer("" if response.result.successful else response.result.reason or "Refused.")

        try:
            parameters = parameter_messages(changes)
        except InputError as error:
            answer(str(error))
        else:
            self._call(node, "set_parameters_atomically", answered, answer, parameters=parameters)

    def close(self) -> None:
        self._node.destroy_subscription(self._events)
        for client in self._clients.values():
            self._node.destroy_client(client)

    def _search(self) -> None:
        """A node that was started again has the same name, but new publishers."""
        snapshot, publisher_ids = self._snapshot, dict[str, set[bytes]]()
        for each in self._node.get_publishers_info_by_topic("/diagnostics"):
            if each.node_namespace == self._node.get_namespace():
                publisher_ids.setdefault(each.node_name, set()).add(bytes(each.endpoint_gid))
        for name, status in snapshot.health.items():
            if name == self._node.get_name() or name not in publisher_ids:
                snapshot.settings.pop(name, None)
                self._due.pop(name, None)
            elif snapshot.t - status.time < STALE and self._is_ready(name):
                restarted = publisher_ids[name] != self._publisher_ids.get(name)
                self._publisher_ids[name] = publisher_ids[name]
                if restarted or snapshot.t >= self._due.get(name, -math.inf):
                    self._fetch(name, restarted)

    def _is_ready(self, node: str) -> bool:
        clients = [self._client(node, service) for service in SERVICES]
        return all(client.service_is_ready() for client in clients)

    def _fetch(self, node: str, restarted: bool) -> None:
        self._due[node] = self._snapshot.t + PATIENCE  # then it is tried again
        if node in self._snapshot.settings and not restarted:
            self._get(node, self._snapshot.settings[node].declared)
        else:
            self._call(node, "list_parameters", partial(self._listed, node))

    def _listed(self, node: str, response: Any) -> None:
        names = [name for name in response.result.names if not belongs_to_ros(name)]
        self._get(node, declarations_of(node, names))

    def _get(self, node: str, declared: Mapping[str, Declaration]) -> None:
        def got(answer: Any) -> None:
            if len(answer.values) == len(declared):
                values = dict(zip(declared, map(_value, answer.values), strict=True))
                defaults = {name: each.default for name, each in declared.items()}
                self._snapshot.settings[node] = NodeParameters(declared, values, defaults)
                self._due[node] = self._snapshot.t + REFRESH

        self._call(node, "get_parameters", got, names=list(declared))

    def _follow(self, event: ParameterEvent) -> None:
        self.poll()  # an answer that came before this event must not be taken after it
        if settings := self._snapshot.settings.get(event.node.removeprefix(self._prefix)):
            for each in (*event.new_parameters, *event.changed_parameters):
                if each.name in settings.declared:
                    settings.values[each.name] = _value(each.value)

    def _client(self, node: str, service: str) -> Any:
        if (node, service) not in self._clients:
            name = f"{self._prefix}{node}/{service}"
            self._clients[node, service] = self._node.create_client(SERVICES[service], name)
        return self._clients[node, service]

    def _call(
        self,
        node: str,
        service: str,
        then: Callable[[Any], None],
        otherwise: Answer = lambda _: None,
        **fields: object,
    ) -> None:
        client = self._client(node, service)
        future = client.call_async(SERVICES[service].Request(**fields))
        self._calls.append(_Call(client, future, self._snapshot.t + PATIENCE, then, otherwise))


def _value(message: Any) -> Value:
    value: Value | list[float] = plain(parameter_value_to_python(message))
    return tuple(value) if isinstance(value, list) else value
