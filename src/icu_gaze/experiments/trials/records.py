"""One participant's folder. Nothing in it is ever written over."""

import csv
import json
import os
import stat
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from icu_gaze.config.param_files import PARAMETERS
from icu_gaze.config.plugins import code_digests
from icu_gaze.config.yaml_text import ros_text
from icu_gaze.core.errors import InputError
from icu_gaze.core.privacy import redacted
from icu_gaze.core.system.outputs import replacing
from icu_gaze.core.system.spreadsheets import cell
from icu_gaze.experiments.puzzle.log import length_of, words_in
from icu_gaze.experiments.trials.design import Design, setup_of
from icu_gaze.experiments.trials.orders import choose_order

MARKER, RESULT = "participant.json", "result.json"
GAME_LOGS = "*-[0-9][0-9][0-9].csv"
UNFINISHED = ("interrupted", "launch_failed", "plugin_failed")
"""The outcomes after which a trial is run again."""


class Participant:
    """Someone's order of the trials, and how far they have come."""

    def __init__(self, out: Path, id_: str, design: Design, version: str = "") -> None:
        """It only reads. `version` is this package's, for the results."""
        self.id, self.folder, self.version = id_, out / id_, version
        others = {file.parent.name: _read(file) for file in out.glob(f"*/{MARKER}")}
        for other in others:
            if other != id_ and other.casefold() == id_.casefold():
                raise InputError(f"{out} has a participant {other}: type that, or another id")
        if id_ not in others and self.folder.exists() and any(self.folder.glob("*")):
            raise InputError(f"{self.folder} exists, and is not a participant's: give another id")
        used = [each["order"] for each in others.values()]
        self.order: int = (
            others[id_]["order"] if id_ in others else choose_order(id_, design.orders, used)
        )
        self.trials = dict(enumerate(design.schedule(self.order), 1))
        self.code: dict[str, str] = {}
        """The digests of the study's plugins."""
        for trial in self.trials.values():
            self.code |= code_digests(trial.settings)
        self._check_unchanged(others.get(id_, {}).get("trials"))
        self._check_setups(others.get(id_, {}).get("setups", []))

    def is_done(self, number: int) -> bool:
        return any(self.folder.glob(f"{number:02}-*/{RESULT}"))

    @contextmanager
    def present(self) -> Iterator[None]:
        """Enrols them, and keeps a second command out of their folder."""
        import fcntl  # Windows lacks it, and has no nodes to run a study with

        self.folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"{self.id} is taking part in another terminal") from None
            if not (self.folder / MARKER).exists():
                about = {"participant": self.id, "order": self.order, "trials": self._plan()}
                setups = [{"trial": n, **asdict(trial)} for n, trial in self.trials.items()]
                _write(self.folder / MARKER, about | {"setups": setups})
                _protect(self.folder / MARKER)
            yield
        finally:
            os.close(lock)

    def begin(self, number: int) -> "Attempt":
        trial = self.trials[number]
        name = f"{number:02}-{trial.name}-{trial.condition}"
        folders = (self.folder / (f"{name}.{n}" if n > 1 else name) for n in count(1))
        return Attempt(self, number, next(each for each in folders if not os.path.lexists(each)))

    def _plan(self) -> list[str]:
        return [str(trial) for trial in self.trials.values()]

    def _check_unchanged(self, planned: Sequence[str] | None) -> None:
        """Or one name would stand for two conditions."""
        cure = "restore the study, or give another --out"
        if planned is not None and planned != self._plan():
            raise InputError(f"{self.id} began other trials ({', '.join(planned):.200}): {cure}")
        now: dict[str, list[object]] = {}  # a trial may be listed more than once
        for trial in self.trials.values():
            now.setdefault(str(trial), []).append(redacted(json.loads(json.dumps(trial.settings))))
        for file in sorted(self.folder.parent.glob(f"*/*/{RESULT}")):
            result = _read(file)
            name = f"{result.get('name')} ({result.get('condition')})"
            if name in now and redacted(result.get("settings")) not in now[name]:
                raise InputError(f"{name} had other parameters in {file.parent}: {cure}")
            for module, digest in result.get("code", {}).items():
                if self.code.get(module, digest) != digest:
                    raise InputError(f"{module} has been edited since {file.parent}: {cure}")

    def _check_setups(self, planned: list[dict[str, Any]]) -> None:
        """How their own trials are launched, which each result records too."""
        for before in (*planned, *map(_read, sorted(self.folder.glob(f"*/{RESULT}")))):
            trial = self.trials.get(before.get("trial", 0))
            then, now = setup_of(before), setup_of(asdict(trial) if trial else before)
            for name in sorted(then.keys() | now.keys()):
                if then.get(name) != now.get(name):
                    had, has = (each.get(name, f"no {name}") for each in (then, now))
                    cure = "resume as it began, or give another id"
                    raise InputError(f"{self.id} began with {had}, and now has {has}: {cure}")


