"""People and objects from any source, repaired where that is possible."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from icu_gaze.core.errors import InputError
from icu_gaze.core.people import People, Person
from icu_gaze.core.system.limits import MOST_KEYPOINTS, MOST_OBJECTS, MOST_PEOPLE, at_most
from icu_gaze.core.task import ObjectOfInterest, Objects
from icu_gaze.messages.codec import read, seconds

T = TypeVar("T")
BRIDGED = 15  # bad reports in a row, for which a person's last good one stands in


class PeopleReader:
    """Reads people, and bridges a NaN, which must not look like someone leaving and arriving."""

    def __init__(self) -> None:
        self._good: dict[str, tuple[int, Person]] = {}

    def read(self, message: Any) -> tuple[People, list[str]]:
        people, faults = read_people(message)
        known = {id_: (age + 1, each) for id_, (age, each) in self._good.items() if age < BRIDGED}
        known |= {each.id: (0, each) for each in people.people}
        self._good = {each.id: known[each.id] for each in message.people if each.id in known}
        return replace(people, people=tuple(each for _, each in self._good.values())), faults

    def take(
        self, fast_read: People | None, message: Callable[[], Any]
    ) -> tuple[People, list[str]]:
        """Like `read`, but the message is deserialised only if the fast read is not valid."""
        if fast_read and len(fast_read.people) <= MOST_PEOPLE:
            good = {
                each.id: (0, each)
                for each in fast_read.people
                if each.id and _is_within_limit(each)
            }
            if len(good) == len(fast_read.people):
                self._good = good
                return fast_read, []
        return self.read(message())


def read_people(message: Any) -> tuple[People, list[str]]:
    """Those who can be used, and a line for each who cannot: one must not hide the others."""
    at_most(MOST_PEOPLE, len(message.people), "people")
    longest = max((len(each.skeleton) + len(each.hands) for each in message.people), default=0)
    at_most(MOST_KEYPOINTS, longest, "keypoints")
    people, faults = _usable(message.people, Person, "person")
    fov = read(getattr(message, "head_camera_fov", 0.0), float)
    return People(*_header(message), people, fov), faults


def read_objects(message: Any) -> tuple[Objects, list[str]]:
    at_most(MOST_OBJECTS, len(message.objects), "objects")
    objects, faults = _usable(message.objects, ObjectOfInterest, "object")
    return Objects(*_header(message), objects), faults


def _is_within_limit(person: Person) -> bool:
    return len(person.skeleton) + len(person.hands) <= MOST_KEYPOINTS


def _header(message: Any) -> tuple[float, str]:
    return seconds(message.header.stamp), message.header.frame_id.lstrip("/")


def _usable(items: Any, value_type: type[T], what: str) -> tuple[tuple[T, ...], list[str]]:
    kept: dict[str, T] = {}
    faults = []
    for each in items:
        try:
            if not each.id or each.id in kept:
                raise InputError("the id is given twice" if each.id else "the id is empty")
            kept[each.id] = read(each, value_type)
        except InputError as error:
            faults.append(f"dropped the {what} '{each.id}': {error}")
    return tuple(kept.values()), faults
