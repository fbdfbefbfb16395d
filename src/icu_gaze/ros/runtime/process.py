"""The life of a node's process: one clear line for bad input, and a quick, clean end."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from icu_head.msg import SavedState
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import GetParameters
from rclpy.exceptions import ParameterException
from rclpy.signals import SignalHandlerOptions
from rclpy.type_support import check_for_type_support

from icu_gaze.config import param_files
from icu_gaze.core.errors import InputError
from icu_gaze.core.privacy import keep_ros_local, redacted
from icu_gaze.core.system.stopping import STOPS, catch_stops
from icu_gaze.ros.runtime.dead_ports import dead_ports_taken
from icu_gaze.ros.runtime.executor import LeanExecutor
from icu_gaze.ros.runtime.launch_protocol import BAD_INPUT, COMPLAINT, READY
from icu_gaze.ros.runtime.memory import own_memory
from icu_gaze.ros.runtime.node import IcuNode


def run(make_node: Callable[[], IcuNode[Any]]) -> int:
    """Spin a node until it is signalled."""
    # `ros2 launch` repeats the terminal's SIGINT, which would break a `finally` block.
    stopped = catch_stops()
    try:
        _spin(make_node, stopped)
    except (InputError, ParameterException) as error:
        print(redacted(f"{COMPLAINT}{error}"), file=sys.stderr)
        return BAD_INPUT
    finally:
        for number in STOPS:
            signal.signal(number, signal.SIG_IGN)
        rclpy.try_shutdown()
    return 0


def _spin(make_node: Callable[[], IcuNode[Any]], stopped: Callable[[], bool]) -> None:
    files = [Path(value) for flag, value in pairwise(sys.argv) if flag == "--params-file"]
    for file in files:
        param_files.check(file)
    for kind in (ParameterEvent, GetParameters, DiagnosticArray, SavedState):
        check_for_type_support(kind)  # slow to load, and the launch may keep us waiting anyway
    if os.environ.get(READY) and not sys.stdin.readline():
        return
    keep_ros_local()
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(" ".join(str(error).split(", at ")[0].split())) from None
    domain = rclpy.get_default_context().get_domain_id()
    with dead_ports_taken(domain) if own_memory().recall("restarts") else nullcontext():
        node = make_node()
    try:
        for file in files:
            _warn_if_missed(node, file)
        node.restore_tuning()
        if os.environ.get(READY):
            print(READY, flush=True)
        gc.freeze()  # what exists by now stays, so no collection need walk it
        LeanExecutor().run(node, stopped)
    finally:
        node.close()
        node.destroy_node()


def _warn_if_missed(node: IcuNode[Any], file: Path) -> None:
    """ROS passes over a section `name:` in silence when the node runs in a namespace."""
    name, full_name = node.get_name(), node.get_fully_qualified_name()
    meant = [pattern for pattern in param_files.read(file) if pattern.endswith(f"/{name}")]
    if meant and not any(param_files.matches(pattern, full_name) for pattern in meant):
        message = f"{file}: '{meant[0]}' does not apply to {full_name}; write '/**/{name}'"
        node.health.report(f"file {file}", message)
