"""Start the nodes of a launch file."""

import argparse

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
    file = find("launch file", args.name, "launch", ".launch.xml")
    launch(read_launch_file(file, assignments(args.arguments)))
    return 0
