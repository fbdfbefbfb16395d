"""Prints the table of docs/how-it-works/figures.md: `python -m benchmarks.bags`."""

import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from rclpy.serialization import serialize_message

from benchmarks.attention.group import ALL_SEEING, discussion
from benchmarks.attention.runs import HEAD, table
from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People
from icu_gaze.recording.bags.definitions import definition
from icu_gaze.recording.bags.writer import BagWriter, Topic
from icu_gaze.ros.runtime.messages import to_message, to_time
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.scenario_files import parse_scenario
from icu_gaze.sim.world import World, WorldParams

MINUTE, RATE = 60, 30
KINDS = {"/people": "People", "/events": "Events", "/focus": "Focus"}
TOPICS = [Topic(n, f"icu_head/msg/{k}", definition(f"icu_head/msg/{k}")) for n, k in KINDS.items()]
STAMP = slice(4, 12)  # of a header, in the serialised bytes


def one_minute():
    """What the recorder would be sent while four people talk."""
    scenario = parse_scenario({**discussion(Random(0), MINUTE), "camera": ALL_SEEING})
    world, pipeline = World(HEAD, scenario, WorldParams()), Pipeline(HEAD)
    for tenth in range(10 * MINUTE + 1):
        for people in world.advance(tenth / 10):
            if isinstance(people, People) and people.stamp < MINUTE:
                values = people, *pipeline.decide(people, HEAD.rest, Pose())
                yield people.stamp, [serialize_message(to_message(each)) for each in values]


def write(folder, steps, minutes):
    """The minute over and over, stamped anew, and flushed as often as the recorder does."""
    writer = BagWriter(folder)
    for lap in range(minutes):
        for index, (stamp, messages) in enumerate(steps):
            t = 1000 + lap * MINUTE + stamp
            header = serialize_message(to_time(t))[STAMP]
            for topic, data in zip(TOPICS, messages, strict=True):
                writer.write(topic, round((t + 0.1) * 1e9), data[:4] + header + data[12:])
            if index % (RATE // 2) == 0:
                writer.flush()
    writer.close()


def replay(bag, out):
    start = time.perf_counter()
    command = [sys.executable, "-m", "icu_gaze.cli", "replay", bag, "--out", out]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the replay failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


with TemporaryDirectory() as scratch:
    steps, rows = list(one_minute()), []
    for minutes in (10, 100):
        bag = Path(scratch) / str(minutes)
        write(bag, steps, minutes)
        seconds, megabytes = replay(bag, Path(scratch) / "run")
        rows.append(
            (f"{minutes} minutes", f"{minutes * MINUTE / seconds:.0f}", f"{megabytes:.0f} MB")
        )
    table("Replay", ("A bag of four people", "Times faster than real time", "Peak memory"), rows)
