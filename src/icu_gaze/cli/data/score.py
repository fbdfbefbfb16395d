"""Compare a run's gaze with a person's annotated gaze, beside simple baselines."""

import argparse
import math
from pathlib import Path

from icu_gaze.core.errors import InputError, located, warn_once

OVERHANG = 1.0  # seconds by which a table may outlast the run unremarked
OTHER_UNIT = 200  # times as long as the run, which suggests milliseconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="a run's folder, or a bag")
    about = "a CSV or ELAN file, in which the person in the robot's place is called robot"
    parser.add_argument("--human", type=Path, required=True, metavar="FILE", help=about)


def run(args: argparse.Namespace) -> int:
    import numpy as np

    from icu_gaze.analysis import scoring
    from icu_gaze.analysis.timeline import Timeline
    from icu_gaze.recording.runs.reader import open_run
    from icu_gaze.sim.annotations import ROBOT, check_target, read_annotations

    with open_run(args.run) as recorded:
        timeline = Timeline(recorded)
    human = np.full(len(timeline.gaze), scoring.NOBODY)
    rows, length = read_annotations(args.human), len(human) / scoring.RATE
    if (last := max(row.end for row in rows)) > length + OVERHANG:
        outlasts = f"{args.human} lasts {last:g} s, and outlasts the run's {length:.0f} s"
        if last > OTHER_UNIT * length:
            raise InputError(
                f"{outlasts}: its times must be seconds from the start, in no other unit"
            )
        warn_once(f"{outlasts}: the rest is left out")
    for row in rows:
        if (row.person, row.behaviour) == (ROBOT, "looking"):
            with located(args.human), located(row.source):
                check_target(row, timeline.ids)
            start, end = (round(t * scoring.RATE) for t in (row.start, row.end))
            if row.value in timeline.ids:
                human[start:end] = timeline.ids.index(row.value)
    if not (annotated := human != scoring.NOBODY).any():
        raise InputError(f"{args.human} has no '{ROBOT} looking' within the time of the run")
    print(f"{'gaze':<16}{'agreement':>10}{'95% interval':>15}{'compared':>10}{'median look':>13}")
    for name, gaze in (
        ("this run", timeline.gaze),
        ("last speaker", scoring.last_speaker(timeline.speech)),
        ("nearest person", timeline.nearest()),
    ):
        share, (low, high) = scoring.agreement([(gaze, human)]), scoring.interval(gaze, human)
        compared = np.sum(annotated & (gaze != scoring.NOBODY)) / scoring.RATE
        cells = (
            _percent(share),
            "-" if math.isnan(low) else f"{low:.0%} to {high:.0%}",
            f"{compared:.0f} s",
            f"{np.median(lengths):.1f} s" if (lengths := scoring.looks(gaze)) else "-",
        )
        print(f"{name:<16}{cells[0]:>10}{cells[1]:>15}{cells[2]:>10}{cells[3]:>13}")
    share = scoring.chance(np.isfinite(timeline.distance), human)
    print(f"{'chance':<16}{_percent(share):>10}")
    return 0


def _percent(share: float) -> str:
    return "-" if math.isnan(share) else f"{share:.1%}"
