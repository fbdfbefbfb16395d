"""ROS 2 parameter files, read strictly: ROS itself ignores a misspelt key."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.params import declarations, updated
from icu_gaze.config.resources import find, share
from icu_gaze.config.yaml_text import ros_documents
from icu_gaze.core.errors import InputError, located, unknown, warn_once
from icu_gaze.core.system.limits import read_file

Sections = dict[str, dict[str, object]]
"""Values by dotted name, under each node name or wildcard."""

PARAMETERS = "ros__parameters"
TYPO = 0.8  # a name this like one of ours is a slip, not another package's
SHARED_TYPO = 0.92  # the same, in a section that other packages read too


def belongs_to_ros(name: str) -> bool:
    return name in ("use_sim_time", "start_type_description_service") or name.startswith("qos_over")


def load(path: str | Path | None, node: str) -> Any:
    """The parameters of one of our nodes under a file, which may be a bundled one's bare name."""
    return updated(default_params(node), {} if path is None else given(path, node))


def given(path: str | Path, node: str) -> dict[str, object]:
    """Only the values that the file names for that node."""
    file = locate(path)
    check(file)
    with located(file):
        defaults, sections = default_params(node), read(file)
        changes = _ours(select(sections, _only_one(sections, node), declarations(defaults)))
        updated(defaults, changes)
    for pattern, section in sections.items():
        name, grouped = pattern.rpartition("/")[2], {each for each in section if "." in each}
        ours = section.keys() if node in name.lower() else grouped
        if name not in NODES and "*" not in name and ours and ours <= declarations(defaults).keys():
            warn_once(f"{file}: ignoring {pattern}, which holds parameters of {node}")
    return changes


def _only_one(sections: Sections, node: str) -> str:
    """The node's full name. Without ROS there is one robot, in whichever namespace the file has."""
    named = [each for each in sections if each.endswith(f"/{node}") and "*" not in each]
    if len(named) > 1 and f"/{node}" not in named:
        raise InputError(f"it is for several robots, {' and '.join(named)}: keep one")
    return named[0] if len(named) == 1 else f"/{node}"


def locate(name: str | Path) -> Path:
    """A file's path, or the bare name of a bundled file or persona."""
    persona = share() / "config" / "personas" / f"{name}.yaml"
    return persona if persona.is_file() else find("parameter file", name, "config")


def check(path: Path) -> None:
    """Check what a file holds for all our nodes, in any namespace."""
    with located(path):
        for pattern, section in read(path).items():
            name = pattern.rpartition("/")[2]
            with located(pattern):
                if name in NODES:
                    updated(default_params(name), _ours(section))
                elif "*" in name:
                    _check_wildcard(path, section)
                elif get_close_matches(name, NODES, cutoff=TYPO) and not _extends_ours(name):
                    raise unknown("node", name, NODES)
                elif node := _meant_for(name, _ours(section)):
                    raise InputError(f"it holds parameters of {node}, so write that name")


def select(sections: Sections, full_name: str, declared: Mapping[str, object]) -> dict[str, object]:
    """A node's values. Under a wildcard, those that it does not declare are other nodes'."""
    selected: dict[str, object] = {}
    for pattern, section in sections.items():
        if matches(pattern, full_name):
            shared = "*" in pattern.rpartition("/")[2]
            selected |= {k: v for k, v in section.items() if k in declared or not shared}
    return selected


def matches(pattern: str, full_name: str) -> bool:
    tokens = {"**": r"(/\w+)*", "*": r"/\w+"}
    parts = (tokens.get(part, "/" + re.escape(part)) for part in pattern.strip("/").split("/"))
    return re.fullmatch("".join(parts), full_name) is not None


def read(path: Path) -> Sections:
    sections: Sections = {}
    for document in ros_documents(read_file(path)) or [None]:
        if document is None and sections:
            raise InputError("ROS cannot read a '---' with nothing after it: remove that line")
        for pattern, section in _sections(document, ""):
            sections.setdefault(pattern, {}).update(_flatten(section, ""))
    return sections


def _sections(data: object, pattern: str) -> Iterator[tuple[str, object]]:
    """Namespaces may be nested keys, as well as parts of one key."""
    if not isinstance(data, dict):
        raise InputError(f"expected a node's name, then '{PARAMETERS}:', then its parameters")
    for key, inner in data.items():
        if key == PARAMETERS and pattern:
            yield pattern, inner
        elif key != PARAMETERS and get_close_matches(str(key), [PARAMETERS], cutoff=TYPO):
            raise unknown("key", key, [PARAMETERS])
        else:
            yield from _sections(inner, f"{pattern}/{str(key).strip('/')}")


def _flatten(data: object, prefix: str) -> Iterator[tuple[str, object]]:
    if isinstance(data, dict):
        for key, inner in data.items():
            yield from _flatten(inner, f"{prefix}.{key}" if prefix else str(key))
    elif data is None and prefix:
        raise InputError(f"{prefix} has no value, and nothing under it")
    elif prefix:
        yield prefix, data
    else:
        raise InputError(f"'{PARAMETERS}' must hold 'name: value' pairs")


def _ours(section: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in section.items() if not belongs_to_ros(name)}


def _extends_ours(name: str) -> bool:
    """Such as `camera2`, or `robot_state_publisher`."""
    return any(node in name and name != f"{node}s" for node in NODES)


def _meant_for(name: str, section: Mapping[str, object]) -> str | None:
    """Our node of which this is a short name, such as `evaluator`, if the parameters fit too.

    A longer name, such as `left_camera`, is rather one of our nodes that was renamed.
    """
    spaced = re.sub("([a-z])([A-Z])", r"\1 \2", name).lower()
    words = set(re.findall("[a-z]+", spaced)) - {"icu", "node"}
    if not (words and section) or _extends_ours(name):
        return None
    for node in NODES:
        if words <= set(node.split("_")):
            ours = section.keys() & declarations(default_params(node))
            if ours == section.keys() or any("." in each for each in ours):
                return node
    return None


def _check_wildcard(path: Path, section: Mapping[str, object]) -> None:
    """Every node reads this section, so only a name in one of our groups is surely meant for us.

    A plain name such as `port` may be a driver's too. Each node that runs checks its own.
    """
    unclaimed, known = _ours(section), ["use_sim_time"]
    for node in NODES:
        if not unclaimed:
            return
        params = default_params(node)
        declared = declarations(params)
        claimed = {name: unclaimed.pop(name) for name in declared if name in unclaimed}
        updated(params, {name: value for name, value in claimed.items() if "." in name})
        known += declared
    for name in unclaimed:
        if "." in name and get_close_matches(name, known, cutoff=SHARED_TYPO):
            raise unknown("parameter", name, known)
        if get_close_matches(name, known, cutoff=TYPO):
            warn_once(f"{path}: ignoring {unknown('parameter', name, known)}")
