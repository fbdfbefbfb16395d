"""Prints the table of docs/how-it-works/figures.md. It runs in real time, under .ci/offline."""

import argparse
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from icu_gaze import Runner
from reachy_mini import ReachyMini

from ..closed_loop import scenes
from ..closed_loop.__main__ import CASTS, DATA
from ..closed_loop.trial import FACED, GRACE
from .daemon import MUJOCO, Daemon
from .follower import Follower
from .senses import Senses, Talker

NEARER = 0.8  # times the distances of a room, since this robot stands on a desk
SETTLED, HELD = 5.0, 1.0  # degrees from the speaker, and the seconds for which it must stay there
FIRST_TURN = 4.0  # seconds of a speech in which overshoot is looked for
SCENES = {"one": scenes.one_talker, "three": scenes.three_talkers}
DRIVERS = "Ours", "Ours, without the voice's direction", "Its follower's rule"
COLUMNS = "Talkers", "Gaze", "On the speaker", "Turns reached", "Overshoot", "Settling", "CPU"


def at_a_desk(scene):
    paths = (tuple((t, b, NEARER * far) for t, b, far in each.path) for each in scene.actors)
    talkers = (Talker(a.clip, path, a.turns) for a, path in zip(scene.actors, paths, strict=True))
    return replace(scene, actors=tuple(talkers))


def trial(reachy, scene, driver):
    """The time and the head's yaw in degrees, and the CPU seconds of the driver."""
    reachy.goto_target(np.eye(4), duration=1)
    time.sleep(2)  # its MuJoCo body creeps
    is_ours = driver != DRIVERS[2]
    with (
        Senses(reachy, scene, has_direction=driver == DRIVERS[0]) as senses,
        Runner(head="reachy_mini", daemon=reachy) if is_ours else Follower(reachy) as running,
    ):

        def cpu():
            return time.process_time() - sum(senses.cpu.values()) if is_ours else running.cpu

        senses.begin()
        before = cpu()
        time.sleep(scene.duration)
        used, poses = cpu() - before, list(senses.poses)
    rows = [(senses.t(t), math.degrees(math.atan2(*pose[1::-1, 0]))) for t, pose in poses]
    return np.array([row for row in rows if row[0] >= 0]).T, used


def turns_of(scene, t, yaw):
    """For each turn to speak: the time since it began, and the head's error."""
    for actor in scene.actors:
        for start, end in actor.turns:
            within = (start <= t) & (t < end)
            bearings = np.degrees([actor.place(each).angles()[0] for each in t[within]])
            yield t[within] - start, yaw[within] - bearings


def settling(t, error):
    """When it came near the speaker to stay, or None."""
    for at in t[(np.abs(error) < SETTLED) & (t < t[-1] - HELD)]:
        if np.abs(error[(at <= t) & (t < at + HELD)]).max() < SETTLED:
            return at
    return None


def scores(turns):
    faced = np.concatenate([np.abs(error[t > GRACE]) < FACED for t, error in turns]).mean()
    # A turn that it already faced shows neither overshoot nor settling.
    moves = [(t, error) for t, error in turns if abs(error[0]) > FACED]
    reached = [(t, error, at) for t, error in moves if (at := settling(t, error)) is not None]
    cells = [f"{faced:.0%}", f"{len(reached)} of {len(moves)}"]
    if not reached:
        return [*cells, "", ""]
    past = [max(0, (-np.sign(e[0]) * e[t < FIRST_TURN]).max()) for t, e, _ in reached]
    times = [at for *_, at in reached]
    return [
        *cells,
        f"{np.median(past):.1f}° ({max(past):.1f}°)",
        f"{np.median(times):.1f} s ({max(times):.1f} s)",
    ]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reachy_mini", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of test recordings")
    parser.add_argument("--cast", choices=CASTS, default="held-out", help="the faces and the place")
    parser.add_argument("--runs", type=int, default=3, help="of each scene and driver")
    args = parser.parse_args()
    if not (args.data / "talking").is_dir() or args.runs < 1:
        parser.error(f"it needs the folder 'talking' in {args.data}, and at least one run")
    with tempfile.TemporaryDirectory() as folder, Daemon(folder, *MUJOCO) as daemon:
        daemon.start()
        for line in COLUMNS, ["---"] * len(COLUMNS):
            print("|", " | ".join(line), "|")
        with ReachyMini(connection_mode="localhost_only") as reachy:
            for name, make in SCENES.items():
                scene = at_a_desk(make(args.data, CASTS[args.cast]))
                turns, cpu = {each: [] for each in DRIVERS}, dict.fromkeys(DRIVERS, 0.0)
                for driver in DRIVERS * args.runs:  # in turn, so that all meet the same load
                    trace, used = trial(reachy, scene, driver)
                    turns[driver] += turns_of(scene, *trace)
                    cpu[driver] += used
                for driver in DRIVERS:
                    cost = f"{cpu[driver] / cpu[DRIVERS[2]]:.1f}"
                    cells = name, driver, *scores(turns[driver]), cost
                    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
