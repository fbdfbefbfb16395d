"""Scenario files. docs/scenarios.md describes the format."""

import math
import pathlib
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, get_args

from icu_gaze.config.object_files import OBJECT_KEYS, read_object, require_distinct
from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import Section, read_yaml
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import located, unknown
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.requests import STATES as DIALOGUE
from icu_gaze.core.requests import Conversation, Gesture, LookAt, Speech
from icu_gaze.core.signals import Signal, Stage
from icu_gaze.core.system.limits import MOST_OBJECTS, MOST_PEOPLE, MOST_VISITORS, at_most
from icu_gaze.core.task import Hint, Sound, TaskProgress, Verdict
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

VERSION = 1
REPEAT_SPEECH = 1.0  # seconds; a speech system that is alive keeps saying that it speaks

LIMITS = {"people": MOST_VISITORS, "objects": MOST_OBJECTS}
CAMERA = ("mount", "hfov_deg", "latency", "noise_deg", "rate", "skeleton_rate")
STATES = ("looking", "speaking", "waving", "hand_raised", "grabbing")
AIMS = ("pointing", "facing")
HANDS = ("left_hand", "right_hand")
SCRIPT = (
    "robot_speaking",
    "speech",
    "task_progress",
    "look_at",
    "sounds",
    "emotions",
    "actions",
    "conversation",
    "gestures",
)
STAGE = ("t", "sender", "action", "stage", "target", "position", "succeeded")
ACT = ("t", "user", "object", "progress", "done", "verdict", "cause", "gaze_time", "hint")


def load_scenario(name_or_path: str | pathlib.Path) -> Scenario:
    path = find("scenario", name_or_path, "config/scenarios")
    rows = read_annotations(path) if path.suffix.lower() in SUFFIXES else None
    with located(path):
        return parse_scenario(scenario_of(rows) if rows else read_yaml(path, LIMITS))


def parse_scenario(data: object) -> Scenario:
    file = Section(data, ("version", "duration", "camera", "people", "objects", "base", *SCRIPT))
    if file.number("version", VERSION) != VERSION:
        raise file.error("version", f"must be {VERSION}: a later release wrote this file")
    duration = file.number("duration", low=0.01)
    person_keys = ("id", "position", "path", *STATES, *AIMS, *HANDS)
    people = tuple(map(_actor, file.sections("people", person_keys)))
    at_most(MOST_VISITORS, len(people), "people")
    at_most(MOST_PEOPLE, _most_at_once(people), "people at once")
    objects = tuple(map(_prop, file.sections("objects", (*OBJECT_KEYS, "path"))))
    ids = [person.id for person in people] + [prop.object.id for prop in objects]
    require_distinct(ids)
    base = _path(file.section("base", ["path"]), "path", "t, x, y, yaw")
    script = sorted(_script(file, ids, duration), key=lambda timed: timed[0])
    return Scenario(
        duration,
        _camera(file.section("camera", CAMERA)),
        people,
        objects,
        base if base.times else Scenario.base,
        tuple(script),
    )


def _most_at_once(people: tuple[ScriptedPerson, ...]) -> int:
    come = ((each.path.times[0], 1) for each in people)
    go = ((each.path.times[-1], -1) for each in people)
    return max(accumulate(change for _, change in sorted((*come, *go))), default=0)


def _camera(section: Section) -> CameraSetup:
    on_head = section.text("mount", "fixed", ("fixed", "head")) == "head"
    return CameraSetup(
        on_head,
        section.number("hfov_deg", 70 if on_head else 360, 1, 360),
        section.number("latency", 0, 0, 10),
        section.number("noise_deg", 0, 0, 45),
        section.number("rate", 30, 1, 200),
        section.number("skeleton_rate", 10, 2, 200),
    )


def _actor(section: Section) -> ScriptedPerson:
    conduct: dict[str, Any] = {key: _intervals(section, key, "from t, to t") for key in STATES}
    conduct |= {key: _intervals(section, key, "from t, to t, x, y, z") for key in AIMS}
    conduct |= {key: _path(section, key) for key in HANDS}
    return ScriptedPerson(section.text("id"), _whereabouts(section), **conduct)


def _prop(section: Section) -> Prop:
    path = _whereabouts(section)
    return Prop(read_object(section, path.points[0]), path)


def _whereabouts(section: Section) -> Path:
    path = _path(section, "path")
    if bool(path.times) == ("position" in section):
        raise section.error("path", "or position must be given, and not both")
    if path.times:
        return path
    return Path.still(Vec3(*section.row("position", "x, y, z")))


