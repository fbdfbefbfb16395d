"""Start the nodes of a launch file."""

import argparse
import posixpath
import time
from contextlib import ExitStack

from icu_gaze.cli.arguments import assignments
from icu_gaze.config.resources import find
from icu_gaze.ros.tools.launch.processes import launch
from icu_gaze.ros.tools.launch.xml_files import read_launch_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", help="sim, camera, screen, robot, puzzle, or the path of an XML launch file"
    )
    parser.add_argument("arguments", nargs="*", metavar="name:=value")


def run(args: argparse.Namespace) -> int:
    arguments = assignments(args.arguments)
    force = arguments.pop("force", "false").lower() == "true"
    nodes = read_launch_file(find("launch file", args.name, "launch", ".launch.xml"), arguments)
    simulators = [node for node in nodes if node.executable == "simulator" and not force]
    if not simulators:
        launch(nodes)
        return 0
    from icu_gaze.ros.tools.probe import refuse_a_real_head, tool_node

    with ExitStack() as probing:  # it listens while the nodes load
        probe = probing.enter_context(tool_node("_icu_launch", simulators[0].namespace))
        since = time.monotonic()

        def check() -> None:
            for node in simulators:
                topic = dict(node.remaps).get("joint_trajectory", "joint_trajectory")
                trajectory = posixpath.join("/", node.namespace, topic)
                refuse_a_real_head(probe, "add force:=true", trajectory, since)
            probing.close()

        launch(nodes, check)
    return 0
