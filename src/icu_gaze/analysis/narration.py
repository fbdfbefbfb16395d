"""Whom the head attends to and why, as lines for a terminal."""

from collections.abc import Iterable, Iterator

from icu_gaze.core.focus import Focus
from icu_gaze.session.loop import Decision, Tick


def narrate(focus: Focus) -> str:
    line = f"{focus.target or '-':<10} {focus.cause:<15} {focus.force:4.2f}  {focus.reason}"
    rivals = sorted(focus.claims[1:], key=lambda claim: -claim.event.force)
    beaten = (c.event for c in rivals if c.event.target != focus.target)
    if rival := next(beaten, None):
        line += f" (over {rival.target or 'a point'}: {rival.cause} {rival.force:.2f})"
    return line


class Narration:
    """Prints a line whenever the target or its cause changes."""

    def __init__(self) -> None:
        self._start: float | None = None
        self._printed: tuple[str, str] | None = None

    def tell(self, focus: Focus) -> None:
        if self._printed == (focus.target, focus.cause):
            return
        if self._start is None or focus.stamp < self._start:
            self._start = focus.stamp
            print(f"{'time':>7}  {'target':<10} {'cause':<14} force  why")
        self._printed = focus.target, focus.cause
        print(f"{focus.stamp - self._start:7.1f}  {narrate(focus)}", flush=True)


def narrated(records: Iterable[Decision | Tick]) -> Iterator[Decision | Tick]:
    narration = Narration()
    for record in records:
        if isinstance(record, Decision):
            narration.tell(record.focus)
        yield record
