"""The head in a real participant's place in the AMI meetings, against that person's own gaze."""

import csv
from itertools import permutations, product
from multiprocessing import Pool
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.attention.group import spot
from benchmarks.attention.runs import HEAD, table
from benchmarks.perception.mosaic import DATA
from icu_gaze import Conversation, People, Person, Pipeline, Pose, Quat, Speech, Vec3
from icu_gaze.analysis import fitting
from icu_gaze.analysis.scoring import NOBODY, RATE, agreement, f1, last_speaker, looks, utterance_of
from icu_gaze.analysis.timeline import Timeline
from icu_gaze.recording.running import run_scenario
from icu_gaze.recording.runs.reader import Run
from icu_gaze.session.settings import Settings
from icu_gaze.sim.annotations import read_annotations

SEATS, SHORTEST_ACT = "ABCD", 0.5  # seconds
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
    targets, nods, places = [], [], dict(zip(others, PLACES, strict=True))
    facings = {(a, b): Quat.facing(places[b] - places[a]) for a, b in permutations(others, 2)}
    for step in range(gaze.shape[1]):
        speaks = bool(speech[seat, step])
        if step % RATE == 0 or speaks != speech[seat, step - 1]:
            state = Conversation("speaking" if speaks else "listening")
            pipeline.tell(state if told else Speech(speaks))
        people = tuple(
            Person(
                SEATS[i],
                place,
                orientation=facings.get((i, gaze[i, step])),
                looking=gaze[i, step] == seat,
                speaking=speech[i, step],
            )
            for i, place in places.items()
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


def write_tables(folder, data=DATA):
    """One for each seat of each meeting, in which that person is the robot."""
    source = {}
    for name in ("gaze", "speech", "dialogue_acts"):
        with (data / "meetings" / f"{name}.csv").open(newline="") as file:
            source[name] = list(csv.DictReader(file))
    rows = [(r, "looking", r["target"]) for r in source["gaze"] if r["type"] == "person"]
    rows += [(r, "speaking", "") for r in source["speech"]]
    rows += [
        (r, "addressing", r["addressee"])
        for r in source["dialogue_acts"]
        if len(r["addressee"]) == 1 and r["addressee"] != r["person"]
        if float(r["end"]) - float(r["start"]) >= SHORTEST_ACT
    ]
    tables = {}
    for meeting, seat in product(sorted({r["meeting"] for r in source["gaze"]}), SEATS):
        names, tables[meeting, seat] = {seat: "robot"}, Path(folder, f"{meeting}_{seat}.csv")
        with tables[meeting, seat].open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("person", "start", "end", "behaviour", "target"))
            for r, behaviour, target in rows:
                if r["meeting"] == meeting and (r["person"], behaviour) != (seat, "addressing"):
                    person, target = (names.get(each, each) for each in (r["person"], target))
                    writer.writerow((person, r["start"], r["end"], behaviour, target))
    return tables


def simulated(table, partner, addressee):
    """Through `icu simulate`: our gaze by seat, and for each addressee our answer and the truth."""
    changes = {
        "selective_attention": {f"partner.{name}": x for name, x in partner.items()},
        "event_evaluator": {f"addressing.weights.{name}": x for name, x in addressee.items()},
    }
    with TemporaryDirectory() as folder:
        run_scenario(str(table), Settings(changes=changes), Path(folder))
        timeline, said = Timeline(run := Run(Path(folder))), run.utterances
    spans = [(each.person, each.start, each.end) for each in said]
    acts = [row for row in read_annotations(table) if row.behaviour == "addressing"]
    found = (utterance_of(act.person, act.start, act.end, spans) for act in acts)
    answers = [index is not None and said[index].to_robot >= 0.5 for index in found]
    seats = np.array([*map(SEATS.index, timeline.ids), NOBODY])
    return seats[timeline.gaze], answers, [act.value == "robot" for act in acts]


def main():
    """Each meeting is judged with the weights that the other five give."""
    meetings = load()
    with TemporaryDirectory() as folder, Pool(2) as pool:
        tables = write_tables(folder)
        seen = pool.map(fitting.observed, tables.values())
        gaze = fitting.fitted(fitting.PARTNER, [(id_, each) for id_, each, _ in seen])
        speech = fitting.fitted(fitting.ADDRESSEE, [(id_, each) for id_, _, each in seen])
        weights = [(gaze.left_out[id_], speech.left_out[id_]) for id_, *_ in seen]
        runs = pool.starmap(
            simulated, zip(tables.values(), *zip(*weights, strict=True), strict=True)
        )
        seats = [(*meetings[meeting], SEATS.index(seat)) for meeting, seat in tables]
        told = pool.starmap(seated, [(g, s, seat, True) for g, s, _, seat in seats])
    ours = [
        (np.pad(run, (0, g.shape[1]), constant_values=NOBODY)[: g.shape[1]], g[seat])
        for (run, *_), (g, _, _, seat) in zip(runs, seats, strict=True)
    ]
    nods = [(n, s, seat) for (_, n), (_, s, _, seat) in zip(told, seats, strict=True)]
    rows = [_row("Ours", ours, nods)]
    rows.append(_row("Last speaker", [(follower(s, seat), g[seat]) for g, s, _, seat in seats]))
    # Neither can look at themselves, so only their looks at the remaining two compare.
    listeners = [
        tuple(np.where(s[a] | s[b] | np.isin(g[i], (a, b)), NOBODY, g[i]) for i in (a, b))
        for g, s, _ in meetings.values()
        for a, b in permutations(range(4), 2)
    ]
    nods = [(n[seat], s, seat) for _, s, n, seat in seats if n[seat].any()]
    own = _row("", [(g[seat],) * 2 for g, _, _, seat in seats], nods)
    rows.append(("A second listener", f"{agreement(listeners):.1%}", *own[2:]))
    header = "", "Agreement", "Median look", "Waits over 15 s", "Nods a minute"
    table("In a participant's place", header, rows)
    answers, truth = (np.concatenate([run[i] for run in runs]) for i in (1, 2))
    rules = ("Ours", answers), ("By gaze alone", speech.choices.baseline), ("Always", truth | True)
    scores = [(name, f"{f1(said, truth):.3f}") for name, said in rules]
    table(f"Said to the robot, of {len(truth)} dialogue acts", ("", "F1"), scores)
    print(f"From all six, as `icu fit` gives the defaults: {gaze.weights} {speech.weights}")
