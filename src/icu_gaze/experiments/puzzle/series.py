"""One game after another, each with its log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose
from icu_gaze.core.health import Health
from icu_gaze.core.people import People, Person
from icu_gaze.core.task import TaskProgress
from icu_gaze.experiments.puzzle.host import Host, PuzzleNodeParams
from icu_gaze.experiments.puzzle.log import Entry, GameLog, check_folder
from icu_gaze.experiments.puzzle.words import GAME_WORDS, load_words

STALE = 2.0  # seconds after which the last people count as gone


class Series:
    """Hosts each game, logs what happens in it, and begins the next after a pause."""

    def __init__(self, params: PuzzleNodeParams, health: Health) -> None:
        self.params, self.words, self._health = params, load_words(params.words), health
        self._seed = params.seed or Random().randrange(1, 2**31)
        self._random = Random(self._seed)
        self._folder, self._condition = Path(params.log_folder).expanduser(), params.condition
        check_folder(self._folder)
        self.root_height = 0.0
        """How far above the floor the board's frame is. It counts from the next game."""
        self.new_game()

    def new_game(self) -> None:
        params, known = self.params, self.params.known_words.split()
        fresh = [word for word in self.words if "".join(word) not in known]
        board = replace(params.board, height=params.board.height - self.root_height)
        params = replace(params, board=board)
        self.host = Host(params, fresh if len(fresh) >= GAME_WORDS else self.words, self._random)
        self._scene = params.scene
        self._log: GameLog | None = None
        self._people: tuple[float, list[Person]] = 0.0, []
        self._ended: float | None = None
        self._gaze: tuple[str, str, str] | None = None

    def see(self, people: People, pose: Pose, now: float) -> None:
        """`pose` is that of their frame, in the board's."""
        self._people = now, [_placed(person, pose) for person in people.people]

    def note_gaze(self, focus: Focus) -> None:
        gaze, elapsed = (focus.target, focus.cause, focus.expression), self.host.elapsed
        if gaze != self._gaze and elapsed is not None and not self.host.outcome:
            self._gaze = gaze
            user = focus.claims[0].event.user if focus.claims else ""
            user = user or (focus.target if focus.is_person else "")
            detail = f"{focus.cause} {focus.expression}"
            self._write(Entry(elapsed, "gaze", user=user, tile=focus.target, detail=detail))

    def note_change(self, change: str) -> None:
        if (elapsed := self.host.elapsed) is not None and not self.host.outcome:
            self._write(Entry(elapsed, "parameter", detail=change))

    def note_condition(self, condition: str) -> None:
        """The one that is in force in the evaluator."""
        before, self._condition = self._condition, condition
        if self._log and condition != before and not self.host.outcome:
            self._log.condition = condition
            with self._logging():
                self._log.rename("mixed" if self.host.is_under_way else condition)

    def step(self, now: float) -> list[TaskProgress | Emotion]:
        host, (heard, people) = self.host, self._people
        host.params = self.params
        messages = host.step(now, people if now - heard < STALE else [])
        while host.entries:
            self._write(entry := host.entries.pop(0))
            if entry.event == "start":
                setup = f"{time.strftime('%FT%T%z')} seed={self._seed}"
                self._write(Entry(0.0, "setup", detail=setup))
        if host.outcome and self._ended is None:
            self._ended = now
            where = f" Its log is {self._log.path}" if self._log else ""
            print(f"The game ended: {host.outcome}.{where}", flush=True)
        return messages

    def is_next_due(self, now: float) -> bool:
        is_over = self._ended is not None and now - self._ended >= self.params.pause
        return is_over and not self.params.single_game

    def close(self) -> None:
        if self.host.elapsed is not None and not self.host.outcome:
            self._write(Entry(self.host.elapsed, "abandoned"))

    def _write(self, entry: Entry) -> None:
        with self._logging():
            self._log = self._log or GameLog(self._folder, self._scene, self._condition)
            self._log.add(entry)

    @contextmanager
    def _logging(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._health.report("log", error, error=True)


def _placed(person: Person, pose: Pose) -> Person:
    hands = tuple(
        replace(h, position=pose.apply(h.position), velocity=pose.orientation.rotate(h.velocity))
        for h in person.hands
    )
    return replace(person, position=pose.apply(person.position), hands=hands)
