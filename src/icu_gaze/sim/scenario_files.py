"""Scenario files. docs/scenarios.md describes the format."""

import math
import pathlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Annotated, Any

from icu_gaze.config.object_files import ObjectEntry, require_distinct
from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import Point, Row, between, checked, checked_file, read_yaml, row
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError, located, unknown
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.requests import Conversation, Gesture, LookAt, Speech
from icu_gaze.core.signals import Signal, Stage
from icu_gaze.core.system.limits import MOST_OBJECTS, MOST_PEOPLE, MOST_VISITORS, at_most, read_file
from icu_gaze.core.task import Sound, TaskProgress
from icu_gaze.sim.annotations import SUFFIXES, read_annotations, scenario_of
from icu_gaze.sim.scenario import (
    CameraSetup,
    Intervals,
    Path,
    Prop,
    Scenario,
    ScriptedInput,
    ScriptedPerson,
)

REPEAT_SPEECH = 1.0  # seconds; a speech system that is alive keeps saying that it speaks
Spans = tuple[Annotated[Row, row("from t, to t")], ...]
AimedSpans = tuple[Annotated[Row, row("from t, to t, x, y, z")], ...]
TimedPoints = tuple[Annotated[Row, row("t, x, y, z")], ...]
Timed = tuple[Mapping[str, Any], ...]
"""Entries that hold a time `t`, and the keys of what is sent then."""
Script = Iterator[tuple[float, ScriptedInput]]


@dataclass(frozen=True)
class _Person:
    id: str
    position: Point = ()
    path: TimedPoints = ()
    looking: Spans = ()
    speaking: Spans = ()
    waving: Spans = ()
    hand_raised: Spans = ()
    grabbing: Spans = ()
    pointing: AimedSpans = ()
    facing: AimedSpans = ()
    left_hand: TimedPoints = ()
    right_hand: TimedPoints = ()
    looking_at: Mapping[str, Spans] = field(default_factory=dict)


@dataclass(frozen=True)
class _Object(ObjectEntry):
    position: Point = ()
    path: TimedPoints = ()


@dataclass(frozen=True)
class _Base:
    path: tuple[Annotated[Row, row("t, x, y, yaw")], ...] = ()


@dataclass(frozen=True)
class _Speech:
    from_: float
    to: float
    addressee: str = ""
    yields_turn: bool = False


@dataclass(frozen=True)
class _Dialogue:
    state: str
    partner: str = ""


@dataclass(frozen=True)
class _Gesture:
    name: str
    size: float | None = None


@dataclass(frozen=True)
class _Action:
    sender: str
    stage: Stage
    action: str = ""
    target: str = ""
    position: Point = ()
    succeeded: bool = False


@dataclass(frozen=True)
class _File:
    duration: Annotated[float, between(0.01)]
    camera: CameraSetup = CameraSetup()
    people: tuple[_Person, ...] = ()
    objects: tuple[_Object, ...] = ()
    base: _Base = _Base()
    robot_speaking: Spans = ()
    speech: tuple[_Speech, ...] = ()
    look_at: AimedSpans = ()
    sounds: TimedPoints = ()
    task_progress: Timed = ()
    emotions: Timed = ()
    actions: Timed = ()
    conversation: Timed = ()
    gestures: Timed = ()


def load_scenario(name_or_path: str | pathlib.Path) -> Scenario:
    path = find("scenario", name_or_path, "config/scenarios")
    with located(path):  # either kind may have been saved as plain text
        is_yaml = path.suffix.lower() == ".txt" and re.search(
            rb"duration\W?:", read_file(path).replace(b"\0", b"")
        )
    rows = read_annotations(path) if path.suffix.lower() in SUFFIXES and not is_yaml else None
    with located(path):
        most = {"people": MOST_VISITORS, "objects": MOST_OBJECTS}
        return parse_scenario(scenario_of(rows) if rows else read_yaml(path, most))


def parse_scenario(data: object) -> Scenario:
    file = checked_file(data, _File)
    at_most(MOST_VISITORS, len(file.people), "people")
    at_most(MOST_OBJECTS, len(file.objects), "objects")
    people = tuple(_person(each, f"people[{i}]") for i, each in enumerate(file.people))
    at_most(MOST_PEOPLE, _most_at_once(people), "people at once")
    objects = tuple(_prop(each, f"objects[{i}]") for i, each in enumerate(file.objects))
    ids = [person.id for person in people] + [prop.object.id for prop in objects]
    require_distinct(ids)
    for i, each in enumerate(file.people):
        for id_ in each.looking_at.keys() - (others := {p.id for p in people} - {each.id}):
            raise InputError(f"people[{i}].looking_at names an {unknown('person', id_, others)}")
    base = _path(file.base.path, "base.path") if file.base.path else Scenario.base
    script = sorted(_script(file, ids), key=lambda timed: timed[0])
    return Scenario(file.duration, file.camera, people, objects, base, tuple(script))


