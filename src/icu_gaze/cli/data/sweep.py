"""Run a scenario, table, bag or video under several conditions and seeds, into one table."""

import argparse
import hashlib
import io
import json
import logging
import math
import os
import signal
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from itertools import product
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Thread
from typing import Any

import msgspec

from icu_gaze import __version__
from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES, default_params
from icu_gaze.config.params import declarations, updated
from icu_gaze.config.plugins import code_digests
from icu_gaze.config.yaml_text import ros_value
from icu_gaze.core.errors import InputError, located, unknown, warn_once
from icu_gaze.core.system.limits import at_most
from icu_gaze.core.system.outputs import exclusively, protecting, refuse_input, replacing

NODES = (*STAGES, "simulator", "perception")
MOST_RUNS = 100_000
RECORD_MARK = rb'{\s*"version": "[^"]*",\s*"source": [^\n]*\s*"sha256": '
Condition = Mapping[str, str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SCENARIO|BAG", help="or a table of annotations, or a video")
    varied = "a parameter and its values, or params and its files; may be repeated"
    add("--vary", action="append", default=[], metavar="NAME=A,B", help=varied)
    add("--seeds", type=int, default=1, metavar="N", help="run each condition with seeds 0 to N-1")
    add("--out", type=Path, required=True, metavar="CSV", help="one that exists is continued")
    add("--head", metavar="PROFILE", help="a head profile")
    add("--params", metavar="FILE", help="a parameter file that all conditions start from")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.sim.scenario_files import load_scenario

    varied = _varied(args.vary)
    if args.seeds < 1:
        raise InputError(f"--seeds must be 1 or more, not {args.seeds}")
    at_most(MOST_RUNS, args.seeds * math.prod(map(len, varied.values())), "runs")
    conditions = [dict(zip(varied, each, strict=True)) for each in product(*varied.values())]
    settings = {json.dumps(each): _settings(args.params, each) for each in conditions}
    if not _is_recorded(args.source):
        load_scenario(args.source)  # a bad table is refused before anything is written
    refuse_input(args.out)
    with exclusively(args.out):
        _sweep(args, varied, settings)
    return 0


def _sweep(
    args: argparse.Namespace, varied: dict[str, list[str]], settings: dict[str, Any]
) -> None:
    from tqdm import tqdm

    from icu_gaze.analysis.sweep_table import Row, read_table, write_table

    table: list[Row] = []
    if args.out.exists():
        names, table[:] = read_table(args.out)
        if names != list(varied):
            raise InputError(
                f"{args.out} varies {', '.join(names) or 'nothing'}: give another --out"
            )
    with protecting(*varied.get("params", ())):
        _record(args, settings, continued=bool(table))
    table = [{**row, **_as_typed(row, varied)} for row in table]
    done = {(*(row[name] for name in varied), _meaning(row["seed"])) for row in table}
    jobs = [
        (condition, seed, settings[json.dumps(condition)])
        for condition, seed in product(map(json.loads, settings), range(args.seeds))
        if (*condition.values(), seed) not in done
    ]
    with _workers(max(1, min(len(jobs), os.cpu_count() or 1))) as pool:
        runs = [pool.submit(_measure, args.source, args.head, job) for job in jobs]
        for each in tqdm(runs, unit="run", disable=None):
            rows, warnings = each.result()
            write_table(args.out, table := table + rows)
            for line in warnings.splitlines():
                warn_once(line)
    print(f"Wrote {args.out}: {len(jobs)} new runs, and {len(done)} from before.")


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


def _varied(arguments: list[str]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for argument in arguments:
        name, equals, values = (part.strip() for part in argument.partition("="))
        if not equals or name in (*varied, "seed"):
            raise InputError(
                f"write --vary NAME=A,B, once for each name but seed, not '{argument}'"
            )
        varied[name] = list(dict.fromkeys(value.strip() for value in values.split(",")))
    return varied


def _settings(base: str | None, condition: Condition) -> dict[str, dict[str, object]]:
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


def _record(args: argparse.Namespace, settings: dict[str, Any], *, continued: bool) -> None:
    """What made the table, beside it. Rows of two different experiments must not mix."""
    file, source = args.out.with_name(f"{args.out.name}.json"), Path(args.source)
    made = {"version": __version__, "source": source.name, "sha256": _digest(source)}
    made |= {"head": args.head, "head_sha256": _digest(Path(args.head)) if args.head else ""}
    settings, contents = json.loads(json.dumps(settings)), _contents(args.head, settings)
    if continued:
        before: dict[str, Any] = {}
        with suppress(OSError, msgspec.DecodeError):
            before = msgspec.json.decode(file.read_bytes(), type=dict)
        earlier, known = before.pop("conditions", {}), before.pop("contents", {})
        if before != made or any(settings.get(key, each) != each for key, each in earlier.items()):
            raise InputError(
                f"{args.out} came from other inputs, or lacks {file.name}: give another --out"
            )
        if changed := [name for name in known if contents.get(name, known[name]) != known[name]]:
            cure = "restore it, or give another --out"
            raise InputError(f"{changed[0]} has changed since {args.out} was begun: {cure}")
        settings, contents = earlier | settings, known | contents
    with replacing(file, source, mark=RECORD_MARK) as draft:
        record = {**made, "conditions": settings, "contents": contents}
        draft.write_text(json.dumps(record, indent=1) + "\n")


def _contents(head: str | None, settings: dict[str, Any]) -> dict[str, str]:
    """Digests of what the arguments only name: plugins, a list of objects and the head's URDF."""
    from icu_gaze.head.profile import load_head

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
    from icu_gaze.sim.annotations import SUFFIXES

    path = Path(source)
    if path.is_dir():  # a folder of results may have a bundled scenario's name
        return not (path / "focus.csv").exists()
    return path.exists() and path.suffix.lower() not in (".yaml", ".yml", *SUFFIXES)


def _prepare_worker() -> None:
    from tqdm import tqdm

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process hears Ctrl-C, and ends this
    tqdm.set_lock(RLock())  # its own is a semaphore, which Python would then report as leaked
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _measure(
    source: str, head: str | None, job: tuple[Condition, int, dict[str, Any]]
) -> tuple[list[Any], str]:
    """The run's rows, and its warnings."""
    from icu_gaze.analysis.sweep_table import measured
    from icu_gaze.recording.running import run_recording, run_scenario
    from icu_gaze.session.settings import Settings

    condition, seed, changes = job
    settings = Settings(changes=changes, seed=seed, head=head)
    logging.basicConfig(stream=(warnings := io.StringIO()), format="%(message)s", force=True)
    with (
        TemporaryDirectory() as folder,
        redirect_stderr(io.StringIO()),
        located(", ".join(f"{k}={v}" for k, v in {**condition, "seed": seed}.items())),
    ):
        if _is_recorded(source):
            run_recording(Path(source), settings, Path(folder))
        else:
            run_scenario(source, settings, Path(folder))
        rows = [{**condition, "seed": seed, **row} for row in measured(Path(folder))]
    return rows, warnings.getvalue()
