"""What Bit thinks of each move, and what it would hint at: in the puzzle, and in the training."""

from collections.abc import Sequence
from random import Random

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.task import TaskProgress, Verdict
from icu_gaze.experiments.puzzle.board import Board
from icu_gaze.experiments.puzzle.game import Game
from icu_gaze.experiments.puzzle.state import Tile
from icu_gaze.experiments.puzzle.words import GAME_WORDS, Word, letters

Judgement = tuple[float, Verdict]

VOWELS = letters("aeiou")
LOOK = 3.0  # seconds at each letter, in the training in gaze
FAINT = 0.01  # progress that draws a look, and no visible expression


class Puzzle:
    """Progress is split into short-term goals: fetching a letter, and placing it."""

    def __init__(
        self, board: Board, words: Sequence[Word], boxes: int, random: Random, players: int
    ) -> None:
        """Someone who plays alone has no rival for treasure, and so no private word."""
        self.players = players
        self.words = random.sample(words, GAME_WORDS if players > 1 else 1)
        shared, *private = self.words
        needed = {letter for word in self.words for letter in word}
        spare = sorted({letter for word in words for letter in word} - needed)
        extra = random.sample(spare, max(0, min(boxes - len(needed), len(spare))))
        sockets = [*board.shared(len(shared))]
        for seat, word in enumerate(private):
            sockets += board.private(seat, len(word))
        self.game = _game(board, sorted({*needed, *extra}), sockets, self.words)

    def is_solved(self) -> bool:
        return not self.game.unsolved()

    def prompts(self, lap: int) -> list[TaskProgress | Emotion]:
        """What Bit does unprovoked. It is asked every `LOOK` seconds."""
        return []

    def judge(self, seat: int, tile: Tile) -> Judgement | None:
        game, held = self.game, self.game.holding[seat]
        if tile.kind == "private":
            return -0.4, "punishable"
        if tile.kind == "box":
            if any(game.answers[socket.id] == tile.letter for socket in game.unsolved()):
                return 0.6, ""  # what it is fetched for shows only when it is placed
            own = (t for t in game.tiles.values() if t.kind == "private" and t.seat == seat)
            is_loot = any(game.answers[t.id] == tile.letter != t.letter for t in own)
            return (-0.4, "punishable") if is_loot else (-0.5, "")
        answer = game.answers[tile.id]
        if tile.letter == answer:  # undoing it harms the other player's goal too
            return None if held == answer else (-1.0, "incorrect")
        if not held:
            return 0.4, "correct"
        last = len(game.unsolved()) == 1
        return (1.0 if last else 0.8, "correct") if held == answer else (-0.6, "incorrect")

    def hint(self, seat: int) -> tuple[str, bool]:
        """The tile that a player should go to next, and whether that is urgent."""
        game = self.game
        # The two work from opposite ends of the word.
        sockets = game.unsolved()[:: 1 if seat or self.players == 1 else -1]
        for socket in sockets:
            if game.answers[socket.id] == game.holding[seat]:
                return socket.id, True
        wanted = [game.answers[socket.id] for socket in sockets]
        if game.holding[1 - seat] in wanted:
            wanted.remove(game.holding[1 - seat])
        return f"box_{wanted[0]}" if wanted else "", False


class IntentionTraining(Puzzle):
    """One word and only its letters. A grab brings glances between the player and the socket."""

    def __init__(
        self, board: Board, words: Sequence[Word], boxes: int, random: Random, players: int
    ) -> None:
        self.players = players
        self.words = [word := random.choice(words)]
        self.game = _game(board, sorted(set(word)), [*board.shared(len(word))], self.words)

    def hint(self, seat: int) -> tuple[str, bool]:
        tile, urgent = super().hint(seat)
        return tile if urgent else "", urgent


class GazeTraining(Puzzle):
    """Bit looks at two vowels in turn. The players answer by grabbing them."""

    CHOSEN = 2

    def __init__(
        self, board: Board, words: Sequence[Word], boxes: int, random: Random, players: int
    ) -> None:
        self.words = [tuple(random.sample(VOWELS, self.CHOSEN))]
        self._chosen = [f"box_{vowel}" for vowel in self.words[0]]
        self.game = _game(board, VOWELS, [], [])

    def is_solved(self) -> bool:
        return self.game.taken.issuperset(self._chosen)

    def prompts(self, lap: int) -> list[TaskProgress | Emotion]:
        box = self._chosen[lap % len(self._chosen)]
        return [TaskProgress("", box, FAINT, cause="showing", gaze_time=LOOK)]

    def judge(self, seat: int, tile: Tile) -> Judgement | None:
        """For the log alone: no progress, so no reaction."""
        return 0.0, "correct" if tile.id in self._chosen else "incorrect"

    def hint(self, seat: int) -> tuple[str, bool]:
        return "", False


class EmotionTraining(GazeTraining):
    """Bit is sad, for it has lost its favourite vowel. Only its face tells which that is."""

    CHOSEN = 1

    def prompts(self, lap: int) -> list[TaskProgress | Emotion]:
        return [Emotion("sadness", 0.4)]

    def judge(self, seat: int, tile: Tile) -> Judgement | None:
        return (1.0, "correct") if tile.id in self._chosen else (-0.7, "incorrect")


SCENES = {
    "puzzle": Puzzle,
    "gaze": GazeTraining,
    "emotion": EmotionTraining,
    "intention": IntentionTraining,
}


def _game(board: Board, boxes: Sequence[str], sockets: list[Tile], words: Sequence[Word]) -> Game:
    spelt = (letter for word in words for letter in word)
    answers = {socket.id: letter for socket, letter in zip(sockets, spelt, strict=True)}
    return Game([*board.boxes(boxes), *sockets], answers)
