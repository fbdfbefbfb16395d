"""A researcher's table of who stood where, spoke and looked when. docs/studies.md describes it."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from icu_gaze.core.errors import InputError, located, not_among, warn_once
from icu_gaze.core.system.limits import MOST_VISITORS, at_most, decoded, read_file

SUFFIXES = (".csv", ".tsv", ".txt", ".eaf", ".xlsx", ".xls", ".ods", ".rttm", ".textgrid")
"""Those after `.eaf` only get advice on what to write instead."""
ROBOT, AWAY = "robot", "away"
COLUMNS = ("person", "start", "end", "behaviour")
OPTIONAL = ("target", "x", "y", "z")
UNITS = {
    "seconds": ("s", "sec", "seconds", "h:mm:ss", "hh:mm:ss"),
    "metres": ("m", "metres", "meters"),
}
WANTED = (
    "a table has the columns person, start, end and behaviour, as in Eva,0,2.5,speaking; "
    "from ELAN, give the .eaf file itself"
)
CONDUCT = ("speaking", "looking", "waving", "hand_raised", "grabbing")
BEHAVIOURS = ("standing", *CONDUCT, "addressing")
AIMED = ("looking", "addressing")
SLIP = 0.65  # a target this like a name is a slip, and not a thing
DISTANCE, EYE_HEIGHT, SPACING = 1.5, 1.6, 0.5  # m, m and rad, for people who are given no place
TIER = rf"(.+?)[ _.:-]+({'|'.join(BEHAVIOURS).replace('_', '[ _]')})"
WIDEST_ARC = 2.6  # rad, over which those people are spread
FARTHEST = 100.0  # metres
STEP = 0.01  # seconds that are left between two places
HOUR = 3600.0  # seconds


class Annotation(NamedTuple):
    """One row. `value` is the target of a look, and `place` is where the person stands."""

    source: str
    person: str
    start: float
    end: float
    behaviour: str
    value: str
    place: str


def read_annotations(path: Path) -> list[Annotation]:
    with located(path):
        rows, names = [], set()
        for row in _from_elan(path) if path.suffix.lower() == ".eaf" else _from_csv(path):
            rows.append(row)
            names.add(row.person)
            at_most(MOST_VISITORS, len(names) - (ROBOT in names), "people")
        rows.sort(key=lambda row: (row.person, row.behaviour, row.start))
        if not rows:
            raise InputError("it holds no annotation")
        for before, row in pairwise(rows):
            same = (before.person, before.behaviour) == (row.person, row.behaviour)
            if same and row.start < before.end - 1e-6:
                ends = f"{before.source}, which ends at {before.end:g}"
                raise InputError(f"{row.source}: {row.person}'s {row.behaviour} overlaps {ends}")
        _refuse_two_spellings(rows)
        return rows


def check_target(row: Annotation, people: Collection[str]) -> None:
    """A slip in a name would otherwise pass for a look at a thing."""
    if row.behaviour not in AIMED or (row.value in people and row.value != row.person):
        return
    valid = [each for each in (*people, ROBOT, AWAY) if each != row.person]
    alike = get_close_matches(row.value.lower(), [each.lower() for each in valid], cutoff=SLIP)
    if row.value not in valid and (alike or row.value == row.person):
        raise not_among("person", row.value, valid)


def scenario_of(rows: list[Annotation]) -> dict[str, Any]:
    """In the form of a scenario file. Those who are given no place stand in an arc."""
    ids, duration = sorted({row.person for row in rows} - {ROBOT}), max(row.end for row in rows)
    if (first := min(rows, key=lambda row: row.start)).start >= HOUR:
        cure = "count from the start of the recording, not by the clock"
        raise InputError(
            f"nothing happens before {first.source}, {first.start / HOUR:.1f} hours in: {cure}"
        )
    if duration > HOUR:
        warn_once(
            f"the table lasts {duration / HOUR:.1f} hours, since its times are read as seconds"
        )
    stays: dict[str, tuple[float, float]] = {}
    for row in (row for row in rows if row.behaviour == "standing"):
        stays[row.person] = stays.get(row.person, (row.start,))[0], row.end
    placed = sorted(stays)
    people: dict[str, dict[str, Any]] = {id_: {"id": id_} for id_ in ids}
    robot_speaking = []
    for row in rows:
        with located(row.source):
            check_target(row, people)
            if row.person == ROBOT:
                robot_speaking += [[row.start, row.end]] * (row.behaviour == "speaking")
            elif placed and row.person not in stays:
                raise not_among("person", row.person, placed)
            elif row.behaviour == "standing":
                place, end = _place(row.place), max(row.end - STEP, (row.start + row.end) / 2)
                people[row.person].setdefault("path", []).extend(
                    [t, *place] for t in (row.start, end)
                )
            elif placed and not _is_present(row, stays[row.person]):
                comes, goes = stays[row.person]
                raise InputError(f"{row.person} is standing only from {comes:g} to {goes:g} s")
            elif row.behaviour == "looking" and row.value in people:
                looks = people[row.person].setdefault("looking_at", {})
                looks.setdefault(row.value, []).append([row.start, row.end])
            elif row.behaviour in CONDUCT and (row.behaviour != "looking" or row.value == ROBOT):
                people[row.person].setdefault(row.behaviour, []).append([row.start, row.end])
    if things := {row.value for row in rows if row.behaviour == "looking"} - {ROBOT, AWAY, *ids}:
        warn_once(f"taking these for things, as no row has them: {', '.join(sorted(things)):.200}")
    beside: dict[str, list[Annotation]] = {}
    for row in (row for row in rows if row.place and row.behaviour != "standing"):
        beside.setdefault(row.person, []).append(row)
    if beside and placed:
        warn_once("the rows of 'standing' give the places, so x, y and z in others are left out")
    elif beside and (others := sorted({*ids} - {*beside})):
        warn_once(f"no x and y are given for {', '.join(others):.200}, who will stand in an arc")
    for i, id_ in enumerate(() if placed else ids):
        bearing = ((len(ids) - 1) / 2 - i) * min(SPACING, WIDEST_ARC / len(ids))
        x, y = DISTANCE * math.cos(bearing), DISTANCE * math.sin(bearing)
        path = _path_through(beside.get(id_, []), duration)
        people[id_] |= {"path": path} if path else {"position": [x, y, EYE_HEIGHT]}
    return {"duration": duration, "people": [*people.values()], "robot_speaking": robot_speaking}


def _path_through(rows: list[Annotation], duration: float) -> list[list[float]]:
    """With no `standing`, a person is there throughout, and at each row's place when it starts."""
    places = {}
    for row in rows:
        with located(row.source):
            places[row.start] = _place(row.place)
    if places:
        places |= {0.0: places[min(places)], duration: places[max(places)]}
    return [[t, *places[t]] for t in sorted(places)]


