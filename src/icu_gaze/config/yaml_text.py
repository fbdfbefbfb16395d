"""YAML's text, to values and back: YAML 1.2 for our own files, and ROS's dialect for parameters."""

import gc
import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import yaml
import yamlcore

from icu_gaze.core.errors import InputError, warn_once
from icu_gaze.core.system.limits import DEEPEST_NESTING, MOST_VALUES, at_most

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


class _Loader(yaml.composer.Composer, yamlcore.CCoreLoader):  # type: ignore[misc]
    """libyaml parses, but Python composes, so that the limits hold while a file is being read."""

    flatten_mapping = yaml.SafeLoader.flatten_mapping

    def __init__(self, text: str, most: Mapping[str, int]) -> None:
        yamlcore.CCoreLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)
        self._most, self._top_key = most, ""
        self._depth = self._values = 0
        self._extents: dict[yaml.Node, int] = {}
        self.resolve = cache(super().resolve)

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        """An alias counts as all that it stands for: a few lines can mean a billion values."""
        event, before = self.peek_event(), self._values
        is_alias = isinstance(event, yaml.AliasEvent)
        self._depth += 1
        try:
            at_most(DEEPEST_NESTING, self._depth, "levels of nesting")
            if self._depth == 2 and isinstance(index, yaml.ScalarNode):
                self._top_key = index.value
            elif self._depth == 3 and isinstance(index, int) and self._top_key in self._most:
                at_most(self._most[self._top_key], index + 1, self._top_key)
            if isinstance(event, yaml.ScalarEvent) and not (event.style or event.value.isascii()):
                _refuse_odd_space(STRAY_SPACE.search(event.value))
        except InputError as error:
            raise InputError(f"line {event.start_mark.line + 1}: {error}") from None
        node = super().compose_node(parent, index)
        assert node is not None
        self._depth -= 1
        if is_alias and node not in self._extents:
            raise InputError(f"line {node.start_mark.line + 1}: an anchor contains itself")
        self._values += self._extents[node] if is_alias else 1
        if event.anchor:
            self._extents.setdefault(node, self._values - before)
        at_most(MOST_VALUES, self._values, "values")
        return node

    def compose_mapping_node(self, anchor: Any) -> Any:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    line = key.start_mark.line + 1
                    raise InputError(f"line {line}: '{key.value}' is given twice")
                seen.add(key.value)
                key.tag = f"{TAG}merge" if key.value == "<<" else f"{TAG}str"
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        self.flatten_mapping(node)
        return yaml.BaseLoader.construct_mapping(self, node, deep)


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


def _documents(source: str | bytes, kind: type[_Loader], most: Mapping[str, int]) -> list[Any]:
    collecting = gc.isenabled()
    gc.disable()  # it would walk a large file's nodes again and again, and find nothing to free
    try:
        text = source if isinstance(source, str) else source.decode(json.detect_encoding(source))
        if kind is _Loader:  # JSON escapes an emoji in two halves, which libyaml and so ROS refuse
            text = ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
        return list(yaml.load_all(text, lambda text: kind(text, most)))  # type: ignore[arg-type]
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
    except (ValueError, LookupError, OverflowError) as error:  # a tag that does not fit its value
        raise InputError(f"not valid YAML: {error}") from None
    finally:
        if collecting:
            gc.enable()


def _refuse_odd_space(found: re.Match[str] | None, line: int = 0) -> None:
    if found:
        space = found[found.lastindex or 0]
        name = unicodedata.name(space).lower().replace("no-break", "non-breaking")
        place = f"line {line}: " if line else ""
        raise InputError(f"{place}a {name} (U+{ord(space):04X}) is no space to YAML: retype it")
