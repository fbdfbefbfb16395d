"""Simulated players. They see the board and the head, and never the words or the focus."""

from itertools import groupby, pairwise

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Hand, Person

STEP = 0.1
HAND_SPEED = 0.8
THINKING = 4.0  # seconds of waiting for a hint before guessing
HOVERING = 2.5  # seconds of waiting for a reaction
STEADY = 3  # fixations in a row that make a look


class Player:
    def __init__(self, seat, observer, random, greed=0.0):
        """`greed` is the share of their turns that they spend on treasure."""
        self.seat, self.id, self.observer = seat, f"player_{seat + 1}", observer
        self._random, self._greed = random, greed
        self._eyes = self.place(seat)
        self._rest = self._hand = Vec3(1.6, self._eyes.y, 0.8)
        self._velocity, self._grabbing = Vec3(), False
        self._state, self._t, self._since = None, 0.0, 0.0
        self._refused, self._approved = set(), set()
        self._plan = self._play()

    @staticmethod
    def place(seat):
        return Vec3(2.0, 0.5 * (-1) ** seat, 1.6)

    def step(self, t, state):
        self._t, self._state = t, state
        for thing, approval, _ in self._looks(t - 1):
            if thing.startswith("shared") and approval > 0:
                self._approved.add(thing)
        next(self._plan)
        hands = (Hand("right", self._hand, self._velocity),)
        return Person(self.id, self._eyes, hands=hands, looking=True, grabbing=self._grabbing)

    def _play(self):
        while True:
            hunts = self._random.random() < self._greed
            yield from self._hunt() if hunts else self._help()
            yield from self._go(self._rest)

    def _hunt(self):
        own = [t for t in self._tiles("private") if t.seat == self.seat]
        yield from self._go(self._random.choice(self._tiles("box")).position)
        yield from self._press(True)
        yield from self._go(self._random.choice(own).position)
        yield from self._press(False)

    def _help(self):
        hinted = yield from self._await_hint("box")
        untried = [tile for tile in self._tiles("box") if tile.id not in self._refused]
        box = hinted or self._random.choice(untried or self._tiles("box"))
        approval = yield from self._try(box)
        if approval < 0:
            self._refused.add(box.id)
        if approval < 0 or not (approval or hinted or self._random.random() < 0.5):
            return
        yield from self._press(True)
        refused = set()
        for _ in range(3):
            socket = (yield from self._await_hint("shared")) or self._guess_socket(refused)
            if socket is None:
                break
            if (yield from self._try(socket)) >= 0:
                yield from self._press(False)
                return
            refused.add(socket.id)
        yield from self._go(self._rest)
        yield from self._press(False)

    def _guess_socket(self, refused):
        left = [tile for tile in self._tiles("shared") if tile.id not in refused]
        doubtful = [tile for tile in left if not (tile.letter and tile.id in self._approved)]
        empty = [tile for tile in doubtful if not tile.letter]
        return self._random.choice(empty or doubtful) if doubtful else None

    def _await_hint(self, kind):
        """A look at me, and then at a tile that the other player is not reaching for."""
        tiles, end = {tile.id: tile for tile in self._tiles(kind)}, self._t + THINKING
        while self._t < end:
            looks = self._looks(max(self._since, self._t - 6))
            for (first, _, _), (thing, _, t) in pairwise(looks):
                if first == self.id and thing in tiles and not self._is_others(tiles[thing]):
                    self._since = t
                    return tiles[thing]
            yield
        return None

    def _try(self, tile):
        """Hold the hand over a tile, and read the face that the head makes at it."""
        yield from self._go(tile.position)
        start = self._t
        while self._t < start + HOVERING:
            for thing, approval, _ in self._looks(start):
                if thing == tile.id and approval:
                    return approval
            yield
        return 0

    def _looks(self, since):
        fixations = (each for each in self.observer.fixations if each.t > since)
        runs = (list(run) for _, run in groupby(fixations, lambda each: each.thing))
        return [(run[-1].thing, run[-1].approval, run[-1].t) for run in runs if len(run) >= STEADY]

    def _is_others(self, tile):
        pointer = self._state.players[1 - self.seat].pointer
        return pointer and abs(pointer.y - tile.position.y) + abs(pointer.z - tile.position.z) < 0.1

    def _tiles(self, kind):
        return [tile for tile in self._state.tiles if tile.kind == kind]

    def _go(self, place):
        goal = place._replace(x=self._rest.x)
        while (distance := self._hand.distance(goal)) > 1e-6:
            stride = (goal - self._hand) * min(1, HAND_SPEED * STEP / distance)
            self._hand, self._velocity = self._hand + stride, stride * (1 / STEP)
            yield
        self._velocity = Vec3()
        yield

    def _press(self, grabbing):
        for _ in range(5):  # the left hand has to get to the forehead, or away
            yield
        self._grabbing = grabbing
        yield
