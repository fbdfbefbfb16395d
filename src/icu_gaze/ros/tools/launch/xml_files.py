"""Reads a launch file into the nodes to start. Whatever it does not know, it refuses by name."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from icu_gaze.config.catalog import NODES
from icu_gaze.config.yaml_text import ros_value
from icu_gaze.core.errors import InputError, located, unknown
from icu_gaze.ros.tools.launch.simulated import SIMULATED
from icu_gaze.ros.tools.launch.substitutions import substitute

ACTIONS = (
    "arg",
    "let",
    "group",
    "include",
    "push_ros_namespace",
    "set_env",
    "set_remap",
    "set_parameter",
    "set_parameters_from_file",
    "node",
)
ATTRIBUTES = {
    "arg": {"name", "default", "description", "value"},
    "choice": {"value"},
    "let": {"name", "value"},
    "group": set(),
    "include": {"file"},
    "push_ros_namespace": {"namespace"},
    "set_env": {"name", "value"},
    "set_remap": {"from", "to"},
    "set_parameters_from_file": {"filename"},
    "set_parameter": {"name", "value"},
    "node": {"pkg", "exec", "name", "namespace", "output", "respawn"},
    "param": {"name", "value", "type", "from"},
    "remap": {"from", "to"},
}
TYPO = 0.7  # an unknown argument this like a declared one is a slip
DEEPEST = 20  # includes; deeper is a file that includes itself


@dataclass(frozen=True)
class Launched:
    """One node that a launch file starts."""

    executable: str
    name: str
    namespace: str
    params: tuple[Path | dict[str, object], ...]
    """Later ones win."""
    remaps: tuple[tuple[str, str], ...]
    shared_params: Mapping[str, object]
    """Given to every node in a scope, whether it declares them or not."""
    environment: Mapping[str, str]
    respawn: bool


@dataclass
class _Scope:
    variables: dict[str, str]
    namespace: str = ""
    remaps: tuple[tuple[str, str], ...] = ()
    files: tuple[Path, ...] = ()
    params: dict[str, object] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)


def read_launch_file(file: Path, arguments: Mapping[str, str]) -> list[Launched]:
    reader = _LaunchReader()
    reader.include(file, _Scope(dict(arguments)))
    for name in arguments.keys() - reader.declared:
        error = unknown("launch argument", name, reader.declared)
        if get_close_matches(name, reader.declared, cutoff=TYPO):
            raise error
        logging.warning("ignoring %s", error)
    has_simulator = any(node.executable == "simulator" for node in reader.nodes)
    if has_simulator and not _is_true(arguments.get("force", "false"), "force"):
        # A user's own file may not set it.
        return [replace(n, environment={**n.environment, SIMULATED: "1"}) for n in reader.nodes]
    return reader.nodes


class _LaunchReader:
    def __init__(self) -> None:
        self.nodes: list[Launched] = []
        self.declared = {"force"}
        self._files: list[Path] = []

    def include(self, file: Path, scope: _Scope) -> None:
        if len(self._files) > DEEPEST:
            raise InputError("includes itself")
        with located(file.name):
            try:
                root = ElementTree.parse(file).getroot()
            except OSError as error:
                raise InputError(error.strerror) from None
            except ElementTree.ParseError as error:
                raise InputError(f"not valid XML: {error}") from None
            if root.tag != "launch":
                raise InputError(f"must begin with <launch>, not <{root.tag}>")
            self._files.append(file.resolve())
            self._perform(root, scope)
            self._files.pop()

    def _perform(self, parent: Element, scope: _Scope) -> None:
        for element in self._children(parent, ACTIONS):
            if not self._applies(element, scope):
                continue
            given = self._attributes(element, scope)
            match element.tag:
                case "arg":
                    self._declare(element, given, scope)
                case "let":
                    scope.variables[given["name"]] = given["value"]
                case "group":
                    inner = replace(scope, variables={**scope.variables}, params={**scope.params})
                    self._perform(element, inner)
                case "include":
                    for argument in self._children(element, ("arg",)):
                        passed = self._attributes(argument, scope)
                        scope.variables[passed["name"]] = passed["value"]
                    self.include(Path(given["file"]), scope)
                case "push_ros_namespace":
                    scope.namespace = _nested(scope.namespace, given["namespace"])
                case "set_env":
                    scope.environment = {**scope.environment, given["name"]: given["value"]}
                case "set_remap":
                    scope.remaps += ((given["from"], given["to"]),)
                case "set_parameter":
                    scope.params[given["name"]] = ros_value(given["value"])
                case "set_parameters_from_file":
                    scope.files += (Path(given["filename"]),)
                case "node":
                    self.nodes.append(self._node(element, given, scope))

    def _declare(self, element: Element, given: Mapping[str, str], scope: _Scope) -> None:
        name = given["name"]
        self.declared.add(name)
        if name not in scope.variables and "default" not in given:
            raise InputError(f"the argument {name}:= is required")
        value = scope.variables.setdefault(name, given.get("default", ""))
        choices = [choice.get("value", "") for choice in self._children(element, ("choice",))]
        if choices and value not in choices:
            raise InputError(f"{name} must be {' or '.join(choices)}, not '{value}'")

    def _node(self, element: Element, given: Mapping[str, str], scope: _Scope) -> Launched:
        if given["pkg"] != "icu_head":
            raise InputError(f"icu launch cannot start a node of {given['pkg']}: use ros2 launch")
        if given["exec"] not in NODES:
            raise unknown("node", given["exec"], NODES)
        params: list[Path | dict[str, object]] = [*scope.files]
        remaps = scope.remaps
        for child in self._children(element, ("param", "remap")):
            inner = self._attributes(child, scope)
            if child.tag == "remap":
                remaps += ((inner["from"], inner["to"]),)
            elif "from" in inner:
                params.append(Path(inner["from"]).expanduser())
            else:
                text = inner["value"]
                is_text = inner.get("type") == "str" or not text
                params.append({inner["name"]: text if is_text else ros_value(text)})
        namespace = _nested(scope.namespace, given.get("namespace", ""))
        if not re.fullmatch(r"(/[A-Za-z_]\w*)*", namespace, re.ASCII):
            raise InputError(f"a namespace is words of letters, digits and _, not '{namespace}'")
        name = given.get("name", given["exec"])
        respawn = _is_true(given.get("respawn", "false"), "respawn")
        shared = {**scope.params}, scope.environment
        return Launched(given["exec"], name, namespace, tuple(params), remaps, *shared, respawn)

    def _children(self, parent: Element, tags: tuple[str, ...]) -> list[Element]:
        for child in parent:
            if child.tag not in tags:
                raise InputError(f"icu launch does not know <{child.tag}> in <{parent.tag}>")
            known = ATTRIBUTES[child.tag] | ({"if", "unless"} if tags is ACTIONS else set())
            for name in sorted(child.attrib.keys() - known):
                raise InputError(f"icu launch does not know '{name}' in <{child.tag}>")
        return list(parent)

    def _applies(self, element: Element, scope: _Scope) -> bool:
        for name, wanted in (("if", True), ("unless", False)):
            if name in element.attrib:
                word = substitute(element.attrib[name], scope.variables, self._files[-1])
                if _is_true(word, element.attrib[name]) != wanted:
                    return False
        return True

    def _attributes(self, element: Element, scope: _Scope) -> Mapping[str, str]:
        attributes = _Attributes(element.tag)
        for name, text in element.attrib.items():
            attributes[name] = substitute(text, scope.variables, self._files[-1])
        return attributes


class _Attributes(dict[str, str]):
    def __init__(self, tag: str) -> None:
        self._tag = tag

    def __missing__(self, name: str) -> str:
        raise InputError(f"<{self._tag}> needs '{name}'")


def _is_true(word: str, what: str) -> bool:
    if word.lower() not in ("true", "1", "false", "0"):
        raise InputError(f"{what} must be true or false, not '{word}'")
    return word.lower() in ("true", "1")


def _nested(outer: str, inner: str) -> str:
    joined = inner if inner.startswith("/") else f"{outer}/{inner}"
    return joined.rstrip("/")
