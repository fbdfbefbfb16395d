"""The part of the `Scene` that its own members, the floor and the selection, may read."""

from random import Random
from typing import Protocol

from icu_gaze.attention.look import Look
from icu_gaze.attention.params import AttentionParams
from icu_gaze.core.events import Events
from icu_gaze.core.people import Person
from icu_gaze.core.task import ObjectOfInterest


class SceneView(Protocol):
    """`Scene` describes each member."""

    params: AttentionParams
    events: Events
    people: dict[str, Person]
    dt: float
    look: Look | None

    @property
    def t(self) -> float: ...
    @property
    def target(self) -> str: ...
    def random(self, name: str) -> Random: ...
    def find(self, id_: str) -> Person | ObjectOfInterest | None: ...
    def nearest_person(self) -> Person | None: ...
    def waited(self, id_: str) -> float: ...
    def share(self, id_: str) -> float: ...
