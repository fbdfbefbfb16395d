"""Groups: ours, iCu's published rules, and a nearest-face follower."""

import math
from itertools import pairwise
from multiprocessing import Pool
from random import Random
from statistics import mean

from benchmarks.attention.runs import NEAREST, delay, longest_wait, run, shares, stretches, table

SEEDS = range(4)
ALL_SEEING = {"latency": 0.1, "noise_deg": 0.3}
NARROW = {**ALL_SEEING, "mount": "head", "hfov_deg": 70}
CONTENDERS = {
    "Ours": (None, 30),
    "Ours, 10 Hz": (None, 10),
    "paper.yaml": ("paper", 30),
    "Nearest face": (NEAREST, 30),
}


def spot(bearing_deg, distance):
    bearing = math.radians(bearing_deg)
    return [distance * math.cos(bearing), distance * math.sin(bearing), 1.6]


def discussion(random, duration=120):
    """Four who face the robot and take turns of 2 to 10 s. The last of them never speaks."""
    people = [
        {"id": id_, "position": spot(bearing, random.uniform(1.2, 2.4)), "speaking": []}
        for id_, bearing in zip("abcd", random.sample([-54, -18, 18, 54], 4), strict=True)
    ]
    t, speaker = 3.0, None
    while t < duration - 10:
        speaker = random.choice([person for person in people[:3] if person is not speaker])
        end = t + random.uniform(2, 10)
        speaker["speaking"].append([t, end])
        t = end + random.uniform(0, 1)
    return {"duration": duration, "people": [{**p, "looking": [[0, duration]]} for p in people]}


def waiting_room(random, duration=180):
    """One who fidgets, one who is still, and near the end a newcomer. None heeds the robot."""
    side = random.choice([-1, 1])
    x, y, z = spot(20 * side, 2.0)
    t, path = 0.0, []
    while t < duration + 1:
        path.append([t, x + random.uniform(-0.1, 0.1), y + (-1) ** len(path) * 0.12, z])
        t += random.uniform(0.3, 0.6)
    enter = duration - random.uniform(8, 10)
    walk = [[enter, *spot(50 * side, 5)], [enter + 5, *spot(-10 * side, 3)]]
    people = [
        {"id": "fidgeter", "path": path},
        {"id": "still", "position": spot(-20 * side, 2.0)},
        {"id": "newcomer", "path": [*walk, [duration, *walk[-1][1:]]]},
    ]
    return {"duration": duration, "people": people}


def turn_delays(scenario, decisions):
    """For each turn in which the speaker was perceived to speak."""
    for person in scenario["people"]:
        for start, end in person["speaking"]:
            during = [d for d in decisions if start <= d.focus.stamp <= end]
            if any(p.id == person["id"] and p.speaking for d in during for p in d.events.people):
                yield delay(during, person["id"], lambda p: p.speaking)


def speakers_share(scenario, decisions):
    turns = [(p["id"], *turn) for p in scenario["people"] for turn in p["speaking"]]
    return mean(
        d.focus.target == id_ for id_, start, end in turns for d in decisions if start <= d.t < end
    )


def shortest_focus(decisions):
    """Leaving out a startle, and the look that it cut short."""
    return min(
        (
            one.end - one.start
            for one, following in pairwise(stretches(decisions))
            if not any(each.first.reason.startswith("a sudden") for each in (one, following))
        ),
        default=math.inf,
    )


def seconds(value):
    return f"{value:.2f} s" if math.isfinite(value) else "never"


def measure(preset, camera):
    def runs(make):
        for seed in SEEDS:
            scenario = {**make(Random(seed)), "camera": camera}
            yield scenario, run(scenario, seed, preset, moving=True)

    talks, rooms = list(runs(discussion)), [decisions for _, decisions in runs(waiting_room)]
    delays = [each for talk in talks for each in turn_delays(*talk)]
    gaze = [shares(decisions, after=30) for decisions in rooms]
    shortest = min(shortest_focus(decisions) for decisions in [d for _, d in talks] + rooms)
    return {
        "New speaker looked at within 0.5 s": (
            f"{mean(each <= 0.5 + 1e-6 for each in delays):.0%} of {len(delays)}"
        ),
        "The speaker's share of the gaze": f"{mean(speakers_share(*talk) for talk in talks):.0%}",
        "Longest that anyone goes unlooked-at": (
            f"{max(longest_wait(d, id_) for _, d in talks for id_ in 'abcd'):.1f} s"
        ),
        "Shares after 30 s: fidgeter, still person": ", ".join(
            f"{mean(each[id_] for each in gaze):.0%}" for id_ in ("fidgeter", "still")
        ),
        "Slowest look at a newcomer": seconds(
            max(delay(decisions, "newcomer", lambda p: p.visible) for decisions in rooms)
        ),
        "Shortest focus, apart from startle": seconds(shortest),
    }


def main():
    for title, camera in (
        ("An all-seeing camera", ALL_SEEING),
        ("A 70° camera on the head", NARROW),
    ):
        cases = [(preset, {**camera, "rate": rate}) for preset, rate in CONTENDERS.values()]
        with Pool(2) as pool:
            columns = pool.starmap(measure, cases)
        rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
        table(title, ("", *CONTENDERS), rows)
