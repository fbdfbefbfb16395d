"""Cameras, microphone, stages and servos or screen, in one process."""

import atexit
import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import RLock, Thread
from typing import Any

from icu_gaze.config.catalog import STAGES, default_params
from icu_gaze.config.params import updated
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.events import Events
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import Conversation, LookAt, SpeechLevel
from icu_gaze.core.system.stopping import exit_at_stops, stops_deferred
from icu_gaze.hardware.bodies import Joints, ScriptedBody, ServoBody
from icu_gaze.head.profile import read_profile
from icu_gaze.live.camera_source import CameraSource
from icu_gaze.live.drivers import RobotDriver, open_driver, with_defaults
from icu_gaze.live.parts import Parts
from icu_gaze.live.recorder import Recorder
from icu_gaze.live.remote import reachable
from icu_gaze.live.shots import Images, Shots
from icu_gaze.live.sound_source import SoundSource
from icu_gaze.session.clocks import WallClock
from icu_gaze.session.controls import Controls
from icu_gaze.session.loop import Body, Decision, Session, Sink, Tick
from icu_gaze.session.pipeline import Message
from icu_gaze.session.settings import Settings
from icu_gaze.session.speech import Speaker
from icu_gaze.sim.servos import Servos
from icu_gaze.web import access
from icu_gaze.web.screen import Screen, is_drawn

Source = str | int | Path | Images
PATIENCE = 2.0  # seconds; a lost camera, or a script's servos, can block for much longer


