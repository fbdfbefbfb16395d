"""Each stretch of someone's speech, and how likely it is to be meant for the robot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from icu_gaze.config.params import number
from icu_gaze.core.events import Utterance
from icu_gaze.core.geometry import easing
from icu_gaze.core.looks import ROBOT
from icu_gaze.evaluation.percepts import Percepts

PAUSE = 0.05  # seconds of silence that end an utterance; perception has bridged longer ones
LOOK_MEMORY, TALK_MEMORY = 0.5, 6.0  # seconds
OPENING = 0.3  # seconds of looking for which the look before the first word counts
EARSHOT = 3.0  # metres within which someone else could be the one who is spoken to
# Log odds that the meetings cannot give, since there are always four and none is named.
ALONE, PARTNER, ANOTHER_IS_PARTNER = 3.5, 1.5, -1.0
FITTED_COMPANY, LARGEST_COMPANY = 2, 4  # people besides the speaker


@dataclass(frozen=True)
class AddresseeWeights:
    """The parameters `addressing.weights.*`: log odds that speech is for the robot."""

    bias: float = number(-0.94, -20, 20, "", "When nothing else is known.")
    gaze: float = number(2.15, -20, 20, "", "They looked at the robot, and not at others.")
    last_look: float = number(0.98, -20, 20, "", "They did so in their last half second.")
    audience: float = number(1.72, -20, 20, "", "The listeners looked at it, not at each other.")
    robot_spoke_last: float = number(1.28, -20, 20, "", "It was the last to speak before them.")
    robot_talked: float = number(2.18, -20, 20, "", "Its share of the seconds before.")
    others_talked: float = number(-2.1, -20, 20, "", "The largest such share of anyone else.")


@dataclass
class _Open:
    start: float
    end: float
    before: dict[str, float]
    """The features that were settled at its start."""
    opening_look: float
    last_look: float = 0.0
    at_robot: float = 0.0
    at_others: float = 0.0
    audience: float = 0.0
    length: float = 0.0

    def features(self) -> dict[str, float]:
        balance = self.at_robot - self.at_others + OPENING * self.opening_look
        return self.before | {
            "gaze": balance / (self.at_robot + self.at_others + OPENING),
            "last_look": self.last_look,
            "audience": self.audience / (self.length + OPENING),
        }


@dataclass
class Utterances:
    """Follows who speaks, who spoke before, and where everyone looks meanwhile."""

    open: dict[str, _Open] = field(default_factory=dict)
    last_looks: dict[str, float] = field(default_factory=dict)
    """From 1 for the robot to -1 for someone else."""
    talk_shares: dict[str, float] = field(default_factory=dict)
    last_spoke: dict[str, float] = field(default_factory=dict)
    """These two have the robot too."""

    def step(self, percepts: Percepts, looks: dict[str, str], robot_speaks: bool) -> None:
        t, dt = percepts.t, percepts.dt
        signs = {id_: 1.0 if target == ROBOT else -1.0 for id_, target in looks.items()}
        speakers = [id_ for id_, person in percepts.people.items() if person.speaking]
        fading = easing(dt, LOOK_MEMORY)
        self.last_looks = {
            id_: (was := self.last_looks.get(id_, signs.get(id_, 0.0)))
            + (signs.get(id_, 0.0) - was) * fading
            for id_ in percepts.known_people
        }
        for id_ in speakers:
            if id_ not in self.open:
                self.open[id_] = _Open(t, t, self._before(id_), self.last_looks[id_])
            speech = self.open[id_]
            speech.end, speech.last_look, speech.length = (
                t,
                self.last_looks[id_],
                speech.length + dt,
            )
            speech.at_robot += dt * (signs.get(id_, 0) > 0)
            speech.at_others += dt * (signs.get(id_, 0) < 0)
            listeners = (s for each, s in signs.items() if id_ not in (each, looks[each]))
            speech.audience += dt * sum(listeners) / max(1, len(percepts.people) - 1)
        speakers += [ROBOT] * robot_speaks
        fading, known = easing(dt, TALK_MEMORY), (ROBOT, *percepts.known_people)
        self.talk_shares = {
            id_: (was := self.talk_shares.get(id_, 0.0)) + ((id_ in speakers) - was) * fading
            for id_ in known
        }
        self.last_spoke = {id_: at for id_, at in self.last_spoke.items() if id_ in known}
        self.last_spoke |= dict.fromkeys(speakers, t)

    def judged(
        self, percepts: Percepts, partner: str, weights: AddresseeWeights
    ) -> Iterator[Utterance]:
        """Those that go on, and those that end with this step. `partner` is the robot's."""
        for id_, speech in list(self.open.items()):
            odds = sum(getattr(weights, name) * x for name, x in speech.features().items())
            # Who else is there says little once they have turned to someone.
            turned = speech.at_others / (speech.at_robot + speech.at_others + 1e-9)
            odds += (1 - turned) * _company_odds(id_, percepts, partner)
            if has_ended := percepts.t - speech.end >= PAUSE:
                del self.open[id_]
            to_robot, header = (1 + math.tanh(odds / 2)) / 2, (percepts.t, percepts.frame)
            yield Utterance(*header, id_, speech.start, speech.end, to_robot, has_ended)

    def _before(self, speaker: str) -> dict[str, float]:
        spoke = {id_: at for id_, at in self.last_spoke.items() if id_ != speaker}
        shares = {id_: share for id_, share in self.talk_shares.items() if id_ != speaker}
        return {
            "bias": 1.0,
            "robot_spoke_last": float(
                spoke.get(ROBOT, -math.inf) >= max(spoke.values(), default=0)
            ),
            "robot_talked": shares.pop(ROBOT, 0.0),
            "others_talked": max(shares.values(), default=0.0),
        }


def _company_odds(id_: str, percepts: Percepts, partner: str) -> float:
    if (speaker := percepts.known_people.get(id_)) is None:
        return 0.0
    places = (each.position for each in percepts.known_people.values() if each is not speaker)
    company = sum(place.distance(speaker.position) < EARSHOT for place in places)
    odds = math.log(FITTED_COMPANY / min(company, LARGEST_COMPANY)) if company else ALONE
    return odds + (PARTNER if id_ == partner else ANOTHER_IS_PARTNER if partner else 0.0)