def _path(section: Section, key: str, columns: str = "t, x, y, z") -> Path:
    rows = section.rows(key, columns)
    for before, after in pairwise(rows):
        if after[0] <= before[0]:
            raise section.error(key, f"must have rising times, not {before[0]:g} then {after[0]:g}")
    return Path(tuple(row[0] for row in rows), tuple(Vec3(*row[1:]) for row in rows))


def _spans(section: Section, key: str, columns: str) -> list[tuple[float, ...]]:
    rows = sorted(section.rows(key, columns))
    for start, end, *_ in rows:
        if end <= start:
            raise section.error(key, f"must end after it starts, not [{start:g}, {end:g}]")
    return rows


def _intervals(section: Section, key: str, columns: str) -> Intervals:
    """Where two overlap, the later one takes over."""
    starts: list[float] = []
    ends: list[float] = []
    points: list[Vec3] = []
    for start, end, *point in _spans(section, key, columns):
        starts.append(start)
        ends.append(end if point or not ends else max(end, ends[-1]))
        points.append(Vec3(*point))
    return Intervals(tuple(starts), tuple(ends), tuple(points))


def _script(
    file: Section, ids: list[str], duration: float
) -> Iterator[tuple[float, ScriptedInput]]:
    for start, end in _spans(file, "robot_speaking", "from t, to t"):
        yield from _utterance(start, min(end, duration), Speech(True))
    for entry in file.sections("speech", ("from", "to", "addressee", "yields_turn")):
        start = entry.number("from")
        end = entry.number("to", low=start)
        speech = Speech(True, _id(entry, "addressee", ids), end, entry.switch("yields_turn", False))
        yield from _utterance(start, min(end, duration), speech)
    for entry in file.sections("conversation", ("t", "state", "partner")):
        state = entry.text("state", choices=DIALOGUE)
        yield entry.number("t"), Conversation(state, _id(entry, "partner", ids))
    for entry in file.sections("gestures", ("t", "name", "size")):
        size = f" {entry.number('size'):g}" if "size" in entry else ""
        yield entry.number("t"), Gesture(entry.text("name") + size)
    for entry in file.sections("task_progress", ACT):
        yield entry.number("t"), _act(entry, ids)
    for index, (start, end, *point) in enumerate(_spans(file, "look_at", "from t, to t, x, y, z")):
        yield start, LookAt(f"scenario {index}", Vec3(*point), duration=end - start)
    for t, *direction in file.rows("sounds", "t, x, y, z"):
        yield t, Sound(Vec3(*direction))
    for entry in file.sections("emotions", ("t", "name", "intensity")):
        yield entry.number("t"), Emotion(entry.text("name"), entry.number("intensity", 1, 0, 1))
    for entry in file.sections("actions", STAGE):
        yield entry.number("t"), _signal(entry, ids)


def _utterance(start: float, end: float, speech: Speech) -> Iterator[tuple[float, ScriptedInput]]:
    for repeat in range(math.ceil((end - start) / REPEAT_SPEECH)):
        yield start + repeat * REPEAT_SPEECH, speech
    yield end, Speech(False)


def _act(entry: Section, ids: list[str]) -> TaskProgress:
    hint = entry.section("hint", ("user", "object", "urgent"))
    hinted = _id(hint, "user", ids), _id(hint, "object", ids)
    verdict: Any = entry.text("verdict", "", filter(None, get_args(Verdict)))
    return TaskProgress(
        _id(entry, "user", ids),
        _id(entry, "object", ids),
        entry.number("progress", 0, -1, 1),
        entry.switch("done", False),
        verdict,
        entry.text("cause", ""),
        entry.number("gaze_time", 0, 0, 60),
        Hint(*hinted, hint.switch("urgent", False)) if "hint" in entry else None,
    )


def _signal(entry: Section, ids: list[str]) -> Signal:
    stage: Any = entry.text("stage", choices=filter(None, get_args(Stage)))
    return Signal(
        0.0,
        "",
        entry.text("sender"),
        action=entry.text("action", ""),
        stage=stage,
        target=_id(entry, "target", ids),
        position=Vec3(*entry.row("position", "x, y, z")) if "position" in entry else None,
        succeeded=entry.switch("succeeded", False),
    )


def _id(section: Section, key: str, ids: list[str]) -> str:
    id_ = section.text(key, "")
    if id_ and id_ not in ids:
        raise section.error(key, f"names an {unknown('id', id_, ids)}")
    return id_
