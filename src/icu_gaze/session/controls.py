"""What a script can ask of a running head, over ROS or within its own process."""

import asyncio
import math
import re
import threading
import time
import uuid
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from icu_gaze.audio.voice import Samples
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError, not_among, shown
from icu_gaze.core.events import Events, Utterance
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.gestures import BUILT_IN, name_and_size
from icu_gaze.core.people import Person
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import Conversation, Gesture, LookAt
from icu_gaze.core.system.limits import LARGEST_NUMBER
from icu_gaze.session import tools
from icu_gaze.session.description import described, scene_of
from icu_gaze.session.notices import BACKLOG, KINDS, Notices, RobotEvent, Subscription, so_far
from icu_gaze.session.speech import (
    LEVEL_PERIOD,
    MOUTH_LEAD,
    Audio,
    DefaultSpeaker,
    LipSync,
    Speaker,
    Spoken,
    awaited,
    pieces_of,
)

T = TypeVar("T")
Self = TypeVar("Self", bound="Controls")

CONFIRMING = 2.0  # seconds between repeats of a state, which would otherwise time out
LOOK_AGAIN = 0.05  # seconds
MOST_QUEUED = 120.0  # seconds of speech, beyond which its chunks are left with their source
LONGEST_NAME = 60  # characters
NO_TEXT = re.compile(r"[\x00-\x1f\ud800-\udfff]")  # UTF-8 cannot hold half of an emoji
REMEMBERED = 1000  # utterances


@dataclass
class _Speech:
    hushed: threading.Event = field(default_factory=threading.Event)
    seconds: float = 0.0
    """Of its sound so far. Once it is hushed, of what was heard."""
    is_whole: bool = False
    failure: Exception | None = None


