"""Make a bag readable after it was cut short or damaged. The damaged file is kept."""

import argparse
from pathlib import Path

NOTICEABLE = 0.05  # seconds; less would be printed as 0.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path)


def run(args: argparse.Namespace) -> int:
    from icu_gaze.recording.bags.repair import is_whole, repair
    from icu_gaze.recording.bags.writer import METADATA

    if is_whole(args.bag):
        print(f"{args.bag} needs no repair.")
        return 0
    result = repair(args.bag)
    print(f"Saved {result.messages} messages, over {result.duration:.1f} s.")
    if result.recorded is None:
        print(f"Whatever came later is missing; with no {METADATA}, nothing tells how much.")
    elif (missing := result.recorded - result.messages) > 0:
        end = f" The last {result.cut:.1f} s are gone." if result.cut > NOTICEABLE else ""
        print(f"{missing} of the {result.recorded} that were recorded are missing.{end}")
    if result.lost:
        print(f"Damage cost {result.lost:.1f} s.")
    print(f"What was there before is in {result.aside}.")
    return 0
