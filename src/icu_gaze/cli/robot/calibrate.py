"""Find each servo's centre, direction, range and speed, and write the servo file.

With --aim, it then finds where the camera is, and how far each joint really turns.
"""

import argparse
import shlex
from contextlib import closing
from functools import partial
from pathlib import Path

from icu_gaze.config.params import updated
from icu_gaze.core.errors import InputError, unknown
from icu_gaze.core.privacy import redacted
from icu_gaze.hardware.calibration.backups import BackedUpFile
from icu_gaze.hardware.calibration.dialogue import CalibrationDialogue
from icu_gaze.hardware.calibration.fitted_head import aimed_urdf, fitted_profile
from icu_gaze.hardware.calibration.questions import Terminal
from icu_gaze.hardware.driver import Driver, uncalibrated
from icu_gaze.hardware.servo_file import Calibration, load_calibration
from icu_gaze.head.model import Head
from icu_gaze.head.mount import turns_with_gaze
from icu_gaze.head.profile import DEFAULT_HEAD, Profile, read_profile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--head", default=DEFAULT_HEAD, metavar="PROFILE", help="default: bit")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("servos.yaml"),
        metavar="FILE",
        help="default: servos.yaml; one that exists is continued",
    )
    parser.add_argument(
        "--joint", action="append", default=[], help="do just this one, or again; may be repeated"
    )
    add = parser.add_argument_group("aiming by eye").add_argument
    add(
        "--aim", action="store_true", help="then stand in a few places, and nudge it to look at you"
    )
    add("--source", default="0", help="the camera's number, path or URL; default: 0")
    add(
        "--mount", choices=("fixed", "head"), default="fixed", help="whether it turns with the head"
    )
    add("--rotate", type=int, choices=(0, 90, 180, 270), help="turn its picture clockwise")
    add("--mirror", action="store_true", default=None, help="then swap its left and right")
    add("--params", metavar="FILE", help="the parameter file that you will run with")


def run(args: argparse.Namespace) -> int:
    profile, file = read_profile(args.head), BackedUpFile(args.out.expanduser())
    head, path = profile.head(), file.path
    file.check()
    found = load_calibration(path) if path.is_file() and path.stat().st_size else Calibration()
    for name in args.joint:
        if name not in head.joints:
            raise unknown("joint", name, head.joints)
    for name in found.joints.keys() - head.joints.keys():
        raise InputError(f"{path} moves '{name}', which this head lacks: give --head or --out")
    if found.camera and found.camera.link not in head.robot.links:
        raise InputError(f"{path} has its camera on '{found.camera.link}', which this head lacks")
    joints = list(dict.fromkeys(args.joint)) or [j for j in head.joints if j not in found.joints]
    if not joints and not args.aim:
        print(f"{path} has every joint. --joint NAME does one again.")
    interview = CalibrationDialogue(head, found, Terminal(input, print), partial(_save, file))
    try:
        interview.run(joints)
    except (EOFError, KeyboardInterrupt) as stop:
        done = ", ".join(interview.calibration.joints) or "no joint yet"
        print(f"\nStopped. {path} has {done}. The same command goes on from here.")
        if isinstance(stop, EOFError):
            return 1
        raise
    calibration = interview.calibration
    missing = uncalibrated(head, calibration)
    if args.aim and not missing:
        try:
            calibration = _aimed(head, calibration, args)
        except (EOFError, KeyboardInterrupt) as stop:
            print(f"\nStopped before it was aimed. {path} has every joint, as before.")
            if isinstance(stop, EOFError):
                return 1
            raise
        _save(file, calibration.text())
    head_name = _write_head(profile, calibration, path) or str(args.head)
    if missing:
        print(f"\n{path} is saved. Still to do: {', '.join(missing)}.")
        return 0
    arguments = [
        f"head:={head_name}",
        f"servos:={path}",
        f"source:={redacted(args.source)}",
    ]
    if calibration.camera and turns_with_gaze(head, calibration.camera.link):
        arguments.append("mount:=head")
    arguments += [
        f"{name}:={value}" for name in ("rotate", "params") if (value := getattr(args, name))
    ]
    if args.mirror:
        arguments.append("mirror:=true")
    print(f"\n{path} is saved. To start:\n  icu launch robot {shlex.join(arguments)}")
    alone = ["--head", head_name, "--servos", str(path), "--source", redacted(args.source)]
    print(f"Or, without ROS:\n  icu run {shlex.join(alone)}")
    if not calibration.camera:
        print("If it looks past you, run this command again with --aim.")
    return 0


def _aimed(head: Head, calibration: Calibration, args: argparse.Namespace) -> Calibration:
    from icu_gaze.config.param_files import load
    from icu_gaze.hardware.calibration.aim_dialogue import AimDialogue, first_guess
    from icu_gaze.perception.spotter import Spotter

    options = {name: getattr(args, name) for name in ("source", "rotate", "mirror")}
    given = {name: value for name, value in options.items() if value is not None}
    camera = updated(load(args.params, "camera"), given)
    guess = first_guess(head, calibration, args.mount == "head")
    driver = Driver(head, calibration)
    with closing(Spotter(camera, load(args.params, "perception"))) as spotter:
        aim = AimDialogue(guess, driver, Terminal(input, print), spotter.nearest).run()
    return aim.applied_to(calibration)


def _write_head(profile: Profile, calibration: Calibration, path: Path) -> str:
    """Writes the head as the calibration found it, if that differs, and returns its profile."""
    urdf = None
    if calibration.camera:
        urdf = path.with_suffix(".head.urdf")
        _save(BackedUpFile(urdf), aimed_urdf(profile, calibration.camera))
    if not (fitted := fitted_profile(profile, calibration, path.parent, urdf)):
        return ""
    _save(BackedUpFile(own := path.with_suffix(".head.yaml")), fitted)
    if urdf:
        print(f"\n{own} is the head with its camera where you found it.")
    else:
        print(f"\nThe servos do less than the head's profile asks, so {own} narrows it.")
    return str(own)


def _save(file: BackedUpFile, text: str) -> None:
    backup = file.backup
    try:
        file.write(text)
    except InputError:
        print(f"\nSave this yourself as {file.path}:\n\n{text}")
        raise
    if file.backup != backup:
        print(f"  The earlier {file.path} is kept as {file.backup}.")
