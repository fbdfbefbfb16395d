"""Real processes, and a probe that costs them little."""

import os
import signal
import struct
import subprocess
import sys
import time
from contextlib import contextmanager

import cv2
import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor

from benchmarks.perception import mosaic

DOMAIN = 38
STAGES = "event_evaluator", "selective_attention", "expression"
ICU = sys.executable, "-m", "icu_gaze.cli"
QUIET = "view:=false", "narrate:=false", "force:=true"


def four_people(data, folder):
    """All four sign all the time, which is the most work for perception."""
    path = folder / "four.avi"
    size = mosaic.WIDTH, mosaic.HEIGHT
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), mosaic.FPS, size)
    for image in mosaic.images(data, 4, 20):
        video.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    video.release()
    return path


@contextmanager
def running(*command, **environment):
    env = {**os.environ, "ROS_DOMAIN_ID": str(DOMAIN), **environment}
    process = subprocess.Popen(
        [*map(str, command)], env=env, stdout=subprocess.DEVNULL, start_new_session=True
    )
    try:
        yield psutil.Process(process.pid)
    finally:
        os.killpg(process.pid, signal.SIGINT)
        process.wait()


def process_of(launch, node):
    return next(child for child in launch.children() if f"__node:={node}" in child.cmdline())


def stamp_of(raw):
    """Of a serialised message that begins with a header."""
    sec, nanosec = struct.unpack_from("<iI", raw, 4)
    return sec + nanosec / 1e9


class Probe:
    def __enter__(self):
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, domain_id=DOMAIN)
        self.node = rclpy.create_node("benchmark", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        return self

    def __exit__(self, *_):
        self.node.destroy_node()
        self._context.try_shutdown()

    def collect(self, message_type, topic, convert=lambda message: message, raw=False):
        """A growing list of arrival times and converted messages."""
        heard = []
        self.node.create_subscription(
            message_type, topic, lambda m: heard.append((time.time(), convert(m))), 100, raw=raw
        )
        return heard

    def spin(self, seconds):
        end = time.monotonic() + seconds
        self.wait_for(lambda: time.monotonic() > end, seconds + 1)

    def wait_for(self, condition, patience=60):
        deadline = time.monotonic() + patience
        while not condition():
            if time.monotonic() > deadline:
                sys.exit("the nodes did not answer")
            self._executor.spin_once(timeout_sec=0.02)
