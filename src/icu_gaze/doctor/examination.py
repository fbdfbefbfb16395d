"""Puts the checks together, and counts how long each fault has lasted."""

import os
from typing import NamedTuple

from icu_gaze.doctor import body, complaints, timing, wiring
from icu_gaze.doctor.observation import Finding, Observation

SURE = 16
"""Looks in a row that must show a fault. Unlike seconds, they stretch on a busy machine."""
CHECKS = (
    timing.stopped_clocks,
    wiring.mismatched_qos,
    wiring.no_images,
    wiring.missing_inputs,
    wiring.missing_listeners,
    wiring.two_publishers,
    body.wrong_joint_names,
    body.camera_on_its_back,
    timing.stale_stamps,
    complaints.complaints,
    body.measured_cameras,
)
"""Causes come before what they lead to."""


class Verdict(NamedTuple):
    """The doctor's findings on one robot."""

    nodes: list[str]
    findings: list[Finding]

    @property
    def faults(self) -> int:
        return sum(finding.is_fault for finding in self.findings)


def diagnose(seen: Observation) -> Verdict:
    found = [finding for check in CHECKS for finding in check(seen)]
    if not seen.stages:
        found.insert(0, _nothing_runs(seen))
    return Verdict(sorted({*seen.stages, *seen.reports}), list(dict.fromkeys(found)))


class Streaks:
    """For how many looks in a row each fault has been found."""

    def __init__(self) -> None:
        self._looks: dict[str, int] = {}

    def add(self, verdict: Verdict) -> None:
        faults = (each.identity or each.cause for each in verdict.findings if each.is_fault)
        self._looks = {fault: self._looks.get(fault, 0) + 1 for fault in faults}

    @property
    def are_sure(self) -> bool:
        return all(looks >= SURE for looks in self._looks.values())


def _nothing_runs(seen: Observation) -> Finding:
    if elsewhere := ", ".join(seen.graph.stages()):
        return Finding("none of the four nodes runs in that namespace", f"There are {elsewhere}")
    domain = os.environ.get("ROS_DOMAIN_ID", "0")
    humble = os.environ.get("ROS_DISTRO") == "humble"
    reach = "ROS_LOCALHOST_ONLY=0" if humble else "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"
    return Finding(
        f"none of the four nodes is running, in ROS domain {domain}",
        "Start them (icu launch robot), or use their ROS_DOMAIN_ID. "
        f"For nodes on another host, set {reach}",
    )
