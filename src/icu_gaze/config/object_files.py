"""Objects of interest as people write them in YAML."""

from dataclasses import replace
from pathlib import Path

from icu_gaze.config.yaml_files import Section, read_yaml
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.system.limits import MOST_OBJECTS
from icu_gaze.core.task import ObjectOfInterest, Objects

OBJECT_KEYS = ("id", "position", "weight", "dwell", "dwell_spread")


def read_object(section: Section, position: Vec3 | None = None) -> ObjectOfInterest:
    return ObjectOfInterest(
        section.text("id"),
        position or Vec3(*section.row("position", "x, y, z")),
        weight=section.number("weight", 1.0, low=0),
        dwell=section.number("dwell", 0.0, low=0),
        dwell_spread=section.number("dwell_spread", 0.0, low=0),
    )


def require_distinct(ids: list[str]) -> None:
    seen = set()
    for each in ids:
        if not each or each in seen:
            raise InputError(f"the id '{each}' is given twice" if each else "an id is empty")
        seen.add(each)


def load_objects(path: Path) -> Objects:
    """Without a `frame`, the objects are in the fixed frame."""
    with located(path):
        file = Section(read_yaml(path, {"objects": MOST_OBJECTS}), ("frame", "objects"))
        objects = tuple(map(read_object, file.sections("objects", OBJECT_KEYS)))
        require_distinct([each.id for each in objects])
        return Objects(0.0, file.text("frame", ""), objects)


def placed(objects: Objects, pose: Pose) -> tuple[ObjectOfInterest, ...]:
    """The objects in the frame where theirs has this pose."""
    turn = pose.orientation.rotate
    return tuple(
        replace(each, position=pose.apply(each.position), velocity=turn(each.velocity))
        for each in objects.objects
    )
