"""Write a head profile, from a URDF or from a few measurements."""

import argparse
import os
import sys
from contextlib import ExitStack
from pathlib import Path

from icu_gaze.cli.arguments import assignments
from icu_gaze.cli.robot import head_new
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.system.outputs import replacing
from icu_gaze.head.model import AXES, Head
from icu_gaze.head.neck_finder import find_neck, guess_forward
from icu_gaze.head.profile import load_head, topic_name
from icu_gaze.head.profile_draft import draft, spare_joints
from icu_gaze.head.urdf import Robot, read_robot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="head_command", required=True, metavar="init|new")
    summary = head_new.__doc__
    head_new.add_arguments(commands.add_parser("new", help=summary, description=summary))
    summary = "Write a head profile from a URDF."
    init = commands.add_parser("init", help=summary, description=summary)
    init.add_argument("urdf", nargs="?", type=Path, metavar="URDF", help="a URDF or xacro file")
    init.add_argument(
        "--gaze-link",
        action="append",
        required=True,
        metavar="LINK",
        help="the link that looks: once for each eye, or the camera of a head without eyes",
    )
    init.add_argument(
        "--forward",
        choices=AXES,
        help="the axis along which it looks; write a negative one as --forward=-x",
    )
    init.add_argument(
        "--topic",
        help="such as robot_description: where nodes get the URDF, and this command if given none",
    )
    init.add_argument(
        "--xacro-arg", action="append", default=[], metavar="NAME:=VALUE", help="may be repeated"
    )
    init.add_argument("--out", type=Path, metavar="PROFILE", help="default: standard output")
    init.add_argument("--force", action="store_true", help="replace PROFILE if it exists")


def run(args: argparse.Namespace) -> int:
    if args.head_command == "new":
        files = head_new.files(args)
        _write(files, args.force)
        print(f"wrote {' and '.join(map(str, files))}: {', '.join(load_head(args.out).joints)}")
        return 0
    links = list(dict.fromkeys(args.gaze_link))
    robot, source = _read(args)
    forward, warnings = args.forward, []
    with located(args.urdf or args.topic):
        if forward is None:
            forward = guess_forward(robot, links)
            warnings.append(
                f"{links[0]} is taken to look along {forward}; --forward says otherwise"
            )
        found = find_neck(robot, links, forward)
        head = Head(robot, found.anatomy)
    warnings += found.guesses + head.repairs
    if spare := spare_joints(head):
        names = ", ".join(joint.name for joint in spare)
        warnings.append(f"not driven unless mapped as lids, brows or whiskers: {names}")

    text = draft(head, found.anatomy, source, warnings)
    if args.out:
        _write({args.out: text}, args.force)
        print(f"wrote {args.out}, which drives {', '.join(head.joints)}")
    else:
        print(text, end="")
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return 0


def _read(args: argparse.Namespace) -> tuple[Robot, dict[str, object]]:
    """The robot, and the keys by which its profile finds it again."""
    source: dict[str, object] = {"urdf_topic": topic_name(args.topic)} if args.topic else {}
    if args.urdf is None:
        if not args.topic:
            raise InputError("give a URDF file, or --topic robot_description")
        from icu_gaze.ros.tools.probe import fetch_description  # files need no ROS

        with located(args.topic):
            return Robot(fetch_description(args.topic)), source
    xacro_args = assignments(args.xacro_arg)
    source["urdf"] = _path_from(args.out, args.urdf)
    if xacro_args:
        source["xacro_args"] = xacro_args
    return read_robot(args.urdf, xacro_args), source


def _path_from(profile: Path | None, urdf: Path) -> str:
    """Relative if the two are near enough to be moved together, else absolute."""
    urdf = urdf.resolve()
    if profile is None:
        return str(urdf)
    folder = profile.resolve().parent
    near = any(urdf.is_relative_to(above) for above in (folder, *folder.parents[:-1][:2]))
    return os.path.relpath(urdf, folder) if near else str(urdf)


def _write(files: dict[Path, str], force: bool) -> None:
    """None is written if any would replace the user's work."""
    with ExitStack() as stack:
        for path, text in files.items():
            draft = stack.enter_context(replacing(path))
            if not force and path.is_file() and path.read_bytes() not in (b"", text.encode()):
                raise InputError(f"{path} exists and may hold your changes; --force replaces it")
            draft.write_bytes(text.encode())
