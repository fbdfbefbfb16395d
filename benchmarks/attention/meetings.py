"""The head in a real participant's place in the AMI meetings, against that person's own gaze."""

import csv
from itertools import permutations
from multiprocessing import Pool

import numpy as np

from benchmarks.attention.group import spot
from benchmarks.attention.runs import HEAD, table
from benchmarks.perception.mosaic import DATA
from icu_gaze import Conversation, People, Person, Pipeline, Pose, Speech, Vec3
from icu_gaze.analysis.scoring import NOBODY, RATE, agreement, last_speaker, looks

SEATS = "ABCD"
PLACES = [Vec3(*spot(bearing, 1.5)) for bearing in (-50, 0, 45)]


def load(data=DATA):
    """For each meeting, whom each seat looks at, whether they speak, and when they nod."""
    rows = {}
    for name in ("gaze", "speech", "head_gestures"):
        with (data / "meetings" / f"{name}.csv").open(newline="") as file:
            rows[name] = list(csv.DictReader(file))
    meetings = {}
    for name in sorted({row["meeting"] for row in rows["gaze"]}):
        own = {kind: [row for row in each if row["meeting"] == name] for kind, each in rows.items()}
        steps = round(max(float(row["end"]) for row in own["gaze"]) * RATE)
        gaze, speech, nods = np.full((4, steps), NOBODY), *np.zeros((2, 4, steps), bool)
        for row in own["gaze"]:
            if row["type"] == "person":
                gaze[_span(row)] = SEATS.index(row["target"])
        for row in own["speech"]:
            speech[_span(row)] = True
        for row in own["head_gestures"]:
            nods[_span(row)] |= row["form"] == "nod"
        meetings[name] = gaze, speech, nods
    return meetings


def _span(row):
    start, end = (round(float(row[key]) * RATE) for key in ("start", "end"))
    return SEATS.index(row["person"]), slice(start, end)


def seated(gaze, speech, seat, told=False):
    """Our targets and nods. If `told`, the dialogue says that it listens, but names no partner."""
    pipeline, others = Pipeline(HEAD), [each for each in range(4) if each != seat]
    targets, nods = [], []
    for step in range(gaze.shape[1]):
        speaks = bool(speech[seat, step])
        if step % RATE == 0 or speaks != speech[seat, step - 1]:
            state = Conversation("speaking" if speaks else "listening")
            pipeline.tell(state if told else Speech(speaks))
        people = tuple(
            Person(SEATS[i], place, looking=gaze[i, step] == seat, speaking=speech[i, step])
            for i, place in zip(others, PLACES, strict=True)
        )
        _, focus = pipeline.decide(People(step / RATE, "odom", people), HEAD.rest, Pose())
        targets.append(SEATS.index(focus.target) if focus.target else NOBODY)
        nods.append(focus.gesture == "nod")
    return np.array(targets), np.array(nods)


def follower(speech, seat):
    return last_speaker(speech & (np.arange(4) != seat)[:, None])


def waits(targets):
    gaps = (np.diff(np.flatnonzero(targets == seat)) / RATE for seat in range(4))
    return [gap for each in gaps for gap in each if gap > 1 / RATE]


def nod_rate(cases):
    """For each minute in which others speak and they do not."""
    count = minutes = 0
    for nods, speech, seat in cases:
        listens = speech.any(axis=0) & ~speech[seat]
        count += np.sum((np.diff(nods.astype(int), prepend=0) == 1) & ~speech[seat])
        minutes += listens.sum() / RATE / 60
    return count / minutes


def _row(name, pairs, nods=None):
    lengths, gaps = ([x for ours, _ in pairs for x in of(ours)] for of in (looks, waits))
    figures = f"{np.median(lengths):.1f} s", f"{np.mean(np.array(gaps) > 15):.0%}"
    return name, f"{agreement(pairs):.1%}", *figures, f"{nod_rate(nods):.1f}" if nods else ""


def main():
    seats = [(*meeting, seat) for meeting in load().values() for seat in range(4)]
    rows = []
    for name, told in (("Ours", False), ("Ours, told the state", True)):
        with Pool(2) as pool:
            runs = pool.starmap(seated, [(g, s, seat, told) for g, s, _, seat in seats])
        both = list(zip(runs, seats, strict=True))
        pairs = [(targets, gaze[seat]) for (targets, _), (gaze, _, _, seat) in both]
        rows.append(_row(name, pairs, told and [(n, s, seat) for (_, n), (_, s, _, seat) in both]))
    rows.append(_row("Last speaker", [(follower(s, seat), g[seat]) for g, s, _, seat in seats]))
    # Neither can look at themselves, so only their looks at the remaining two compare.
    listeners = [
        tuple(np.where(s[a] | s[b] | np.isin(g[i], (a, b)), NOBODY, g[i]) for i in (a, b))
        for g, s, _ in load().values()
        for a, b in permutations(range(4), 2)
    ]
    nods = [(n[seat], s, seat) for _, s, n, seat in seats if n[seat].any()]
    own = _row("", [(g[seat],) * 2 for g, _, _, seat in seats], nods)
    rows.append(("A second listener", f"{agreement(listeners):.1%}", *own[2:]))
    header = "", "Agreement", "Median look", "Waits over 15 s", "Nods a minute"
    table("In a participant's place", header, rows)
