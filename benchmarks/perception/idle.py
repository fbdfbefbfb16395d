"""The real node's memory and its load in an empty room, and how soon a far arrival is found."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle, product
from pathlib import Path

import cv2
import rclpy
from icu_head.msg import People
from sensor_msgs.msg import Image

from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.sources import Recording
from icu_gaze.ros.runtime.images import image_message

from . import mosaic
from .versus_stock import CAMERA

FAR_SIZE = (128, 96)  # a signing clip at this size has a face 13 pixels wide
START_UP = 60  # seconds, at most


def print_table(data, seconds):
    room = Recording(data / "video" / "people-detection.gif")
    empty = [cv2.resize(image, CAMERA.size) for image in room][mosaic.EMPTY_FROM :]
    print("| Measure | Result |\n|---|---|")
    with _node() as (pid, show):
        show(empty, 5)
        before = _cpu_time(pid)
        answers = show(empty, seconds)
        load = (_cpu_time(pid) - before) / seconds
        print(
            f"| The node in an empty room | {load:.0%} of a core, at {answers / seconds:.0f} fps |"
        )
        answers = show(list(mosaic.images(data, 6, seconds)), seconds)
        print(f"| The node with six people | {answers / seconds:.0f} fps |")
        print(f"| The node's peak memory | {_peak_memory(pid):.0f} MB |")
    delays, distances = zip(*_arrivals(data, empty), strict=True)
    print(
        f"| Finding an arrival at {min(distances):.1f} to {max(distances):.1f} m, "
        f"the slowest of {len(delays)} | {max(delays):.1f} s |"
    )


def _arrivals(data, empty):
    """Each signer appears in two places, and at another moment of the search."""
    perceiver = Perceiver(PerceptionParams())
    places = product((40, 170, 330, 480), (60, 190, 320))
    for trial, (path, (left, top)) in enumerate(zip(cycle(mosaic.signing_clips(data)), places)):
        perceiver.reset()
        signer = cycle(
            [cv2.resize(i, FAR_SIZE, interpolation=cv2.INTER_AREA) for i in Recording(path)]
        )
        arrival = 10 + 4 * trial
        for index in range(arrival + 5 * mosaic.FPS):
            image = empty[index % len(empty)].copy()
            if index >= arrival:
                image[top : top + FAR_SIZE[1], left : left + FAR_SIZE[0]] = next(signer)
            if people := perceiver.step(Frame(index / mosaic.FPS, image, CAMERA, OPTICAL)).people:
                yield (index - arrival) / mosaic.FPS, people[0].position.norm()
                break
        else:
            yield float("inf"), float("inf")


@contextmanager
def _node():
    """The perception node's process id, and a function that shows it images and counts answers."""
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    os.environ.setdefault("ROS_DOMAIN_ID", "49")
    command = [sys.executable, "-m", "icu_gaze.ros.nodes", "perception"]
    process = subprocess.Popen([*command, "--ros-args", "--log-level", "error"])
    rclpy.init(args=[])
    probe, answers = rclpy.create_node("benchmark"), []
    probe.create_subscription(People, "people", answers.append, 100, raw=True)
    camera = probe.create_publisher(Image, "image_raw", 1)

    def show(images, seconds):
        answers.clear()
        start = time.time()
        for index, image in zip(range(seconds * mosaic.FPS), cycle(images)):
            camera.publish(image_message(image, time.time(), "camera"))
            while (spare := start + (index + 1) / mosaic.FPS - time.time()) > 0:
                rclpy.spin_once(probe, timeout_sec=spare)
        return len(answers)

    try:
        deadline = time.monotonic() + START_UP
        while not camera.get_subscription_count():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit("the perception node did not start")
            time.sleep(0.1)
        yield process.pid, show
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()
        rclpy.shutdown()


def _cpu_time(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _peak_memory(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
