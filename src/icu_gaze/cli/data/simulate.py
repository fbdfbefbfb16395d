"""Run a scenario through the whole loop, without DDS and faster than real time."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", help="a scenario, a bundled one's name, or a CSV or ELAN table")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the CSV files")
    parser.add_argument("--seed", type=int, metavar="N", help="for every random choice")
    parser.add_argument("--head", metavar="PROFILE", help="a head profile (default: bit)")
    parser.add_argument("--params", metavar="FILE", help="a ROS 2 parameter file")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.recording.running import run_scenario
    from icu_gaze.session.settings import Settings

    settings = Settings(args.params, seed=args.seed, head=args.head)
    duration, gaze = run_scenario(args.scenario, settings, args.out)
    print(f"Wrote {duration:g} s to {args.out}. Gaze: {gaze}")
    return 0
