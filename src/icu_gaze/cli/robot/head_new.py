"""Write a URDF and a profile for a kit or a screen, from a few measurements."""

import argparse
import sys
from dataclasses import fields, replace
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.head import templates
from icu_gaze.head.templates import Measurements

QUESTIONS = {
    "height": "How high are the eyes above the floor",
    "eye_spacing": "How far apart are their centres",
    "camera_above": "How far above the eyes is the camera",
    "camera_left": "How far to the head's own left",
    "camera_ahead": "How far in front",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=tuple(templates.USUAL))
    add("--out", type=Path, required=True, metavar="PROFILE", help="the URDF goes beside it")
    for name, question in QUESTIONS.items():
        add(f"--{name.replace('_', '-')}", type=float, metavar="METRES", help=question.lower())
    moves = "whether the camera turns with the neck"
    add("--camera-moves", action=argparse.BooleanOptionalAction, help=moves)
    add("--jaw", action="store_true", default=None, help="give eyes_on_neck a jaw")
    add("--force", action="store_true", help="replace the files if they exist")


def files(args: argparse.Namespace) -> dict[Path, str]:
    """What to write where. With no measurement given, a terminal is asked for them."""
    if args.out.suffix in (".urdf", ".xacro") or not args.out.name:
        raise InputError(f"--out names the profile, such as my_head.yaml, not {args.out}")
    given = {f.name: v for f in fields(Measurements) if (v := getattr(args, f.name)) is not None}
    sizes = replace(Measurements.usual(args.kind), **given)
    if given.keys() <= {"jaw"} and sys.stdin and sys.stdin.isatty():
        sizes = _asked(args.kind, sizes)
    urdf = args.out.with_suffix(".urdf")
    return {
        urdf: templates.urdf(args.kind, sizes),
        args.out: templates.profile(args.kind, sizes, urdf.name),
    }


def _asked(kind: str, sizes: Measurements) -> Measurements:
    print("Measure in metres. Enter keeps the value in brackets.")
    for name, question in QUESTIONS.items():
        while not (name == "eye_spacing" and kind == "pan_tilt"):
            answer = _input(f"{question}? [{getattr(sizes, name):g}] ").replace(",", ".")
            try:
                sizes = replace(sizes, **{name: float(answer)}) if answer else sizes  # type: ignore[arg-type]
                break
            except ValueError as error:
                print(error if isinstance(error, InputError) else "Type a number, such as 0.05.")
    if kind in ("pan_tilt", "eyes_on_neck"):
        moves = not _input("Does the camera turn with the neck? [Y/n] ").lower().startswith("n")
        sizes = replace(sizes, camera_moves=moves)
    if kind == "eyes_on_neck" and not sizes.jaw:
        sizes = replace(sizes, jaw=_input("Has it a jaw? [y/N] ").lower().startswith("y"))
    return sizes


def _input(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        raise InputError("the answers ended, so nothing was written") from None
