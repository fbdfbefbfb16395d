"""Record the running nodes into a rosbag2 folder, until Ctrl-C."""

import argparse
import json
import sys

from icu_gaze.cli.arguments import add_remap, remaps


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="BAG", help="a folder that does not exist")
    parser.add_argument("--images", action="store_true", help="record the camera's images too")
    parser.add_argument(
        "--extra-cameras", nargs="+", default=[], metavar="NAMESPACE", help="with --images"
    )
    parser.add_argument("--topics", nargs="+", default=[], help="further topics, such as audio")
    parser.add_argument("--use-sim-time", action="store_true", help="if the nodes follow /clock")
    parser.add_argument("--namespace", default="", help="the robot's")
    add_remap(
        parser, "OURS:=ACTUAL", "where a topic really is, such as image_raw:=/oak/rgb/image_raw"
    )


def run(args: argparse.Namespace) -> int:
    from icu_gaze.ros.runtime.starting import start

    params = {"out": args.out, "images": args.images, "topics": " ".join(args.topics)}
    params["extra_cameras"] = " ".join(args.extra_cameras)
    params["use_sim_time"] = args.use_sim_time
    sys.argv[1:] = ["--ros-args", "-r", f"__ns:=/{args.namespace.strip('/')}"]
    sys.argv += ["-r", "__node:=recorder_cli"]  # the view's Stop button is for another
    for name, value in params.items():
        sys.argv += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    for ours, actual in remaps(args.remap).items():
        sys.argv += ["-r", f"{ours}:={actual}"]
    return start("recorder")
