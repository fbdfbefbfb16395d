"""Compare a run's gaze with a person's annotated gaze, beside simple baselines."""

import argparse
import math
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="a run's folder, or a bag")
    about = "a CSV or ELAN file, in which the person in the robot's place is called robot"
    parser.add_argument("--human", type=Path, required=True, metavar="FILE", help=about)


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.notebook import score

    rows = score(args.run, args.human)
    print(f"{'gaze':<16}{'agreement':>10}{'95% interval':>15}{'compared':>10}{'median look':>13}")
    for row in rows:
        cells = (
            _shown("{agreement:.1%}", row, "agreement").rjust(10),
            _shown("{low:.0%} to {high:.0%}", row, "low").rjust(15),
            _shown("{compared:.0f} s", row, "compared").rjust(10),
            _shown("{median_look:.1f} s", row, "median_look").rjust(13),
        )
        print(f"{row['gaze']:<16}{''.join(cells[:1] if row['gaze'] == 'chance' else cells)}")
    return 0


def _shown(form: str, row: dict[str, float], needed: str) -> str:
    return "-" if math.isnan(row[needed]) else form.format(**row)
