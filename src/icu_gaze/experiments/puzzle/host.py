"""Runs one game: hands and mice in; the task's progress and the log's entries out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.people import Person
from icu_gaze.core.task import Hint, ObjectOfInterest, TaskProgress
from icu_gaze.evaluation.reaching import Reaches, ReachParams
from icu_gaze.experiments.puzzle.board import Board
from icu_gaze.experiments.puzzle.log import Entry
from icu_gaze.experiments.puzzle.scenes import LOOK, SCENES
from icu_gaze.experiments.puzzle.seats import Seats
from icu_gaze.experiments.puzzle.state import SEATS, Outcome, Player, PuzzleState, Tile
from icu_gaze.experiments.puzzle.words import Word

RENEWAL = 0.7  # of a look; the next must be waiting when it ends, however its length varies


@dataclass(frozen=True)
class PuzzleParams:
    scene: str = text("puzzle", "The next game: the puzzle, or a training scene.", *SCENES)
    air: float = number(180, 1, 36000, "s", "How long the players have, from their first move.")
    boxes: int = integer(14, 1, 24, "Spare letters fill the next game's boxes up to this many.")
    board: Board = Board()
    reach: ReachParams = ReachParams(radius=0.1, horizon=0.2, spread=0.0, hold=0.25)
    reach_gaze: float = number(1.2, 0.1, 60, "s", "How long a reach holds the gaze.")
    move_gaze: float = number(0.8, 0.1, 60, "s", "How long a finished move holds the gaze.")
    answer_time: float = number(3, 0, 60, "s", "How long a hand that stays on a tile is answered.")
    players: int = integer(2, 1, 2, "How many play the next game.")


class Host:
    """One game of one scene, from the first player to its end."""

    def __init__(self, params: PuzzleParams, words: Sequence[Word], random: Random) -> None:
        self.params = params
        self.seats = Seats(params.players)
        self.outcome: Outcome = ""
        self.entries: list[Entry] = []
        """For the log. Whoever writes them takes them out."""
        self._name, self.board = params.scene, params.board
        self._scene = SCENES[params.scene](self.board, words, params.boxes, random, params.players)
        self.word = self._scene.words[0]
        """What the players must find."""
        self._game = self._scene.game
        self._reaches = Reaches()
        self._start: float | None = None
        self._elapsed = self._air_used = 0.0
        self._first_move = math.inf
        self._lap, self._has_erred = -1, False
        self._pressed = [False for _ in SEATS]
        self._anticipated: dict[int, str] = {}
        self._resting: dict[int, str] = {}
        """The socket that each seat has filled, until the hand leaves it."""
        self._answers: dict[int, tuple[float, float, TaskProgress]] = {}
        """When each seat's reach began, when it was last answered, and how."""
        self._hints: dict[int, Hint] = {}

    @property
    def elapsed(self) -> float | None:
        """None until the first player comes."""
        return None if self._start is None else self._elapsed

    @property
    def is_under_way(self) -> bool:
        return self._first_move < math.inf and not self.outcome

    def objects(self) -> tuple[ObjectOfInterest, ...]:
        return tuple(ObjectOfInterest(t.id, t.position) for t in self._game.tiles.values())

    def state(self, t: float, frame: str) -> PuzzleState:
        game, seats = self._game, self.seats
        players = tuple(
            Player(
                seats.users[seat], game.holding[seat], game.treasures(seat), seats.pointers[seat]
            )
            for seat in SEATS
        )
        air, tiles = max(self.params.air - self._air_used, 0.0), tuple(game.tiles.values())
        winner = game.richer() if self.outcome == "solved" else None
        return PuzzleState(t, frame, self._name, tiles, players, air, self.outcome, winner)

    def step(self, t: float, people: Sequence[Person]) -> list[TaskProgress | Emotion]:
        """The people are in the board's frame."""
        self.seats.see(people, t, self.board.distance)
        seated = [seat for seat in SEATS if self.seats.is_taken(seat)]
        if self.outcome or (self._start is None and not seated):
            return []
        if self._start is None:
            self._start = t
            words = " ".join("".join(word) for word in self._scene.words)
            self.entries.append(Entry(0.0, "start", detail=words))
        self._elapsed = t - self._start
        self._air_used = max(self._elapsed - self._first_move, 0.0)
        messages: list[TaskProgress | Emotion] = []
        for seat in seated:
            messages += self._move(seat)
        if self._scene.is_solved() or self._air_used >= self.params.air:
            return [*messages, *self._end()]
        if (lap := int(self._elapsed / LOOK)) != self._lap:
            self._lap = lap
            # Said again, for an evaluator that started late.
            messages += (TaskProgress(hint=hint) for hint in self._hints.values())
            messages += self._scene.prompts(lap)
        return [*messages, *self._anticipate(t, seated), *self._hint(seated)]

    def _move(self, seat: int) -> Iterator[TaskProgress]:
        game, pointer = self._game, self.seats.pointers[seat]
        was_pressed, pressed = self._pressed[seat], pointer is not None and pointer.pressed
        self._pressed[seat] = pressed
        if pressed == was_pressed or pressed == bool(game.holding[seat]):
            return
        hand = self.seats.hand(seat, self.board.distance)
        tile = self.board.under(hand.position, game.tiles.values()) if hand else None
        if tile and game.can_act_on(seat, tile):
            self._resting[seat] = "" if pressed else tile.id
            yield from self._report(seat, tile, "grab" if pressed else "place")
        elif not pressed:
            self._answers.pop(seat, None)
            self._log(seat, "drop", letter=game.holding[seat])
            game.release(seat, None)

    def _report(self, seat: int, tile: Tile, cause: str) -> Iterator[TaskProgress]:
        """Judge a move, and make it unless it is only a reach."""
        game, done = self._game, cause != "reach"
        self._first_move = min(self._first_move, self._elapsed)
        letter = game.holding[seat] or tile.letter
        progress, verdict = self._scene.judge(seat, tile) or (0.0, "")
        if done:
            (game.grab if cause == "grab" else game.release)(seat, tile)
            self._has_erred |= verdict == "incorrect"
        self._log(seat, cause, tile=tile.id, letter=letter, progress=progress, verdict=verdict)
        self._answers.pop(seat, None)
        if progress:
            gaze = self.params.move_gaze if done else self.params.reach_gaze
            act = TaskProgress(self.seats.user(seat), tile.id, progress, done, verdict, cause, gaze)
            if not done:
                self._answers[seat] = self._elapsed, self._elapsed, act
            yield act

    def _anticipate(self, t: float, seated: list[int]) -> Iterator[TaskProgress]:
        game = self._game
        hands = {str(s): [h] for s in seated if (h := self.seats.hand(s, self.board.distance))}
        places = {tile.id: tile.position for tile in game.tiles.values()}
        reaches = self._reaches.step(t, hands, places, self.params.reach)
        for seat in seated:
            before, reach = self._anticipated.pop(seat, None), reaches.get(str(seat))
            if seat in self.seats.clicked or not self._is_over(seat, self._resting.get(seat, "")):
                self._resting.pop(seat, None)
            if reach:
                tile = game.tiles[reach.object]
                self._anticipated[seat] = tile.id
                # A hand that rests on the letter it has just placed is not about to take it back.
                is_new = before != tile.id or seat in self.seats.clicked
                if is_new and self._resting.get(seat) != tile.id and game.can_act_on(seat, tile):
                    yield from self._report(seat, tile, "reach")
                else:
                    yield from self._keep_answering(seat, tile)
        self.seats.clicked.clear()

    def _is_over(self, seat: int, id_: str) -> bool:
        hand, tile = self.seats.hand(seat, self.board.distance), self._game.tiles.get(id_)
        return bool(hand and tile and self.board.under(hand.position, [tile]))

    def _keep_answering(self, seat: int, tile: Tile) -> Iterator[TaskProgress]:
        """In short looks: a single long one would delay the answer to the next move."""
        if seat in self._answers:
            (began, last, act), now = self._answers[seat], self._elapsed
            is_due = now - last >= RENEWAL * act.gaze_time
            is_over = now + act.gaze_time / 2 >= began + self.params.answer_time
            if act.object == tile.id and is_due and not is_over:
                self._answers[seat] = began, now, act
                yield act

    def _hint(self, seated: list[int]) -> Iterator[TaskProgress]:
        for seat in self._hints.keys() - seated:
            yield TaskProgress(hint=Hint(self._hints.pop(seat).user))
        for seat in seated:
            hint, before = (
                Hint(self.seats.user(seat), *self._scene.hint(seat)),
                self._hints.get(seat),
            )
            if before and before.user != hint.user:
                yield TaskProgress(hint=Hint(before.user))
            if hint != before:
                self._hints[seat] = hint
                yield TaskProgress(hint=hint)

    def _end(self) -> Iterator[TaskProgress]:
        self.outcome = "solved" if self._scene.is_solved() else "out_of_air"
        if self.outcome == "solved" and self._has_erred and self._name != "puzzle":
            self.outcome = "guessed"  # trying every letter ends a training too
        winner = self._game.richer() if self.outcome == "solved" else None
        ending = Entry(self._elapsed, self.outcome, detail="no winner")
        if winner is not None:
            ending = replace(ending, seat=winner, user=self.seats.user(winner), detail="wins")
        self.entries.append(ending)
        yield TaskProgress(hint=Hint())

    def _log(self, seat: int, event: str, **more: Any) -> None:
        user, treasures = self.seats.user(seat), self._game.treasures(seat)
        self.entries.append(Entry(self._elapsed, event, seat, user, treasures=treasures, **more))


