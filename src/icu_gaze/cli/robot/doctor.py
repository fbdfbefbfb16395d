"""Say why the head is not moving, or looks the wrong way."""

import argparse

from icu_gaze.core.errors import InputError

LONGEST_WAIT = 600  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", default="", help="examine one robot; default: all")
    parser.add_argument(
        "--wait",
        type=float,
        default=7.0,
        metavar="SECONDS",
        help="how long a fault may take to go away, as while nodes start; default: 7",
    )


def run(args: argparse.Namespace) -> int:
    from icu_gaze.ros.tools.doctor import examine

    if not 0 <= args.wait <= LONGEST_WAIT:
        raise InputError(f"--wait must be from 0 to {LONGEST_WAIT} s, not {args.wait:g}")
    verdict = examine(args.namespace.rstrip("/"), args.wait)
    if verdict.nodes:
        print(f"Examined {', '.join(verdict.nodes)}.\n")
    for finding in sorted(verdict.findings, key=lambda finding: not finding.is_fault):
        print(
            f"{'FAULT' if finding.is_fault else 'note '}  {finding.cause}\n       {finding.cure}\n"
        )
    faults = verdict.faults
    print(f"{faults} fault{'s' * (faults > 1)}." if faults else "All is well.")
    return 1 if faults else 0
