"""Run a head on a camera or a video, in one process and without ROS."""

import argparse
import logging
import math
from collections import deque
from pathlib import Path
from typing import Any

from icu_gaze.cli.arguments import assignments
from icu_gaze.config.yaml_text import ros_value
from icu_gaze.core.errors import InputError
from icu_gaze.core.health import PLUGIN_FAULTS
from icu_gaze.core.system.stopping import catch_stops


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    source = "a camera's number or URL, a video, which loops, or module:Class (default: camera 0)"
    add("--source", help=source)
    add("--depth", type=Path, metavar="DIR", help="a recording's aligned depth images")
    further = "a further camera: its link in the URDF, its source, and any name:=value of its own"
    add("--camera", nargs="+", action="append", default=[], metavar="WORD", help=further)
    heard = "hear one, by its number or part of its name, or a WAV file"
    add("--microphone", nargs="?", const="default", metavar="DEVICE", help=heard)
    add("--mute", action="store_true", help="do not hear a video's or a robot's own sound")
    add("--head", metavar="PROFILE", help="a head profile, screen or reachy_mini (default: bit)")
    add("--servos", metavar="FILE", help="from icu calibrate; without it, the head is simulated")
    add("--daemon", metavar="HOST[:PORT]", help="of a Reachy Mini (default: this computer's)")
    add("--params", metavar="FILE", help="a parameter file, such as small_computer")
    add("--duration", type=float, default=math.inf, metavar="SECONDS", help="default: until Ctrl-C")
    add("--out", type=Path, metavar="DIR", help="write the run's CSV files there")
    add("--bag", "--record", type=Path, metavar="DIR", help="record a bag there, to replay")
    add("--view", action="store_true", help="serve the view, to watch and tune it")
    add("--port", type=int, metavar="N", help="serve calls and events there, and any view (8080)")
    add("--screen", action="store_true", default=None, help="draw any head's face on a page")
    add("--no-browser", action="store_true", help="do not open those pages")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.narration import narrated
    from icu_gaze.live.runner import Runner
    from icu_gaze.recording.runs.writer import Origin, write_folder
    from icu_gaze.web.access import open_in_browser

    if not args.duration > 0:
        raise InputError(f"--duration must be above 0, not {args.duration:g}")
    stopped, settings = catch_stops(), (args.source, args.head, args.servos, args.params)
    names = "depth", "microphone", "mute", "screen", "view", "port", "bag", "daemon"
    options = {name: getattr(args, name) for name in names}
    with Runner(*settings, cameras=further_cameras(args), record=True, **options) as runner:
        start = runner.time()
        for page, url in ("face", runner.screen and runner.screen.url), ("view", runner.view):
            if url:
                print(f"The {page} is at {url}", flush=True)
                if not args.no_browser:
                    open_in_browser(url)
        if args.port is not None:
            print(f"The socket is at {runner.socket}", flush=True)
        end = start + args.duration
        records, has_failed = narrated(runner.records(lambda: stopped() or runner.time() > end)), 0
        if args.out:
            try:
                write_folder(records, runner.pipeline, args.out, Origin())
                print(f"Wrote {runner.time() - start:.0f} s to {args.out}.")
            except InputError as error:
                if error.code != "recording_stopped":
                    raise
                has_failed = True
                logging.warning("%s, and the head goes on", error)
        deque(records, maxlen=0)
    return int(has_failed or bool(runner.pipeline.health.counts[PLUGIN_FAULTS]))


def further_cameras(args: argparse.Namespace) -> dict[str, Any]:
    cameras = {}
    for link, *words in args.camera:
        if not words or ":=" in words[0] or link in cameras:
            raise InputError(f"give --camera {link} once, with a source such as 2 after the link")
        changes = {name: ros_value(text) for name, text in assignments(words[1:]).items()}
        cameras[link] = changes | {"source": words[0]}
    return cameras
