"""People and side inputs, live or from a bag, as values in the one fixed frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icu_gaze.config.object_files import placed
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import ExternalEvent
from icu_gaze.core.geometry import Pose
from icu_gaze.core.health import Health
from icu_gaze.core.people import People
from icu_gaze.core.signals import Signal
from icu_gaze.core.task import NO_OBJECTS, ObjectOfInterest, Objects, Sound
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.model import Head
from icu_gaze.messages.people import PeopleReader, read_objects
from icu_gaze.messages.topics import SIDE_INPUTS

if TYPE_CHECKING:
    from icu_gaze.session.pipeline import Message


class Inputs:
    """Reads the stages' side inputs, and places them as they arrive."""

    def __init__(self, transforms: Transforms, health: Health, prefix: str, name: str) -> None:
        """Other agents know this one by its `name`."""
        self._transforms, self._health, self._prefix, self._name = transforms, health, prefix, name
        self.listed = self.published = NO_OBJECTS
        """Those of `objects_file`, and the latest on the topic."""
        self.frame = ""
        """The fixed frame, which is that of the latest people."""
        self.reset()

    def reset(self) -> None:
        self._reader = PeopleReader()
        self._objects: tuple[ObjectOfInterest, ...] | None = None

    def people(self, fast_read: People | None, message: Callable[[], Any]) -> People:
        people, faults = self._reader.take(fast_read, message)
        for fault in faults:
            self._health.count("bad people", fault, "dropped_input")
        if not people.frame:
            taken = "people have no frame: taking the fixed one"
            self._health.count("people without a frame", taken)
        return people

    def hear(self, topic: str, message: Any) -> list[Message]:
        """What to tell the stages now. A message that is of no use raises `InputError`."""
        if SIDE_INPUTS[topic].value is Objects:
            self.published, faults = read_objects(message)
            for fault in faults:
                self._health.count("bad objects", fault, "dropped_input")
            return []
        value = SIDE_INPUTS[topic].read(message)
        frame = message.header.frame_id.lstrip("/") if hasattr(message, "header") else ""
        match value:
            case Signal() if value.sender == self._name or value.observer:
                return []
            case Signal():
                known = self._transforms.connects(self.frame, frame or self.frame)
                return [value.seen_from(self.frame, self._pose_of(frame) if known else None)]
            case Sound():
                return [Sound(self._pose_of(frame).orientation.rotate(value.direction))]
            case ExternalEvent(target=""):
                return [replace(value, position=self._pose_of(frame).apply(value.position))]
        return [value]

    def begin_step(self, people: People, head: Head) -> tuple[People, list[Message]]:
        """The people with their frame, and the objects if those have moved in it."""
        self.frame = people.frame or self._transforms.fixed_frame("", head.robot.root, self._prefix)
        found: tuple[ObjectOfInterest, ...] = ()
        for source, given in (("objects_file", self.listed), ("objects", self.published)):
            try:
                found += placed(given, self._pose_of(given.frame))
                self._health.clear(source)
            except InputError as error:
                self._health.lacks(source, f"{source}: {error}", error.code)
        objects, before = Objects(people.stamp, self.frame, found), self._objects
        self._objects = found
        return replace(people, frame=self.frame), [] if found == before else [objects]

    def head_poses(self, head: Head) -> tuple[Pose, Pose]:
        """The face now, and with the neck at rest."""
        try:
            face = self._pose_of(self._prefix + head.skull_link) @ head.face
            body = self._pose_of(self._prefix + head.mount_link) @ head.face_at_rest
        except InputError as error:
            assumed = f"{error}; taking the head to be at rest at the origin"
            self._health.lacks("head pose", assumed, error.code)
            return head.face_in_root, head.face_in_root
        self._health.clear("head pose")
        return face, body

    def _pose_of(self, frame: str) -> Pose:
        return self._transforms.lookup(self.frame, frame or self.frame)
