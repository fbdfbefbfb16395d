"""Fit whom the head looks at, and whom speech is for, to annotation tables."""

import argparse
from pathlib import Path

from icu_gaze.config.yaml_text import ros_text
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import refuse_foreign, replacing

MARK = "# Fitted by icu fit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "CSV or ELAN files, in which the person in the robot's place is called robot"
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help=about)
    parser.add_argument("--out", type=Path, required=True, metavar="PARAMS", help="a YAML file")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from icu_gaze.analysis import fitting, scoring

    refuse_foreign(args.out, MARK.encode())
    tables = [fitting.observed(each) for each in tqdm(args.tables, unit="table", disable=None)]
    gaze = fitting.fitted(fitting.PARTNER, [(id_, each) for id_, each, _ in tables])
    speech = fitting.fitted(fitting.ADDRESSEE, [(id_, each) for id_, _, each in tables])
    sections, lines = dict[str, object](), []
    if gaze:
        sections["selective_attention"] = {"partner": gaze.weights}
        human, chance = gaze.choices.chosen, (1 / gaze.choices.offered.sum(axis=1)).mean()
        ours, follower = (
            scoring.agreement([(each, human)]) for each in (gaze.predicted, gaze.choices.baseline)
        )
        lines.append(
            f"Whom to look at, over {len(human) / scoring.RATE:.0f} s: agreement {ours:.1%}, "
            f"against {follower:.1%} for the last speaker and {chance:.1%} by chance."
        )
    if speech:
        sections["event_evaluator"] = {"addressing": {"weights": speech.weights}}
        truth, rule = speech.choices.chosen, speech.choices.baseline
        ours, by_gaze, always = (scoring.f1(x, truth) for x in (speech.predicted, rule, truth >= 0))
        lines.append(
            f"Whom speech is for, over {len(truth)} rows: F1 {ours:.2f}, "
            f"against {by_gaze:.2f} by gaze alone and {always:.2f} for always the robot."
        )
    if not sections:
        wanted = "rows of 'robot looking' at one of several people, or of 'addressing' with speech"
        wanted += ", and not all with the same target"
        raise InputError(f"there is too little to fit: the tables need {wanted}")
    folds = {"recording" if fit.is_by_recording else "fifth" for fit in (gaze, speech) if fit}
    lines.append(f"Each {' or '.join(sorted(folds))} was left out of its own score's fit.")
    file = {f"/**/{node}": {"ros__parameters": values} for node, values in sections.items()}
    with replacing(args.out, mark=MARK.encode()) as draft:
        draft.write_text("\n# ".join([f"{MARK}.", *lines]) + "\n" + ros_text(file))
    print(*lines, f"Wrote {args.out}, for --params or params:=.", sep="\n")
    return 0
