"""The CSV files of a run. docs/scenarios.md describes their columns."""

import json
import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from io import FileIO
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from icu_gaze import __version__
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.params import values
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.core.system.outputs import refuse_foreign, refuse_input, replacing
from icu_gaze.core.system.spreadsheets import CsvTable
from icu_gaze.head.model import Head
from icu_gaze.session.loop import Decision, Tick
from icu_gaze.session.pipeline import Pipeline

MARKS = {
    "focus.csv": b"t,target,kind,force,",
    "engagement.csv": b"t,person,change",
    "utterances.csv": b"person,start,end,to_robot",
    "events.csv": b"t,target,kind,force,",
    "people.csv": b"t,id,distance,",
    "commands.csv": b"t,",
    "joints.csv": b"t,",
    "head.json": b'{"gaze": ',
    "run.json": b'{\n "version": ',
}
"""How each file of a run begins, in every release."""
NO_MARK = b"(?!)"  # which nothing matches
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

    @property
    def is_live(self) -> bool:
        """It cannot be made again."""
        return not self.source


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
    refuse_input(folder)
    must_keep = _holds_run(folder) and (origin.is_live or _was_live(folder))
    with _set_aside(folder) if must_keep else nullcontext():
        write_run(records, pipeline.head, folder, made, is_live=origin.is_live)


def write_run(
    records: Iterable[Decision | Tick],
    head: Head,
    folder: Path,
    made: Mapping[str, object] | None = None,
    *,
    is_live: bool = False,
) -> None:
    """A live run is on disk as it comes. Any other replaces the one before only once whole."""
    joints, sampled = list(head.joints), -math.inf
    headers = {
        "focus": [*FOCUS.split(), "role", "gesture", "state", "partner"],
        "engagement": ["t", "person", "change"],
        "utterances": ["person", "start", "end", "to_robot"],
        "events": [*EVENTS.split(), *(f"{t}_{part}" for t in TERMS for part in ("f", "weight"))],
        "people": [*PEOPLE.split(), *FROM_FACE],
        "commands": ["t", *joints],
        "joints": ["t", *joints],
    }
    with ExitStack() as stack:  # it closes every file before it replaces the first
        drafts = {name: stack.enter_context(replacing(folder / name)) for name in MARKS}
        drafts["head.json"].write_text(json.dumps(_described(head)) + "\n")
        drafts["run.json"].write_text(json.dumps(made or {}, indent=1) + "\n")
        tables = {}
        for name, header in headers.items():
            file = stack.enter_context(
                drafts[f"{name}.csv"].open("w", newline="", encoding="utf-8")
            )
            tables[name] = CsvTable(file)
            tables[name].add(header)
        if is_live:
            stack.close()
            growing = {n: (folder / f"{n}.csv").open("ab", buffering=0) for n in headers}
            tables = {n: CsvTable(_WholeRows(stack.enter_context(growing[n]))) for n in headers}
        for record in records:
            for name, row in _rows(record, joints):
                tables[name].add(row)
            if isinstance(record, Decision) and record.t - sampled >= PEOPLE_PERIOD:
                sampled = record.t
                for row in _people(record):
                    tables["people"].add(row)


class _WholeRows(NamedTuple):
    """A file that never ends within a row, though the disk fills."""

    file: FileIO

    def write(self, row: str) -> None:
        data, end = row.encode(), self.file.tell()
        try:
            while data:
                data = data[self.file.write(data) :]
        except OSError as error:
            self.file.truncate(end)
            problem = f"cannot write {self.file.name}: {error.strerror}"
            raise InputError(f"{problem}; what came before is kept", "recording_stopped") from None


def _holds_run(folder: Path) -> bool:
    """Refuses a folder in which a file of the user's has the name of one of ours."""
    is_run = (folder / "head.json").exists()
    for name, mark in MARKS.items():
        refuse_foreign(folder / name, mark if is_run else NO_MARK)
    return is_run


def _was_live(folder: Path) -> bool:
    made = folder / "run.json"
    return made.exists() and b'\n "source": ' not in made.read_bytes()


@contextmanager
def _set_aside(folder: Path) -> Iterator[None]:
    """Moves a run into a folder within its own, and back if no other takes its place."""
    aside = next(each for n in count(1) if not (each := folder / f"earlier_{n}").exists())
    aside.mkdir()
    names = [name for name in MARKS if (folder / name).exists()]
    for name in names:
        (folder / name).rename(aside / name)
    try:
        yield
    finally:
        if (folder / "head.json").exists():
            logging.warning("the run that was in %s is now in %s", folder, aside)
        else:
            for name in names:
                (aside / name).replace(folder / name)
            aside.rmdir()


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
    since = focus.stamp - record.events.stamp  # a bag's stamps do not count from its start
    for said in (each for each in record.events.utterances if each.has_ended):
        yield "utterances", [said.person, said.start + since, said.end + since, said.to_robot]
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