def _is_present(row: Annotation, stay: tuple[float, float]) -> bool:
    return row.start < stay[1] and row.end > stay[0]


def _refuse_two_spellings(rows: list[Annotation]) -> None:
    first: dict[str, Annotation] = {}
    for row in rows:
        if (other := first.setdefault(row.person.casefold(), row)).person != row.person:
            raise InputError(f"{row.source}: '{row.person}' is '{other.person}' in {other.source}")


def _from_csv(path: Path) -> Iterator[Annotation]:
    data = read_file(path)
    try:
        text = decoded(data)
    except InputError:
        raise InputError("it is not UTF-8: save it as 'CSV UTF-8'") from None
    # The names of the columns may come after a title, or after Excel's "sep=;".
    names = re.search(r"(?im)^(?=.*\bperson\b)(?=.*\bstart\b).*", text[:10_000].replace("\r", "\n"))
    above = len(re.findall(r"\r\n|\r|\n", text[: names.start()])) if names else 0
    delimiter = max(",;\t", key=(names[0] if names else text.lstrip().partition("\n")[0]).count)
    lines = io.StringIO(text[names.start() :] if names else text, newline="")
    reader, header = csv.reader(lines, delimiter=delimiter), None
    unread: dict[str, None] = {}
    people: set[str] = {AWAY}
    beside_looks: dict[str, tuple[str, str]] = {}  # by cell, its column and row
    try:
        for number, written in enumerate(reader, above + 1):
            if any(cells := [_plain(cell) for cell in written]):
                if header is None:
                    header = _header(cells, f"row {number}")
                else:
                    with located(source := f"row {number}"):
                        yield (row := _row(header, cells, source))
                    people.add(row.person)
                    for name, cell in zip(header, cells, strict=False):
                        if cell and name in ("x", "y", "z") and not row.place:
                            unread[f"{name}, where a row gives no person's x and y"] = None
                        elif cell and name not in COLUMNS + OPTIONAL:
                            unread[name] = None
                            if row.behaviour == "looking" and cell not in (row.person, ROBOT):
                                beside_looks[cell] = name, source
    except csv.Error as error:
        raise InputError(f"row {above + reader.line_num}: {error}") from None
    if "target" not in (header or ()):  # each of these would become a look at the robot
        for name, source in (beside_looks[each] for each in sorted(people & {*beside_looks})):
            cure = "call it target, or else add an empty column of that name"
            raise InputError(f"{source}: the column '{name}' may say who is looked at: {cure}")
    if unread:
        left, known = ", ".join(map(repr, unread)), ", ".join(COLUMNS + OPTIONAL)
        warn_once(f"{path}: leaving out the columns {left:.200}; only {known} are read")


