"""Prints the tables of docs/how-it-works/figures.md: `python -m benchmarks.puzzle [GAMES]`."""

import sys
from multiprocessing import Pool
from statistics import mean, median

from benchmarks.attention.runs import table
from benchmarks.puzzle.games import names_the_vowel, play, reads_the_face

games = int(sys.argv[1]) if sys.argv[1:] else 100
with Pool(2) as pool:
    trials = range(2 * games)
    rows = [
        (what, f"{mean(pool.map(trial, trials)):.1%} of {len(trials)}")
        for what, trial in (
            ("Names the right one of five vowel boxes", names_the_vowel),
            ("Tells approval from disapproval", reads_the_face),
        )
    ]
    table("An observer", ("", "Right"), rows)
    rows = []
    for condition in ("idle", "player_n", "icu"):
        results = pool.starmap(play, [(condition, seed) for seed in range(games)])
        times = [each.time for each in results if each.solved]
        gaze = (mean(getattr(r, f"{who}_gaze") for r in results) for who in ("helper", "hunter"))
        time = f"{median(times):.0f} s" if times else ""
        rows.append((condition, f"{len(times)} of {games}", time, *(f"{g:.0%}" for g in gaze)))
    header = "Condition", "Solved", "Median time", "Gaze: helpful player", "Gaze: treasure hunter"
    table("Games", header, rows)
