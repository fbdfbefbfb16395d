"""Run a head on a camera or a video, in one process and without ROS."""

import argparse
import logging
import math
from collections import deque
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.core.health import PLUGIN_FAULTS
from icu_gaze.core.system.stopping import catch_stops


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", default="0", help="a camera's number or URL, or a video, which loops")
    add("--head", metavar="PROFILE", help="a head profile, or screen (default: bit)")
    add("--servos", metavar="FILE", help="from icu calibrate; without it, the head is simulated")
    add("--params", metavar="FILE", help="a parameter file, such as small_computer")
    add("--duration", type=float, default=math.inf, metavar="SECONDS", help="default: until Ctrl-C")
    add("--out", type=Path, metavar="DIR", help="write the run's CSV files there")
    add("--screen", action="store_true", default=None, help="draw any head's face on a page")
    add("--no-browser", action="store_true", help="do not open that page")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.narration import narrated
    from icu_gaze.live.runner import Runner
    from icu_gaze.recording.runs.writer import Origin, write_folder
    from icu_gaze.web.access import open_in_browser

    if not args.duration > 0:
        raise InputError(f"--duration must be above 0, not {args.duration:g}")
    stopped = catch_stops()
    settings = args.source, args.head, args.servos, args.params
    with Runner(*settings, screen=args.screen, record=True) as runner:
        if runner.screen:
            print(f"The face is at {runner.screen.url}", flush=True)
            if not args.no_browser:
                open_in_browser(runner.screen.url)
        records = narrated(runner.records(lambda: stopped() or runner.time() > args.duration))
        has_failed = False
        if args.out:
            try:
                write_folder(records, runner.pipeline, args.out, Origin())
                print(f"Wrote {runner.time():.0f} s to {args.out}.")
            except InputError as error:
                if error.code != "recording_stopped":
                    raise
                has_failed = True
                logging.warning("%s, and the head goes on", error)
        deque(records, maxlen=0)
    return int(has_failed or bool(runner.pipeline.health.counts[PLUGIN_FAULTS]))