def _header(cells: list[str], source: str) -> list[str]:
    header = [cell.lower().replace("behavior", "behaviour") for cell in cells]
    for i, written in enumerate(cells):
        if "target" not in header and re.fullmatch(r"look(s|ing|ed)?[ _]at", header[i]):
            header[i] = "target"
        # A column's unit may follow its name, as in "z (m)", "start [s]" or "x_m".
        named = re.fullmatch(r"(start|end|[xyz])(?: ?[(\[](.+)[)\]]|[ _](m?s|[cm]?m))", header[i])
        if named and named[1] not in header:
            header[i], unit = named[1], "metres" if named[1] in "xyz" else "seconds"
            if (named[2] or named[3]) not in UNITS[unit]:
                raise InputError(f"{source}: the column '{written}' must be in {unit}")
    if missing := [name for name in COLUMNS if name not in header]:
        raise InputError(f"{source} must name the columns, and lacks '{missing[0]}': {WANTED}")
    if twice := [name for name in COLUMNS + OPTIONAL if header.count(name) > 1]:
        raise InputError(f"{source} names the column '{twice[0]}' twice")
    return header


def _row(header: list[str], cells: list[str], source: str) -> Annotation:
    row = dict(zip(header, cells, strict=False))
    if any(cells[len(header) :]):
        raise InputError("it has more cells than there are columns")
    is_person = row.get("person", "").lower() != ROBOT
    stands = is_person and row.get("behaviour", "").lower() == "standing"
    if missing := [name for name in (*COLUMNS, *"xy" * stands) if not row.get(name)]:
        raise InputError(f"its {missing[0]} is empty")
    is_placed = is_person and row.get("x") and row.get("y")
    place = ";".join(row.get(axis, "") for axis in "xyz") if is_placed else ""
    times = _seconds(row["start"]), _seconds(row["end"])
    return _checked(
        Annotation(source, row["person"], *times, row["behaviour"], row.get("target", ""), place)
    )


