"""Find the people in every frame of a video, a stream or a folder, and write them to a CSV file."""

from __future__ import annotations

import argparse
import csv
import math
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from icu_gaze.config.params import Declaration, updated
from icu_gaze.core.errors import warn_once
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.core.privacy import is_url
from icu_gaze.core.system.outputs import protecting, refuse_foreign, refuse_input, replacing
from icu_gaze.core.system.stopping import catch_stops
from icu_gaze.perception.networks.versions import RUNTIMES

if TYPE_CHECKING:
    from icu_gaze.core.people import Person
    from icu_gaze.perception.video.frame import Frame

STATES = ("looking", "speaking", "waving", "hand_raised", "grabbing", "pointing")
COLUMNS = ("frame", "t", "id", "x", "y", "z", "u", "v", *STATES)
MARK = rb"frame,t,id,x,y,z,u,v,"
PICTURE_MARK = rb".{33,100}tEXtSoftware\0icu track"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a video file, a folder of images or a stream's URL")
    add("--out", type=Path, required=True, metavar="FILE", help="the CSV file to write")
    add("--depth", type=Path, metavar="DIR", help="aligned depth images, one for each frame")
    add("--intrinsics", type=Path, metavar="FILE", help="ROS calibration YAML or Open3D JSON")
    add("--hfov", type=float, metavar="DEG", help="the field of view, without intrinsics")
    add("--fps", type=float, metavar="N", help="default: the video's times, or 30 for a folder")
    turn = "turn each image clockwise by this many degrees, to make it upright"
    add("--rotate", type=int, choices=(0, 90, 180, 270), default=0, help=turn)
    add("--mirror", action="store_true", help="then swap left and right, for a camera that mirrors")
    add("--mute", action="store_true", help="do not hear a video's own sound")
    add("--runtime", choices=RUNTIMES, help="what runs the networks; default: the one installed")
    add(
        "--params",
        metavar="FILE",
        help="a parameter file; its perception and voice sections are used",
    )
    add("--annotated", type=Path, metavar="DIR", help="also draw each frame into this folder")


def run(args: argparse.Namespace) -> int:
    from PIL import Image, PngImagePlugin
    from tqdm import tqdm

    from icu_gaze.config.param_files import load
    from icu_gaze.config.weights import provide_vision
    from icu_gaze.perception.overlay import annotated
    from icu_gaze.perception.perceiver import Perceiver
    from icu_gaze.perception.video.camera import Camera
    from icu_gaze.perception.video.soundtrack import with_sound
    from icu_gaze.perception.video.sources import Recording, image_files
    from icu_gaze.perception.video.upright import turned

    params = load(args.params, "perception")
    if args.hfov is not None:
        params = updated(params, {"hfov_deg": args.hfov})
    if args.runtime:
        params = updated(params, {"runtime": args.runtime})
    recording = Recording(args.source)
    if args.fps is not None:
        Declaration(0.0, "", range=(0.1, 1000)).check("--fps", args.fps)
    camera = Camera.load(args.intrinsics) if args.intrinsics else math.radians(params.hfov_deg)
    provide_vision(params.models or params.detector)
    quarters = args.rotate // 90
    frames = recording.frames(camera, OPTICAL, args.fps, args.depth, quarters, args.mirror)
    if is_url(args.source):  # a camera's stream has no end but Ctrl-C, which must keep the rows
        stopped = catch_stops()
        frames = takewhile(lambda _: not stopped(), frames)
    elif not args.mute and math.isclose(args.fps or recording.fps, recording.fps, rel_tol=0.002):
        frames = with_sound(frames, Path(args.source), load(args.params, "voice"))
    folders = [Path(each) for each in (args.source, args.depth) if each and Path(each).is_dir()]
    with (
        protecting(*folders, *(image for folder in folders for image in image_files(folder))),
        ExitStack() as stack,
    ):
        draft = stack.enter_context(replacing(args.out, mark=MARK))
        if args.annotated:
            refuse_input(args.annotated)
            for picture in args.annotated.glob("[0-9]" * 6 + ".png"):
                refuse_foreign(picture, PICTURE_MARK)
        (note := PngImagePlugin.PngInfo()).add_text("Software", "icu track")
        perceiver, ids, count = Perceiver(params), set(), 0
        if is_url(args.source):  # it cannot be tracked again, so each row is kept as it comes
            draft.touch()
            stack.close()
            draft = args.out
        file = stack.enter_context(draft.open("w", buffering=1, newline=""))
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for frame in tqdm(frames, total=recording.length or None, unit="frame", disable=None):
            people = perceiver.step(frame)
            if darkness := perceiver.darkness():
                warn_once(str(darkness))
            seen = [person for person in people.people if person.visible]
            as_taken = turned(frame, -quarters)
            table.writerows([count, *_cells(as_taken, person)] for person in seen)
            ids |= {person.id for person in seen}
            if args.annotated:
                with replacing(args.annotated / f"{count:06d}.png") as picture:
                    drawn = Image.fromarray(annotated(frame, people))
                    drawn.save(picture, pnginfo=note, compress_level=1)
            count += 1
    print(f"{args.out}: {len(ids)} {'person' if len(ids) == 1 else 'people'} in {count} frames")
    return 0


def _cells(frame: Frame, person: Person) -> Iterator[object]:
    yield from (f"{frame.stamp:.4f}", person.id)
    yield from (f"{metres:.4f}" for metres in frame.pose.local(person.position))
    yield from (f"{pixel:.1f}" for pixel in frame.pixels(person.position)[0])
    yield from (int(bool(getattr(person, state))) for state in STATES)
