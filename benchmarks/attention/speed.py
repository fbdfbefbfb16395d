"""CPU time: of evaluation and attention as the crowd grows, and of the whole simulated loop."""

import subprocess
import sys
import time
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.attention.group import spot
from benchmarks.attention.runs import HEAD, table
from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.core.people import People
from icu_gaze.evaluation.evaluator import EventEvaluator
from icu_gaze.sim.scenario_files import load_scenario, parse_scenario
from icu_gaze.sim.world import World, WorldParams

DURATION = 20


def crowd(size):
    """What the tracker reports of people who all walk about and look, and now and then speak."""
    random = Random(0)

    def person(index):
        path = [
            [t, *spot(random.uniform(-80, 80), random.uniform(1, 4))]
            for t in range(0, DURATION + 1, 5)
        ]
        start = random.uniform(0, DURATION)
        conduct = {"looking": [[0, DURATION]], "speaking": [[start, start + 3]]}
        return {"id": f"p{index}", "path": path, **conduct}

    scenario = parse_scenario({"duration": DURATION, "people": [*map(person, range(size))]})
    world = World(HEAD, scenario, WorldParams())
    outputs = (each for tenth in range(10 * DURATION) for each in world.advance(tenth / 10))
    return [each for each in outputs if isinstance(each, People)]


def step_time(steps):
    face = HEAD.face_in_root
    evaluator, attention = EventEvaluator(), SelectiveAttention()
    start = time.process_time()
    for people in steps:
        attention.step(evaluator.step(people, face, face))
    return (time.process_time() - start) / len(steps)


def main():
    times = {}
    for size in (10, 30, 100):
        steps = crowd(size)
        times[size] = min(step_time(steps) for _ in range(3))
    rows = [(n, f"{1000 * t:.2f} ms", f"{t / times[10]:.1f}") for n, t in times.items()]
    table("Evaluation and attention together", ("People", "A step", "Against 10 people"), rows)

    with TemporaryDirectory() as out:
        start = time.perf_counter()
        command = [sys.executable, "-m", "icu_gaze.cli", "simulate", "lobby", "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        ratio = load_scenario("lobby").duration / (time.perf_counter() - start)
    print(f"\n`icu simulate lobby`, start-up included: {ratio:.0f} times faster than real time.")
