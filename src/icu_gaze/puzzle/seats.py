"""Who plays in which seat, and where their hand or mouse is on the board."""

import math
from collections.abc import Sequence

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Hand, Person
from icu_gaze.puzzle.state import SEATS, Pointer

MOUSE_TIME = 5.0  # seconds that an unpressed mouse keeps the seat from the hand


class Seats:
    def __init__(self) -> None:
        self.users = ["" for _ in SEATS]
        self.pointers: list[Pointer | None] = [None for _ in SEATS]
        self._velocities = [Vec3() for _ in SEATS]
        self._mouse_until = [-math.inf for _ in SEATS]

    def user(self, seat: int) -> str:
        """A seat with only a mouse in it has a name of its own."""
        return self.users[seat] or f"player_{seat + 1}"

    def is_taken(self, seat: int) -> bool:
        return bool(self.users[seat]) or self._mouse_until[seat] > -math.inf

    def click(self, pointer: Pointer, t: float) -> None:
        self.pointers[pointer.seat], self._velocities[pointer.seat] = pointer, Vec3()
        self._mouse_until[pointer.seat] = math.inf if pointer.pressed else t + MOUSE_TIME

    def see(self, people: Sequence[Person], t: float) -> None:
        """As in a mirror, a hand is on the board wherever it is in front of it, however far."""
        known = {person.id: person for person in people}
        self.users = [user if user in known else "" for user in self.users]
        waiting = [person for person in people if person.visible and person.id not in self.users]
        arriving = sorted(waiting, key=lambda person: person.position.x)[: self.users.count("")]
        for person in sorted(arriving, key=lambda person: -person.position.y):
            alone_on_the_right = len(arriving) == 1 and person.position.y < 0 and not self.users[1]
            self.users[1 if alone_on_the_right else self.users.index("")] = person.id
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
