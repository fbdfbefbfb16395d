"""Gaze at a single partner, against the figures of the Bender report and of Eyes Alive."""

import math
from collections import Counter
from itertools import count
from statistics import mean

from benchmarks.attention.runs import run, shares, table
from icu_gaze.attention.conversation.aversion import DIRECTION_PERCENT

DURATION = 3600
PAPER = {"listening": (61, 6.3, 22.7), "speaking": (46, 6.7, 27.5)}
CASES = (("normal", 10), ("normal", 30), ("low", 10), ("high", 10))


def talk(role, seed, level, rate):
    always = [[0, DURATION]]
    partner = {"id": "a", "position": [1.2, 0, 1.6], "looking": always}
    scenario = {"duration": DURATION, "people": [partner], "camera": {"rate": rate}}
    if role == "listening":
        partner["speaking"] = always
    else:
        scenario["robot_speaking"] = always
    return run(scenario, seed, attention={"conversation.gaze_level": level})


def main():
    rows, sizes, directions, seeds = [], [], Counter(), count()
    for role, (share, mean_size, largest) in PAPER.items():
        runs = [talk(role, next(seeds), *case) for case in CASES]
        rows.append((role, f"{share}%", *(f"{shares(each)['a']:.1%}" for each in runs)))
        looks = [d.focus for each in runs for d in each if d.focus.claims and d.focus.averted]
        offsets = {(focus.aversion_yaw, focus.aversion_pitch) for focus in looks}
        degrees = [math.degrees(math.hypot(*offset)) for offset in offsets]
        ours = f"{mean(degrees):.1f}°, {max(degrees):.1f}°"
        sizes.append((role, f"{mean_size}°, {largest}°", ours, len(degrees)))
        directions.update(round(math.atan2(up, -left) / math.tau * 8) % 8 for left, up in offsets)
    header = ("Role", "Paper", "10 Hz", "30 Hz", "Low level", "High level")
    table("Share of the gaze at a single partner", header, rows)
    table("Looks away: mean and largest size", ("Role", "Paper", "Ours", "Looks"), sizes)
    ours = [f"{100 * directions[step] / directions.total():.1f}" for step in range(8)]
    rows = [("Paper", *DIRECTION_PERCENT), ("Ours", *ours)]
    header = ("", *(f"{45 * step}°" for step in range(8)))
    table("Their directions, anticlockwise from the right, in percent", header, rows)