class Attempt:
    """One run of one trial, in a new folder."""

    def __init__(self, participant: Participant, number: int, folder: Path) -> None:
        self.trial, self.folder = participant.trials[number], folder
        self._participant, self._number = participant, number
        self._started = time.strftime("%FT%T%z")
        self._changes: dict[str, object] = {}
        self._private: TemporaryDirectory[str] | None = None
        folder.mkdir()

    @property
    def condition(self) -> str:
        """Its name, and whatever has been changed by hand since the trial began."""
        return "".join((self.trial.condition, *(f"+{k}={v}" for k, v in self._changes.items())))

    def write_parameters(self, is_puzzle: bool) -> Path:
        settings = dict(self.trial.settings)
        if is_puzzle:  # a word that they have met would favour the later conditions
            logs = sorted(self._participant.folder.glob(f"*/{GAME_LOGS}"))
            known = " ".join(word for log in logs for word in words_in(log))
            settings["puzzle"] = settings.get("puzzle", {}) | {"single_game": True}
            settings["puzzle"]["known_words"] = known
        sections = {f"/**/{node}": {PARAMETERS: values} for node, values in settings.items()}
        # ROS refuses a file without a parameter.
        sections = sections or {"/**": {PARAMETERS: {"use_sim_time": False}}}
        with replacing(path := self.folder / "params.yaml") as draft:
            draft.write_text(ros_text(redacted(sections)), encoding="utf-8")
        if redacted(sections) != sections:  # the nodes need what the published folder must lack
            self._private = TemporaryDirectory()
            path = Path(self._private.name, path.name)
            path.write_text(ros_text(sections), encoding="utf-8")
        return path

    def note_change(self, name: str, value: object) -> None:
        self._changes[name] = value

    def log(self, t: float, event: str, user: str = "", target: str = "", detail: str = "") -> None:
        row = {"t": round(t, 3), "event": event, "user": user, "target": target, "detail": detail}
        _append(self.folder / "log.csv", self._labels() | row)

    def end(self, outcome: str, seconds: float) -> None:
        if self._private:
            self._private.cleanup()
        self.log(seconds, "end", detail=outcome)
        games = (length_of(log) for log in self.folder.glob(GAME_LOGS))
        seconds = next((each for each in games if each is not None), seconds)
        row = self._labels() | {"started": self._started, "seconds": round(seconds, 1)}
        row |= {"outcome": outcome, "folder": self.folder.name}
        if outcome not in UNFINISHED:
            made = {"version": self._participant.version, "order": self._participant.order}
            made |= asdict(self.trial) | {
                "in_force": self.condition,
                "code": self._participant.code,
            }
            _write(self.folder / RESULT, row | made)
        summary = self._participant.folder / "trials.csv"
        if summary.exists():
            summary.chmod(summary.stat().st_mode | stat.S_IWUSR)
        _append(summary, row)
        # A bag that was never closed is left for icu repair.
        closed = self.folder.glob("bag*/metadata.yaml")
        _protect(summary, *self.folder.iterdir(), *(f for m in closed for f in m.parent.iterdir()))

    def _labels(self) -> dict[str, object]:
        who = {"participant": self._participant.id, "trial": self._number}
        return who | {"name": self.trial.name, "condition": self.condition}


def _append(path: Path, row: Mapping[str, object]) -> None:
    with path.open("a", encoding="utf-8", newline="") as file:
        rows = [map(cell, redacted([*row.values()]))]
        csv.writer(file).writerows(rows if file.tell() else [row.keys(), *rows])


def _protect(*paths: Path) -> None:
    """No command replaces a write-protected file."""
    for path in filter(Path.is_file, paths):
        with suppress(PermissionError):  # such as on a memory stick, whose files have no modes
            path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))


def _write(path: Path, data: Mapping[str, object]) -> None:
    text = json.dumps(redacted(dict(data)), indent=1, ensure_ascii=False)
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def _read(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except ValueError:
        data = None
    if not isinstance(data, dict) or not isinstance(data.get("order"), int):
        raise InputError(f"{path} is damaged: restore it, or move that participant's folder away")
    return data
