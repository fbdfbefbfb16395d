"""YAML's text, to values and back: YAML 1.2 for our own files, and ROS's dialect for parameters."""

import json
import re
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

import yaml
import yamlcore

from icu_gaze.core.errors import InputError, located, warn_once
from icu_gaze.core.system.limits import DEEPEST_NESTING, MOST_VALUES, at_most, decoded

TAG = "tag:yaml.org,2002:"
ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u3000]"
STRAY_SPACE = re.compile(f"(?:^-?|:) *({ODD_SPACE})|({ODD_SPACE})$")
ESCAPED_PAIR = re.compile(r"(?i)(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}")


class _AsTyped:
    """A number that remembers its spelling, since it may turn out to be an id."""

    typed: str

    def __repr__(self) -> str:
        return self.typed


class _Int(_AsTyped, int):
    pass


class _Float(_AsTyped, float):
    pass


class _Loader(yamlcore.CCoreLoader):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        """Every key is text, and is given once. `<<` merges other mappings in."""
        members: dict[str, Any] = {}
        for key, value in node.value:
            if (name := self.construct_scalar(key)) in members:
                raise InputError(f"line {key.start_mark.line + 1}: '{name}' is given twice")
            members[name] = self.construct_object(value, deep=True)
        merged = members.pop("<<", [])
        return dict(ChainMap(members, *(merged if isinstance(merged, list) else [merged])))


class _Dumper(yamlcore.CoreDumper):  # type: ignore[misc]
    pass


def _keep_spelling(name: str, kind: Any) -> None:
    plain = _Loader.yaml_constructors[TAG + name]

    def construct(loader: _Loader, node: yaml.ScalarNode) -> object:
        if repr(number := plain(loader, node)) != node.value:
            number = kind(number)
            number.typed = node.value
        return number

    _Loader.add_constructor(TAG + name, construct)
    _Dumper.add_representer(kind, lambda dumper, n: dumper.represent_scalar(TAG + name, n.typed))


_keep_spelling("int", _Int)
_keep_spelling("float", _Float)


class _RosLoader(_Loader):
    yaml_implicit_resolvers: Any = {}  # noqa: RUF012


class _RosDumper(yaml.SafeDumper):
    """Quotes any text that ROS's C parser, or the Python of its tools, would take otherwise."""


def _ros_integer(text: str) -> int:
    if not re.fullmatch(r"[-+]?0[0-7]+", text):
        return int(text, 0)
    if int(text, 8) != int(text):
        warn_once(f"ROS reads {text} as octal, which is {int(text, 8)}")
    return int(text, 8)


def _ros_float(text: str) -> float:
    return (
        float.fromhex(text) if "x" in text.lower() else float(re.sub(r"(?i)\.(?=[in])", "", text))
    )


# rcl tries its own words for true and false, and then C's strtol and strtod.
_ROS_SCALARS: dict[str, tuple[str, Callable[[str], object]]] = {
    "bool": (
        "[YyNn]|[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF",
        lambda text: text.lower() in ("y", "yes", "true", "on"),
    ),
    "int": ("[-+]?(0[xX][0-9a-fA-F]+|0[0-7]*|[1-9][0-9]*)", _ros_integer),
    "float": (
        r"(?i:[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|0x[\da-f]+\.?[\da-f]*(p[-+]?\d+)?))"
        r"|(?i:[-+]?(inf|infinity|nan))|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
        _ros_float,
    ),
    "null": ("", lambda text: None),
}
for _name, (_pattern, _read) in _ROS_SCALARS.items():
    for _dialect in (_RosLoader, _RosDumper):
        _dialect.add_implicit_resolver(TAG + _name, re.compile(f"({_pattern})$", re.ASCII), None)
    _RosLoader.add_constructor(TAG + _name, lambda _, node, read=_read: read(node.value))


def parse_yaml(source: str | bytes, most: Mapping[str, int] | None = None) -> Any:
    """YAML 1.2, with every key as text. `most` limits the lists under keys at the top."""
    found = [each for each in _documents(source, _Loader, most or {}) if each is not None]
    if len(found) > 1:
        raise InputError(f"'---' divides it into {len(found)} documents, where one is expected")
    return found[0] if found else None


def ros_documents(source: str | bytes) -> list[Any]:
    return _documents(source, _RosLoader, {})


def ros_value(text: str) -> Any:
    """A parameter's value, as someone types it for ROS. None if there is none."""
    return next(iter(ros_documents(text)), None)


def yaml_text(data: object, **options: Any) -> str:
    """What `parse_yaml` gave, in its order and spelling."""
    return str(yaml.dump(data, Dumper=_Dumper, sort_keys=False, **options))


def ros_text(data: object, **options: Any) -> str:
    return str(yaml.dump(data, Dumper=_RosDumper, allow_unicode=True, **options))


def _documents(source: str | bytes, loader: type[_Loader], most: Mapping[str, int]) -> list[Any]:
    text = source if isinstance(source, str) else decoded(source)
    if loader is _Loader:  # JSON escapes an emoji in two halves, which libyaml and so ROS refuse
        text = ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    try:
        _check_events(text, most)
        return list(yaml.load_all(text, loader))
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):  # libyaml looks ahead, and may meet its own limit first
            at_most(DEEPEST_NESTING, DEEPEST_NESTING + 1, "levels of nesting")
        mark, lines = error.problem_mark, text.splitlines()
        line, column = (mark.line + 1, mark.column) if mark else (1, 0)
        for number, each in enumerate(lines[:line], 1):
            _refuse_odd_space(re.search(f"({ODD_SPACE})", each.partition("#")[0]), number)
        found = "".join(lines[line - 1 : line])[column : column + 1]
        problem = str(error.problem).replace("character that", f"character {found!r}, which")
        raise InputError(f"line {line}: not valid YAML: {problem}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("not text in UTF-8 or UTF-16") from None
    except (ValueError, TypeError, LookupError, OverflowError) as error:  # a misused tag or merge
        raise InputError(f"not valid YAML: {error}") from None


def _check_events(text: str, most: Mapping[str, int]) -> None:
    """Before anything is built. An alias counts in full: a few lines can mean a billion values."""
    values, sizes = 0, dict[str | None, int]()
    unclosed: list[tuple[str | None, int]] = []  # each collection's anchor, and `values` before it
    top_key, entries = "", 0
    for event in yaml.parse(text, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if len(unclosed) == 1 and isinstance(event, yaml.ScalarEvent):
            top_key, entries = event.value, 0
        elif len(unclosed) == 2 and top_key in most and isinstance(event, yaml.NodeEvent):
            with located(f"line {line}"):
                at_most(most[top_key], entries := entries + 1, top_key)
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
            values += 1
            at_most(DEEPEST_NESTING, len(unclosed), "levels of nesting")
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor in dict(unclosed):
                raise InputError(f"line {line}: an anchor contains itself")
            values += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            values += 1
            _refuse_odd_space(None if event.style else STRAY_SPACE.search(event.value), line)
        at_most(MOST_VALUES, values, "values")


def _refuse_odd_space(found: re.Match[str] | None, line: int) -> None:
    if found:
        space = found[found.lastindex or 0]
        name = unicodedata.name(space).lower().replace("no-break", "non-breaking")
        raise InputError(
            f"line {line}: a {name} (U+{ord(space):04X}) is no space to YAML: retype it"
        )