def _most_at_once(people: tuple[ScriptedPerson, ...]) -> int:
    come = ((each.path.times[0], 1) for each in people)
    go = ((each.path.times[-1], -1) for each in people)
    return max(accumulate(change for _, change in sorted((*come, *go))), default=0)


def _person(entry: _Person, place: str) -> ScriptedPerson:
    conduct: dict[str, Any] = {
        key: (_path if key.endswith("_hand") else _intervals)(rows, f"{place}.{key}")
        for key, rows in vars(entry).items()
        if key not in ("id", "position", "path", "looking_at")
    }
    looks = entry.looking_at.items()
    conduct["looking_at"] = tuple((k, _intervals(v, f"{place}.looking_at.{k}")) for k, v in looks)
    return ScriptedPerson(entry.id, _whereabouts(entry, place), **conduct)


def _prop(entry: _Object, place: str) -> Prop:
    path = _whereabouts(entry, place)
    return Prop(entry.at(path.points[0]), path)


def _whereabouts(entry: _Person | _Object, place: str) -> Path:
    if bool(entry.path) == bool(entry.position):
        raise InputError(f"{place}.path or position must be given, and not both")
    return _path(entry.path, f"{place}.path") if entry.path else Path.still(Vec3(*entry.position))


def _path(rows: Sequence[Row], place: str) -> Path:
    times = tuple(each[0] for each in rows)
    for before, after in pairwise(times):
        if after <= before:
            raise InputError(f"{place} must have rising times, not {before:g} then {after:g}")
    return Path(times, tuple(Vec3(*each[1:]) for each in rows))


def _spans(rows: Sequence[Row], place: str) -> list[Row]:
    for start, end, *_ in rows:
        if end <= start:
            raise InputError(f"{place} must end after it starts, not [{start:g}, {end:g}]")
    return sorted(rows)


def _intervals(rows: Sequence[Row], place: str) -> Intervals:
    """Where two overlap, the later one takes over."""
    starts: list[float] = []
    ends: list[float] = []
    points: list[Vec3] = []
    for start, end, *point in _spans(rows, place):
        starts.append(start)
        ends.append(end if point or not ends else max(end, ends[-1]))
        points.append(Vec3(*point))
    return Intervals(tuple(starts), tuple(ends), tuple(points))


def _script(file: _File, ids: list[str]) -> Script:
    for start, end in _spans(file.robot_speaking, "robot_speaking"):
        yield from _utterance(start, min(end, file.duration), Speech(True))
    for i, entry in enumerate(file.speech):
        checked(entry.to, Annotated[float, between(entry.from_)], f"speech[{i}].to")
        _check_ids(entry, ids, f"speech[{i}]")
        speech = Speech(True, entry.addressee, entry.to, entry.yields_turn)
        yield from _utterance(entry.from_, min(entry.to, file.duration), speech)
    yield from _timed(file.conversation, _Dialogue, "conversation", ids)
    yield from _timed(file.gestures, _Gesture, "gestures", ids)
    yield from _timed(file.task_progress, TaskProgress, "task_progress", ids)
    for index, (start, end, *point) in enumerate(_spans(file.look_at, "look_at")):
        yield start, LookAt(f"scenario {index}", Vec3(*point), duration=end - start)
    for t, *direction in file.sounds:
        yield t, Sound(Vec3(*direction))
    yield from _timed(file.emotions, Emotion, "emotions", ids)
    yield from _timed(file.actions, _Action, "actions", ids)


def _utterance(start: float, end: float, speech: Speech) -> Script:
    for repeat in range(math.ceil((end - start) / REPEAT_SPEECH)):
        yield start + repeat * REPEAT_SPEECH, speech
    yield end, Speech(False)


def _timed(entries: Timed, kind: type, key: str, ids: list[str]) -> Script:
    for i, members in enumerate(map(dict, entries)):
        place = f"{key}[{i}]"
        if "t" not in members:
            raise InputError(f"{place}.t is missing")
        t, entry = checked(members.pop("t"), float, f"{place}.t"), checked(members, kind, place)
        _check_ids(entry, ids, place)
        with located(place):
            yield t, _message(entry)


def _message(entry: _Dialogue | _Gesture | _Action | TaskProgress | Emotion) -> ScriptedInput:
    match entry:
        case _Dialogue(state, partner):
            return Conversation(state, partner)
        case _Gesture(name, size):
            return Gesture(name if size is None else f"{name} {size:g}")
        case _Action(sender, stage, action, target, position, succeeded):
            at = Vec3(*position) if position else None
            signal = Signal(0.0, "", sender, action=action, stage=stage, target=target)
            return replace(signal, position=at, succeeded=succeeded)
    return entry


def _check_ids(entry: object, ids: list[str], place: str) -> None:
    for key in ("addressee", "partner", "user", "object", "target"):
        if (id_ := getattr(entry, key, "")) and id_ not in ids:
            raise InputError(f"{place}.{key} names an {unknown('id', id_, ids)}")
    if hint := getattr(entry, "hint", None):
        _check_ids(hint, ids, f"{place}.hint")
