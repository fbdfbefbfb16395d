"""An example of a task: showing someone which bin to pick from."""

from collections.abc import Iterator

from icu_gaze.core.task import Hint, TaskProgress, Verdict
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.reaching import Reach


class PickInOrder:
    """The objects whose ids begin with `bin` are to be picked from, in the order of their ids."""

    def __init__(self) -> None:
        self._picked: set[str] = set()
        self._reaches: dict[str, Reach] = {}

    def step(self, percepts: Percepts) -> Iterator[TaskProgress]:
        bins = sorted(id_ for id_ in percepts.known_objects if id_.startswith("bin"))
        wanted = next((id_ for id_ in bins if id_ not in self._picked), "")
        yield TaskProgress(hint=Hint(object=wanted))
        for user, reach in percepts.reaches.items():
            if reach != self._reaches.get(user) and reach.object in set(bins) - self._picked:
                right = reach.object == wanted
                verdict: Verdict = "correct" if right else "incorrect"
                progress, cause = 0.8 if right else -0.6, "pick" if reach.arrived else "reach"
                yield TaskProgress(user, reach.object, progress, reach.arrived, verdict, cause)
                if right and reach.arrived:
                    self._picked.add(wanted)
        self._reaches = dict(percepts.reaches)
