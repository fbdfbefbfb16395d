"""Run a scenario, table, bag or video under several conditions and seeds, into one table."""

import argparse
import os
from pathlib import Path

from icu_gaze.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SCENARIO|BAG", help="or a table of annotations, or a video")
    varied = "a parameter and its values, or params and its files; may be repeated"
    add("--vary", action="append", default=[], metavar="NAME=A,B", help=varied)
    add("--seeds", type=int, default=1, metavar="N", help="run each condition with seeds 0 to N-1")
    add("--out", type=Path, required=True, metavar="CSV", help="one that exists is continued")
    add("--head", metavar="PROFILE", help="a head profile")
    add("--params", metavar="FILE", help="a parameter file that all conditions start from")
    add("--human", type=Path, metavar="FILE", help="score each run against this person's gaze")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.sweeps import Sweep

    varied: dict[str, list[str]] = {}
    for argument in args.vary:
        name, equals, values = (part.strip() for part in argument.partition("="))
        if not equals or name in (*varied, "seed"):
            cure = "write --vary NAME=A,B, once for each name but seed"
            raise InputError(f"{cure}, not '{argument}'")
        varied[name] = list(dict.fromkeys(value.strip() for value in values.split(",")))
    sweep = Sweep(args.source, varied, args.seeds, args.out, args.head, args.params, args.human)
    new, before = sweep.run(workers=os.cpu_count() or 1)
    print(f"Wrote {args.out}: {new} new runs, and {before} from before.")
    return 0
