"""Fits whom to look at, and whom speech is for, to people's annotated conduct."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icu_gaze.analysis import scoring
from icu_gaze.attention.conversation.involvement import Involvement
from icu_gaze.attention.params import PartnerWeights
from icu_gaze.core.errors import InputError, located, warn_once
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.looks import looks
from icu_gaze.core.people import Person
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.utterances import AddresseeWeights, Utterances
from icu_gaze.sim.annotations import EYE_HEIGHT, ROBOT, Annotation, read_annotations, scenario_of
from icu_gaze.sim.camera import facing
from icu_gaze.sim.scenario_files import parse_scenario

Array = NDArray[Any]
PARTNER = tuple(each.name for each in fields(PartnerWeights))
ADDRESSEE = tuple(each.name for each in fields(AddresseeWeights))
EYES = Vec3(0, 0, EYE_HEIGHT)
RIDGE, STEPS = 1.0, 12  # how hard the weights are pulled to 0, and Newton's steps
STRETCHES = 5  # of a single recording, each of which is left out in turn
FEWEST = 20  # choices that a fit needs


class Choices(NamedTuple):
    """A row for each time that a person chose among options, each of which has features."""

    features: Array
    offered: Array
    chosen: Array
    baseline: Array
    """What a trivial rule would have chosen."""
    t: Array


@dataclass(frozen=True)
class Fit:
    """The weights from all the data, and each row's choice by weights that it had no part in."""

    weights: dict[str, float]
    left_out: dict[int, dict[str, float]]
    """By fold."""
    choices: Choices
    predicted: Array
    is_by_recording: bool
    """Or else its folds are stretches of the only one."""


def observed(table: Path) -> tuple[int, Choices, Choices]:
    """What tells its recording from others, the looks of `robot`, and the addressees."""
    rows = read_annotations(table)
    with located(table):
        scenario = parse_scenario(scenario_of(rows))
        if not scenario.people:
            raise InputError(f"it has nobody but {ROBOT}")
    ids, steps = [each.id for each in scenario.people], round(scenario.duration * scoring.RATE)
    speech = np.zeros((len(ids) + 1, steps), bool)
    for row in (row for row in rows if row.behaviour == "speaking"):
        speech[[*ids, ROBOT].index(row.person), scoring.steps_of(row.start, row.end)] = True
    features = np.zeros((steps, len(ids), len(PARTNER)))
    offered, spoken = np.zeros((steps, len(ids)), bool), dict[tuple[str, float], Any]()
    involvement, utterances, dt = Involvement(), Utterances(), 1 / scoring.RATE
    for step in range(steps):
        t = (step + 0.5) * dt
        people = {
            actor.id: Person(
                actor.id,
                actor.path.at(t),
                orientation=facing(scenario, actor, t, EYES),
                looking=t in actor.looking,
                speaking=t in actor.speaking,
            )
            for actor in scenario.people
            if actor.path.covers(t)
        }
        involvement.observe(people, EYES, dt)
        for id_, own in involvement.features.items():
            at = step, ids.index(id_)
            features[at], offered[at] = [own[name] for name in PARTNER], True
        percepts = Percepts(t, dt, "", Pose(EYES), people, {}, people, {}, {})
        utterances.step(percepts, looks(people.values(), EYES), bool(speech[-1, step]))
        spoken |= {(id_, each.start): each for id_, each in utterances.open.items()}
        list(utterances.judged(percepts, "", AddresseeWeights()))
    human = scoring.human_gaze(rows, ids, steps)
    used = np.flatnonzero((human != scoring.NOBODY) & offered[np.arange(steps), human])
    follower = scoring.last_speaker(speech[:-1])
    gaze = Choices(features[used], offered[used], human[used], follower[used], used * dt)
    # The seats of one recording share their speech, and must be left out together.
    recording = hash(frozenset((r.start, r.end) for r in rows if r.behaviour == "speaking"))
    return recording, gaze, _addressees(table, rows, spoken)


