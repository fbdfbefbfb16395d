"""Prints the tables of docs/how-it-works/figures.md: `python -m benchmarks.load [PART ...]`."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"

from benchmarks.load import day, hosts, live, release, restarts, rig, soak
from benchmarks.perception.mosaic import DATA

PARTS = {
    "release": release,
    "live": live,
    "day": day,
    "restarts": restarts,
    "hosts": hosts,
    "soak": soak,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
parser.add_argument("--data", type=Path, default=DATA, help="the folder of test recordings")
parser.add_argument("--minutes", type=float, default=10, help="of the live graph")
parser.add_argument("--hours", type=float, default=8, help="of simulated decisions")
parser.add_argument("--soak-minutes", type=float, default=60, help="of the long live run")
parser.add_argument("--turns", type=int, default=3, help="of each version, beside the release")
parser.add_argument("--only", choices=[work.__name__ for work in release.WORKS], help="of those")
args = parser.parse_args()
if unknown := set(args.parts) - PARTS.keys():
    parser.error(f"there is no part {unknown.pop()}")

with TemporaryDirectory() as scratch:
    args.folder = Path(scratch)
    args.video = rig.four_people(args.data, args.folder)
    for name in args.parts or PARTS:
        PARTS[name].main(args)
