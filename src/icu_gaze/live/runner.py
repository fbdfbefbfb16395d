"""Camera, stages and servos or screen, in one process."""

import atexit
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import RLock, Thread

from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import Conversation, LookAt
from icu_gaze.core.system.stopping import exit_at_stops, stops_deferred
from icu_gaze.hardware.bodies import Joints, ScriptedBody, ServoBody
from icu_gaze.live.camera_source import CameraSource
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.session.clocks import WallClock
from icu_gaze.session.controls import Controls
from icu_gaze.session.loop import Body, Decision, Session, Tick
from icu_gaze.session.pipeline import Message
from icu_gaze.session.settings import Settings
from icu_gaze.sim.servos import Servos
from icu_gaze.web.screen import Screen, is_drawn

PATIENCE = 2.0  # seconds; a lost camera, or a script's servos, can block for much longer


class Runner(Controls):
    """A head that runs within this process, without ROS. A script drives it as it does a `Robot`.

    `source` is a camera's number or URL, a video, or an iterable of RGB arrays. `servos` is the
    file that `icu calibrate` wrote, or a script's own `Joints`. Without it, they are simulated.
    """

    def __init__(
        self,
        source: str | int | Path | Iterable[Pixels] = 0,
        head: str | Path | None = None,
        servos: str | Path | Joints | None = None,
        params: str | Path | None = None,
        *,
        screen: bool | None = None,
        record: bool = False,
    ) -> None:
        """`screen` serves the face as a page; by default, only if the head is a screen."""
        super().__init__()
        images = None if isinstance(source, str | int | Path) else source
        named: dict[str, dict[str, object]] = {
            "camera": {"source": source if images is None else None},
            "expression": {"head": head},
            "servo_driver": {"servos": servos if isinstance(servos, str | Path) else None},
        }
        changes = {n: {k: str(v) for k, v in named[n].items() if v is not None} for n in named}
        settings = Settings(params, changes)
        self.pipeline, self._clock = settings.pipeline(), WallClock()
        self.head = self.pipeline.head
        self._records: SimpleQueue[Decision | Tick] | None = SimpleQueue() if record else None
        self._decision: Decision | None = None
        self._outcomes: dict[str, Outcome] = {}
        self._failure: BaseException | None = None
        self._closing = RLock()
        with ExitStack() as opened:
            body = self._open_body(servos, settings, opened)
            sight = settings.params("camera"), settings.params("perception")
            self._source = CameraSource(
                self.head, self._clock, *sight, images, not isinstance(body, Servos)
            )
            self.pipeline.tell(settings.listed_objects(self.head, self._source.base(0.0)))
            self.screen = None
            if is_drawn(self.head) if screen is None else screen:
                self.screen = Screen(self.head, settings.params("screen"))
                opened.callback(self.screen.close)
            self._opened = opened.pop_all()
        timeout = settings.params("event_evaluator").input_timeout
        sinks = self._source.follow, self._follow
        self._session = Session(self.pipeline, self._source, body, self._clock, sinks, timeout)
        self._seeing = self._started(self._source.perceive)
        self._moving = self._started(lambda: deque(self._session, maxlen=0))
        atexit.register(self.close)
        self._wait(lambda: self._decision, None)
        if self._failure:
            self.close()

    def close(self) -> None:
        """Park the servos. No signal cuts that short, and a second call waits for the first."""
        with stops_deferred(), self._closing:
            try:
                super().close()
            finally:
                atexit.unregister(self.close)

    def time(self) -> float:
        """Seconds since it started."""
        return self._clock.now()

    def tell(self, message: Message) -> None:
        """Anything that a `Pipeline` can be told."""
        self._session.tell(message)

    def records(self, ended: Callable[[], bool]) -> Iterator[Decision | Tick]:
        """With `record`, every decision and tick so far, and then each as it comes."""
        assert self._records is not None
        while not (ended() or self._closed):
            try:
                yield self._records.get(timeout=0.1)
            except Empty:
                continue

    def addressing(self) -> list[str]:
        return list(self._events().addressing)

    def state(self) -> Conversation:
        return self._latest().focus.conversation

    def _events(self) -> Events:
        return self._latest().events

    def _latest(self) -> Decision:
        if self._failure:
            raise self._failure
        assert self._decision is not None
        return self._decision

    def _gestures(self) -> Sequence[str]:
        return list(self.head.gestures)

    def _look(self, look: LookAt) -> Outcome:
        self.tell(look)
        outcome = self._wait(lambda: self._outcomes.pop(look.id, None), None)
        self._latest()
        return outcome or Outcome("cancelled")

    def _shut_down(self) -> None:
        self._clock.stopped.set()
        # The servo driver always returns, and must have done so before it parks.
        self._moving.join(PATIENCE if isinstance(self._session.body, ScriptedBody) else None)
        self._opened.close()
        self._seeing.join(PATIENCE)
        if self._failure:
            raise self._failure
        if self._moving.is_alive():
            raise InputError("the servos' read() or write() does not return")

    def _open_body(self, servos: object, settings: Settings, opened: ExitStack) -> Body:
        if isinstance(servos, Joints):
            return ScriptedBody(self.head, servos)
        if not isinstance(servos, str | Path | None):
            raise InputError("servos must be a file, or an object with read() and write(positions)")
        if not servos:
            return Servos(self.head, settings.params("simulator").servos)
        exit_at_stops()
        return opened.enter_context(closing(ServoBody(self.head, settings.params("servo_driver"))))

    def _started(self, loop: Callable[[], object]) -> Thread:
        """A failure ends both loops, and is raised where the script next asks or closes."""

        def guarded() -> None:
            try:
                loop()
            except BaseException as error:  # such as a sys.exit() in the script's own code
                self._failure, self._closed = error, True
                self._clock.stopped.set()

        (thread := Thread(target=guarded, daemon=True)).start()
        return thread

    def _follow(self, record: Decision | Tick) -> None:
        if isinstance(record, Tick):
            self._confirm()
            if self.screen:
                self.screen.show(record.t, record.commanded)
        else:
            with self._changed:
                self._decision = record
                self._outcomes |= record.outcomes
                self._changed.notify_all()
            if self.screen:
                base = self._source.base(record.t)
                self.screen.viewers = [base.local(each.position) for each in record.events.people]
        if self._records:
            self._records.put(record)
