"""The CSV files of a run. docs/scenarios.md describes their columns."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec

from icu_gaze import __version__
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.params import values
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.core.system.outputs import refuse_input, replacing
from icu_gaze.core.system.spreadsheets import CsvTable
from icu_gaze.head.model import Head
from icu_gaze.session.loop import Decision, Tick
from icu_gaze.session.pipeline import Pipeline

TERMS = ("distance", "progress", "user")
FOCUS = "t target kind force averted cause expression intensity x y z stamp in_conversation reason"
PEOPLE = "t id distance x y z head_yaw head_pitch visible looking speaking"
FROM_FACE = ("ahead", "left", "up")  # of the resting face, wherever the robot stands
PEOPLE_PERIOD = 0.099  # seconds; ten rows a second are enough for a person
EVENTS = "t target kind force won cause user strength habituation expression intensity gaze_time"


class Origin(NamedTuple):
    """What a run was made from, and the parameters that read it, by node."""

    source: Path | str = ""
    params: Mapping[str, object] = {}
    is_video: bool = False


def write_folder(
    records: Iterable[Decision | Tick], pipeline: Pipeline, folder: Path, origin: Origin
) -> None:
    """The run's files, and what made them."""
    stages = pipeline.evaluator.params, pipeline.attention.params, pipeline.animator.params
    params = {**dict(zip(STAGES, stages, strict=True)), **origin.params}
    made = {
        "version": __version__,
        "seed": pipeline.attention.params.seed,
        **({"source": str(origin.source)} if origin.source else {}),
        **({"video": str(Path(origin.source).resolve())} if origin.is_video else {}),
        "parameters": {node: values(each) for node, each in params.items()},
    }
    write_run(records, pipeline.head, folder)
    with replacing(folder / "run.json") as draft:
        draft.write_text(json.dumps(made, indent=1) + "\n")


def write_run(records: Iterable[Decision | Tick], head: Head, folder: Path) -> None:
    """A run that is cut short leaves the files of the one before as they were."""
    joints, sampled = list(head.joints), -math.inf
    headers = {
        "focus": [*FOCUS.split(), "role", "gesture", "state", "partner"],
        "engagement": ["t", "person", "change"],
        "events": [*EVENTS.split(), *(f"{t}_{part}" for t in TERMS for part in ("f", "weight"))],
        "people": [*PEOPLE.split(), *FROM_FACE],
        "commands": ["t", *joints],
        "joints": ["t", *joints],
    }
    refuse_input(folder)
    with ExitStack() as stack:  # it closes every file before it replaces the first
        with_head = stack.enter_context(replacing(folder / "head.json"))
        drafts = {name: stack.enter_context(replacing(folder / f"{name}.csv")) for name in headers}
        with_head.write_text(json.dumps(_described(head)) + "\n")
        tables = {}
        for name, draft in drafts.items():
            file = stack.enter_context(draft.open("w", newline="", encoding="utf-8"))
            tables[name] = CsvTable(file)
            tables[name].add(headers[name])
        for record in records:
            for name, row in _rows(record, joints):
                tables[name].add(row)
            if isinstance(record, Decision) and record.t - sampled >= PEOPLE_PERIOD:
                sampled = record.t
                for row in _people(record):
                    tables["people"].add(row)


def _rows(record: Decision | Tick, joints: Sequence[str]) -> Iterator[tuple[str, list[object]]]:
    t = record.t
    if isinstance(record, Tick):
        yield "commands", [t, *(record.commanded[name] for name in joints)]
        yield "joints", [t, *(record.measured[name] for name in joints)]
        return
    focus = record.focus
    row: list[object] = [t, focus.target, focus.kind, focus.force, int(focus.averted), focus.cause]
    row += [focus.expression, focus.intensity, *focus.position, focus.stamp]
    row += [int(focus.in_conversation), focus.reason, focus.role, focus.gesture]
    yield "focus", [*row, focus.conversation.state, focus.conversation.partner]
    for each in record.events.engagement:
        yield "engagement", [t, each.person, each.change]
    for place, claim in enumerate(focus.claims):
        event = claim.event
        row = [t, event.target, event.kind, event.force, int(place == 0), event.cause, event.user]
        row += [claim.strength, claim.habituation, event.expression, event.intensity]
        row.append(event.gaze_time)
        terms = {term.name: (term.value, term.weight) for term in event.terms}
        yield "events", row + [part for name in TERMS for part in terms.get(name, ("", ""))]


def _people(decision: Decision) -> Iterator[list[object]]:
    eyes = decision.events.head.position
    for each in decision.events.people:
        facing = each.orientation.rotate(X_AXIS).angles() if each.orientation else ("", "")
        states = map(int, (each.visible, each.looking, each.speaking))
        row = [decision.t, each.id, eyes.distance(each.position), *each.position, *facing, *states]
        yield [*row, *decision.events.body.local(each.position)]


def _described(head: Head) -> dict[str, object]:
    """What a report must know to read the joints, and a video to draw them."""
    lids = ({"joint": lid.joint, "open": lid.neutral, "closed": lid.low} for lid in head.lids)
    gaze = [name for name, joint in head.joints.items() if joint.part != "face"]
    drawn = {"anatomy": msgspec.to_builtins(head.anatomy), "urdf": head.robot.xml}
    if head.urdf_folder and "<mesh" in head.robot.xml:
        drawn["urdf_folder"] = str(head.urdf_folder.resolve())
    return {"gaze": gaze, "lid": next(lids, None), **drawn}
