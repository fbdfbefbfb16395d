"""Make a bag readable after its recorder was killed. The damaged file is kept."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path)


def run(args: argparse.Namespace) -> int:
    from icu_gaze.bags.repair import is_whole, repair

    if is_whole(args.bag):
        print(f"{args.bag} needs no repair.")
    else:
        saved, lost, aside = repair(args.bag)
        damage = f" Damage cost {lost:.1f} s." if lost else ""
        print(f"Saved {saved} messages.{damage} What was there before is in {aside}.")
    return 0
