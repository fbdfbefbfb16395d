"""Objects of interest as people write them in YAML."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from icu_gaze.config.yaml_files import Point, between, checked, read_yaml
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.system.limits import MOST_OBJECTS
from icu_gaze.core.task import ObjectOfInterest, Objects


@dataclass(frozen=True)
class ObjectEntry:
    """One object of a file."""

    id: str
    position: Point
    weight: Annotated[float, between(0)] = 1.0
    dwell: Annotated[float, between(0)] = 0.0
    dwell_spread: Annotated[float, between(0)] = 0.0

    def at(self, position: Vec3) -> ObjectOfInterest:
        return ObjectOfInterest(
            self.id, position, Vec3(), self.weight, self.dwell, self.dwell_spread
        )


@dataclass(frozen=True)
class _File:
    frame: str = ""
    objects: tuple[ObjectEntry, ...] = ()


def require_distinct(ids: list[str]) -> None:
    seen = set()
    for each in ids:
        if not each or each in seen:
            raise InputError(f"the id '{each}' is given twice" if each else "an id is empty")
        seen.add(each)


def load_objects(path: Path) -> Objects:
    """Without a `frame`, the objects are in the fixed frame."""
    with located(path):
        file = checked(read_yaml(path, {"objects": MOST_OBJECTS}), _File)
        require_distinct([each.id for each in file.objects])
    return Objects(0.0, file.frame, tuple(each.at(Vec3(*each.position)) for each in file.objects))


def placed(objects: Objects, pose: Pose) -> tuple[ObjectOfInterest, ...]:
    """The objects in the frame where theirs has this pose."""
    turn = pose.orientation.rotate
    return tuple(
        replace(each, position=pose.apply(each.position), velocity=turn(each.velocity))
        for each in objects.objects
    )
