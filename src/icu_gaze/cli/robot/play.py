"""Publish a bag's inputs, and /clock, into the running nodes."""

import argparse
import logging
from pathlib import Path

from icu_gaze.cli.arguments import add_remap, remaps
from icu_gaze.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path)
    parser.add_argument("--rate", type=float, default=1.0, help="2 plays twice as fast")
    parser.add_argument("--loop", action="store_true", help="play until Ctrl-C")
    parser.add_argument("--topics", nargs="+", help="play just these, and unfiltered")
    parser.add_argument("--namespace", default="", help="the robot's")
    parser.add_argument("--force", action="store_true", help="even if a real head is running")
    add_remap(parser, "RECORDED:=OURS", "rename a topic of the bag")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.core.system.progress import progress_bar
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.ros.tools.play import BagPlayer, inputs_of
    from icu_gaze.ros.tools.probe import refuse_a_real_head, tool_node

    if not 0 < args.rate <= 1000:
        raise InputError(f"--rate must be above 0 and at most 1000, not {args.rate}")
    with Bag(args.bag, remaps(args.remap)) as bag, tool_node("_icu_play", args.namespace) as node:
        chosen = [name if name in bag.topics else name.lstrip("/") for name in args.topics or ()]
        topics = chosen or inputs_of(bag)
        if not args.force:
            refuse_a_real_head(node, "add --force")
        player = BagPlayer(node, bag, topics, only_inputs=not chosen)
        print(f"Playing {', '.join(topics)}", flush=True)
        lists = [name for name in topics if name.endswith("/tracked")]
        if lists and not any(map(player.is_heard, lists)):
            logging.warning("nobody listens to %s: launch with ros4hri:=read", lists[0])
        try:
            while True:
                with progress_bar(bag.span[1] - bag.span[0]) as reach:
                    for t in player.play(args.rate):
                        reach(t)
                if not args.loop:
                    return 0
        finally:
            player.release()
