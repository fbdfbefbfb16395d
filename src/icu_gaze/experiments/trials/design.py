"""A study file: its conditions, and the trials that a participant goes through."""

import math
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from icu_gaze.config import param_files
from icu_gaze.config.catalog import NODES, STAGES, default_params
from icu_gaze.config.params import updated
from icu_gaze.config.plugins import load_class
from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import between, checked_file, read_yaml
from icu_gaze.core.errors import InputError, located, not_among, shown
from icu_gaze.core.privacy import redacted
from icu_gaze.core.system.limits import at_most
from icu_gaze.experiments.trials.orders import balanced_orders

Settings = dict[str, dict[str, object]]
"""Parameters by node, and then by dotted name."""

MOST_CONDITIONS, MOST_TRIALS = 24, 200
LONGEST_NAME = 40
LONGEST_TRIAL = 86400  # seconds
OURS = ("params", "record", "logs")
"""The launch arguments that the study gives by itself."""
WIRING = re.compile("view.*|.*_port|namespace|narrate|force")
DEVICES = ("source", "camera", "servos")
"""Another may stand in for each, but not none."""


@dataclass(frozen=True, kw_only=True)
class _Shared:
    """What a trial takes from the top of the file, unless it has its own."""

    launch: str | None = None
    arguments: Any = None
    params: str | None = None
    duration: Annotated[float, between(0, LONGEST_TRIAL)] | None = None


@dataclass(frozen=True)
class _Condition:
    name: str
    params: str = ""
    policy: str = ""


@dataclass(frozen=True)
class _Task(_Shared):
    name: str
    conditions: tuple[str, ...] | None = None
    instructions: str = ""


@dataclass(frozen=True)
class _File(_Shared):
    conditions: tuple[_Condition, ...] = ()
    trials: tuple[_Task, ...] = ()


@dataclass(frozen=True)
class Trial:
    """One launch of one task under one condition."""

    name: str
    condition: str
    launch: str
    arguments: dict[str, str]
    settings: Settings
    duration: float
    """0 if it lasts until the task or the experimenter ends it."""
    instructions: str

    def __str__(self) -> str:
        return f"{self.name} ({self.condition})"


@dataclass(frozen=True)
class Design:
    """A study's blocks. Each is one task under each of its conditions."""

    blocks: tuple[tuple[Trial, ...], ...]

    @property
    def orders(self) -> int:
        """How many participants make a balanced set."""
        return math.lcm(*(len(balanced_orders(len(block))) for block in self.blocks))

    def schedule(self, order: int) -> list[Trial]:
        """Orders are counted from 1."""
        trials: list[Trial] = []
        for block in self.blocks:
            rows = balanced_orders(len(block))
            trials += (block[index] for index in rows[(order - 1) % len(rows)])
        return trials


def setup_of(trial: Mapping[str, Any]) -> dict[str, str]:
    """What a resume must keep of a trial's launch, as a user would write it. Files may move."""

    def plain(value: str) -> str:
        return Path(value).name if Path(value).is_absolute() else value

    setup = {
        f"{name}:=": f"{name}:={'...' if name in DEVICES else plain(redacted(value))}"
        for name, value in trial.get("arguments", {}).items()
        if not WIRING.fullmatch(name)
    }
    setup["launch"] = f"the launch {plain(trial.get('launch', ''))}"
    if duration := trial.get("duration"):
        setup["duration"] = f"a duration of {duration:g} s"
    return setup


def checked_name(what: str, name: str) -> str:
    """It becomes part of a folder's name."""
    name = unicodedata.normalize("NFC", name.strip())
    if not re.fullmatch(r"\w[\w-]*", name) or len(name) > LONGEST_NAME:
        rule = f"up to {LONGEST_NAME} letters, digits, _ and -"
        raise InputError(f"{what} must be {rule}, not {shown(name)}")
    return name


