"""How well one gaze agrees with a person's. A gaze is an array of targets' numbers, one a step."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import located
from icu_gaze.sim.annotations import ROBOT, Annotation, check_target

Gaze = NDArray[Any]

RATE = 10  # steps a second
NOBODY = -1
BLOCK = 10 * RATE  # steps; a look outlasts a step, so whole stretches are resampled
RESAMPLES = 2000


def last_speaker(speech: NDArray[np.bool_]) -> Gaze:
    """Whoever spoke last, and of two at once, the one who began later. It has a row for each."""
    steps = np.arange(1, speech.shape[1] + 1)
    begins = np.diff(speech.astype(int), prepend=0) == 1
    spoke, began = (np.maximum.accumulate(each * steps, axis=1) for each in (speech, begins))
    return np.where(spoke.any(axis=0), (spoke + began / (len(steps) + 1)).argmax(axis=0), NOBODY)


def agreement(pairs: Iterable[tuple[Gaze, Gaze]]) -> float:
    """Over all the steps in which both are on a person."""
    ours, theirs = (np.concatenate(each) for each in zip(*pairs, strict=True))
    both = (ours != NOBODY) & (theirs != NOBODY)
    return float(np.mean(ours[both] == theirs[both])) if both.any() else np.nan


def chance(present: NDArray[np.bool_], theirs: Gaze) -> float:
    """The agreement of a random pick among those `present`, which has a row for each person."""
    steps = np.flatnonzero((theirs != NOBODY) & present.any(axis=0))
    hits = present[theirs[steps], steps] / present[:, steps].sum(axis=0)
    return float(hits.mean()) if len(steps) else np.nan


def interval(ours: Gaze, theirs: Gaze) -> tuple[float, float]:
    """The agreement's 95% confidence interval, by a block bootstrap. NaN for under two blocks."""
    both, starts = (ours != NOBODY) & (theirs != NOBODY), np.arange(0, len(ours), BLOCK)
    hits, steps = (np.add.reduceat(x.astype(int), starts) for x in (both & (ours == theirs), both))
    hits, steps = hits[steps > 0], steps[steps > 0]
    if len(steps) < 2:
        return np.nan, np.nan
    draws = np.random.default_rng(0).integers(len(steps), size=(RESAMPLES, len(steps)))
    low, high = np.percentile(hits[draws].sum(axis=1) / steps[draws].sum(axis=1), (2.5, 97.5))
    return float(low), float(high)


def looks(gaze: Gaze) -> list[float]:
    """The length of each unbroken look at one person, in seconds."""
    return [len(list(run)) / RATE for target, run in groupby(gaze) if target != NOBODY]


def steps_of(start: float, end: float) -> slice:
    return slice(round(start * RATE), round(end * RATE))


def human_gaze(rows: Iterable[Annotation], ids: Sequence[str], steps: int) -> Gaze:
    """That of the person in the robot's place."""
    gaze = np.full(steps, NOBODY)
    for row in rows:
        if (row.person, row.behaviour) == (ROBOT, "looking"):
            with located(row.source):
                check_target(row, ids)
            if row.value in ids:
                gaze[steps_of(row.start, row.end)] = ids.index(row.value)
    return gaze


def utterance_of(
    person: str, start: float, end: float, utterances: Sequence[tuple[str, float, float]]
) -> int | None:
    """The place in the list of their utterance that overlaps that stretch most."""
    overlaps = [min(end, b) - max(start, a) if who == person else 0 for who, a, b in utterances]
    return int(np.argmax(overlaps)) if max(overlaps, default=0) > 0 else None


def f1(said: NDArray[Any], truth: NDArray[Any]) -> float:
    return float(2 * np.sum(said & truth) / (said.sum() + truth.sum() or np.nan))
