"""Who plays in which seat, and where their hand or mouse is on the board."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Hand, Person
from icu_gaze.experiments.puzzle.state import SEATS, Pointer

NEAR = 2.5  # metres from the middle of the board; anyone farther is a bystander
MOUSE_TIME = 5.0  # seconds that an unpressed mouse keeps the seat from the hand
CLICK_GAP = 0.3  # seconds; an unpressed mouse that is heard more often is moving, not clicking


class Seats:
    """The two seats, with the person or the mouse in each."""

    def __init__(self, players: int = len(SEATS)) -> None:
        self.open = SEATS[:players]
        self.clicked: set[int] = set()
        """The seats whose mouse has clicked. Whoever answers the clicks takes them out."""
        self.users = ["" for _ in SEATS]
        self.pointers: list[Pointer | None] = [None for _ in SEATS]
        self._sides = [0.5, -0.5]
        self._velocities = [Vec3() for _ in SEATS]
        self._mouse_until = [-math.inf for _ in SEATS]

    def user(self, seat: int) -> str:
        """A seat with only a mouse in it has a name of its own."""
        return self.users[seat] or f"player_{seat + 1}"

    def is_taken(self, seat: int) -> bool:
        return bool(self.users[seat]) or self._mouse_until[seat] > -math.inf

    def click(self, pointer: Pointer, t: float) -> None:
        if pointer.seat not in self.open:
            pointer = replace(pointer, seat=0)
        if not pointer.pressed and t + MOUSE_TIME - self._mouse_until[pointer.seat] >= CLICK_GAP:
            self.clicked.add(pointer.seat)
        self.pointers[pointer.seat], self._velocities[pointer.seat] = pointer, Vec3()
        self._mouse_until[pointer.seat] = math.inf if pointer.pressed else t + MOUSE_TIME

    def see(self, people: Sequence[Person], t: float, distance: float) -> None:
        """As in a mirror, a hand is on the board wherever it is in front of it."""
        centre = Vec3(distance)
        known = {p.id: p for p in people if p.position._replace(z=0.0).distance(centre) <= NEAR}
        self.users = [user if user in known else "" for user in self.users]
        free = [seat for seat in self.open if not self.users[seat]]
        waiting = [p for p in known.values() if p.visible and p.id not in self.users]
        arriving = sorted(waiting, key=lambda person: person.position.x)[: len(free)]

        def walk(seats: tuple[int, ...]) -> float:
            pairs = zip(seats, arriving, strict=True)
            return sum((person.position.y - self._sides[seat]) ** 2 for seat, person in pairs)

        # By where each seat's player last stood, so that one whose track was lost gets it back.
        nearest = min(permutations(free, len(arriving)), key=walk)
        for seat, person in zip(nearest, arriving, strict=True):
            self.users[seat] = person.id
        for seat, user in enumerate(self.users):
            if user:
                self._sides[seat] = known[user].position.y
        for seat in SEATS:
            if t > self._mouse_until[seat]:
                self._follow(seat, known.get(self.users[seat]))

    def hand(self, seat: int, distance: float) -> Hand | None:
        pointer = self.pointers[seat]
        if pointer is None:
            return None
        return Hand("right", Vec3(distance, pointer.y, pointer.z), self._velocities[seat])

    def _follow(self, seat: int, person: Person | None) -> None:
        hand = next((h for h in person.hands if h.side == "right"), None) if person else None
        if person and hand:
            self.pointers[seat] = Pointer(seat, hand.position.y, hand.position.z, person.grabbing)
            self._velocities[seat] = hand.velocity._replace(x=0.0)
        elif not (person and person.grabbing):  # a hand that is lost for a moment holds on
            self.pointers[seat] = None
