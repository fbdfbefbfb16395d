"""Prints the table of docs/how-it-works/figures.md and draws its plots."""

import argparse
import os
from pathlib import Path
from statistics import mean

from tqdm import tqdm

from icu_gaze.expression.gaze.saccade import human_duration, human_peak_speed
from icu_gaze.head.profile import load_head

from . import measures, plots
from .rig import Follower, Ours

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("ICU_TEST_DATA", ROOT.parent / "shared" / "data"))
DRIVERS = (
    lambda head: Ours(head, measures.ON_THE_SPOT),
    Follower,
    lambda head: Follower(head, eyes=True),
)


def tracking(head, seeds, images):
    steps = [[measures.step(head, make(head), seed) for seed in seeds] for make in DRIVERS]
    drivers = [[make(head) for _ in seeds] for make in DRIVERS]
    walks = [[measures.walk(head, row[seed], seed) for seed in seeds] for row in drivers]
    plots.step_and_walk(images / "gaze.png", *([r[0] for r in t[:2]] for t in (steps, walks)))

    settling = [max(map(measures.settling_time, traces)) for traces in steps]
    yield "30° step: within 2° after", "0.25 s", *(f"{time:.2f} s" for time in settling)
    overshoots = [max(map(measures.overshoot, traces)) for traces in steps]
    yield "30° step: overshoot", "1°", *(f"{angle:.1f}°" for angle in overshoots)
    errors = [mean(measures.rms_error(t) ** 2 for t in traces) ** 0.5 for traces in walks]
    yield "Walker: RMS error", "1°", *(f"{error:.2f}°" for error in errors)
    yield (
        "Walker: ours over the follower's",
        "0.25",
        "",
        *(f"{errors[0] / e:.2f}" for e in errors[1:]),
    )
    costs = [mean(cost for driver in row for cost in driver.costs) for row in drivers]
    yield "Walker: CPU time of a step", "0.5 ms", *(f"{1000 * cost:.2f} ms" for cost in costs)


def saccades(images):
    head = measures.fast_eyed_head()
    found = {degrees: measures.saccade(head, degrees) for degrees in range(2, 21, 2)}
    plots.main_sequence(images / "saccades.png", found)
    for column, (name, fit) in enumerate(
        (("duration", human_duration), ("peak speed", human_peak_speed))
    ):
        worst = max(abs(figures[column] / fit(degrees) - 1) for degrees, figures in found.items())
        yield f"Saccades of 2-20°: {name} off the human fit", "15%", f"{worst:.0%}", "", ""


def steadiness(data):
    heads = {name: load_head(name) for name in ("bit", "bit_shared_eyes", "bit_pan_tilt")}
    for name in measures.OTHER_HEADS:
        found = (data / "heads" / f"{name}.urdf").is_file()
        heads[name] = measures.other_head(data / "heads", name) if found else None
    for name, head in heads.items():
        errors = ["no URDF", "", ""]
        if head:
            drivers = DRIVERS if head.eyes else DRIVERS[:2]
            errors = [f"{measures.steady_error(head, make(head), 0):.2f}°" for make in drivers]
        yield f"Steady error: `{name}`", "0.5°", *errors, *[""] * (3 - len(errors))


def blinks(head):
    for talking, name, human in ((False, "at rest", 17), (True, "in conversation", 26)):
        rates = [measures.blink_rate(head, talking, dwell, 5, seed=0) for dwell in (600, 5, 1.5)]
        ours = " / ".join(f"{rate:.1f}" for rate in rates)
        yield f"Blinks a minute {name}", f"{human} ± 15%", ours, "", ""


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gaze", description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, choices=range(1, 101), metavar="N")
    parser.add_argument("--data", type=Path, default=DATA, help="holds heads/NAME.urdf")
    parser.add_argument("--images", type=Path, default=ROOT / "docs" / "images")
    args = parser.parse_args()
    args.images.mkdir(parents=True, exist_ok=True)
    head = load_head("bit")
    parts = (
        tracking(head, range(args.seeds), args.images),
        saccades(args.images),
        steadiness(args.data),
        blinks(head),
    )
    rows = [row for part in tqdm(parts, leave=False, disable=None) for row in part]
    for row in (("", "Aim", "Ours", "Follower", "Follower with eyes"), ["---"] * 5, *rows):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
