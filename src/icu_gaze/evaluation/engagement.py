"""Who is dealing with the robot, and who is only there."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from icu_gaze.config.params import number
from icu_gaze.core.people import Person
from icu_gaze.evaluation.percepts import Percepts

Change = Literal["arrived", "engaged", "disengaged", "left"]

MARGIN = 1.2  # leaving takes more distance than coming, so that the boundary does not flicker


@dataclass(frozen=True)
class EngagementParams:
    """The parameters `engagement.*` of the `event_evaluator` node."""

    range: float = number(4.5, 0.1, 100, "m", "Nobody farther off is engaged.", common=True)
    look_time: float = number(0.7, 0, 60, "s", "A look this long engages, as does a wave.")
    patience: float = number(8, 0.1, 600, "s", "So long without a look or a word disengages.")


@dataclass(slots=True)
class _Standing:
    engaged: bool = False
    looked: float = 0.0
    indifferent: float = 0.0


@dataclass
class Engagements:
    """Follows each person from arriving, through being engaged, to leaving."""

    standings: dict[str, _Standing] = field(default_factory=dict)

    @property
    def engaged(self) -> tuple[str, ...]:
        return tuple(id_ for id_, standing in self.standings.items() if standing.engaged)

    @property
    def looks(self) -> dict[str, float]:
        """For how long each engaged person has now been looking at the robot."""
        return {id_: each.looked for id_, each in self.standings.items() if each.engaged}

    def step(
        self, percepts: Percepts, addressing: Collection[str], params: EngagementParams
    ) -> list[tuple[str, Change]]:
        """The changes. Someone out of view stands as they last did."""
        changes: list[tuple[str, Change]] = []
        for id_ in [id_ for id_ in self.standings if id_ not in percepts.known_people]:
            if self.standings.pop(id_).engaged:
                changes.append((id_, "disengaged"))
            changes.append((id_, "left"))
        for id_, person in percepts.people.items():
            if id_ not in self.standings:
                self.standings[id_] = _Standing()
                changes.append((id_, "arrived"))
            standing = self.standings[id_]
            if _engaged(standing, person, id_ in addressing, percepts, params) != standing.engaged:
                standing.engaged = not standing.engaged
                changes.append((id_, "engaged" if standing.engaged else "disengaged"))
        return changes


def _engaged(
    standing: _Standing,
    person: Person,
    addresses: bool,
    percepts: Percepts,
    params: EngagementParams,
) -> bool:
    standing.looked = standing.looked + percepts.dt if person.looking else 0.0
    meant = standing.engaged or person.waving or standing.looked >= params.look_time
    interested = addresses or (person.looking and meant)
    standing.indifferent = 0.0 if interested else standing.indifferent + percepts.dt
    distance = percepts.distance(person.position)
    if standing.engaged:
        return standing.indifferent < params.patience and distance <= params.range * MARGIN
    return interested and distance <= params.range
