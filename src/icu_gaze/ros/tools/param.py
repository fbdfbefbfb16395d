"""Another node's parameters, through the standard parameter services."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import rclpy
from rcl_interfaces import srv
from rclpy.parameter import Parameter, parameter_value_to_python

from icu_gaze.config.catalog import declarations_of
from icu_gaze.config.param_files import belongs_to_ros
from icu_gaze.core.errors import InputError, unknown
from icu_gaze.ros.runtime.descriptors import plain, to_parameter
from icu_gaze.ros.tools.probe import full_name, tool_node

PATIENCE = 8.0  # seconds, for discovery and again for an answer
RETRY = 0.25  # seconds before the second request; each later one waits that much longer


class RemoteParams:
    def __init__(self, node: Any, name: str) -> None:
        self._node = node
        self.name = "/" + name.strip("/")

    def names(self) -> list[str]:
        return sorted(self._call(srv.ListParameters, "list_parameters").result.names)

    def tiers(self) -> tuple[list[str], list[str]]:
        """The names of the parameters that are commonly tuned, and of the rest."""
        names = self.names()
        own = [name for name in names if not belongs_to_ros(name)]
        declared = declarations_of(self.name.rpartition("/")[2], own)
        common = [name for name in names if name in declared and declared[name].common]
        return common, [name for name in names if name not in common]

    def get(self, names: list[str]) -> dict[str, Any]:
        known = self.names()
        for name in names:
            if name not in known:
                raise unknown("parameter", name, known)
        answer = self._call(srv.GetParameters, "get_parameters", names=names)
        values = (plain(parameter_value_to_python(value)) for value in answer.values)
        return dict(zip(names, values, strict=True))

    def describe(self, name: str) -> tuple[str, str, bool]:
        """What it does, what it takes, and whether it is set at start only."""
        (about,) = self._call(
            srv.DescribeParameters, "describe_parameters", names=[name]
        ).descriptors
        return about.description, about.additional_constraints, about.read_only

    def set(self, changes: Mapping[str, object]) -> None:
        """All of the changes or, with an `InputError`, none."""
        service, parameters = srv.SetParametersAtomically, parameter_messages(changes)
        result = self._call(service, "set_parameters_atomically", parameters=parameters).result
        if not result.successful:
            raise InputError(result.reason)

    def _call(self, service: Any, name: str, **fields: object) -> Any:
        try:
            client = self._node.create_client(service, f"{self.name}/{name}")
        except ValueError:
            raise InputError(f"'{self.name}' is not a node's name") from None
        if not client.wait_for_service(PATIENCE):
            found = self._node.get_node_names_and_namespaces()
            running = [full_name(n, space) for n, space in found if not n.startswith("_")]
            if not running:
                raise InputError(f"no node '{self.name}' is running, nor any other")
            raise unknown("node", self.name, running)
        # An answer is lost if the node has not yet discovered us in turn, so ask again.
        deadline, asked = time.monotonic() + PATIENCE, []
        while time.monotonic() < deadline:
            asked.append(client.call_async(service.Request(**fields)))
            again = time.monotonic() + RETRY * len(asked)
            while (left := again - time.monotonic()) > 0:
                rclpy.spin_once(self._node, timeout_sec=left)
                for future in asked:
                    if future.done():
                        return future.result()
        raise InputError(f"{self.name} does not answer")


@contextmanager
def remote_params(name: str) -> Iterator[RemoteParams]:
    with tool_node("_icu_param") as node:
        yield RemoteParams(node, name)


def parameter_messages(changes: Mapping[str, object]) -> list[Any]:
    return [_typed(name, value).to_parameter_msg() for name, value in changes.items()]


def _typed(name: str, value: Any) -> Parameter:
    if isinstance(value, list) and all(type(item) in (int, float) for item in value):
        value = tuple(map(float, value))
    elif type(value) is int and abs(value) >= 2**63:
        value = float(value)
    try:
        return to_parameter(name, value)
    except (TypeError, ValueError):
        raise InputError(f"{name} cannot be {value!r}: ROS has no such type") from None
