"""Puts the checks together, and watches for long enough to trust them."""

import os
import re
import time
from typing import NamedTuple

import rclpy

from icu_gaze.ros.tools.doctor import body, complaints, timing, wiring
from icu_gaze.ros.tools.doctor.observation import Finding, Observation
from icu_gaze.ros.tools.doctor.observer import LOOK, Observer
from icu_gaze.ros.tools.probe import DISCOVERY, tool_node

SURE = 16
"""Looks in a row that must show a fault. Unlike seconds, they stretch on a busy machine."""
OVERTIME = 3 * SURE  # looks, so that faults that come and go do not keep us for ever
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
        # A fault is the same one while only its figures change.
        faults = (re.sub(r"\b[\d.]+", "", f.cause) for f in verdict.findings if f.is_fault)
        self._looks = {fault: self._looks.get(fault, 0) + 1 for fault in faults}

    @property
    def are_sure(self) -> bool:
        return all(looks >= SURE for looks in self._looks.values())


def examine(namespace: str, patience: float) -> Verdict:
    """Ends early once all is well. A fault has to outlast `patience`: nodes may be starting.

    It also has to last, since a node that was discovered late has had no time to be heard.
    """
    with tool_node("_icu_doctor", namespace) as node:
        observer, began = Observer(node, namespace), time.monotonic()
        streaks, overtime = Streaks(), 0
        while True:
            look = time.monotonic() + LOOK
            while time.monotonic() < look:
                rclpy.spin_once(node, timeout_sec=0.05)
            seen, spent = observer.observe(), time.monotonic() - began
            verdict = diagnose(seen)
            settled = spent > DISCOVERY and all(len(r) > 2 for r in seen.reports.values())
            streaks.add(verdict)
            overtime += spent > max(patience, DISCOVERY)
            out_of_time = overtime > (0 if streaks.are_sure else OVERTIME)
            if (settled and not verdict.faults) or out_of_time:
                return verdict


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
