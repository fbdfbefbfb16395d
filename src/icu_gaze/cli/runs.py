"""A run's folder, for the commands that make or read one."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from icu_gaze import __version__
from icu_gaze.analysis.narration import Narration
from icu_gaze.cli.progress import progress_bar
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.params import values
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import replacing
from icu_gaze.recording.runs.writer import write_run
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.loop import Decision, Tick


class Origin(NamedTuple):
    """What a run was made from, and the parameters that read it, by node."""

    source: Path | str = ""
    params: Mapping[str, object] = {}
    is_video: bool = False


UNKNOWN = Origin()


def write_with_progress(
    records: Iterable[Decision | Tick],
    pipeline: Pipeline,
    duration: float,
    folder: Path,
    origin: Origin = UNKNOWN,
) -> str:
    """Returns who got the gaze, in words."""
    gaze: Counter[str] = Counter()

    def watched() -> Iterator[Decision | Tick]:
        with progress_bar(duration) as reach:
            for record in records:
                if isinstance(record, Decision):
                    if fault := pipeline.evaluator.fault or pipeline.attention.fault:
                        raise InputError(fault)
                    gaze[record.focus.target or "nothing"] += 1
                    reach(record.t)
                yield record
        if not gaze:
            raise InputError("there was not one step to take")

    write_folder(watched(), pipeline, folder, origin)
    return ", ".join(f"{id_} {steps / gaze.total():.0%}" for id_, steps in gaze.most_common(8))


def narrated(records: Iterable[Decision | Tick]) -> Iterator[Decision | Tick]:
    narration = Narration()
    for record in records:
        if isinstance(record, Decision):
            narration.tell(record.focus)
        yield record


def write_folder(
    records: Iterable[Decision | Tick], pipeline: Pipeline, folder: Path, origin: Origin = UNKNOWN
) -> None:
    """The run's files, and what made them."""
    stages = pipeline.evaluator.params, pipeline.attention.params, pipeline.animator.params
    params = {**dict(zip(STAGES, stages, strict=True)), **origin.params}
    made = {
        "version": __version__,
        "seed": pipeline.attention.params.seed,
        **({"source": str(origin.source)} if origin.source else {}),
        **({"video": str(Path(origin.source).resolve())} if origin.is_video else {}),
        "parameters": {node: values(each) for node, each in params.items()},
    }
    write_run(records, pipeline.head, folder)
    with replacing(folder / "run.json") as draft:
        draft.write_text(json.dumps(made, indent=1) + "\n")


def folder_of(source: Path, scratch: Path) -> Path:
    """A run's own folder, or `scratch` with what a bag's nodes did."""
    from icu_gaze.recording.bags.context import read_context
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.recording.bags.writer import METADATA
    from icu_gaze.recording.replay.as_recorded import live_run

    if (source / "focus.csv").exists() and not (source / METADATA).exists():
        return source
    if source.is_dir() and not any(
        each.suffix in (".yaml", ".mcap", ".db3") for each in source.iterdir()
    ):
        raise InputError(f"{source} is neither a run's folder nor a bag")
    if not source.exists():
        raise InputError(f"{source}: no such bag or run")
    with Bag(source) as bag:
        head = read_context(bag).head()
        write_run(live_run(bag, head), head, scratch)
    return scratch