class Runner(Controls):
    """A head that runs within this process, without ROS. A script drives it as it does a `Robot`.

    docs/kits.md explains the arguments. Each has the option of `icu run` with its name.
    """

    def __init__(
        self,
        source: Source | None = None,
        head: str | Path | None = None,
        servos: str | Path | Joints | None = None,
        params: str | Path | None = None,
        *,
        depth: str | Path | None = None,
        cameras: Mapping[str, Source | dict[str, Any]] | None = None,
        microphone: str | int | Path | None = None,
        mute: bool = False,
        screen: bool | None = None,
        view: bool = False,
        port: int | None = None,
        bag: str | Path | None = None,
        speaker: Speaker | None = None,
        record: bool = False,
        daemon: object = None,
    ) -> None:
        super().__init__(speaker)
        named: dict[str, dict[str, object]] = {
            "expression": _texts(head=head),
            "servo_driver": _texts(servos=servos),
            "voice": _texts(source=microphone),
            "view": {} if port is None else {"port": port},
            "recorder": _texts(out=bag) | {"recording": bag is not None},
        }
        settings = Settings(params, named)
        driver_name = "" if servos else read_profile(settings.params("expression").head).driver
        if daemon is not None and not driver_name:
            raise InputError("a daemon goes only with a head such as reachy_mini, without servos")
        self._settings = settings = with_defaults(settings, driver_name)
        self.pipeline, self.parts, self._clock = settings.pipeline(), Parts(), WallClock()
        self.head = self.pipeline.head
        self._records: SimpleQueue[Decision | Tick] | None = SimpleQueue() if record else None
        self._decision: Decision | None = None
        self._outcomes: dict[str, Outcome] = {}
        self._failure: BaseException | None = None
        self._closing = RLock()
        self._loops: list[Callable[[], object]] = []
        self._sinks: list[Sink] = [self._follow]
        with ExitStack() as opened:
            self._source = CameraSource(self.head, self._clock, self._part("perception"))
            self._sinks.append(self._source.follow)
            self._add_stages()
            driver: RobotDriver | None = None
            if driver_name:
                exit_at_stops()
                driver = opened.enter_context(closing(open_driver(driver_name, self.head, daemon)))
                servos, self._speaker = driver.servos, speaker or driver.speaker
                if source is None and "source" not in settings.given("camera"):
                    source = driver.images
            body = self._open_body(servos, opened)
            main = self._open_camera("", source, body, depth)
            for link, camera in (cameras or {}).items():
                with located(f"camera {link}"):
                    self._open_camera(link, camera, body)
            heard = (None, None) if mute else (main, driver)
            self._open_sound(opened, microphone is not None, *heard)
            self.screen = self._open_screen(opened) if self._is_drawn(screen) else None
            self.view = self.socket = ""
            """Their addresses, if they are served."""
            if view or port is not None:
                self._serve(opened, view)
            try:
                opened.enter_context(reachable(self.parts))
            except OSError as error:
                logging.warning("icu param and icu doctor cannot reach this run: %s", error)
            self._recorder = Recorder(self._part("recorder"), self.parts, self.pipeline)
            self._sinks.append(opened.enter_context(closing(self._recorder)).follow)
            self._opened = opened.pop_all()
        timeout = self.parts["event_evaluator"].params.input_timeout
        self._session = Session(
            self.pipeline, self._source, body, self._clock, self._sinks, timeout, self.parts.lock
        )
        if isinstance(body, ScriptedBody):
            self._session.is_paused, self._session.coast = lambda: bool(body.problem), body.coast
        self._moving = self._started(lambda: deque(self._session, maxlen=0))
        self._others = [self._started(loop) for loop in self._loops]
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
        if isinstance(message, SpeechLevel):  # expression takes it, so no step records it
            self._recorder.write("speech_level", self.time(), message)

    def tune(self, node: str, changes: Mapping[str, object]) -> None:
        """Change parameters, by their dotted names, as `icu param set` does."""
        self.parts.tune(node, changes)

    def records(self, ended: Callable[[], bool]) -> Iterator[Decision | Tick]:
        """With `record`, every decision and tick so far, and then each as it comes."""
        assert self._records is not None
        while not (ended() or self._closed):
            try:
                yield self._records.get(timeout=0.1)
            except Empty:
                continue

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

    def _share_name(self, id_: str, name: str) -> None:
        """The view reads `names` itself."""

    def _shut_down(self) -> None:
        self._clock.stopped.set()
        # The servo driver always returns, and must have done so before it parks.
        self._moving.join(PATIENCE if isinstance(self._session.body, ScriptedBody) else None)
        self._opened.close()
        for thread in self._others:
            thread.join(PATIENCE)
        if self._failure:
            raise self._failure
        if self._moving.is_alive():
            raise InputError("the servos' read() or write() does not return")

    def _part(self, node: str) -> Any:
        return self.parts.add(node, self._settings.params(node))

    def _add_stages(self) -> None:
        pipeline = self.pipeline
        stages: tuple[Any, ...] = pipeline.evaluator, pipeline.attention, pipeline.animator
        for node, stage in zip(STAGES, stages, strict=True):
            self.parts.add(node, stage.params).adopt = partial(self._adopt, node, stage)
        self.parts["selective_attention"].health = pipeline.health
        self.parts["expression"].check_health = self._check_joints
        self._list_objects(pipeline.evaluator.params)

    def _adopt(self, node: str, stage: Any, params: Any) -> None:
        if node == "expression":
            self._clock.rate = params.rate
        elif node == "event_evaluator":
            if params.objects_file != stage.params.objects_file:
                self._list_objects(params)
            self._session.input_timeout = params.input_timeout
        stage.params = params

    def _list_objects(self, params: Any) -> None:
        file = {"event_evaluator": {"objects_file": params.objects_file}}
        settings = replace(self._settings, changes=file)
        self.pipeline.tell(settings.listed_objects(self.head, self._source.base(0.0)))

    def _check_joints(self) -> None:
        held = ", ".join(self.pipeline.animator.held)
        stopped = held and f"{held}: not following; stopped or blocked?"
        self.parts["expression"].health.report("held", stopped, "not_following")

    def _open_body(self, servos: object, opened: ExitStack) -> Body:
        if isinstance(servos, Joints):
            return ScriptedBody(self.head, servos, self.parts["expression"].health)
        if not isinstance(servos, str | Path | None):
            raise InputError("servos must be a file, or an object with read() and write(positions)")
        if not servos:
            return Servos(self.head, self._settings.params("simulator").servos)
        exit_at_stops()
        part = self._part("servo_driver")
        body = opened.enter_context(closing(ServoBody(self.head, part.params, part.health)))
        part.adopt, part.check_health = body.configure, body.check_health
        return body

    def _open_camera(
        self, link: str, given: Any, body: Body, depth: str | Path | None = None
    ) -> Shots:
        """A further camera's part bears the name of its link, and takes nothing from a file."""
        changes = dict(given) if isinstance(given, dict) else {"source": given}
        source = changes.pop("source", None)
        base = default_params("camera") if link else self._settings.params("camera")
        name = f"{link}_camera" if link in (*self.parts, "voice", "view", "screen") else link
        part = self.parts.add(name or "camera", updated(base, changes | _texts(source=source)))
        images = None if isinstance(source, str | int | Path | None) else source
        folder = Path(depth) if depth else None
        shots = Shots(part.params, part.health, self._clock.stopped, images, folder)
        self._loops.append(self._source.add(link, part, shots, not isinstance(body, Servos)))
        return shots

    def _open_sound(
        self,
        opened: ExitStack,
        has_microphone: bool,
        shots: Shots | None,
        driver: RobotDriver | None,
    ) -> None:
        video = shots if shots and shots.has_sound else None
        if has_microphone or video or driver:
            part = self._part("voice")
            sound = SoundSource(part, self.pipeline, self._clock, self._source, self.tell)
            self._sinks.append(opened.enter_context(closing(sound)).follow)
            if has_microphone:
                self._loops.append(sound.open())
            elif video:
                video.hear = sound.hear
            elif driver:
                self._loops.append(partial(sound.listen_with, driver.ears))

    def _is_drawn(self, screen: bool | None) -> bool:
        return is_drawn(self.head) if screen is None else screen

    def _open_screen(self, opened: ExitStack) -> Screen:
        part = self._part("screen")
        screen = opened.enter_context(closing(Screen(self.head, part.params)))
        part.adopt = partial(setattr, screen, "params")
        return screen

    def _serve(self, opened: ExitStack, has_view: bool) -> None:
        """The socket shares the view's port and its rules of access."""
        from icu_gaze.web.robot_socket import PATH, RobotSocket

        params = self._part("view").params
        door = access.Door(params)
        socket = RobotSocket(self, door.names, params.origins.split(), door.read_only)
        self.socket = door.url.replace("http", "ws", 1) + PATH
        if has_view:
            from icu_gaze.live.view import LiveView  # viser is slow to load

            view = LiveView(self.parts, self.head, self._source, door, socket, self.tell)
            opened.callback(view.site.server.stop)
            self._sinks.append(view.follow)
            self._loops.append(partial(view.show, self._clock.stopped, lambda: self.names))
            self.view = door.url
        else:
            self._loops.append(partial(socket.serve, door.listener, self._clock.stopped))

    def _started(self, loop: Callable[[], object]) -> Thread:
        """A failure ends every loop, and is raised where the script next asks or closes."""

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
            self.parts.report(record.t)
            if self.screen:
                self.screen.show(record.t, record.commanded)
        else:
            with self._changed:
                self._decision = record
                self._outcomes |= record.outcomes
                self._observe(record.events)
            if self.screen:
                base, self.screen.focus = self._source.base(record.t), record.focus
                self.screen.viewers = [base.local(each.position) for each in record.events.people]
        if self._records:
            self._records.put(record)


def _texts(**given: object) -> dict[str, object]:
    """Those that can be a parameter's value, such as a path or a camera's number."""
    return {name: str(each) for name, each in given.items() if isinstance(each, str | int | Path)}
