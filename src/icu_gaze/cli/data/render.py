"""Make a video of a run: the head from a person's place, or its gaze on the source video."""

import argparse
import logging
import math
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from icu_gaze import __version__
from icu_gaze.core.errors import InputError, not_among
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.system.outputs import replacing

if TYPE_CHECKING:
    from icu_gaze.analysis.motion import Motion
    from icu_gaze.perception.networks.models import Pixels

Pictures = Iterator[tuple[float, "Pixels"]]

SIZE = 960, 720
SMALLEST, LARGEST = 64, 2160  # pixels of a side
IN_FRONT = Vec3(1.5)  # of the face, when nobody was there
MARK = rb".*?icu [\w.]+: the (head from|gaze on) "  # the video's comment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, view = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("run", type=Path, help="a run's folder, or a bag")
    add("--out", type=Path, required=True, metavar="MP4")
    view("--from", dest="person", metavar="PERSON", help="whose place (default: who came first)")
    view(
        "--on-video",
        nargs="?",
        const=True,
        type=Path,
        metavar="FILE",
        help="draw the gaze on the video that was replayed; name it if it has moved",
    )
    add("--start", type=float, default=0.0, metavar="SECONDS")
    add("--end", type=float, default=math.inf, metavar="SECONDS")
    add("--size", metavar="WxH", help="of the picture (default: 960x720, or the video's own)")
    add("--head", metavar="PROFILE", help="in place of the recorded head")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.motion import Motion
    from icu_gaze.analysis.mp4 import write_mp4
    from icu_gaze.core.system.progress import progress_bar
    from icu_gaze.recording.runs.reader import open_run

    if args.out.suffix.lower() != ".mp4":
        raise InputError(f"--out must end in .mp4, not '{args.out.name}'")
    if not 0 <= args.start < args.end:
        raise InputError(f"--start must be from 0 to before --end, not {args.start:g}")
    size = _size(args.size) if args.size else None
    with open_run(args.run) as recorded:
        played, source = Motion(recorded, args.head), recorded.video()
    if args.start >= played.duration:
        raise InputError(f"{args.run} ends at {played.duration:.1f} s, before --start")
    video = None
    if args.on_video:
        if source is None:
            raise InputError(f"{args.run} records no video: make it with icu replay VIDEO")
        video = source[0] if args.on_video is True else args.on_video
        if not video.is_file():
            raise InputError(f"{video}: no such video; give its place as --on-video FILE")
        what, pictures = "the gaze on the video", _on_video(played, video, source[1], args, size)
    else:
        person = args.person or next(iter(played.people), "")
        if person and person not in played.people:
            raise not_among("person", person, played.people)
        what = f"the head from {f'the place of {person}' if person else 'the front'}"
        pictures = _of_head(played, person, args, size or SIZE)

    def watched() -> Iterator["Pixels"]:
        with progress_bar(min(args.end, played.duration) - args.start) as reach:
            for t, picture in pictures:
                reach(t - args.start)
                yield picture

    note = f"icu {__version__}: {what}, from {args.start:g} s"
    inputs = [each for each in args.run.glob("*") if each.suffix.lower() != ".mp4"]
    with replacing(args.out, *inputs, *(source or ())[:1], mark=MARK) as draft:
        length = write_mp4(draft, watched(), note, video, args.start)
    print(f"Wrote {args.out}: {length:.1f} s of {what}.")
    return 0


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})[xX](\d{1,5})", text.strip())
    sides = [int(side) for side in found.groups()] if found else [0]
    if not all(SMALLEST <= side <= LARGEST and side % 2 == 0 for side in sides):
        rule = f"two even numbers from {SMALLEST} to {LARGEST}, such as 1280x720"
        raise InputError(f"--size must be {rule}, not '{text:.30}'")
    return sides[0], sides[1]


def _of_head(
    played: "Motion", person: str, args: argparse.Namespace, size: tuple[int, int]
) -> Pictures:
    from icu_gaze.analysis.mp4 import RATE
    from icu_gaze.web.drawing.portrait import Portrait

    portrait = Portrait(played.head, *size)
    if portrait.missing:
        logging.warning("cannot read %s, so a stick figure stands in", portrait.missing[0])
    for step in range(math.ceil((min(args.end, played.duration) - args.start) * RATE - 1e-6)):
        t = args.start + step / RATE
        eyes = played.eyes(person, t) if person else played.head.face_in_root.apply(IN_FRONT)
        yield t, portrait.seen_from(eyes, played.joints(t))


def _on_video(
    played: "Motion",
    video: Path,
    hfov_deg: float,
    args: argparse.Namespace,
    size: tuple[int, int] | None,
) -> Pictures:
    from icu_gaze.analysis.gaze_marks import fitted, marked, pictures_at
    from icu_gaze.analysis.mp4 import RATE
    from icu_gaze.perception.video.sources import Recording

    recording = Recording(video)
    end = min(args.end, played.duration + 1 / recording.fps + 1 / RATE) - 1e-6
    for t, image in takewhile(lambda each: each[0] < end, pictures_at(recording, args.start, RATE)):
        yield t, marked(fitted(image, size or (LARGEST, LARGEST), bool(size)), played, t, hfov_deg)