def _plain(text: str) -> str:
    """The same letters are the same name, however they are encoded and spaced."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _from_elan(path: Path) -> Iterator[Annotation]:
    """A tier is named for a person and a behaviour, such as `Eva speaking`. Others are left."""
    from pympi import Eaf

    read_file(path)
    try:
        eaf = Eaf(str(path), suppress_version_warning=True)
        tiers = {tier: eaf.get_annotation_data_for_tier(tier) for tier in eaf.get_tier_names()}
    except Exception as error:  # the library raises the bare class
        raise InputError(f"ELAN's library cannot read it: {error!s:.100}") from None
    origin = _origin(eaf.media_descriptors, path)
    for tier, annotations in tiers.items():
        if named := re.fullmatch(TIER, _plain(tier), re.I):
            for start, end, value, *_ in annotations:
                if start is None or end is None:
                    raise InputError(f"tier '{tier}' has an annotation without times")
                with located(source := f"tier '{tier}' at {start / 1000:g} s"):
                    times = (origin + start) / 1000, (origin + end) / 1000
                    text = _plain(value or "")
                    place = text if named[2].lower() == "standing" else ""
                    yield _checked(Annotation(source, named[1], *times, named[2], text, place))
        elif annotations:
            warn_once(f"{path}: leaving out the tier {tier!r}, which names no behaviour")


def _origin(media: list[dict[str, str]], path: Path) -> int:
    """The millisecond of the first video at which ELAN was synchronised to begin."""
    videos = [each for each in media if each.get("MIME_TYPE", "").startswith("video")] or media
    origins = [each.get("TIME_ORIGIN") or "0" for each in videos] or ["0"]
    if not re.fullmatch(r"-?\d{1,9}", origins[0]):
        raise InputError(f"its TIME_ORIGIN must be milliseconds, not '{origins[0]:.30}'")
    if len(set(origins)) > 1:
        warn_once(f"{path}: its videos differ in offset; times are the first's, at {origins[0]} ms")
    return int(origins[0])


def _checked(row: Annotation) -> Annotation:
    person = ROBOT if row.person.lower() == ROBOT else row.person
    behaviour = row.behaviour.lower().replace(" ", "_")
    if behaviour not in (valid := ("speaking", "looking") if person == ROBOT else BEHAVIOURS):
        raise not_among("behaviour", row.behaviour, valid)
    if row.end <= row.start:
        raise InputError(f"it ends at {row.end:g} s, not after its start at {row.start:g} s")
    value = row.value.lower() if row.value.lower() in (ROBOT, AWAY) else row.value
    if behaviour in AIMED and not value:
        if person == ROBOT:
            raise InputError(f"the robot's look needs a target: a person, or {AWAY}")
        value = ROBOT
    return row._replace(person=person, behaviour=behaviour, value=value)


def _seconds(text: str) -> float:
    """Plain seconds, or hours, minutes and seconds. A spreadsheet may mean either by 1:30."""
    number = r"(?:\d{1,6}(?:[.,]\d+)?|[.,]\d+)(?:[eE](?:-\d\d?|\+?0?[0-5]))?"
    time = re.fullmatch(rf"(?:(\d\d?):([0-5]\d):(?=[0-5]\d(?:[.,]\d+)?$))?({number})", text)
    if not time:
        raise InputError(f"'{text:.30}' is no time: write seconds, such as 90.5, or 0:01:30.5")
    return 3600 * int(time[1] or 0) + 60 * int(time[2] or 0) + float(time[3].replace(",", "."))


def _place(text: str) -> list[float]:
    """A comma between two digits is a decimal one."""
    parts = re.split(r",?[; ]+", text.strip("; ").replace("\N{MINUS SIGN}", "-"))
    try:
        place = [float(part.replace(",", ".")) for part in parts]
    except ValueError:
        place = []
    if len(place) not in (2, 3) or not all(abs(each) <= FARTHEST for each in place):
        needed = f"x, y and perhaps z, in metres up to {FARTHEST:g}"
        raise InputError(f"standing needs {needed}, not '{' '.join(parts):.40}'")
    return [*place, EYE_HEIGHT][:3]
