"""Take a participant through a study's trials, in counterbalanced order."""

import argparse
import os
import select
import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from icu_gaze import __version__
from icu_gaze.cli.arguments import assignments
from icu_gaze.config.catalog import default_params
from icu_gaze.config.params import updated
from icu_gaze.config.resources import find
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.system.stopping import INTERRUPTED, catch_stops
from icu_gaze.experiments.puzzle.words import load_words
from icu_gaze.experiments.trials.design import Trial, checked_name, load_design
from icu_gaze.experiments.trials.records import Attempt, Participant
from icu_gaze.head.profile import read_profile
from icu_gaze.ros.tools.launch.xml_files import Launched, read_launch_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a study file, or icu for the iCu paper's")
    parser.add_argument("participant", help="an id, such as P01; the same id resumes")
    parser.add_argument("arguments", nargs="*", metavar="name:=value", help="for every launch")
    parser.add_argument("--out", type=Path, help="the data's folder; by default, STUDY_data")
    parser.add_argument("--plan", action="store_true", help="check and list the trials; run none")
    parser.add_argument(
        "--no-pause", action="store_true", help="begin each without waiting for Enter"
    )


def run(args: argparse.Namespace) -> int:
    path = find("study", args.study, "config/studies")
    id_ = checked_name("a participant's id", args.participant)
    # A policy may lie beside the study file.
    sys.path.append(beside := str(path.resolve().parent))
    design = load_design(path, assignments(args.arguments))
    with located(path):
        launched = {id(trial): _nodes(trial) for block in design.blocks for trial in block}
    try:
        out = args.out or Path(f"{path.stem}_data")
        participant = Participant(out, id_, design, __version__)
        print(f"{id_} has order {participant.order} of {design.orders}:")
        for number, trial in participant.trials.items():
            print(f"{number:3}. {trial}{', done' * participant.is_done(number)}")
        if args.plan:
            return 0
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.getenv("PYTHONPATH"), beside)))
        with participant.present():
            return _go_through(participant, launched, pauses=not args.no_pause)
    except OSError as error:
        raise InputError(f"{error.filename or 'the data'}: {error.strerror}") from None


def _go_through(participant: Participant, launched: dict[int, list[Launched]], pauses: bool) -> int:
    from icu_gaze.ros.tools.trial import run_trial

    stopped = catch_stops()

    def ended() -> str:
        return "interrupted" if stopped() else "ended_by_hand" if _enter(0) else ""

    for number, trial in participant.trials.items():
        if participant.is_done(number):
            continue
        print(f"Trial {number} of {len(participant.trials)}: {trial}. {trial.instructions}".strip())
        if pauses:
            _pause(stopped)
        if not stopped():
            print("  Starting...", flush=True)
            attempt, nodes = participant.begin(number), launched[id(trial)]
            with located(f"trial {number}"):
                outcome = run_trial(attempt, launch_arguments(attempt, nodes), nodes, ended)
            print(f"  {outcome}. Its data is in {attempt.folder}", flush=True)
        if stopped():
            print(f"The same command goes on with {participant.id}'s first unfinished trial.")
            return INTERRUPTED
    print(f"{participant.id} has finished. The data is in {participant.folder}")
    return 0


def launch_arguments(attempt: Attempt, nodes: list[Launched]) -> dict[str, str]:
    is_puzzle = any(node.executable == "puzzle" for node in nodes)
    files = {"params": attempt.write_parameters(is_puzzle), "record": attempt.folder / "bag"}
    files |= {"logs": attempt.folder} if is_puzzle else {}
    return attempt.trial.arguments | {name: str(path.resolve()) for name, path in files.items()}


def _nodes(trial: Trial) -> list[Launched]:
    """Those of its launch, which must record and must leave the condition as it is."""
    with located(f"trial {trial}"):
        file, ours = find("launch file", trial.launch, "launch", ".launch.xml"), Path("params.yaml")
        given = {name: value for name, value in trial.arguments.items() if name != "force"}
        nodes = read_launch_file(file, given | {"params": str(ours), "record": "bag"})
        if not any(node.executable == "recorder" for node in nodes):
            raise InputError(f"{file.name} records no bag: let it include stages.launch.xml")
        for node in nodes:
            wanted = trial.settings.get(node.executable, {})
            if wanted and ours not in node.params:
                raise InputError(f"{file.name} does not give params:= to {node.name}")
            fixed = ChainMap(*(each for each in node.params[::-1] if isinstance(each, dict)))
            _open_files(node.executable, fixed)
            if "study.condition" in fixed:
                raise InputError("condition:= would override the conditions: leave it out")
            for name in wanted.keys() & fixed.keys():
                if wanted[name] != fixed[name]:
                    raise InputError(f"{name} is the launch's to set: give it under arguments")
    return nodes


def _open_files(executable: str, params: Mapping[str, Any]) -> None:
    """A slip would otherwise show only in its trial, with a participant waiting."""
    from icu_gaze.sim.scenario_files import load_scenario

    if executable == "puzzle":
        own = {name: value for name, value in params.items() if name != "use_sim_time"}
        load_words(updated(default_params("puzzle"), own).words)
    elif executable == "expression" and "head" in params:
        read_profile(params["head"])
    elif executable == "simulator" and params.get("scenario", "none") != "none":
        load_scenario(params["scenario"])


def _pause(stopped: Callable[[], bool]) -> None:
    """With no terminal, nobody could end the pause."""
    if sys.stdin.isatty():
        while _enter(0):  # pressed earlier, and not meant for this
            pass
        print("  Press Enter to begin.", flush=True)
        while not (stopped() or _enter(0.1)):
            pass


def _enter(patience: float) -> bool:
    is_ready = sys.stdin.isatty() and select.select([sys.stdin], [], [], patience)[0]
    return bool(is_ready and os.read(sys.stdin.fileno(), 4096))
