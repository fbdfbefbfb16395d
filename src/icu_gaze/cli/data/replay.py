"""Run a bag's inputs or a video through the stages, without DDS and faster than real time."""

import argparse
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from icu_gaze.cli.arguments import add_remap, remaps
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import refuse_foreign, replacing

REFERENCE_FILES = ("focus.csv", "commands.csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, help="or a video")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for the CSV files")
    parser.add_argument("--params", metavar="FILE", help="applied over the recorded parameters")
    parser.add_argument("--seed", type=int, metavar="N", help="start afresh, with this seed")
    parser.add_argument("--head", metavar="PROFILE", help="in place of the recorded head")
    parser.add_argument("--images", action="store_true", help="perceive anew, though it has people")
    parser.add_argument("--mute", action="store_true", help="do not hear a video's own sound")
    parser.add_argument(
        "--extra-cameras", nargs="*", metavar="NAMESPACE", help="default: the recorded run's"
    )
    parser.add_argument("--check", type=Path, metavar="REFERENCE", help="fail if this run differs")
    parser.add_argument("--update", action="store_true", help="with --check, write the reference")
    add_remap(parser, "RECORDED:=OURS", "rename a topic of the bag")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.comparison import first_difference
    from icu_gaze.recording.running import run_recording
    from icu_gaze.session.settings import Settings

    if not (args.out or args.check) or (args.update and not args.check):
        raise InputError("give --out DIR, or --check REFERENCE with or without --update")
    if args.check and not (args.update or args.check.is_dir()):
        raise InputError(f"{args.check}: no such reference; --update writes one")
    if args.check and args.out and args.out.resolve() == args.check.resolve():
        raise InputError("--out would overwrite the reference; --update does that on purpose")
    cameras = {} if args.extra_cameras is None else {"extra_cameras": " ".join(args.extra_cameras)}
    settings = Settings(args.params, {"perception": cameras}, args.seed, args.head)
    if args.update:
        refuse_foreign(args.check / "focus.csv", rb"t,target,kind,force,averted,")
        # The joints' names could be any table's, so it is ours only beside the other.
        is_reference = (args.check / "focus.csv").exists()
        refuse_foreign(args.check / "commands.csv", rb"t," if is_reference else rb"$")
    with TemporaryDirectory() as scratch:
        out = args.out or Path(scratch)
        gaze = run_recording(args.bag, settings, out, remaps(args.remap), args.images, args.mute)
        if args.out:
            print(f"Wrote {out}. Gaze: {gaze}")
        if args.update:
            _keep(out, args.check)
        elif args.check and (difference := first_difference(out, args.check)):
            raise InputError(f"differs from {args.check} {difference}")
        elif args.check:
            print(f"The same as {args.check}.")
    return 0


def _keep(run: Path, reference: Path) -> None:
    with ExitStack() as stack:
        for name in REFERENCE_FILES:
            shutil.copyfile(run / name, stack.enter_context(replacing(reference / name)))
    print(f"Updated {reference}.")
