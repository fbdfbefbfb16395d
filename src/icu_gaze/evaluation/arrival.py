"""Exogenous events from people who appear, which they do before their speed is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from icu_gaze.config.params import number
from icu_gaze.core.events import Event
from icu_gaze.evaluation.motion import exogenous
from icu_gaze.evaluation.percepts import Percepts

WAKING = 1.0  # seconds; whoever is found this soon after the start was already there


@dataclass(frozen=True)
class ArrivalParams:
    """The parameters `arrival.*` of the `event_evaluator` node."""

    force: float = number(0.8, 0, 1, "", "The force of someone appearing; 0 turns it off.")
    gaze_time: float = number(1.2, 0.1, 60, "s", "How long a newcomer holds the gaze.")


@dataclass
class Arrivals:
    """Raises an event for each person who is seen for the first time."""

    noticed: set[str] = field(default_factory=set)
    awake: float = 0.0

    def events(self, percepts: Percepts, params: ArrivalParams) -> Iterator[Event]:
        self.awake += percepts.dt
        self.noticed.intersection_update(percepts.known_people)
        for id_, person in percepts.people.items():
            if id_ not in self.noticed and params.force and self.awake > WAKING:
                yield exogenous(
                    percepts.t, "arrival", id_, person.position, params.force, params.gaze_time
                )
            self.noticed.add(id_)
