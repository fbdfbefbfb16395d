"""A researcher's table of who stood where, spoke and looked when. docs/studies.md describes it."""

import csv
import io
import logging
import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from icu_gaze.core.errors import InputError, located, not_among
from icu_gaze.core.system.limits import MOST_VISITORS, at_most, read_file

SUFFIXES = (".csv", ".tsv", ".eaf", ".xlsx", ".xls", ".ods")  # the last three get advice to use CSV
ROBOT, AWAY = "robot", "away"
COLUMNS = ("person", "start", "end", "behaviour")
CONDUCT = ("speaking", "looking", "waving", "hand_raised", "grabbing")
BEHAVIOURS = ("standing", *CONDUCT)
DISTANCE, EYE_HEIGHT, SPACING = 1.5, 1.6, 0.5  # m, m and rad, for people who are given no place
TIER = rf"(.+?)[ _.:-]+({'|'.join(BEHAVIOURS).replace('_', '[ _]')})"
WIDEST_ARC = 2.6  # rad, over which those people are spread
FARTHEST = 100.0  # metres
STEP = 0.01  # seconds that are left between two places


class Annotation(NamedTuple):
    """One row. `value` is the place of someone standing, or the target of a look."""

    source: str
    person: str
    start: float
    end: float
    behaviour: str
    value: str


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
    """A slip in a name would otherwise pass for a look at something else."""
    is_known = row.value != row.person and (row.value in (ROBOT, AWAY) or row.value in people)
    if row.behaviour == "looking" and not is_known:
        valid = [each for each in (*people, ROBOT, AWAY) if each != row.person]
        raise not_among("person", row.value, valid)


def scenario_of(rows: list[Annotation]) -> dict[str, Any]:
    """In the form of a scenario file. If nobody is given a place, all stand in an arc."""
    ids = sorted({row.person for row in rows} - {ROBOT})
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
                place, end = _place(row.value), max(row.end - STEP, (row.start + row.end) / 2)
                people[row.person].setdefault("path", []).extend(
                    [t, *place] for t in (row.start, end)
                )
            elif placed and not _is_present(row, stays[row.person]):
                first, last = stays[row.person]
                raise InputError(f"{row.person} is standing only from {first:g} to {last:g} s")
            elif row.behaviour != "looking" or row.value == ROBOT:
                people[row.person].setdefault(row.behaviour, []).append([row.start, row.end])
    for i, id_ in enumerate(() if placed else ids):
        bearing = ((len(ids) - 1) / 2 - i) * min(SPACING, WIDEST_ARC / len(ids))
        x, y = DISTANCE * math.cos(bearing), DISTANCE * math.sin(bearing)
        people[id_]["position"] = [x, y, EYE_HEIGHT]
    duration = max(row.end for row in rows)
    return {"duration": duration, "people": [*people.values()], "robot_speaking": robot_speaking}


def _is_present(row: Annotation, stay: tuple[float, float]) -> bool:
    return row.start < stay[1] and row.end > stay[0]


def _refuse_two_spellings(rows: list[Annotation]) -> None:
    first: dict[str, Annotation] = {}
    for row in rows:
        if (other := first.setdefault(row.person.casefold(), row)).person != row.person:
            raise InputError(f"{row.source}: '{row.person}' is '{other.person}' in {other.source}")


def _from_csv(path: Path) -> Iterator[Annotation]:
    try:
        text = read_file(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8: save it as 'CSV UTF-8'") from None
    # The names of the columns may come after a title, or after Excel's "sep=;".
    names = re.search(r"(?im)^(?=.*\bperson\b)(?=.*\bstart\b).*", text[:10_000].replace("\r", "\n"))
    above = len(re.findall(r"\r\n|\r|\n", text[: names.start()])) if names else 0
    delimiter = max(",;\t", key=(names[0] if names else text.lstrip().partition("\n")[0]).count)
    lines = io.StringIO(text[names.start() :] if names else text, newline="")
    reader, header = csv.reader(lines, delimiter=delimiter), None
    try:
        for number, written in enumerate(reader, above + 1):
            if any(cells := [_plain(cell) for cell in written]):
                if header is None:
                    header = _header(cells, f"row {number}")
                else:
                    with located(source := f"row {number}"):
                        yield _row(header, cells, source)
    except csv.Error as error:
        raise InputError(f"row {above + reader.line_num}: {error}") from None


def _header(cells: list[str], source: str) -> list[str]:
    header = [cell.lower().replace("behavior", "behaviour") for cell in cells]
    if missing := [name for name in COLUMNS if name not in header]:
        raise InputError(f"{source} must name the columns, and lacks '{missing[0]}'")
    if twice := [name for name in (*COLUMNS, "target", *"xyz") if header.count(name) > 1]:
        raise InputError(f"{source} names the column '{twice[0]}' twice")
    return header


def _row(header: list[str], cells: list[str], source: str) -> Annotation:
    row = dict(zip(header, cells, strict=False))
    if any(cells[len(header) :]):
        raise InputError("it has more cells than there are columns")
    stands = (
        row.get("behaviour", "").lower() == "standing" and row.get("person", "").lower() != ROBOT
    )
    if missing := [name for name in (*COLUMNS, *"xy" * stands) if not row.get(name)]:
        raise InputError(f"its {missing[0]} is empty")
    value = ";".join(row.get(axis, "") for axis in "xyz") if stands else row.get("target", "")
    times = _seconds(row["start"]), _seconds(row["end"])
    return _checked(Annotation(source, row["person"], *times, row["behaviour"], value))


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
    for tier, annotations in tiers.items():
        if named := re.fullmatch(TIER, _plain(tier), re.I):
            for start, end, value, *_ in annotations:
                if start is None or end is None:
                    raise InputError(f"tier '{tier}' has an annotation without times")
                with located(source := f"tier '{tier}' at {start / 1000:g} s"):
                    times = start / 1000, end / 1000
                    yield _checked(
                        Annotation(source, named[1], *times, named[2], _plain(value or ""))
                    )
        elif annotations:
            logging.warning("%s: leaving out the tier %r, which names no behaviour", path, tier)


def _checked(row: Annotation) -> Annotation:
    person = ROBOT if row.person.lower() == ROBOT else row.person
    behaviour = row.behaviour.lower().replace(" ", "_")
    if behaviour not in (valid := ("speaking", "looking") if person == ROBOT else BEHAVIOURS):
        raise not_among("behaviour", row.behaviour, valid)
    if row.end <= row.start:
        raise InputError(f"it ends at {row.end:g} s, not after its start at {row.start:g} s")
    value = row.value.lower() if row.value.lower() in (ROBOT, AWAY) else row.value
    if behaviour == "looking" and not value:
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
