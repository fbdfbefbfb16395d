"""Hosts the word puzzle, one game after another. To the other nodes it is a task like any other."""

import time
from collections.abc import Collection, Mapping
from typing import Any

from icu_head import msg
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import Parameter

from icu_gaze.config.params import Value
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.focus import Focus
from icu_gaze.core.people import People
from icu_gaze.core.task import Hint, Objects, TaskProgress
from icu_gaze.experiments.puzzle.host import PuzzleNodeParams
from icu_gaze.experiments.puzzle.series import Series
from icu_gaze.experiments.puzzle.state import Pointer
from icu_gaze.experiments.puzzle.words import load_words
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.joints import JointStates
from icu_gaze.ros.runtime.launch_protocol import announce
from icu_gaze.ros.runtime.messages import to_message
from icu_gaze.ros.runtime.node import LATCHED, IcuNode
from icu_gaze.ros.runtime.tf import listen_to_tf
from icu_gaze.web.access import open_in_browser
from icu_gaze.web.players_page import NewGame, PlayersPage

PERIOD, FRAME = 0.1, 1 / 30  # seconds
PATIENCE = 20.0  # seconds for which the first game waits for the other nodes
EVALUATOR, CONDITION = "event_evaluator", "study.condition"


class PuzzleNode(IcuNode[PuzzleNodeParams]):
    """The `puzzle` node."""

    def __init__(self) -> None:
        super().__init__("puzzle")
        self._series = Series(self.params, self.health)
        self._source = HeadSource(self, self.params.head)
        self._transforms = listen_to_tf(self)
        self._objects = self.create_publisher(msg.Objects, "objects", 10)
        self._progress = self.create_publisher(msg.TaskProgress, "task_progress", 100)
        self._emotion = self.create_publisher(msg.Emotion, "emotion", 10)
        self._state = self.create_publisher(msg.PuzzleState, "puzzle/state", LATCHED)
        self._evaluator = self.create_client(GetParameters, f"{EVALUATOR}/get_parameters")
        self._question: Any = None
        self._knows_condition = False
        self._held_until = time.monotonic() + PATIENCE
        self._mouse = self.create_publisher(msg.Pointer, "puzzle/pointer", 100)
        self._page = self._serve() if self.params.page.enabled else None
        self.check_health()
        self.when_time_jumps(self._new_game)
        self.receive(msg.People, "people", People, self._see)
        self.receive(msg.Pointer, "puzzle/pointer", Pointer, self._click, depth=100)
        self.receive(msg.Focus, "focus", Focus, self._series.note_gaze)
        self.listen(ParameterEvent, "/parameter_events", self._note_change)
        self.create_timer(PERIOD, self._tick)

    def check_params(self, params: PuzzleNodeParams, named: Collection[str]) -> None:
        if "words" in named:
            self._series.words = load_words(params.words)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._series.params = self.params

    def check_health(self) -> None:
        if (head := self._source.head) and head.root_height != self._series.root_height:
            self._series.root_height = head.root_height  # a URDF on a topic comes late
            self._series.close()
            self._new_game()
        self._ask_for_condition()
        self._publish_objects()

    def _publish_objects(self) -> None:
        tiles = self._series.host.objects()
        self._objects.publish(to_message(Objects(self.now(), self._frame(), tiles)))

    def close(self) -> None:
        self._progress.publish(to_message(TaskProgress(hint=Hint())))
        self._series.close()
        if self._page:
            self._page.close()

    def _serve(self) -> PlayersPage:
        params, urdf = self.params.page, self._source.profile.urdf
        page = PlayersPage(params, self.memory.recall("port", params.port), urdf and urdf.parent)
        self.memory.keep("port", page.port)  # after a restart, an open page finds it there again
        self._joints = JointStates(self)
        self._drawing = self.create_timer(PERIOD, self._draw)
        self.health.values["address"] = page.url
        announce(f"The players' page is at {page.url}{', read-only' * page.read_only}")
        if params.open_browser and not self.memory.recall("restarts"):
            open_in_browser(page.url)
        return page

    def _draw(self) -> None:
        assert self._page
        for request in self._page.wishes():
            if isinstance(request, Pointer):
                self._mouse.publish(to_message(request))  # by the topic, so that a bag has it
            elif not self.params.single_game:
                self._restart(request)
        if self._page.is_watched and not self._is_held() and (head := self._source.head):
            joints = head.rest | self._joints.heard_since(0.0)
            self._page.show(self._series.host, self.params, head, joints)
        self._drawing.timer_period_ns = round(1e9 * (FRAME if self._page.is_watched else PERIOD))

    def _restart(self, request: NewGame) -> None:
        self._series.close()
        self.set_parameters([Parameter("players", value=request.players)])
        self._new_game()

    def _new_game(self) -> None:
        self._progress.publish(to_message(TaskProgress(hint=Hint())))
        self._series.new_game()
        self._publish_objects()

    def _ask_for_condition(self) -> None:
        """Again and again: the evaluator may start late or anew, and an answer may be lost."""
        if self._question:
            self._evaluator.remove_pending_request(self._question)
        self._question = self._evaluator.call_async(GetParameters.Request(names=[CONDITION]))
        self._question.add_done_callback(self._hear_condition)

    def _hear_condition(self, question: Any) -> None:
        if question is self._question and question.result():
            for value in question.result().values:
                self._series.note_condition(value.string_value)
                self._knows_condition = True

    def _is_held(self) -> bool:
        """A game waits until its condition is known, and a trial until it is recorded."""
        if self._held_until and self._knows_condition:
            readers = self.get_subscriptions_info_by_topic(self._state.topic_name)
            if not self.params.single_game or any(r.node_name == "recorder" for r in readers):
                self._held_until = 0.0
        return time.monotonic() < self._held_until

    def _frame(self) -> str:
        head = self._source.head
        return self.params.frame_prefix + head.robot.root if head else ""

    def _see(self, people: People) -> None:
        try:
            pose = self._transforms.lookup(self._frame(), people.frame or self._frame())
        except InputError as error:
            self.health.lacks("people", error)
        else:
            self.health.clear("people")
            self._series.see(people, pose, self.now())

    def _click(self, pointer: Pointer) -> None:
        self._series.host.seats.click(pointer, self.now())
        self._tick()  # a click can be over within one period

    def _note_change(self, event: ParameterEvent) -> None:
        for each in map(Parameter.from_parameter_msg, event.changed_parameters):
            if (event.node, each.name) == (self.resolve_topic_name(EVALUATOR), CONDITION):
                self._ask_for_condition()  # an answer that is on its way is out of date
                self._series.note_condition(each.value)
            self._series.note_change(f"{event.node} {each.name}={each.value}")

    def _tick(self) -> None:
        now, series = self.now(), self._series
        if self._is_held():
            return
        for message in series.step(now):
            publisher = self._emotion if isinstance(message, Emotion) else self._progress
            publisher.publish(to_message(message))
        self._state.publish(to_message(series.host.state(now, self._frame())))
        if series.is_next_due(now):
            self._new_game()
