"""Getting a joint into a pose: by hand if its servo tells where it is, else by nudges."""

import re
import time

from icu_gaze.core.geometry import clamp
from icu_gaze.hardware.buses.bus import Bus, ServoError
from icu_gaze.hardware.calibration.questions import Terminal

NUDGE = 10.0  # microseconds, about a degree
MOST_NUDGES = 20  # at once, so that a slip of the finger does no harm
MIDDLE = 1500.0
HORN_OFF = "take off the horn if that is unsafe"
PACE = 0.02  # seconds for each nudge


class ByHand:
    """Poses a joint by letting the user move it."""

    def __init__(self, bus: Bus, servo: int, terminal: Terminal) -> None:
        self._bus, self._servo, self._terminal = bus, servo, terminal
        bus.identify(servo)
        if bus.status(servo).powered:
            terminal.text("  The servo will go limp. Support the head, then press Enter.")
        bus.release(servo)

    def pose(self, wish: str) -> float:
        while True:
            self._terminal.text(f"  Move it by hand {wish}, then press Enter.")
            if (at := self._bus.positions([self._servo]).get(self._servo)) is not None:
                return at
            self._terminal.say("  The servo does not answer. Check its cable and power.")

    def go(self, position: float) -> None:
        """A limp servo stays where the hand left it."""


class ByNudges:
    """Poses a joint by small steps that the user types."""

    def __init__(
        self,
        bus: Bus,
        servo: int,
        terminal: Terminal,
        known: float | None = None,
        is_warned: bool = False,
    ) -> None:
        """`known` is where an earlier calibration says that it rests."""
        self._bus, self._servo, self._terminal = bus, servo, terminal
        self._ends = bus.identify(servo)
        held = bus.positions([servo]).get(servo)
        if held is None and not is_warned:
            place = f"its rest, {known:g} µs" if known else "mid-travel"
            warning = f"It will jump to {place}: {HORN_OFF}"
            if terminal.choice(f"  {warning}. Go on?", ("yes", "no"), "yes") == "no":
                raise ServoError("was left alone")
        self._at = held or known or MIDDLE
        bus.hold(servo, self._at)
        terminal.say("  Type + or - to nudge it, or +5 or -5 for five nudges. Enter alone accepts.")

    def pose(self, wish: str) -> float:
        self._read_back()
        while answer := self._terminal.text(f"  Nudge it {wish} (now {self._at:.0f} µs):"):
            if re.fullmatch(r"\++|-+", answer):
                answer = f"{answer[0]}{len(answer)}"
            if re.fullmatch(r"[-+]\d{1,2}", answer) and abs(int(answer)) <= MOST_NUDGES:
                self.go(self._at + int(answer) * NUDGE)
                self._read_back()
            else:
                self._terminal.say(f"  Type +, -, or from -{MOST_NUDGES} to +{MOST_NUDGES}.")
        return round(self._at)

    def go(self, position: float) -> None:
        position = clamp(position, *self._ends)
        while self._at != position:
            self._at = clamp(position, self._at - NUDGE, self._at + NUDGE)
            self._bus.move({self._servo: self._at})
            time.sleep(PACE)

    def _read_back(self) -> None:
        """A Maestro has limits of its own, on the pulse and on its speed, and does not say so."""
        before = None
        while (sent := self._pulse()) != before and abs(sent - self._at) >= 1:
            before = sent
            time.sleep(5 * PACE)
        if abs(sent - self._at) >= 1:
            self._at = sent
            self._terminal.say("  The board goes no further; its maker's tool can widen that.")

    def _pulse(self) -> float:
        self._bus.status(self._servo)
        return self._bus.positions([self._servo])[self._servo]
