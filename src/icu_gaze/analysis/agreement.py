"""A run's gaze against a person's annotated gaze, beside simple baselines."""

import math
from pathlib import Path

import numpy as np

from icu_gaze.analysis import scoring
from icu_gaze.analysis.timeline import Timeline
from icu_gaze.core.errors import InputError, located, warn_once
from icu_gaze.sim.annotations import ROBOT, read_annotations

OVERHANG = 1.0  # seconds by which a table may outlast the run unremarked
OTHER_UNIT = 200  # times as long as the run, which suggests milliseconds


def scores(timeline: Timeline, table: Path) -> dict[str, dict[str, float]]:
    """For this run, and for each baseline. A figure that cannot be had is NaN."""
    rows, length = read_annotations(table), len(timeline.gaze) / scoring.RATE
    if (last := max(row.end for row in rows)) > length + OVERHANG:
        outlasts = f"{table} lasts {last:g} s, and outlasts the run's {length:.0f} s"
        if last > OTHER_UNIT * length:
            cure = "its times must be seconds from the start, in no other unit"
            raise InputError(f"{outlasts}: {cure}")
        warn_once(f"{outlasts}: the rest is left out")
    with located(table):
        human = scoring.human_gaze(rows, timeline.ids, len(timeline.gaze))
    if not (annotated := human != scoring.NOBODY).any():
        raise InputError(f"{table} has no '{ROBOT} looking' within the time of the run")
    found = {}
    for name, gaze in (
        ("this run", timeline.gaze),
        ("last speaker", scoring.last_speaker(timeline.speech)),
        ("nearest person", timeline.nearest()),
    ):
        low, high = scoring.interval(gaze, human)
        found[name] = {
            "agreement": scoring.agreement([(gaze, human)]),
            "low": low,
            "high": high,
            "compared": float(np.sum(annotated & (gaze != scoring.NOBODY)) / scoring.RATE),
            "median_look": float(np.median(scoring.looks(gaze) or [math.nan])),
        }
    chance = {"agreement": scoring.chance(np.isfinite(timeline.distance), human)}
    return found | {"chance": dict.fromkeys(found["this run"], math.nan) | chance}
