"""What a script is told of: arrivals, waves, utterances and the like."""

import asyncio
import inspect
import logging
from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Any

from icu_gaze.core.errors import not_among
from icu_gaze.core.events import Events, Utterance
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Ray

KINDS = ("arrived", "engaged", "disengaged", "left", "waved", "pointed", "speaking", "utterance")
BACKLOG = 1000  # events that wait for a slow callback, after which the oldest go
AGAIN = 2.0  # seconds without a wave or a point, after which the next is a new one


@dataclass(frozen=True, slots=True)
class RobotEvent:
    """Something that a person did. Times are those of `robot.time()`."""

    kind: str
    t: float
    person: str
    start: float | None = None
    end: float | None = None
    to_robot: float | None = None
    """These three are of `speaking`, which begins an utterance, and of `utterance`."""
    ray: Ray | None = None
    spot: Vec3 | None = None
    object: str = ""
    """These three are of `pointed`."""

    @staticmethod
    def of(said: Utterance) -> "RobotEvent":
        kind = "utterance" if said.has_ended else "speaking"
        return RobotEvent(kind, said.stamp, said.person, said.start, said.end, said.to_robot)


class Notices:
    """Finds the events in each step."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], float] = {}
        self._speaking: set[tuple[str, float]] = set()

    def within(self, events: Events) -> Iterator[RobotEvent]:
        t = events.stamp
        yield from (RobotEvent(each.change, t, each.person) for each in events.engagement)
        self._seen = {key: at for key, at in self._seen.items() if 0 <= t - at < AGAIN}
        acts = [RobotEvent("waved", t, each.id) for each in events.people if each.waving]
        for each in events.pointing:
            where: Any = {"ray": each.ray, "spot": each.spot, "object": each.object}
            acts.append(RobotEvent("pointed", t, each.person, **where))
        for act in acts:
            if (act.kind, act.person) not in self._seen:
                yield act
            self._seen[act.kind, act.person] = t
        for said in events.utterances:
            if said.has_ended or (said.person, said.start) not in self._speaking:
                yield RobotEvent.of(said)
        self._speaking = {(each.person, each.start) for each in events.utterances}


def so_far(events: Events) -> list[RobotEvent]:
    """For a listener who comes after those people did."""
    arrived = [RobotEvent("arrived", events.stamp, each.id) for each in events.people]
    return arrived + [RobotEvent("engaged", events.stamp, id_) for id_ in events.engaged]


class Subscription:
    """One callback, on a thread of its own, so that it holds up neither the head nor another."""

    def __init__(self, kinds: Collection[str], callback: Callable[[RobotEvent], Any]) -> None:
        for kind in set(kinds) - set(KINDS):
            raise not_among("kind of event", kind, KINDS)
        self.is_ended = False
        self._kinds, self._callback = kinds, callback
        self._waiting: deque[RobotEvent] = deque(maxlen=BACKLOG)
        self._changed = Condition()
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        Thread(target=self._deliver, daemon=True).start()

    def put(self, event: RobotEvent) -> None:
        if event.kind in self._kinds:
            with self._changed:
                self._waiting.append(event)
                self._changed.notify()

    def end(self) -> None:
        with self._changed:
            self.is_ended = True
            self._changed.notify()

    def _deliver(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self.is_ended)
                if self.is_ended:
                    return
                event = self._waiting.popleft()
            try:
                if inspect.iscoroutine(result := self._callback(event)):
                    self._await(result)
            except Exception:
                logging.exception("the callback for '%s' failed", event.kind)

    def _await(self, coroutine: Any) -> None:
        if self._loop and self._loop.is_running():
            asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()
        else:
            asyncio.run(coroutine)
