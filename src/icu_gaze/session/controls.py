"""What a script can ask of a running head, over ROS or within its own process."""

import asyncio
import math
import threading
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from icu_gaze.audio.sources import read_wav
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.gestures import BUILT_IN, name_and_size
from icu_gaze.core.people import Person
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import Conversation, Gesture, LookAt, SpeechLevel

T = TypeVar("T")
Self = TypeVar("Self", bound="Controls")

CONFIRMING = 2.0  # seconds between repeats of a state, which would otherwise time out
LEVEL_PERIOD = 0.02  # seconds
MOUTH_LEAD = 0.05  # seconds that a jaw takes to answer a level


class Controls(ABC):
    """The methods of a running head. They block; those of `aio` are awaited instead."""

    def __init__(self) -> None:
        self.aio = _Awaited(self)
        self._changed, self._hushed = threading.Condition(), threading.Event()
        self._requested, self._requested_at = Conversation(), -math.inf
        self._closed = self._is_shut_down = False

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leave the head idle, or asleep if it is, and end any call that is waiting."""
        if self._is_shut_down:
            return
        if self._requested.state not in ("idle", "asleep"):
            self.set_state("idle")
        self._closed = self._is_shut_down = True
        self.hush()
        self._shut_down()

    def people(self) -> list[Person]:
        """Everyone whom the head sees or remembers."""
        return list(self._events().people)

    def engaged(self) -> list[str]:
        """The ids of those who are dealing with the robot, nearest first."""
        events = self._events()
        near = sorted(events.people, key=lambda each: events.head.position.distance(each.position))
        return [person.id for person in near if person.id in events.engaged]

    @abstractmethod
    def addressing(self) -> list[str]:
        """The ids of those who are speaking to the robot now."""

    @abstractmethod
    def state(self) -> Conversation:
        """The state that the head is in, and its partner."""

    @abstractmethod
    def tell(self, message: Any) -> None: ...

    def wait_for_engagement(self, timeout: float | None = None) -> str | None:
        """The id of the nearest engaged person, as soon as there is one. None after `timeout`."""
        return next(iter(self._wait(self.engaged, timeout)), None)

    def set_state(self, state: str, partner: str | None = None) -> None:
        """The partner stays until another is named, or the head is idle or asleep."""
        kept = "" if state in ("idle", "asleep") else self._requested.partner
        with self._changed:
            self._requested = Conversation(state, kept if partner is None else partner)
            if self._hushed.is_set():  # that speech has no more say in the state
                self._hushed = threading.Event()
            self._requested_at = time.monotonic()
            self.tell(self._requested)

    def say(self, wav: str | Path, *, play: bool = True, then: str = "listening") -> None:
        """Speak a WAV file with the mouth in step. Without `play`, only the mouth moves."""
        self._say(self._begin_speech(), wav, play=play, then=then)

    def _begin_speech(self) -> threading.Event:
        """It ends any speech before it. Returns the event that ends this one."""
        with self._changed:
            self.hush()
            self._hushed = threading.Event()
            return self._hushed

    def _say(
        self,
        hushed: threading.Event,
        wav: str | Path,
        *,
        play: bool = True,
        then: str = "listening",
    ) -> None:
        following, speaker = Conversation(then), None
        try:
            samples, rate = read_wav(Path(wav))
            size = round(LEVEL_PERIOD * rate)
            windows = np.pad(samples, (0, -len(samples) % size + size)).reshape(-1, size)
            with self._changed:
                if hushed.is_set():
                    return
                speaker = _Speaker(samples, rate) if play else None
                start = time.monotonic() + (speaker.delay if speaker else MOUTH_LEAD)
                self.set_state("speaking")
            for i, level in enumerate(np.sqrt(np.mean(windows**2, axis=1))):
                if hushed.wait(start + (i + 0.5) * size / rate - MOUTH_LEAD - time.monotonic()):
                    break
                self.tell(SpeechLevel(float(level)))
            hushed.wait(MOUTH_LEAD)
        finally:
            with self._changed:
                if speaker:
                    speaker.stop()
                # A newer speech or state stands.
                if self._hushed is hushed and self._requested.state == "speaking":
                    self.set_state(following.state)

    def hush(self) -> None:
        """End `say` early, from another thread or task."""
        self._hushed.set()

    def look(self, target: str | Sequence[float], duration: float = 2.0) -> str:
        """Face a person or object by id, or a point. Returns the `look_at` action's outcome."""
        if not duration > 0:
            raise InputError(f"a look's duration must be above 0, not {duration}")
        point, id_ = (Vec3(), target) if isinstance(target, str) else (Vec3(*target), "")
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

    @abstractmethod
    def _events(self) -> Events: ...

    @abstractmethod
    def _gestures(self) -> Sequence[str]: ...

    @abstractmethod
    def _look(self, look: LookAt) -> Outcome: ...

    @abstractmethod
    def _shut_down(self) -> None: ...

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


class _Awaited:
    """The methods of a head, each run in a thread so that it can be awaited."""

    def __init__(self, robot: Controls) -> None:
        self._robot = robot

    def __getattr__(self, name: str) -> Any:
        return partial(asyncio.to_thread, getattr(self._robot, name))

    async def say(self, wav: str | Path, **options: Any) -> None:
        """Cancelling it ends the speech."""
        hushed = self._robot._begin_speech()
        speech = asyncio.ensure_future(asyncio.to_thread(self._robot._say, hushed, wav, **options))
        try:
            await asyncio.shield(speech)
        except asyncio.CancelledError:
            hushed.set()
            await speech  # or its last change of state would come after the caller's next
            raise


class _Speaker:
    """Plays samples on the default output."""

    def __init__(self, samples: Any, rate: int) -> None:
        try:
            import sounddevice  # fails where PortAudio is not installed
        except OSError as error:
            raise InputError(f"{error}; install libportaudio2, or pass play=False") from None
        try:
            sounddevice.play(np.pad(samples, (round(MOUTH_LEAD * rate), 0)), rate)
        except sounddevice.PortAudioError as error:
            raise InputError(f"cannot play sound: {error}; pass play=False") from None
        stream = sounddevice.get_stream()
        self.delay: float = stream.latency + MOUTH_LEAD
        self.stop = stream.close  # sounddevice.stop would end a newer speech
