"""A researcher's own class, named in a parameter as `module:Class`."""

import ast
import hashlib
import inspect
import re
import traceback
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.system.json_values import checked

T = TypeVar("T")

PLUGIN_PARAMETERS = (
    "task.plugin",
    "sources",
    "idle.policy",
    "rules",
    "policy",
    "models",
    "detector",
)


def load_class(parameter: str, name: str, method: str) -> Any:
    """The class, which must have that method."""
    module, colon, attribute = name.partition(":")
    if not (module and colon):
        raise InputError(f"{parameter} must name a class as module:Class, not '{name}'")
    try:
        found = getattr(import_module(module), attribute)
    except Exception as error:  # importing runs the user's code, which may raise anything
        cure = "; is it on PYTHONPATH?" * isinstance(error, ModuleNotFoundError)
        raise InputError(f"{parameter}: cannot load '{name}': {error}{cure}") from None
    if not callable(getattr(found, method, None)):
        raise InputError(f"{parameter}: '{name}' has no method '{method}'")
    return found


def code_digests(settings: Mapping[str, Mapping[str, object]]) -> dict[str, str]:
    """For each plugin that these nodes' parameters name, what tells whether it has been edited."""
    named = (str(own.get(name, "")) for own in settings.values() for name in PLUGIN_PARAMETERS)
    modules = set(re.findall(r"([\w.]+):\w", " ".join(named)))
    return {name: _code_digest(name) for name in modules if not name.startswith("icu_gaze.")}


def _code_digest(module: str) -> str:
    """Of its file and the ones beside it that it imports, without comments and layout."""
    digest = hashlib.sha256()
    with suppress(ImportError, OSError, SyntaxError, ValueError):  # loading it will say why
        files = [Path(spec.origin)] if (spec := find_spec(module)) and spec.origin else []
        for file in files:
            code = ast.unparse(ast.parse(file.read_bytes()))
            digest.update(code.encode())
            words = re.findall(r"\w+", " ".join(re.findall(r".*\bimport .*", code)))
            files += [
                f for f in sorted(file.parent.glob("*.py")) if f.stem in words and f not in files
            ]
    return digest.hexdigest()


class Plugins:
    """A stage's instances of such classes. It notes their faults, which the head outlives."""

    def __init__(self) -> None:
        self.faults: dict[tuple[str, str], str] = {}
        """What each method of each class did wrong when it was last called."""
        self._made: dict[str, Any] = {}

    def create(self, parameter: str, name: str, method: str) -> Any:
        if name not in self._made:
            plugin = load_class(parameter, name, method)
            try:
                self._made[name] = plugin()
            except Exception as error:
                raise InputError(f"{parameter}: cannot create '{name}': {error!r}") from None
        return self._made[name]

    def ask(
        self, name: str, method: str, kind: type[T], *arguments: object, strict: bool = True
    ) -> tuple[T, ...]:
        """The values that a method gives, one or several. `strict` checks each of their fields."""
        self.faults.pop((name, method), None)
        try:
            answer = getattr(self._made[name], method)(*arguments)
            several = isinstance(answer, Iterable) and not isinstance(answer, Vec3 | str)
            found = tuple(answer) if several else (answer,) if answer else ()
            for each in found:
                if not isinstance(each, kind):
                    raise InputError(f"it must give {kind.__name__} values, not {each!r:.80}")
            return tuple(map(checked, found)) if strict else found
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            home = Path(inspect.getfile(type(self._made[name]))).parent
            places = [
                f" at {f.filename}:{f.lineno}" for f in frames if home in Path(f.filename).parents
            ]
            cause = error if isinstance(error, InputError) else repr(error)
            self.faults[name, method] = f"{name}: {cause}{''.join(places[-1:])}"
            return ()
