"""A scenario, table, bag or video under several conditions and seeds, as one table."""

import hashlib
import io
import json
import logging
import math
import os
import signal
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Thread
from typing import Any

import msgspec
from tqdm import tqdm

from icu_gaze import __version__
from icu_gaze.analysis.sweep_table import Row, measured, read_table, write_table
from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES, default_params
from icu_gaze.config.params import declarations, updated
from icu_gaze.config.plugins import code_digests
from icu_gaze.config.yaml_text import ros_value
from icu_gaze.core.errors import InputError, located, unknown, warn_once
from icu_gaze.core.system.limits import at_most
from icu_gaze.core.system.outputs import exclusively, protecting, refuse_input, replacing
from icu_gaze.head.profile import load_head
from icu_gaze.recording.running import run_recording, run_scenario
from icu_gaze.session.settings import Settings
from icu_gaze.sim.annotations import SUFFIXES, read_annotations
from icu_gaze.sim.scenario_files import load_scenario

NODES = (*STAGES, "simulator", "perception")
MOST_RUNS = 100_000
RECORD_MARK = rb'{\s*"version": "[^"]*",\s*"source": [^\n]*\s*"sha256": '
Condition = Mapping[str, str]
Job = tuple[Condition, int, dict[str, Any]]


@dataclass(frozen=True)
class Sweep:
    """Every combination of the `varied` values, with each seed. An `out` that exists goes on."""

    source: str
    varied: dict[str, list[str]]
    seeds: int
    out: Path
    head: str | None = None
    params: str | Path | None = None
    human: Path | None = None

    def run(self, workers: int) -> tuple[int, int]:
        """Returns how many runs are new, and how many were there before."""
        varied = self.varied
        if self.seeds < 1:
            raise InputError(f"--seeds must be 1 or more, not {self.seeds}")
        at_most(MOST_RUNS, self.seeds * math.prod(map(len, varied.values())), "runs")
        conditions = [dict(zip(varied, each, strict=True)) for each in product(*varied.values())]
        if not conditions or "seed" in varied:
            raise InputError("each varied name needs a value, and the seed is varied by `seeds`")
        settings = {json.dumps(each): _settings(self.params, each) for each in conditions}
        # A bad table is refused before anything is written.
        if not _is_recorded(self.source):
            load_scenario(self.source)
        if self.human:
            read_annotations(self.human)
        refuse_input(self.out)
        with exclusively(self.out):
            return self._go_on(settings, workers)

    def _go_on(self, settings: dict[str, Any], workers: int) -> tuple[int, int]:
        varied, table = self.varied, list[Row]()
        if self.out.exists():
            names, table[:] = read_table(self.out)
            if names != list(varied):
                other = ", ".join(names) or "nothing"
                raise InputError(f"{self.out} varies {other}: give another --out")
        with protecting(*varied.get("params", ())):
            _record(self, settings, continued=bool(table))
        table = [{**row, **_as_typed(row, varied)} for row in table]
        done = {(*(row[name] for name in varied), _meaning(row["seed"])) for row in table}
        jobs = [
            (condition, seed, settings[json.dumps(condition)])
            for condition, seed in product(map(json.loads, settings), range(self.seeds))
            if (*condition.values(), seed) not in done
        ]
        with ExitStack() as stack:
            if workers > 1:
                pool = stack.enter_context(_workers(max(1, min(len(jobs), workers))))
                results = pool.map(partial(_measure_apart, self), jobs)
            else:
                results = ((_measure(self, job), "") for job in jobs)
            for rows, warnings in tqdm(results, total=len(jobs), unit="run", disable=None):
                write_table(self.out, table := table + rows)
                for line in warnings.splitlines():
                    warn_once(line)
        return len(jobs), len(done)


@contextmanager
def _workers(count: int) -> Iterator[ProcessPoolExecutor]:
    others = set(active_children())
    with ProcessPoolExecutor(count, get_context("spawn"), _prepare_worker) as pool:
        try:
            yield pool
        except BrokenExecutor:
            cure = "the finished runs are saved, and the same command goes on from there"
            raise InputError(f"a run's process died, perhaps for lack of memory: {cure}") from None
        finally:
            for worker in set(active_children()) - others:  # or it would finish every run first
                worker.terminate()


def _as_typed(row: Mapping[str, object], varied: Mapping[str, list[str]]) -> dict[str, str]:
    """A spreadsheet saves 0.10 as 0.1, and true as TRUE."""
    return {n: v for n, values in varied.items() for v in values if _meaning(v) == _meaning(row[n])}


def _meaning(cell: object) -> object:
    try:
        return float(str(cell))
    except ValueError:
        return {"TRUE": "true", "FALSE": "false"}.get(str(cell).upper(), cell)


