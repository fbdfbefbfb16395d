"""Print a systemd unit that starts icu run at boot, and parks the servos at shutdown."""

import argparse
import getpass
import os
import sys
from pathlib import Path

from icu_gaze.cli.robot import run as icu_run
from icu_gaze.core.errors import InputError
from icu_gaze.core.privacy import redacted

PASSED_ON = ("ICU_MODELS", "PYTHONPATH", "ROS_DOMAIN_ID", "XDG_CACHE_HOME")
UNIT = """\
# Save this as /etc/systemd/system/icu.service, and run: sudo systemctl enable --now icu
[Unit]
Description=icu_head
After=sound.target network.target
# A camera or a servo bus may be plugged in at any time.
StartLimitIntervalSec=0

[Service]
User={user}
WorkingDirectory={folder}
{environment}ExecStart={command}
Restart=on-failure
RestartSec=5
# Only the main process gets SIGTERM, at which it parks the servos.
KillMode=mixed
TimeoutStopSec=30

[Install]
WantedBy=multi-user.target"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    icu_run.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from icu_gaze.hardware.servo_file import load_calibration
    from icu_gaze.session.settings import Settings

    if args.bag:
        raise InputError("a bag is never overwritten, so --bag would fail at the second start")
    if any(redacted(word) != word for word in args.words):
        cure = "put the camera's source in a file that only you can read, and name it with --params"
        raise InputError(f"anyone can read a unit, and so a URL's password in it: {cure}")
    # A slip would otherwise show only in the journal.
    Settings(args.params, head=args.head).pipeline()
    icu_run.further_cameras(args)
    if args.servos:
        load_calibration(args.servos)
    if not (folder := str(Path.cwd())).isprintable():
        raise InputError(f"systemd cannot work in {folder!r}: start from another folder")
    command = sys.executable, "-m", "icu_gaze.cli", "run", *args.words, "--no-browser"
    variables = (f"{name}={os.environ[name]}" for name in PASSED_ON if name in os.environ)
    print(
        UNIT.format(
            user=os.environ.get("SUDO_USER") or getpass.getuser(),
            folder=folder.replace("%", "%%"),
            environment="".join(f"Environment={_quoted(each)}\n" for each in variables),
            command=" ".join(_quoted(word).replace("$", "$$") for word in command),
        )
    )
    return 0


def _quoted(word: str) -> str:
    """As systemd reads it, which is neither a shell's way nor JSON's."""
    plain = "".join(f"\\x{ord(c):02x}" if c < " " or c in '"\\' else c for c in word)
    is_bare = word and word != ";" and not any(c in plain for c in " '\\")
    return (plain if is_bare else f'"{plain}"').replace("%", "%%")