class Controls(ABC):
    """The methods of a running head. They block; those of `aio` are awaited instead."""

    def __init__(self, speaker: Speaker | None = None) -> None:
        self.aio = _Awaited(self)
        self.names: dict[str, str] = {}
        """By id. It is replaced, and never changed."""
        self._changed = threading.Condition()
        self._requested, self._requested_at = Conversation(), -math.inf
        self._closed = self._is_shut_down = False
        self._speech: _Speech | None = None
        self._speaker, self._mouth = speaker or DefaultSpeaker(), LipSync(self.tell)
        self._notices, self._subscriptions = Notices(), list[Subscription]()
        self._said: deque[Utterance] = deque(maxlen=REMEMBERED)

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_closed(self) -> bool:
        """Also once it has failed."""
        return self._closed

    def close(self) -> None:
        """Leave the head idle, or asleep if it is, and end any call that is waiting."""
        if self._is_shut_down:
            return
        self.hush()
        if self._requested.state not in ("idle", "asleep"):
            self.set_state("idle")
        self._closed = self._is_shut_down = True
        for each in self._subscriptions:
            each.end()
        self._shut_down()

    # What it sees and hears

    def people(self) -> list[Person]:
        """Everyone whom the head sees or remembers."""
        return list(self._events().people)

    def engaged(self) -> list[str]:
        """The ids of those who are dealing with the robot, nearest first."""
        events = self._events()
        near = sorted(events.people, key=lambda each: events.head.position.distance(each.position))
        return [person.id for person in near if person.id in events.engaged]

    def addressing(self) -> list[str]:
        """The ids of those who are speaking to the robot now."""
        return list(self._events().addressing)

    def speakers(self) -> list[RobotEvent]:
        """Each utterance that goes on, with its running `to_robot`."""
        return [RobotEvent.of(each) for each in self._events().utterances if not each.has_ended]

    def who_spoke(self, start: float, end: float | None = None) -> RobotEvent | None:
        """The utterance that overlaps most with a stretch of `time()`, by default until now."""

        def overlap(said: Utterance) -> float:
            return min(math.inf if end is None else end, said.end) - max(start, said.start)

        best = max((*self._said.copy(), *self._events().utterances), key=overlap, default=None)
        return RobotEvent.of(best) if best and overlap(best) >= 0 else None

    def wait_for_engagement(self, timeout: float | None = None) -> str | None:
        """The id of the nearest engaged person, as soon as there is one. None after `timeout`."""
        return next(iter(self._wait(self.engaged, timeout)), None)

    def on(self, kind: str, callback: Callable[[RobotEvent], Any]) -> Callable[[], None]:
        """Call back at each event of a kind, or with `*` of any. Returns what ends that."""
        subscription = Subscription(KINDS if kind == "*" else [kind], callback)
        with self._changed:
            for event in so_far(self._events()):
                subscription.put(event)
            living = (each for each in self._subscriptions if not each.is_ended)
            self._subscriptions = [*living, subscription]
        return subscription.end

    @abstractmethod
    def state(self) -> Conversation:
        """The state that the head is in, and its partner."""

    @abstractmethod
    def time(self) -> float:
        """Now, in seconds on the clock of its events."""

    # What it does

    @abstractmethod
    def tell(self, message: Any) -> None: ...

    def set_state(self, state: str, partner: str | None = None) -> None:
        """The partner stays until another is named, or the head is idle or asleep."""
        if not isinstance(partner, str | None):  # it would fail later, and in the head's own loop
            raise InputError(f"a partner is one person's id, not {shown(partner)}")
        kept = "" if state in ("idle", "asleep") else self._requested.partner
        with self._changed:
            self._requested = Conversation(state, kept if partner is None else partner)
            if self._speech and self._speech.hushed.is_set():  # it has no more say in the state
                self._speech = None
            self._requested_at = time.monotonic()
            self.tell(self._requested)

    def say(
        self, audio: Audio, rate: int | None = None, *, play: bool = True, then: str = "listening"
    ) -> Spoken:
        """Speak a file, its bytes, or 16-bit mono chunks at `rate`, with the mouth in step.

        Without `play`, only the mouth moves.
        """
        following = Conversation(then)  # a slip here must not end the speech before
        return self._say(self._begin_speech(), pieces_of(audio, rate), play, following)

    def lip_sync(self, chunk: Any, rate: int) -> float:
        """Move the mouth to sound that plays elsewhere, after that which was given before.

        It returns at once, with the seconds that are left to play, and changes no state.
        """
        for samples, _ in pieces_of([chunk], rate):
            self._mouth.add(samples, rate)
        return self._mouth.left()

    def hush(self) -> None:
        """End `say` or `lip_sync` early, from another thread or task."""
        with self._changed:
            if (speech := self._speech) and not speech.hushed.is_set():
                speech.seconds = max(0.0, speech.seconds - self._mouth.left())
                speech.hushed.set()
                self._speaker.stop()
            self._mouth.stop()

    def look(self, target: str | Sequence[float], duration: float = 2.0) -> str:
        """Face a person or object by id, or a point. Returns the `look_at` action's outcome."""
        if not duration > 0:
            raise InputError(f"a look's duration must be above 0, not {duration}")
        point, id_ = (Vec3(), target) if isinstance(target, str) else (_point(target), "")
        outcome = self._look(LookAt(uuid.uuid4().hex, point, id_, duration=duration))
        if outcome.code == "refused":
            raise InputError(outcome.words)
        return str(outcome)

    def gesture(self, name: str, size: float = 1.0) -> None:
        """`nod`, `shake`, or one that the head's profile defines."""
        request = name if size == 1 else f"{name} {size:g}"
        if name not in BUILT_IN:
            name_and_size(request, (*BUILT_IN, *self._gestures()))
        self.tell(Gesture(request))

    def nod(self, size: float = 1.0) -> None:
        self.gesture("nod", size)

    def shake(self, size: float = 1.0) -> None:
        self.gesture("shake", size)

    def feel(self, emotion: str, intensity: float = 1.0) -> None:
        """Show an emotion, such as `happy` or `confused`. It fades by itself."""
        self.tell(Emotion(emotion, intensity))

    # For a language model

    def scene(self) -> dict[str, Any]:
        """Who is here and what they do, as data for `json.dumps`."""
        return scene_of(self._events(), self.names)

    def describe(self) -> str:
        """The same in a few sentences, for a prompt."""
        return described(self.scene())

    def name(self, id: str, name: str) -> None:
        """Attach a name to a person, for as long as their id lasts. An empty one takes it off."""
        if id not in (ids := [person.id for person in self.people()]):
            raise not_among("person", id, ids)
        plain = " ".join(name.split()) if isinstance(name, str) else None
        if plain is None or len(plain) > LONGEST_NAME or NO_TEXT.search(plain):
            raise InputError(f"a name is up to {LONGEST_NAME} characters, not {shown(name)}")
        with self._changed:
            self.names = self.names | {id: plain}
        self._share_name(id, plain)

    def tools(self) -> list[dict[str, Any]]:
        """The schemas of what `call` takes, for function calling."""
        return tools.schemas()

    def call(self, name: str, arguments: object = None) -> dict[str, str]:
        """Do as a model asks, without waiting. Gives its `result`, or an `error` for it to read."""
        try:
            given = tools.checked_arguments(name, arguments)
            result = (self._glance if name == "look" else getattr(self, name))(*given)
        except InputError as error:
            return {"error": str(error)}
        return {"result": result or "done"}

    @abstractmethod
    def _events(self) -> Events: ...

    @abstractmethod
    def _gestures(self) -> Sequence[str]: ...

    @abstractmethod
    def _look(self, look: LookAt) -> Outcome: ...

    @abstractmethod
    def _share_name(self, id_: str, name: str) -> None: ...

    @abstractmethod
    def _shut_down(self) -> None: ...

    def _observe(self, events: Events) -> None:
        """Call it with each step, under `_changed`."""
        self._said.extend(each for each in events.utterances if each.has_ended)
        if self.names and not events.blind:  # ids outlast a camera that stalls
            ids = {person.id for person in events.people}
            self._forget_names(self.names.keys() - ids)
        for event in self._notices.within(events):
            for each in self._subscriptions:
                each.put(event)
        self._changed.notify_all()

    def _forget_names(self, ids: Collection[str]) -> None:
        self.names = {id_: name for id_, name in self.names.items() if id_ not in ids}
        for id_ in ids:  # or the view would give the name to the id's next owner
            self._share_name(id_, "")

    def _glance(self, target: str, seconds: float) -> None:
        events = self._events()
        known: dict[str, Any] = {n: events.body.apply(at) for n, at in tools.DIRECTIONS.items()}
        known |= {name: id_ for id_, name in self.names.items() if name}
        known |= {each.id: each.id for each in events.people} | {o.id: o.id for o in events.objects}
        if target not in known:
            raise not_among("target", target, known)

        def look() -> None:
            with suppress(InputError):  # they have left meanwhile
                self.look(known[target], seconds)

        threading.Thread(target=look, daemon=True).start()

    def _begin_speech(self) -> _Speech:
        """It ends any speech before it."""
        with self._changed:
            self.hush()
            self._speech = _Speech()
            return self._speech

    def _say(
        self, speech: _Speech, pieces: Iterator[tuple[Samples, int]], play: bool, then: Conversation
    ) -> Spoken:
        threading.Thread(target=self._feed, args=(speech, pieces, play), daemon=True).start()
        try:
            while not speech.hushed.wait(LEVEL_PERIOD) and not (speech.failure or self._closed):
                if speech.is_whole and not self._mouth.left():
                    return Spoken(speech.seconds, finished=True)
        finally:
            with self._changed:
                if self._speech is speech:  # a newer speech or state stands
                    self.hush()
                    if self._requested.state == "speaking":
                        self.set_state(then.state)
        if speech.failure:
            raise speech.failure
        return Spoken(speech.seconds, finished=False)

    def _feed(self, speech: _Speech, pieces: Iterator[tuple[Samples, int]], play: bool) -> None:
        """On a thread of its own, since a source may block for longer than a hush may take."""
        try:
            for samples, rate in pieces:
                with self._changed:
                    if speech.hushed.is_set():
                        return
                    delay = self._speaker.play(samples, rate) if play else MOUTH_LEAD
                    self._mouth.add(samples, rate, delay)
                    if not speech.seconds:
                        self.set_state("speaking")
                    speech.seconds += len(samples) / rate
                speech.hushed.wait(self._mouth.left() - MOST_QUEUED)
            speech.is_whole = True
        except Exception as error:
            speech.failure = error

    def _confirm(self) -> None:
        """Call it often. Sleep is left alone, so that the head can wake by itself."""
        with self._changed:
            due = time.monotonic() - self._requested_at > CONFIRMING
            if due and self._requested.state not in ("idle", "asleep"):
                self._requested_at = time.monotonic()
                self.tell(self._requested)

    def _wait(self, condition: Callable[[], T], timeout: float | None) -> T:
        end = time.monotonic() + (math.inf if timeout is None else timeout)
        with self._changed:
            while not (met := condition()) and not self._closed and time.monotonic() < end:
                self._changed.wait(0.1)
        return met


