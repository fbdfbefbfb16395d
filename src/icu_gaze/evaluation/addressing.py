"""Who is speaking to the robot now: judged by their utterance, how near they are, and the turn."""

import math
from dataclasses import dataclass, field

from icu_gaze.config.params import number
from icu_gaze.core.events import Utterance
from icu_gaze.core.looks import ROBOT, looks
from icu_gaze.core.requests import Conversation, Speech
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.utterances import AddresseeWeights, Utterances

NAMED_TURN = 30.0  # seconds for which a named partner keeps it, unless named again or speaking
ANSWER_TIME = 10.0  # seconds for which whoever the robot addressed is expected to answer
LONGEST_SPEECH = 30.0  # seconds for which the robot speaks unconfirmed


@dataclass(frozen=True)
class AddressingParams:
    """The parameters `addressing.*` of the `event_evaluator` node."""

    join_range: float = number(
        2.5, 0.1, 100, "m", "How near someone must come to join another's conversation."
    )
    join_time: float = number(1, 0, 60, "s", "How long they must have looked at the robot.")
    weights: AddresseeWeights = AddresseeWeights()


@dataclass
class Addressing:
    """Follows whose turn it is, and who speaks to the robot."""

    people: tuple[str, ...] = ()
    """Those who do now."""
    named: str = ""
    named_until: float = -math.inf
    addressee: str = ""
    """Whom the robot last spoke to."""
    speech_ends: float = -math.inf
    """When the robot's own speech did, or will at the latest."""
    utterances: Utterances = field(default_factory=Utterances)

    def hear(self, message: Conversation | Speech, t: float) -> None:
        if isinstance(message, Conversation):
            self.named, self.named_until = message.partner, t + NAMED_TURN
            speaks = message.state == "speaking"
        else:
            speaks = message.speaking
            self.addressee = message.addressee or ("" if speaks else self.addressee)
        self.speech_ends = t + LONGEST_SPEECH if speaks else min(self.speech_ends, t)

    def step(
        self, percepts: Percepts, looked: dict[str, float], params: AddressingParams
    ) -> tuple[Utterance, ...]:
        """`looked` has those who are engaged, each with the length of their present look."""
        t, known = percepts.t, percepts.known_people
        partner = self.named if t < self.named_until and self.named in known else ""
        awaits = t < self.speech_ends + ANSWER_TIME and self.addressee in known
        targets = looks(known.values(), percepts.head.position)
        self.utterances.step(percepts, targets, robot_speaks=t < self.speech_ends)
        expected = partner or (self.addressee if awaits else "")
        judged = tuple(self.utterances.judged(percepts, expected, params.weights))

        def addresses(speech: Utterance) -> bool:
            id_ = speech.person
            if speech.end < t or targets.get(id_, ROBOT) != ROBOT:
                return False
            if id_ == partner:
                return True
            if id_ not in looked or speech.to_robot < 0.5:
                return False
            near = percepts.distance(known[id_].position) <= params.join_range
            return not partner or (near and (looked[id_] >= params.join_time or id_ in self.people))

        self.people = tuple(each.person for each in judged if addresses(each))
        if partner in self.people:
            self.named_until = t + NAMED_TURN
        return judged
