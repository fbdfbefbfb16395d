"""The table of `icu sweep`: a row for each run and target."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean

import numpy as np

from icu_gaze.analysis.agreement import scores
from icu_gaze.analysis.motion import Motion
from icu_gaze.analysis.timeline import Timeline
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import replacing
from icu_gaze.core.system.spreadsheets import CsvTable
from icu_gaze.recording.runs.reader import Run, rows

MEASURES = ("target", "share", "looks", "mean_dwell", "latency", "switches")
SCORES = {"agreement": "this run", "last_speaker_agreement": "last speaker"}
ON_THEM = math.radians(5)  # between the gaze and their eyes
TICK = 0.02  # seconds
Row = Mapping[str, object]


def measured(folder: Path, human: Path | None = None) -> Iterator[Row]:
    run = Run(folder)
    dwells, timeline = run.dwells(), Timeline(run) if run.people else None
    played = Motion(run) if timeline and timeline.speech.any() else None
    ids, total = timeline.ids if timeline else [], sum(map(sum, dwells.values())) or 1.0
    switches = sum(map(len, dwells.values())) - 1
    found = scores(timeline or Timeline(run), human) if human else {}
    shares = {column: found[name]["agreement"] for column, name in SCORES.items() if found}
    agreements = {column: "" if math.isnan(x) else x for column, x in shares.items()}
    for target in sorted({*dwells, *ids}):
        times = dwells.get(target, [])
        waits = (
            _latencies(played, timeline, target) if played and timeline and target in ids else []
        )
        means = (fmean(each) if each else "" for each in (times, waits))
        cells = target, sum(times) / total, len(times), *means, switches
        yield dict(zip(MEASURES, cells, strict=True)) | agreements


def _latencies(played: Motion, timeline: Timeline, person: str) -> list[float]:
    """From each start of their speech until the eyes are on them, if that happens meanwhile."""

    def is_on_them(t: float) -> bool:
        gaze = played.head.gaze(played.joints(t))
        return gaze.direction.angle_to(played.eyes(person, t) - gaze.origin) < ON_THEM

    waits = (
        next((float(t) - start for t in np.arange(start, end, TICK) if is_on_them(float(t))), None)
        for start, end in timeline.turns(person)
    )
    return [wait for wait in waits if wait is not None]


def read_table(path: Path) -> tuple[list[str], list[dict[str, str]]]:
    """The names that were varied, and the rows."""
    table = list(rows(path, "share"))
    columns = [name for name in table[0] if name not in SCORES] if table else []
    if columns[-len(MEASURES) - 1 :] != ["seed", *MEASURES]:
        raise InputError(f"{path} is not a table that icu sweep wrote")
    return columns[: -len(MEASURES) - 1], table


def write_table(path: Path, table: list[Row]) -> None:
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        writer = CsvTable(file)
        for row in (table[0], *(row.values() for row in table)):
            writer.add(row)
