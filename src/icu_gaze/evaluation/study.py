"""The iCu study's conditions, which take parts of the character's attention away."""

from dataclasses import dataclass, replace

from icu_gaze.core.params import text
from icu_gaze.core.people import People
from icu_gaze.core.task import TaskProgress


@dataclass(frozen=True)
class StudyParams:
    condition: str = text(
        "icu", "idle has no endogenous events; player_n heeds one user.", "idle", "player_n", "icu"
    )
    player: str = text("", "Whom player_n heeds. Empty: the first whom the task names.")


class Study:
    def __init__(self) -> None:
        self._chosen = ""

    def heeded(
        self, people: People, acts: list[TaskProgress], params: StudyParams
    ) -> tuple[People, list[TaskProgress]]:
        if params.condition != "player_n":
            return people, acts
        if not any(person.id == self._chosen for person in people.people) and people.people:
            self._chosen = ""
        self._chosen = params.player or self._chosen or next(filter(None, map(_user, acts)), "")
        if not self._chosen:
            return people, acts
        alone = tuple(person for person in people.people if person.id == self._chosen)
        return replace(people, people=alone), [a for a in acts if _user(a) in ("", self._chosen)]


def _user(act: TaskProgress) -> str:
    return act.user or (act.hint.user if act.hint else "")
