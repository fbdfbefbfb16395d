"""The iCu study's conditions, which take parts of the character's attention away."""

from dataclasses import dataclass, replace

from icu_gaze.config.params import text
from icu_gaze.core.people import People
from icu_gaze.core.task import TaskProgress


@dataclass(frozen=True)
class StudyParams:
    """The parameters `study.*` of the `event_evaluator` node."""

    condition: str = text(
        "icu", "idle has no endogenous events; player_n heeds one user.", "idle", "player_n", "icu"
    )
    player: str = text("", "Whom player_n heeds. Empty: the first whom the task names.")


@dataclass
class Study:
    """Narrows the people and the acts to those that the condition heeds."""

    chosen: str = ""
    tracked: bool = False

    def people(self, people: People, params: StudyParams) -> People:
        """Those who are heeded. When the chosen player leaves, another is chosen."""
        if params.condition != "player_n":
            return people
        self.chosen = params.player or self.chosen
        alone = tuple(person for person in people.people if person.id == self.chosen)
        if self.tracked and not (alone or params.player):
            self.chosen = ""
        self.tracked = bool(alone)
        return replace(people, people=alone) if self.chosen else people

    def acts(self, acts: list[TaskProgress], params: StudyParams) -> list[TaskProgress]:
        if params.condition != "player_n":
            return acts
        self.chosen = self.chosen or next(filter(None, map(_user, acts)), "")
        return [act for act in acts if _user(act) in ("", self.chosen)]


def _user(act: TaskProgress) -> str:
    return act.user or (act.hint.user if act.hint else "")