def fitted(names: Sequence[str], tables: Sequence[tuple[int, Choices]]) -> Fit | None:
    """None if there are too few choices, or all are alike. Each table comes with its recording."""
    if sum(map(_informative, (each for _, each in tables))) < FEWEST:
        return None
    most = max(each.offered.shape[1] for _, each in tables)
    columns = zip(*(_widened(each, most) for _, each in tables), strict=True)
    choices = Choices(*map(np.concatenate, columns))
    if len(set(choices.chosen.tolist())) < 2:
        return None
    varies = _differences(choices).any(axis=(0, 1))
    folds = np.concatenate([np.full(len(each.t), recording) for recording, each in tables])
    if not (is_by_recording := len(set(folds)) > 1):
        edges = np.quantile(choices.t, np.arange(1, STRETCHES) / STRETCHES)
        folds = np.searchsorted(edges, choices.t)

    def named(weights: Array) -> dict[str, float]:
        """What never tells the options apart keeps its default."""
        return dict(compress(zip(names, weights.round(2).tolist(), strict=True), varies))

    predicted, left_out = np.zeros_like(choices.chosen), {}
    for fold in set(folds.tolist()):
        weights = _logistic(Choices(*(each[folds != fold] for each in choices)))
        predicted[folds == fold] = _odds(choices, weights)[folds == fold].argmax(axis=1)
        left_out[fold] = named(weights)
    return Fit(named(_logistic(choices)), left_out, choices, predicted, is_by_recording)


def _informative(choices: Choices) -> int:
    """How many had options that differ. From the others, every weight would come out as 0."""
    return int(_differences(choices).any(axis=(1, 2)).sum())


def _differences(choices: Choices) -> Array:
    """For each choice, option and feature, whether it is other than in the chosen option."""
    taken = choices.features[np.arange(len(choices.t)), choices.chosen, None]
    return np.asarray((choices.features != taken) & choices.offered[..., None])


def _addressees(
    table: Path, rows: list[Annotation], spoken: Mapping[tuple[str, float], Any]
) -> Choices:
    """The options are someone else, whose features are all 0, and the robot."""
    acts = [row for row in rows if row.behaviour == "addressing"]
    spans = [(id_, each.start, each.end) for (id_, _), each in spoken.items()]
    every, features = list(spoken.values()), np.zeros((len(acts), 2, len(ADDRESSEE)))
    for i, act in enumerate(acts):
        if (index := scoring.utterance_of(act.person, act.start, act.end, spans)) is not None:
            features[i, 1] = [every[index].features()[name] for name in ADDRESSEE]
    if unspoken := int(np.sum(~features.any(axis=(1, 2)))):
        cause = "overlap no speaking of that person, and teach nothing"
        warn_once(f"{table}: {unspoken} of {len(acts)} rows of addressing {cause}")
    chosen = np.array([act.value == ROBOT for act in acts], int)
    by_gaze = (features[:, 1, ADDRESSEE.index("gaze")] > 0).astype(int)
    times = np.array([act.start for act in acts])
    return Choices(features, np.ones((len(acts), 2), bool), chosen, by_gaze, times)


def _widened(choices: Choices, options: int) -> Choices:
    more = (0, 0), (0, options - choices.offered.shape[1])
    features, offered = np.pad(choices.features, (*more, (0, 0))), np.pad(choices.offered, more)
    return choices._replace(features=features, offered=offered)


def _odds(choices: Choices, weights: Array) -> Array:
    return np.where(choices.offered, choices.features @ weights, -np.inf)


def _logistic(choices: Choices) -> Array:
    """The weights under which the choices are likeliest, each option by its log odds."""
    features, weights = choices.features, np.zeros(choices.features.shape[2])
    for _ in range(STEPS):
        odds = _odds(choices, weights)
        chances = np.exp(odds - odds.max(axis=1, keepdims=True))[..., None]
        chances /= chances.sum(axis=1, keepdims=True)
        surprise = features - (chances * features).sum(axis=1, keepdims=True)
        slope = surprise[np.arange(len(surprise)), choices.chosen].sum(axis=0) - RIDGE * weights
        curvature = np.tensordot(chances * surprise, surprise, ((0, 1), (0, 1)))
        weights += np.linalg.solve(curvature + RIDGE * np.eye(len(weights)), slope)
    return weights