@dataclass(frozen=True)
class PlayersPageParams:
    """The parameters `page.*` of the `puzzle` node."""

    enabled: bool = switch(False, "Serve the players' page.", read_only=True)
    host: str = text("127.0.0.1", "The address to serve on; 0.0.0.0 is all.", read_only=True)
    port: int = integer(8070, 0, 65535, "If it is busy, the next; 0 for any.", read_only=True)
    names: str = text("", "More names that it is reached by, with spaces between.", read_only=True)
    allow_control: bool = switch(
        False, "Take moves though it is served beyond this machine.", read_only=True
    )
    open_browser: bool = switch(False, "Open the page, if there is a screen.", read_only=True)
    by_hand: bool = switch(False, "Explain how to play before a camera, not by mouse.")


@dataclass(frozen=True)
class PuzzleNodeParams(PuzzleParams, RobotParams):
    """All parameters of the `puzzle` node."""

    words: str = text("english", "A word list: a file, or a bundled one's name.")
    condition: str = text("icu", "For the log, if no evaluator tells its own.", read_only=True)
    log_folder: str = text("puzzle_logs", "Where each game's log goes.", read_only=True)
    seed: int = integer(0, 0, 2**31 - 1, "Seeds the words; 0 draws them afresh.", read_only=True)
    pause: float = number(8, 0, 3600, "s", "The time between two games.")
    single_game: bool = switch(False, "Play one game and no more, as a trial does.")
    known_words: str = text("", "Words that the players have met, with spaces between.")
    page: PlayersPageParams = PlayersPageParams()
