"""Prints the accuracy and speed tables of docs/how-it-works/figures.md."""

import argparse
from pathlib import Path

import cv2

from . import accuracy, idle, mosaic, versus_stock

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "data", type=Path, nargs="?", default=mosaic.DATA, help="the folder of test recordings"
)
parser.add_argument("--seconds", type=int, default=10, help="of each mosaic, and of the idle node")
parser.add_argument(
    "--only", choices=("everyday", "staged", "speed"), help="leave out the other tables"
)
args = parser.parse_args()
if len(mosaic.signing_clips(args.data)) < 6:
    parser.error(f"{args.data / 'video'} does not hold six .mkv clips")

cv2.setNumThreads(1)
if args.only in (None, "everyday"):
    accuracy.print_everyday(args.data)
    print()
if args.only in (None, "staged"):
    accuracy.print_staged(args.data)
if args.only in (None, "speed"):
    versus_stock.print_table(args.data, args.seconds)
    print()
    idle.print_table(args.data, args.seconds)
