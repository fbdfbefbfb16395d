"""Whom a person in the robot's place would look at: a logistic choice among the people present."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from icu_gaze.attention.params import PartnerWeights
from icu_gaze.core.geometry import Vec3, easing
from icu_gaze.core.looks import looks
from icu_gaze.core.people import Person

TALK_MEMORY, WATCH_MEMORY = 2.0, 8.0  # seconds
HARDLY = 0.01  # of the time
WORDS = {
    "speaks": "speaks",
    "has_talked": "has just spoken",
    "looks": "looks at the robot",
    "is_watched": "the others look at them",
    "was_watched": "the others have been looking at them",
}


@dataclass
class Involvement:
    """Each person's features, from 0 to 1, under the names of `PartnerWeights`."""

    features: dict[str, dict[str, float]] = field(default_factory=dict)

    def observe(self, people: Mapping[str, Person], robot: Vec3, dt: float) -> None:
        watchers = Counter(looks(people.values(), robot).values())
        talking, watching = easing(dt, TALK_MEMORY), easing(dt, WATCH_MEMORY)
        before, self.features = self.features, {}
        for id_, person in people.items():
            was = before.get(id_) or dict.fromkeys(WORDS, 0.0)
            speaks = float(person.visible and person.speaking)
            is_watched = watchers[id_] / max(2, len(people) - 1)
            self.features[id_] = {
                "speaks": speaks,
                "has_talked": was["has_talked"] + (speaks - was["has_talked"]) * talking,
                "looks": float(person.visible and person.looking),
                "is_watched": is_watched,
                "was_watched": was["was_watched"] + (is_watched - was["was_watched"]) * watching,
            }

    def log_odds(self, id_: str, weights: PartnerWeights) -> float:
        return sum(self._terms(id_, weights).values())

    def speaks_unwatched(self, id_: str) -> bool:
        """To the robot, among people who do not look at each other, as at a counter."""
        own, everyone = self.features[id_], self.features.values()
        is_to_robot = bool(own["speaks"] and own["looks"])
        return is_to_robot and all(each["was_watched"] < HARDLY for each in everyone)

    def reason(self, id_: str, weights: PartnerWeights) -> str:
        """The words for what counts most."""
        terms = self._terms(id_, weights)
        return WORDS[max(terms, key=terms.__getitem__)] if any(terms.values()) else "is there"

    def _terms(self, id_: str, weights: PartnerWeights) -> dict[str, float]:
        return {name: getattr(weights, name) * x for name, x in self.features[id_].items()}
