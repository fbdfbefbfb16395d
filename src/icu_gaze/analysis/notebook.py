"""The researcher's commands as functions. Their rows go straight into a data frame."""

import shutil
import weakref
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from icu_gaze.analysis.agreement import scores
from icu_gaze.analysis.timeline import Timeline
from icu_gaze.core.system.outputs import protecting
from icu_gaze.recording.running import run_recording, run_scenario
from icu_gaze.recording.runs.reader import Run, open_run, typed_rows
from icu_gaze.session.settings import Settings

File = str | Path


def simulate(
    scenario: File,
    out: File | None = None,
    *,
    params: File | None = None,
    seed: int | None = None,
    head: File | None = None,
) -> Run:
    """Run a scenario or a table of annotations. Without `out`, its files go with the `Run`."""
    settings = Settings(params, seed=seed, head=head)
    with protecting(scenario):
        return _made(out, lambda folder: run_scenario(str(scenario), settings, folder))


def replay(
    recording: File,
    out: File | None = None,
    *,
    params: File | None = None,
    seed: int | None = None,
    head: File | None = None,
    images: bool = False,
    mute: bool = False,
) -> Run:
    """Run a bag or a video through the stages."""
    settings, path = Settings(params, seed=seed, head=head), Path(recording).expanduser()
    with protecting(path):
        return _made(out, lambda to: run_recording(path, settings, to, images=images, mute=mute))


def load_run(source: File) -> Run:
    """A run's folder, or what the nodes did in a bag."""
    with open_run(path := Path(source).expanduser()) as run:
        if run.folder == path:
            return run
        return _made(None, lambda to: shutil.copytree(run.folder, to, dirs_exist_ok=True))


def score(run: Run | File, human: File) -> list[dict[str, Any]]:
    """A row for the run's agreement with that person's gaze, and one for each baseline's."""
    timeline = Timeline(run if isinstance(run, Run) else load_run(run))
    found = scores(timeline, Path(human).expanduser())
    return [{"gaze": name, **row} for name, row in found.items()]


def sweep(
    source: File,
    vary: Mapping[str, object] | None = None,
    out: File | None = None,
    *,
    seeds: int = 1,
    params: File | None = None,
    head: File | None = None,
    human: File | None = None,
    workers: int = 1,
) -> list[dict[str, Any]]:
    """The rows of `icu sweep`'s table. Several `workers` need a script's `__main__` guard."""
    from icu_gaze.analysis.sweeps import Sweep

    varied = {name: _texts(values) for name, values in (vary or {}).items()}
    source, human = str(Path(source).expanduser()), Path(human).expanduser() if human else None
    with TemporaryDirectory() as scratch, protecting(source, human or ""):
        table = Path(out or Path(scratch, "sweep.csv")).expanduser()
        files = (str(head) if head else None), params, human
        Sweep(source, varied, seeds, table, *files).run(workers)
        return typed_rows(table, "share")


def _texts(values: object) -> list[str]:
    """As `--vary` would give them. One value needs no list."""
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return list(dict.fromkeys(map(str, listed)))


def _made(out: File | None, write: Callable[[Path], object]) -> Run:
    run = Run(Path(out).expanduser() if out else Path(mkdtemp()))
    if not out:
        weakref.finalize(run, shutil.rmtree, run.folder, ignore_errors=True)
    write(run.folder)
    return run
