"""Find the voices in a WAV file, and their direction for an array, and write them to a CSV file."""

import argparse
import csv
import logging
from pathlib import Path

from icu_gaze.config.params import updated
from icu_gaze.core.errors import located
from icu_gaze.core.system.outputs import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, metavar="WAV", help="the sound")
    add("--out", type=Path, required=True, metavar="FILE", help="the CSV file to write")
    array = "x and y of each microphone, in metres, in the order of their channels"
    add("--array", type=float, nargs="+", metavar="X Y", help=array)
    add("--params", metavar="FILE", help="a parameter file; its voice section is used")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.audio.hearing import Hearing
    from icu_gaze.audio.sources import read_channels
    from icu_gaze.config.param_files import load
    from icu_gaze.config.weights import provide_voice

    params = load(args.params, "voice")
    if args.array:
        params = updated(params, {"array.positions": args.array})
    samples, rate = read_channels(args.source)
    provide_voice(params.detector)
    with located(args.source):
        hearing = Hearing(rate, samples.shape[1], params)
    for problem in filter(None, (hearing.detector.problem, hearing.array_problem)):
        logging.warning(problem)
    columns, voiced, azimuth = 3 if params.array.positions else 2, [], ""
    with replacing(args.out, mark=b"t,voice") as draft, draft.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(("t", "voice", "azimuth")[:columns])
        for t, heard in hearing.steps(samples):
            if heard.azimuth is not None:
                azimuth = f"{heard.azimuth:.3f}"
            azimuth = azimuth if heard.voice else ""
            table.writerow((f"{t:.3f}", int(heard.voice), azimuth)[:columns])
            voiced.append(heard.voice)
    share = sum(voiced) / max(len(voiced), 1)
    print(f"{args.out}: a voice in {share:.0%} of {len(samples) / rate:.1f} s")
    return 0