def load_design(path: Path, arguments: Mapping[str, str]) -> Design:
    """These launch `arguments` win over the file's."""
    with located(path):
        data, folder = read_yaml(path), path.resolve().parent
        if not isinstance(data, dict):
            raise InputError("a study file holds 'conditions:' and 'trials:'")
        file = checked_file(data, _File)
        conditions = _conditions(file.conditions, folder)
        at_most(MOST_TRIALS, len(file.trials), "trials")
        if not file.trials:
            raise InputError("trials is missing: list at least one")
        common, blocks = _arguments(file.arguments, folder), []
        for index, task in enumerate(file.trials):
            with located(f"trials[{index}]"):
                given = common | _arguments(task.arguments, folder) | dict(arguments)
            inherited = {k: getattr(file, k) for k in vars(_Shared()) if getattr(task, k) is None}
            task = replace(task, **inherited)
            if task.launch is None:
                raise InputError(f"trials[{index}].launch is missing")
            blocks.append(_block(task, task.launch, conditions, given, folder))
        at_most(MOST_TRIALS, sum(map(len, blocks)), "trials")
    return Design(tuple(blocks))


def _conditions(entries: tuple[_Condition, ...], folder: Path) -> dict[str, Settings]:
    at_most(MOST_CONDITIONS, len(entries), "conditions")
    conditions: dict[str, Settings] = {}
    for entry in entries:
        name = checked_name("a condition's name", entry.name)
        if name.casefold() in map(str.casefold, conditions):
            raise InputError(f"two conditions are named '{name}'")
        with located(f"condition {name}"):
            conditions[name] = _settings(entry.params, folder)
            if policy := entry.policy:
                load_class("policy", policy, "choose")
                conditions[name].setdefault("selective_attention", {})["policy"] = policy
    if not conditions:
        raise InputError("conditions is missing: list at least one")
    return conditions


def _block(
    task: _Task,
    launch: str,
    conditions: Mapping[str, Settings],
    arguments: dict[str, str],
    folder: Path,
) -> tuple[Trial, ...]:
    name, duration = checked_name("a trial's name", task.name), task.duration or 0.0
    chosen = tuple(conditions) if task.conditions is None else task.conditions
    with located(f"trial {name}"):
        if not chosen or len(set(chosen)) < len(chosen):
            raise InputError("conditions must name at least one, and each only once")
        for argument in arguments.keys() & OURS:
            raise InputError(f"the study sets {argument}:= by itself, so leave that out")
        launch = _beside(folder, launch)
        find("launch file", launch, "launch", ".launch.xml")
        base, trials = _settings(task.params, folder), []
        for condition in chosen:
            if condition not in conditions:
                raise not_among("condition", condition, conditions)
            own = conditions[condition]
            settings = {node: base.get(node, {}) | own.get(node, {}) for node in base | own}
            for node in settings.keys() & STAGES:
                updated(default_params(node), settings[node])
            trials.append(
                Trial(name, condition, launch, arguments, settings, duration, task.instructions)
            )
    return tuple(trials)


def _arguments(data: object, folder: Path) -> dict[str, str]:
    if data is None:
        return {}
    if not isinstance(data, dict) or any(isinstance(v, dict | list | None) for v in data.values()):
        raise InputError("arguments must hold 'name: value' pairs, such as {scene: gaze}")
    return {
        str(name): str(value).lower() if isinstance(value, bool) else _beside(folder, str(value))
        for name, value in data.items()
    }


def _settings(name: str | None, folder: Path) -> Settings:
    if not name:
        return {}
    file = param_files.locate(_beside(folder, name))
    param_files.check(file)
    named = {pattern.rpartition("/")[2] for pattern in param_files.read(file)}
    nodes = [node for node in NODES if node in named or any("*" in each for each in named)]
    return {node: values for node in nodes if (values := param_files.given(file, node))}


def _beside(folder: Path, name: str) -> str:
    """A file's name is relative to the study file."""
    with suppress(OSError):  # such as text that is too long for a name
        if (folder / name).is_file():
            return str(folder / name)
    return name