def _settings(base: str | Path | None, condition: Condition) -> dict[str, dict[str, object]]:
    """The values that differ from the defaults, by node."""
    files = [file for file in (base, condition.get("params")) if file]
    declared = {node: declarations(default_params(node)) for node in NODES}
    for name in condition.keys() - {"params"} - {name for d in declared.values() for name in d}:
        raise unknown("parameter", name, [name for d in declared.values() for name in d])
    settings: dict[str, dict[str, object]] = {}
    for node, rules in declared.items():
        settings[node] = {k: v for f in files for k, v in param_files.given(f, node).items()}
        for name in condition.keys() & rules.keys():
            text = condition[name]
            settings[node][name] = text if isinstance(rules[name].default, str) else ros_value(text)
        updated(default_params(node), settings[node])
        settings[node] = {name: rules[name].check(name, v) for name, v in settings[node].items()}
    return settings


def _record(sweep: Sweep, settings: dict[str, Any], *, continued: bool) -> None:
    """What made the table, beside it. Rows of two different experiments must not mix."""
    file, source = sweep.out.with_name(f"{sweep.out.name}.json"), Path(sweep.source)
    made: dict[str, object] = {
        "version": __version__,
        "source": source.name,
        "sha256": _digest(source),
    }
    made |= {"head": sweep.head, "head_sha256": _digest(Path(sweep.head)) if sweep.head else ""}
    made |= {"human_sha256": _digest(sweep.human)} if sweep.human else {}
    settings, contents = json.loads(json.dumps(settings)), _contents(sweep.head, settings)
    if continued:
        before: dict[str, Any] = {}
        with suppress(OSError, msgspec.DecodeError):
            before = msgspec.json.decode(file.read_bytes(), type=dict)
        earlier, known = before.pop("conditions", {}), before.pop("contents", {})
        if before != made or any(settings.get(key, each) != each for key, each in earlier.items()):
            raise InputError(
                f"{sweep.out} came from other inputs, or lacks {file.name}: give another --out"
            )
        if changed := [name for name in known if contents.get(name, known[name]) != known[name]]:
            cure = "restore it, or give another --out"
            raise InputError(f"{changed[0]} has changed since {sweep.out} was begun: {cure}")
        settings, contents = earlier | settings, known | contents
    with replacing(file, source, mark=RECORD_MARK) as draft:
        record = {**made, "conditions": settings, "contents": contents}
        draft.write_text(json.dumps(record, indent=1) + "\n")


def _contents(head: str | None, settings: dict[str, Any]) -> dict[str, str]:
    """Digests of what the arguments only name: plugins, a list of objects and the head's URDF."""
    found = (
        {"the URDF": hashlib.sha256(load_head(head).robot.xml.encode()).hexdigest()} if head else {}
    )
    for nodes in settings.values():
        found |= code_digests(nodes)
        if objects := nodes["event_evaluator"].get("objects_file"):
            found[objects] = _digest(Path(objects).expanduser())
    return found


def _digest(path: Path) -> str:
    """Of a file, or of a bag's list of its contents. A bundled name has none."""
    path, digest = path / "metadata.yaml" if path.is_dir() else path, hashlib.sha256()
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        for block in iter(partial(file.read, 2**20), b""):  # a video may not fit in memory
            digest.update(block)
    return digest.hexdigest()


def _is_recorded(source: str) -> bool:
    path = Path(source)
    if path.is_dir():  # a folder of results may have a bundled scenario's name
        return not (path / "focus.csv").exists()
    return path.exists() and path.suffix.lower() not in (".yaml", ".yml", *SUFFIXES)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process hears Ctrl-C, and ends this
    tqdm.set_lock(RLock())  # its own is a semaphore, which Python would then report as leaked
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _measure_apart(sweep: Sweep, job: Job) -> tuple[list[Row], str]:
    """The run's rows, and its warnings."""
    logging.basicConfig(stream=(warnings := io.StringIO()), format="%(message)s", force=True)
    with redirect_stderr(io.StringIO()):
        return _measure(sweep, job), warnings.getvalue()


def _measure(sweep: Sweep, job: Job) -> list[Row]:
    condition, seed, changes = job
    settings, labels = (
        Settings(changes=changes, seed=seed, head=sweep.head),
        {**condition, "seed": seed},
    )
    with TemporaryDirectory() as folder, located(", ".join(f"{k}={v}" for k, v in labels.items())):
        if _is_recorded(sweep.source):
            run_recording(Path(sweep.source), settings, Path(folder))
        else:
            run_scenario(sweep.source, settings, Path(folder))
        return [{**labels, **row} for row in measured(Path(folder), sweep.human)]
