"""Run a scenario through the whole loop, without DDS and faster than real time."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from icu_gaze.config import param_files
from icu_gaze.config.params import updated
from icu_gaze.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", help="a scenario, a bundled one's name, or a CSV or ELAN table")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the CSV files")
    parser.add_argument("--seed", type=int, metavar="N", help="for every random choice")
    parser.add_argument("--head", metavar="PROFILE", help="a head profile (default: bit)")
    parser.add_argument("--params", metavar="FILE", help="a ROS 2 parameter file")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.cli.runs import Origin, write_with_progress
    from icu_gaze.config.object_files import placed
    from icu_gaze.head.profile import load_head
    from icu_gaze.session.pipeline import Pipeline
    from icu_gaze.sim.loop import simulate
    from icu_gaze.sim.scenario_files import load_scenario
    from icu_gaze.sim.world import World

    scenario = load_scenario(args.scenario)
    evaluation, attention, expression, simulator = (
        _seeded(param_files.load(args.params, node), args.seed)
        for node in ("event_evaluator", "selective_attention", "expression", "simulator")
    )
    head = load_head(args.head or expression.head)
    objects = evaluation.listed_objects()
    if objects.frame not in ("", "odom") and (objects.frame != head.robot.root or scenario.drives):
        raise InputError(f"{evaluation.objects_file}: a simulation needs objects in the frame odom")
    world, pipeline = (
        World(head, scenario, simulator),
        Pipeline(head, evaluation, attention, expression),
    )
    if objects.frame == head.robot.root:
        objects = replace(objects, objects=placed(objects, world.base(0)))
    records = simulate(world, pipeline, scenario.duration, objects)
    origin = Origin(args.scenario, {"simulator": simulator})
    gaze = write_with_progress(records, pipeline, scenario.duration, args.out, origin)
    print(f"Wrote {scenario.duration:g} s to {args.out}. Gaze: {gaze}")
    return 0


def _seeded(params: Any, seed: int | None) -> Any:
    return params if seed is None else updated(params, {"seed": seed})
