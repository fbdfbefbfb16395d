"""Each node's memory over a long live run, with two cameras and a conversation."""

import os
import sys
import threading
import time
import wave
from collections import Counter
from itertools import cycle

import numpy as np
from icu_head.msg import People

from benchmarks.attention.runs import table
from benchmarks.load.rig import DOMAIN, ICU, QUIET, Probe, running
from icu_gaze import load_head
from icu_gaze.audio.sources import read_channels
from icu_gaze.client import Robot
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat
from icu_gaze.ros.runtime.tf import TfBroadcaster

PARTS = 6
WARM_UP = 60  # seconds
PARAMS = "/**/perception: {ros__parameters: {extra_cameras: side, budget: {load: 0.4}}}"


def answer(data, folder):
    """Three seconds of a real voice."""
    samples, rate = read_channels(data / "audio/dev00.wav")
    with wave.open(str(path := folder / "answer.wav"), "wb") as part:
        part.setparams((1, 2, rate, 0, "NONE", ""))
        part.writeframes((samples[5 * rate : 8 * rate, 0] * 32767).astype("<i2").tobytes())
    return path


def converse(wav, done, ended):
    with Robot() as robot:
        for emotion in cycle(["happy", "confused", "sad"]):
            partner = next((each.id for each in robot.people() if each.visible), "")
            for state, seconds in (("listening", 4), ("thinking", 1)):
                robot.set_state(state, partner)
                if ended.wait(seconds):
                    return
            robot.feel(emotion)
            robot.say(wav, play=False)
            robot.nod()
            robot.set_state("idle")
            done.update(["turns", f"looks {robot.look((1.5, 0.5, 1.2), 1.0)}"])
            ended.wait(3)


def main(args):
    os.environ["ROS_DOMAIN_ID"] = str(DOMAIN)
    (params := args.folder / "soak.yaml").write_text(PARAMS)
    visitors, talker = "one-by-one-person-detection.mp4", "head-pose-face-detection-male.gif"
    sources = f"source:={args.data}/video/{visitors}", f"voice:={args.data}/audio/dev01.wav"
    side = sys.executable, "-m", "icu_gaze.ros.nodes", "camera", "--ros-args", "-r", "__ns:=/side"
    side += "-p", "frame_prefix:=side/", "-p", f"source:={args.data}/video/{talker}"
    with (
        running(*ICU, "launch", "camera", *sources, f"params:={params}", *QUIET) as launch,
        running(*side) as second,
        Probe() as probe,
    ):
        mount, ids, done, ended = load_head().mount_link, set(), Counter(), threading.Event()
        turned = mount, f"side/{mount}", Pose(orientation=Quat.about(Z_AXIS, 1.2))
        TfBroadcaster(probe.node, static=True).send(0, [turned])
        probe.node.create_subscription(
            People, "people", lambda m: ids.update(p.id for p in m.people), 1
        )
        probe.wait_for(lambda: ids)
        talk = threading.Thread(target=converse, args=(answer(args.data, args.folder), done, ended))
        talk.start()
        nodes = {name_of(each): each for each in launch.children()} | {"second camera": second}
        try:
            probe.spin(WARM_UP)
            sizes = [sampled(probe, nodes, args.soak_minutes * 60 / PARTS) for _ in range(PARTS)]
        finally:
            ended.set()
            talk.join()
    ends = (f"{(part + 1) * args.soak_minutes / PARTS:g}" for part in range(PARTS))
    rows = [
        (name, *(f"{mb:.1f}" for mb in row))
        for name, row in zip(nodes, np.transpose(sizes), strict=True)
    ]
    table("Median MB of its own, up to each minute", ("Node", *ends), rows)
    print(f"\n{len(ids)} ids;", ", ".join(f"{count} {what}" for what, count in done.items()))


def name_of(process):
    return next(part for part in process.cmdline() if "__node:=" in part).partition("=")[2]


def own_memory(process):
    """Without the pages of files, which the kernel drops when it likes, and so hides growth."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 1e6


def sampled(probe, nodes, seconds):
    """A node that was restarted is gone, which ends the run."""
    end, samples = time.monotonic() + seconds, []
    while time.monotonic() < end:
        probe.spin(2)
        samples.append([own_memory(each) for each in nodes.values()])
    print(time.strftime("%X"), *np.median(samples, axis=0).round(1), file=sys.stderr)
    return np.median(samples, axis=0)
