"""The one way from a browser to the robot, which is shut when the view is read-only."""

from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from functools import partial
from typing import Any, Protocol, TypeVar

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.requests import Conversation, Gesture
from icu_gaze.experiments.puzzle.state import Pointer
from icu_gaze.sim.directing import Cue

E = TypeVar("E")
Command = Cue | Pointer | Conversation | Gesture | Emotion
Answer = Callable[[str], None]
"""Takes the reason for a refusal, or nothing for a success."""

BACKLOG = 500  # gestures; a flood loses its oldest
READ_ONLY = "This view is read-only."


class RobotLink(Protocol):
    """How the view reaches the robot: over ROS, or within the process."""

    def send(self, value: Command) -> None: ...

    def set(self, node: str, changes: Mapping[str, object], answer: Answer) -> None: ...


class CommandGate:
    """Queues what browsers ask for, and passes it on unless the view is read-only."""

    def __init__(self, robot: RobotLink, read_only: bool) -> None:
        self.read_only = read_only
        self._robot = robot
        self._waiting: deque[Callable[[], None]] = deque(maxlen=BACKLOG)

    def send(self, value: Command) -> None:
        if not self.read_only:
            self._robot.send(value)

    def set(self, node: str, changes: Mapping[str, object], answer: Answer) -> None:
        if self.read_only:
            answer(READ_ONLY)
        else:
            self._robot.set(node, changes, answer)

    def later(self, handler: Callable[[E], None]) -> Callable[[E], Coroutine[Any, Any, None]]:
        """A callback for viser that leaves the work to the node's thread.

        As a coroutine it is called in the order of the gestures, which viser's threads are not.
        """

        async def note(event: E) -> None:
            self._waiting.append(partial(handler, event))

        return note

    def work(self) -> None:
        for _ in range(len(self._waiting)):
            self._waiting.popleft()()
