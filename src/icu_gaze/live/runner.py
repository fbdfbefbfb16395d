"""Camera, stages and servos or screen, in one process."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from icu_gaze.config import param_files
from icu_gaze.config.object_files import placed
from icu_gaze.config.params import updated
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import People
from icu_gaze.core.requests import Conversation, LookAt
from icu_gaze.head.mount import fixed_camera, turns_with_gaze
from icu_gaze.head.profile import load_head
from icu_gaze.live.bodies import AnyBody, RealBody, SimulatedBody
from icu_gaze.live.eyesight import Eyesight
from icu_gaze.messages.people import restamped
from icu_gaze.session.controls import Controls
from icu_gaze.session.pipeline import Message, Pipeline
from icu_gaze.sim.loop import Decision, Tick
from icu_gaze.web.screen import Screen, is_drawn

BLIND_PERIOD = 0.1  # seconds between decisions while no images come
CAMERA_PATIENCE = 2.0  # seconds; one that is lost can block for much longer
POSES = 100  # ticks for which the joints are remembered, to place an image by


class Runner(Controls):
    """A head that runs within this process, without ROS. A script drives it as it does a `Robot`.

    Without `servos`, the file that `icu calibrate` wrote, the head is simulated.
    """

    def __init__(
        self,
        source: str | int | Path = 0,
        head: str | Path | None = None,
        servos: str | Path | None = None,
        params: str | Path | None = None,
        *,
        screen: bool | None = None,
        record: bool = False,
    ) -> None:
        """`screen` serves the face as a page; by default, only if the head is a screen."""
        super().__init__()

        def load(node: str, **given: object) -> Any:
            changes = {name: str(value) for name, value in given.items() if value is not None}
            return updated(param_files.load(params, node), changes)

        evaluation, expression = load("event_evaluator"), load("expression", head=head)
        self.head = load_head(expression.head)
        self.pipeline = Pipeline(self.head, evaluation, load("selective_attention"), expression)
        self._patience, objects = evaluation.input_timeout, evaluation.listed_objects()
        if objects.frame not in ("", "odom", self.head.robot.root):
            raise InputError(f"{evaluation.objects_file}: without ROS, leave out its frame")
        self._base = Pose(Vec3(0.0, 0.0, self.head.root_height))  # odom is on the floor
        if objects.frame == self.head.robot.root:
            objects = replace(objects, objects=placed(objects, self._base))
        self.pipeline.tell(replace(objects, frame="odom"))
        self._body: AnyBody = SimulatedBody(self.head, load("simulator").servos)
        if servos:
            self._body = RealBody(self.head, load("servo_driver", servos=servos))
        self._sight = Eyesight(load("camera", source=source), load("perception"))
        # A video, or a webcam beside a simulated head, stays put however the neck turns.
        link = self.head.camera_link
        self._camera_turns = bool(
            servos and self._sight.is_live and link and turns_with_gaze(self.head, link)
        )
        drawn = is_drawn(self.head) if screen is None else screen
        self.screen = Screen(self.head, load("screen")) if drawn else None
        self._seen: SimpleQueue[People] = SimpleQueue()
        self._records: SimpleQueue[Decision | Tick] | None = SimpleQueue() if record else None
        self._poses = deque([(-math.inf, dict(self.head.rest))], maxlen=POSES)
        self._commanded = dict(self.head.rest)
        self._decision: Decision | None = None
        self._outcomes: dict[str, str] = {}
        self._stopped, self._start = Event(), time.monotonic()
        self._failure: Exception | None = None
        self._threads = [
            Thread(target=self._guarded, args=(loop,), daemon=True)
            for loop in (self._see, self._move)
        ]
        for thread in self._threads:
            thread.start()
        self._wait(lambda: self._decision, None)

    def time(self) -> float:
        """Seconds since it started."""
        return time.monotonic() - self._start

    def tell(self, message: Message) -> None:
        """Anything that a `Pipeline` can be told."""
        with self._changed:
            self.pipeline.tell(message)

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

    def _look(self, look: LookAt) -> str:
        self.tell(look)
        outcome = self._wait(lambda: self._outcomes.pop(look.id, ""), None)
        self._latest()
        return outcome or "cancelled"

    def _shut_down(self) -> None:
        self._stopped.set()
        seeing, moving = self._threads
        moving.join()
        self._body.close()
        seeing.join(CAMERA_PATIENCE)
        if self.screen:
            self.screen.close()
        if self._failure:
            raise self._failure

    def _guarded(self, loop: Callable[[], None]) -> None:
        """A failure ends both loops, and is raised where the script next asks or closes."""
        try:
            loop()
        except Exception as error:
            self._failure, self._closed = error, True
            self._stopped.set()

    def _see(self) -> None:
        for people in self._sight.people(self.time, self._place, self._stopped):
            self._seen.put(people)

    def _place(self, stamp: float) -> tuple[Pose, Vec3, bool]:
        head, (_, joints) = self.head, min(self._poses.copy(), key=lambda p: abs(p[0] - stamp))
        link, offset = (head.camera_link, Pose()) if self._camera_turns else fixed_camera(head)
        camera = self._base @ head.robot.pose(link, joints) @ offset
        return camera, self._base.apply(head.gaze(joints).origin), self._camera_turns

    def _move(self) -> None:
        due = seen = decided = 0.0
        while not self._stopped.wait(due - self.time()):
            t = self.time()
            due = max(due + 1 / self.pipeline.animator.params.rate, t)
            measured = self._body.step(t)
            self._poses.append((t, joints := {**self._poses[-1][1], **measured}))
            with self._changed:
                self._confirm()
                while not self._seen.empty():
                    self._decide(t, self._seen.get(), joints)
                    seen = decided = t
                if t - seen > self._patience and t - decided > BLIND_PERIOD:
                    self._decide(decided := t, People(t, "odom"), joints)
                trajectory = self.pipeline.move(t, measured, self._base)
            if trajectory:
                self._body.command(self.pipeline.animator.stamped(trajectory), t)
                self._commanded = dict(
                    zip(trajectory.joints, trajectory.points[0].positions, strict=True)
                )
            if self.screen:
                self.screen.show(t, self._commanded)
            if self._records:
                self._records.put(Tick(t, self._commanded, joints))

    def _decide(self, t: float, people: People, joints: dict[str, float]) -> None:
        if self._decision and people.stamp <= (latest := self._decision.events.stamp):
            people = restamped(people, latest + 1e-3)  # its image took so long that it seemed blind
        self._decision = Decision(t, *self.pipeline.decide(people, joints, self._base))
        focus = self._decision.focus
        self._outcomes |= self.pipeline.attention.commands.outcomes
        self._sight.focus, self._sight.dozing = focus.target, focus.conversation.state == "asleep"
        if self.screen:
            self.screen.viewers = [self._base.local(each.position) for each in people.people]
        if self._records:
            self._records.put(self._decision)
        self._changed.notify_all()
