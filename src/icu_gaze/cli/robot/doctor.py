"""Say why the head is not moving, or looks the wrong way."""

import argparse
import time
from typing import Any

from icu_gaze.config.resources import has_nodes
from icu_gaze.core.errors import InputError
from icu_gaze.core.health import read_pairs
from icu_gaze.doctor.complaints import lasting
from icu_gaze.doctor.examination import Verdict
from icu_gaze.doctor.observation import Finding

LONGEST_WAIT = 600  # seconds
LOOK_AGAIN = 0.25  # seconds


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
    if not 0 <= args.wait <= LONGEST_WAIT:
        raise InputError(f"--wait must be from 0 to {LONGEST_WAIT} s, not {args.wait:g}")
    verdict = _examine(args.namespace, args.wait)
    if verdict.nodes:
        print(f"Examined {', '.join(verdict.nodes)}.\n")
    for finding in sorted(verdict.findings, key=lambda finding: not finding.is_fault):
        print(
            f"{'FAULT' if finding.is_fault else 'note '}  {finding.cause}\n       {finding.cure}\n"
        )
    faults = verdict.faults
    print(f"{faults} fault{'s' * (faults > 1)}." if faults else "All is well.")
    return 1 if faults else 0


def _examine(namespace: str, patience: float) -> Verdict:
    from icu_gaze.live.remote import running

    if runs := [run for run in running() if not namespace or namespace.strip("/") == run.name]:
        return _examine_runs(runs, time.monotonic() + patience)
    if not has_nodes():
        return Verdict([], [Finding("no icu run is running for this user", "Start one")])
    from icu_gaze.ros.tools.doctor import examine

    return examine(namespace.rstrip("/"), patience)


def _examine_runs(runs: list[Any], deadline: float) -> Verdict:
    while True:
        reports = {
            f"{run.name}/{name}": [read_pairs(pairs)[1] for *_, pairs in part["statuses"]]
            for run in runs
            for name, part in run.parts.items()
        }
        findings = [finding for each in reports.items() for finding in lasting(*each)]
        verdict = Verdict([f"icu run, as {run.name}" for run in runs], findings)
        is_settled = not any(map(any, reports.values())) or time.monotonic() > deadline
        if all(len(each) > 1 for each in reports.values()) and is_settled:
            return verdict
        time.sleep(LOOK_AGAIN)
        for run in runs:
            run.ask()
