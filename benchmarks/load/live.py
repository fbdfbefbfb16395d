"""Latency, CPU time and memory of the live graph, while four real people sign at it."""

import time
from bisect import bisect_right

import numpy as np
from icu_head.msg import Focus, People
from trajectory_msgs.msg import JointTrajectory

from benchmarks.attention.runs import table
from benchmarks.load.rig import ICU, QUIET, STAGES, Probe, process_of, running, stamp_of

WARM_UP = 20  # seconds; the transforms' history fills in ten
PARTS = 5
STEP = 0.002  # seconds; a trajectory sooner than this after a focus was begun without it


def latencies(focus, commands):
    """From each image's stamp to the first trajectory that knew of it."""
    times = [t for t, _ in commands]
    after = ((bisect_right(times, t + STEP), stamp) for t, stamp in focus)
    return [times[index] - stamp for index, stamp in after if index < len(times)]


def cpu_time(process):
    return sum(process.cpu_times()[:2])


def main(args):
    command = *ICU, "launch", "camera", f"source:={args.video}", *QUIET
    with running(*command) as launch, Probe() as probe:
        focus = probe.collect(Focus, "focus", stamp_of, raw=True)
        commands = probe.collect(JointTrajectory, "joint_trajectory", len, raw=True)
        counts = probe.collect(People, "people", lambda message: len(message.people))
        probe.wait_for(lambda: counts and counts[-1][1] == 4 and commands)
        probe.node.destroy_subscription([*probe.node.subscriptions][-1])
        nodes = {name: process_of(launch, name) for name in (*STAGES, "perception")}
        probe.spin(WARM_UP)
        rows, everything = [], []
        for part in range(PARTS):
            focus.clear()
            commands.clear()
            before, start = {name: cpu_time(each) for name, each in nodes.items()}, time.time()
            probe.spin(args.minutes * 60 / PARTS)
            span, delays = time.time() - start, latencies(focus, commands)
            loads = {name: (cpu_time(each) - before[name]) / span for name, each in nodes.items()}
            everything += delays
            rows.append(
                (
                    f"{part * args.minutes / PARTS:g} to {(part + 1) * args.minutes / PARTS:g}",
                    f"{len(focus) / span:.1f}",
                    f"{1000 * np.percentile(delays, 95):.0f} ms",
                    " + ".join(f"{100 * loads[name]:.0f}" for name in STAGES)
                    + f" = {sum(loads[name] for name in STAGES):.0%}",
                    ", ".join(f"{each.memory_info().rss / 1e6:.0f}" for each in nodes.values()),
                )
            )
    header = "Minutes", "Images a second", "Latency, 95th percentile", "Share of a core", "MB"
    table("The live graph", header, rows)
    median, high = 1000 * np.percentile(everything, [50, 95])
    print(f"\nOver the whole run: median {median:.0f} ms, 95th percentile {high:.0f} ms.")
