"""Who is speaking to the robot: judged by where they face, how near they are, and the turn."""

import math
from dataclasses import dataclass, field

from icu_gaze.config.params import number
from icu_gaze.core.geometry import X_AXIS
from icu_gaze.core.people import Person
from icu_gaze.core.requests import Conversation, Speech
from icu_gaze.evaluation.percepts import Percepts

LOOKED_LATELY = 1.5  # seconds; people often look away as they begin to speak
OWN_TURN = 10.0  # seconds after their last look, for which whoever addressed it last keeps the turn
NAMED_TURN = 30.0  # seconds for which a named partner keeps it, unless named again or speaking
FACING = math.radians(20)


@dataclass(frozen=True)
class AddressingParams:
    """The parameters `addressing.*` of the `event_evaluator` node."""

    join_range: float = number(
        2.5, 0.1, 100, "m", "How near someone must come to join another's conversation."
    )
    join_time: float = number(1, 0, 60, "s", "How long they must have looked at the robot.")


@dataclass
class Addressing:
    """Follows whose turn it is, and who speaks to the robot."""

    people: tuple[str, ...] = ()
    """Those who do now."""
    named: str = ""
    named_until: float = -math.inf
    latest: str = ""
    looked_at: dict[str, float] = field(default_factory=dict)

    def hear(self, message: Conversation | Speech, t: float) -> None:
        if isinstance(message, Conversation):
            self.named, self.named_until = message.partner, t + NAMED_TURN
        elif message.addressee:
            self.latest, self.looked_at[message.addressee] = message.addressee, t

    def partner(self, percepts: Percepts) -> str:
        """The one whom the dialogue has named, while that holds."""
        holds = percepts.t < self.named_until and self.named in percepts.known_people
        return self.named if holds else ""

    def step(self, percepts: Percepts, looked: dict[str, float], params: AddressingParams) -> None:
        """`looked` has those who are engaged, each with the length of their present look."""
        t, partner = percepts.t, self.partner(percepts)
        self.looked_at = {k: at for k, at in self.looked_at.items() if k in percepts.known_people}
        self.looked_at |= {id_: t for id_, person in percepts.people.items() if person.looking}

        def addresses(person: Person) -> bool:
            id_, since = person.id, t - self.looked_at.get(person.id, -math.inf)
            if id_ == partner:
                return not _faces_another(person, percepts)
            if id_ not in looked:
                return False
            if partner:
                near = percepts.distance(person.position) <= params.join_range
                keeps_on = id_ in self.people and since < LOOKED_LATELY
                return near and (looked[id_] >= params.join_time or keeps_on)
            grace = OWN_TURN if id_ == self.latest else LOOKED_LATELY
            return since < grace and not _faces_another(person, percepts)

        speakers = (person for person in percepts.people.values() if person.speaking)
        self.people = tuple(person.id for person in speakers if addresses(person))
        if self.people:
            self.latest = self.people[0]
        if partner in self.people:
            self.named_until = t + NAMED_TURN


def _faces_another(person: Person, percepts: Percepts) -> bool:
    if person.looking or person.orientation is None:
        return False
    face = person.orientation.rotate(X_AXIS)
    others = (each for each in percepts.known_people.values() if each.id != person.id)
    return any(face.angle_to(each.position - person.position) < FACING for each in others)