def _point(given: Any) -> Vec3:
    with suppress(TypeError, ValueError, OverflowError):
        x, y, z = map(float, given)
        if math.hypot(x, y, z) < LARGEST_NUMBER:
            return Vec3(x, y, z)
    raise InputError(f"a target is an id, or a point's x, y and z in metres, not {shown(given)}")


class _Awaited:
    """The methods of a head, each run in a thread so that it can be awaited."""

    def __init__(self, robot: Controls) -> None:
        self._robot = robot

    def __getattr__(self, name: str) -> Any:
        return partial(asyncio.to_thread, getattr(self._robot, name))

    async def wait_for_engagement(self, timeout: float | None = None) -> str | None:
        """In no thread, since that would go on waiting once this is cancelled."""
        end = time.monotonic() + (math.inf if timeout is None else timeout)
        while not (ids := self._robot.engaged()) and time.monotonic() < end:
            if self._robot.is_closed:
                break
            await asyncio.sleep(LOOK_AGAIN)
        return next(iter(ids), None)

    async def say(
        self, audio: Audio, rate: int | None = None, *, play: bool = True, then: str = "listening"
    ) -> Spoken:
        """Cancelling it ends the speech."""
        robot, loop, asked = self._robot, asyncio.get_running_loop(), deque[Any](maxlen=1)

        def in_this_loop(coroutine: Any) -> Any:
            asked.append(asyncio.run_coroutine_threadsafe(coroutine, loop))
            return asked[0].result()

        chunks = awaited(audio, in_this_loop) if isinstance(audio, AsyncIterable) else audio
        following, speech = Conversation(then), robot._begin_speech()
        saying = asyncio.ensure_future(
            asyncio.to_thread(robot._say, speech, pieces_of(chunks, rate), play, following)
        )
        try:
            return await asyncio.shield(saying)
        except asyncio.CancelledError:
            with robot._changed:
                if robot._speech is speech:
                    robot.hush()
            await saying  # or its last change of state would come after the caller's next
            raise
        finally:
            for each in asked:
                each.cancel()

    async def events(self) -> AsyncIterator[RobotEvent]:
        """Every event from now on, until the robot is closed."""
        waiting, loop = deque[RobotEvent](maxlen=BACKLOG), asyncio.get_running_loop()
        has_come = asyncio.Event()

        def keep(event: RobotEvent) -> None:
            waiting.append(event)
            with suppress(RuntimeError):  # the loop has been closed
                loop.call_soon_threadsafe(has_come.set)

        end = self._robot.on("*", keep)
        try:
            while waiting or not self._robot.is_closed:
                if waiting:
                    yield waiting.popleft()
                    continue
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(has_come.wait(), 0.2)
                has_come.clear()
        finally:
            end()
