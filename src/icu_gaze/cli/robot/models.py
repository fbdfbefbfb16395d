"""Get the networks' weights from their makers' packages, check them, and keep them."""

import argparse
from pathlib import Path

from icu_gaze.config.weights import FOLDER_VARIABLE, WEIGHTS, fetch, weights_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    where = f"where to keep them; default: ${FOLDER_VARIABLE}, or else your cache"
    parser.add_argument("--out", type=Path, metavar="DIR", help=where)


def run(args: argparse.Namespace) -> int:
    folder = (args.out or weights_folder()).resolve()
    for line in fetch(folder, WEIGHTS.values()):
        print(line)
    print(f"The weights are in {folder}, and their hashes are right.")
    if folder != weights_folder().resolve():
        print(f"To use them, set {FOLDER_VARIABLE} to that folder.")
    return 0
