"""What every rule of attention may know."""

import math
from dataclasses import dataclass, field
from random import Random

from icu_gaze.attention.conversation.floor import Floor
from icu_gaze.attention.look import Look, Rank, own_event
from icu_gaze.attention.params import AttentionParams
from icu_gaze.attention.selection import Selection
from icu_gaze.core.chance import stream
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Pose, Vec3, easing
from icu_gaze.core.people import Person
from icu_gaze.core.stamps import LONGEST_STEP
from icu_gaze.core.system.json_values import unsaved
from icu_gaze.core.task import ObjectOfInterest

VELOCITY_SMOOTHING = 0.3  # seconds; odometry is sampled unevenly
FASTEST_DRIVE = 10.0  # m/s; anything faster is a localisation jump


@dataclass(slots=True)
class GazeRecord:
    known_since: float
    last_looked: float = -math.inf
    share: float = 0.0


@dataclass
class Scene:
    """What every rule sees: the latest events, people and objects, and where the gaze was."""

    events: Events = Events(-math.inf, "", Pose(), Pose())
    people: dict[str, Person] = unsaved(dict)
    """By id, whether seen now or remembered."""
    objects: dict[str, ObjectOfInterest] = unsaved(dict)
    dt: float = unsaved(float)
    look: Look | None = None
    """The look that is running, or has just ended."""
    body_velocity: Vec3 = Vec3()
    selection: Selection = field(default_factory=Selection)
    floor: Floor = field(default_factory=Floor)
    records: dict[str, GazeRecord] = field(default_factory=dict)
    streams: dict[str, Random] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.params: AttentionParams  # given before each step

    @property
    def t(self) -> float:
        return self.events.stamp

    @property
    def target(self) -> str:
        return self.look.event.target if self.look else ""

    def update(self, events: Events, share_memory: float) -> None:
        before, self.events = self.events, events
        elapsed = events.stamp - before.stamp
        self.dt = min(elapsed, LONGEST_STEP) if math.isfinite(elapsed) else 0.0
        self.people = {person.id: person for person in events.people}
        self.objects = {thing.id: thing for thing in events.objects}
        if self.dt > 0 and before.frame == events.frame:
            velocity = (events.body.position - before.body.position) * (1 / elapsed)
            if velocity.norm() < FASTEST_DRIVE:
                share = easing(self.dt, VELOCITY_SMOOTHING)
                self.body_velocity = self.body_velocity.toward(velocity, share)
        self._remember(easing(self.dt, share_memory))

    def random(self, name: str) -> Random:
        """A seeded stream for one purpose, so that a replay makes the same choices."""
        if name not in self.streams:
            self.streams[name] = stream(self.params.seed, name)
        return self.streams[name]

    def look_at(
        self, thing: Person | ObjectOfInterest | Vec3, cause: str, reason: str, duration: float = 1
    ) -> Look:
        """A look that follows a person or an object, or rests on a point of the fixed frame."""
        place = (thing, "") if isinstance(thing, Vec3) else (thing.position, thing.id)
        return Look(own_event("endogenous", cause, self.t, *place), Rank.SOCIAL, reason, duration)

    def find(self, id_: str) -> Person | ObjectOfInterest | None:
        return self.people.get(id_) or self.objects.get(id_)

    def distance(self, thing: Person | ObjectOfInterest) -> float:
        return self.events.head.position.distance(thing.position)

    def nearest_person(self) -> Person | None:
        """Someone engaged before anyone else, and someone seen before someone remembered."""
        engaged = set(self.events.engaged)
        return min(
            self.people.values(),
            key=lambda person: (
                person.id not in engaged,
                not person.visible,
                self.distance(person),
            ),
            default=None,
        )

    def since_looked(self, id_: str) -> float:
        """Infinite for what has never been looked at."""
        record = self.records.get(id_)
        return self.t - record.last_looked if record else math.inf

    def waited(self, id_: str) -> float:
        """Since the last look, or else since it became known."""
        record = self.records.get(id_)
        return self.t - max(record.last_looked, record.known_since) if record else 0.0

    def share(self, id_: str) -> float:
        """Of the recent gaze."""
        record = self.records.get(id_)
        return record.share if record else 0.0

    def _remember(self, fading: float) -> None:
        known = (*self.people, *self.objects)
        self.records = {id_: self.records.get(id_) or GazeRecord(self.t) for id_ in known}
        # A look at what someone does is attention to them too.
        attended = (self.target, self.look.event.user if self.look else "")
        for id_, record in self.records.items():
            record.share += ((id_ in attended) - record.share) * fading
            if id_ in attended:
                record.last_looked = self.t
