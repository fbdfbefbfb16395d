"""How soon the head is at work again after each node is killed."""

import time

from icu_head.msg import Focus
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from benchmarks.attention.runs import table
from benchmarks.load.rig import ICU, QUIET, STAGES, Probe, process_of, running

NODES = "camera", "perception", *STAGES, "simulator", "state_publisher"
IN_FLIGHT = 0.3  # seconds in which what arrives may be the dead node's work
TRIALS, SETTLE = 3, 5  # a round lasts so long that no node backs off


def main(args):
    command = *ICU, "launch", "camera", f"source:={args.video}", *QUIET
    with running(*command) as launch, Probe() as probe:
        focus = probe.collect(Focus, "focus", lambda m: m.is_person and m.cause != "blind")
        others = ((JointTrajectory, "joint_trajectory"), (JointState, "joint_states"))
        flows = [probe.collect(*each, len, raw=True) for each in (*others, (TFMessage, "/tf"))]

        def is_working(since):
            """It attends to a person, whom a fresh image shows, and all else flows."""
            attends = focus and focus[-1][0] > since and focus[-1][1]
            return attends and all(each and each[-1][0] > since for each in flows)

        probe.wait_for(lambda: is_working(0))
        times = {node: [] for node in NODES}
        for _ in range(TRIALS):
            for node in NODES:
                probe.spin(SETTLE)
                process_of(launch, node).kill()
                killed = time.time()
                # Expression goes on commanding until `joint_timeout`.
                since = killed + IN_FLIGHT + 0.5 * (node == "simulator")
                probe.wait_for(lambda since=since: is_working(since))
                times[node].append(time.time() - killed)
    rows = [(f"`{node}`", f"{max(each):.1f} s") for node, each in times.items()]
    table("After kill -9", ("Node", f"At work again, slowest of {TRIALS}"), rows)
