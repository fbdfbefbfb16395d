"""What a node says about itself, in its log and on /diagnostics. A replay only logs it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from icu_gaze.core.errors import InputError
from icu_gaze.core.problems import Problem, ProblemCode

OK, WARN, ERROR = range(3)  # as in DiagnosticStatus
PROBLEM_KEY = "problem: "
"""In a status's values, this and a code make the key of a problem's words."""
UNREPORTED_JOINTS = "unreported joints"
DELAY, FIELD_OF_VIEW = "measured delay (ms)", "measured field of view (deg)"
PLUGIN_FAULTS = "plugin faults"


class Health:
    """A node's lasting problems, counted incidents and figures."""

    def __init__(self, logger: Any, is_starting: Callable[[], bool] = lambda: False) -> None:
        self.values: dict[str, object] = {}
        """Figures to show beside the status."""
        self.counts: Counter[str] = Counter()
        self._logger, self._is_starting = logger, is_starting
        self._problems: dict[str, tuple[int, Problem]] = {}
        self._logged: set[str] = set()
        self._incidents: dict[str, Problem] = {}

    def report(
        self,
        key: str,
        problem: object,
        code: ProblemCode = "other",
        *,
        error: bool = False,
        quiet: bool = False,
    ) -> None:
        """A state that lasts until a false `problem` clears it. It is logged once, unless `quiet`.

        A `Problem` or an `InputError` brings its own code.
        """
        if not problem:
            self.clear(key)
            return
        if key not in self._logged and not quiet:
            self._logged.add(key)
            self._logger.warning(str(problem))
        code = problem.code if isinstance(problem, Problem | InputError) else code
        self._problems[key] = ERROR if error else WARN, Problem(code, str(problem))

    def lacks(self, key: str, problem: object, code: ProblemCode = "other") -> None:
        """Like `report`, for what another node supplies: while they start, it is not logged."""
        self.report(key, problem, code, quiet=bool(problem) and self._is_starting())

    def clear(self, key: str) -> None:
        self._problems.pop(key, None)
        self._logged.discard(key)

    def count(self, key: str, message: str = "", code: ProblemCode = "other") -> None:
        """Count an incident. A message shows in the next status, and in the log ever less often."""
        self.counts[key] += 1
        if message:
            self._incidents[key] = Problem(code, message)
            times = self.counts[key]
            if str(times).rstrip("0") == "1":
                self._logger.warning(message if times == 1 else f"{message} ({times} times)")

    @contextmanager
    def reading(self, topic: str) -> Iterator[None]:
        """A message that raises `InputError` is counted, named and dropped. Also a decorator."""
        try:
            yield
        except InputError as error:
            self.drop(topic, error)

    def drop(self, topic: str, error: InputError) -> None:
        code = "dropped_input" if error.code == "other" else error.code
        self.count(f"bad {topic}", f"dropped a message on {topic}: {error}", code)

    def status(self) -> tuple[int, str, list[tuple[str, str]]]:
        """The level, the message and the key-values of the next status."""
        incidents, self._incidents = self._incidents, {}
        notes = [*self._problems.values(), *((WARN, each) for each in [*incidents.values()])]
        level = max((level for level, _ in notes), default=OK)
        pairs = [(key, str(value)) for key, value in (self.values | self.counts).items()]
        pairs += [(PROBLEM_KEY + problem.code, problem.words) for _, problem in notes]
        return level, "; ".join(problem.words for _, problem in notes) or "ok", pairs


def read_key_values(pairs: Iterable[Any]) -> tuple[dict[str, str], list[Problem]]:
    """The figures and the problems in the `KeyValue` messages of a status."""
    return read_pairs((pair.key, pair.value) for pair in pairs)


def read_pairs(pairs: Iterable[Sequence[str]]) -> tuple[dict[str, str], list[Problem]]:
    figures, problems = {}, []
    for key, value in pairs:
        if key.startswith(PROBLEM_KEY):
            problems.append(Problem(cast(ProblemCode, key.removeprefix(PROBLEM_KEY)), value))
        else:
            figures[key] = value
    return figures, problems
