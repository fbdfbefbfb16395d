"""Goals of the `look_at` and `point_head` actions, followed until they end."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from icu_gaze.config.params import number
from icu_gaze.core.errors import InputError
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import X_AXIS, Z_AXIS, Vec3
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import CancelLook, LookAt
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.model import Head
from icu_gaze.head.pointing import PointingAxis

PATIENCE = 3.0  # seconds that a goal may wait for a transform, or for attention to step
SETTLED = 0.5  # seconds without getting nearer, after which the head is as near as it gets
NEARER = math.radians(0.2)
MOVED = 0.001  # metres; a smaller change in where to look is not sent


@dataclass(frozen=True)
class PointHeadParams:
    """The parameters `point_head.*` of the `selective_attention` node."""

    tolerance: float = number(0.035, 0, 3.2, "rad", "A PointHead goal succeeds within this angle.")
    hold: float = number(5, 0, 1e6, "s", "How long the look lasts after a PointHead goal succeeds.")


@dataclass
class Goal:
    """One goal, and the calls by which its sender follows it."""

    look: LookAt
    """Its position is still in `frame`."""
    frame: str
    received: float
    min_duration: float | None
    """Given for a PointHead goal, which ends when the head has arrived."""
    is_cancelled: Callable[[], bool]
    feed_back: Callable[[float, float], None]
    """Takes the gaze's error, and the time since the goal came."""
    finish: Callable[[Outcome], None]
    pointing_frame: str = ""
    pointing_axis: Vec3 = Vec3()
    """What must point at the position, if that is not the gaze."""
    point: Vec3 | None = None
    """The look's position in the fixed frame."""
    ended: bool = False
    sent: LookAt | None = None
    least_error: float = math.inf
    improved: float = math.inf
    arrived: float = math.inf

    def __post_init__(self) -> None:
        # Without a frame, clients send either kind of forward axis, and mean the gaze.
        if not self.pointing_frame and self.pointing_axis.unit() not in (Vec3(), X_AXIS, Z_AXIS):
            raise InputError(f"pointing_axis {tuple(self.pointing_axis)} needs a pointing_frame")

    def end(self, outcome: Outcome) -> None:
        if not self.ended:
            self.ended = True
            self.finish(outcome)


class LookGoals:
    """Turns goals into commanded looks, and judges when each has ended."""

    def __init__(self, prefix: str, tell: Callable[[LookAt | CancelLook], None]) -> None:
        self.transforms = Transforms()
        self._prefix, self._tell = prefix, tell
        self._goals: dict[str, Goal] = {}

    def add(self, goal: Goal) -> None:
        self._goals[goal.look.id] = goal

    def before_step(
        self, now: float, frame: str, head: Head | None, params: PointHeadParams
    ) -> None:
        """Hand attention each goal, and again whenever its point has moved in the fixed frame."""
        for id_, goal in self._goals.items():
            if goal.is_cancelled() or now - goal.arrived >= params.hold:
                self._tell(CancelLook(id_))
                if goal.sent is None:
                    goal.end(Outcome("cancelled"))
                continue
            try:
                look = self._placed(goal, frame, head)
            except InputError as error:
                self._tell(CancelLook(id_))
                goal.end(Outcome("refused", str(error)))
                continue
            if look and look != goal.sent:
                goal.sent = look
                self._tell(look)

    def after_step(
        self,
        now: float,
        focus: Focus,
        outcomes: Mapping[str, Outcome],
        head: Head | None,
        params: PointHeadParams,
    ) -> None:
        for id_, goal in list(self._goals.items()):
            if id_ in outcomes:
                self._goals.pop(id_).end(outcomes[id_])
            elif goal.ended and goal.sent is None:
                del self._goals[id_]
            elif goal.sent and not goal.ended:
                _follow(goal, now, self._error(goal, focus, head), params)

    def expire(self, now: float) -> None:
        for id_, goal in list(self._goals.items()):
            if goal.sent is None and now - goal.received > PATIENCE:
                missing = goal.frame if goal.point is None else goal.pointing_frame
                why = f"no transform from '{missing}'" if missing else "no events arrive"
                self._goals.pop(id_).end(Outcome("refused", why))

    def release(self, priority: int) -> bool:
        """Give the gaze back to attention, unless a goal of a higher priority has it."""
        if any(goal.look.priority > priority for goal in self._goals.values()):
            return False
        for id_ in self._goals:
            self._tell(CancelLook(id_))
        self.abort_all(Outcome("replaced"))
        return True

    def abort_all(self, outcome: Outcome) -> None:
        while self._goals:
            self._goals.popitem()[1].end(outcome)

    def _placed(self, goal: Goal, frame: str, head: Head | None) -> LookAt | None:
        own, transforms = goal.frame or frame, self.transforms
        if goal.look.target:
            return goal.look
        if (goal.ended and goal.sent is None) or not transforms.connects(frame, own):
            return None
        turned = (head.robot.joints[name].child for name in head.joints) if head else ()
        # A point of the camera's frame would flee as the head turned to it.
        flees = any(transforms.hangs_from(own, self._prefix + link) for link in turned)
        if goal.point is None or not flees:
            goal.point = transforms.lookup(frame, own).apply(goal.look.position)
        if not goal.pointing_frame:
            return replace(goal.look, position=goal.point)
        if (axis := self._pointing_axis(goal, frame, head)) is None:
            return None
        position = axis.look_for(goal.point, frame)
        if goal.sent and goal.sent.position.distance(position) < MOVED:
            return goal.sent
        return replace(goal.look, position=position)

    def _pointing_axis(self, goal: Goal, frame: str, head: Head | None) -> PointingAxis | None:
        """None while the transforms to its frame and to the head are unknown."""
        if head is None:
            return None
        links = (self._prefix + link for link in (head.mount_link, *head.gaze_links))
        if not all(self.transforms.connects(frame, each) for each in (goal.pointing_frame, *links)):
            return None
        axis = goal.pointing_frame, goal.pointing_axis
        return PointingAxis(self.transforms, head, self._prefix, *axis)

    def _error(self, goal: Goal, focus: Focus, head: Head | None) -> float:
        """NaN while the transforms to what points are unknown."""
        if goal.pointing_frame and goal.point:
            axis = self._pointing_axis(goal, focus.frame, head)
            return axis.error(goal.point, focus.frame) if axis else math.nan
        links = [self._prefix + link for link in head.gaze_links] if head else []
        if not (head and all(self.transforms.connects(focus.frame, link) for link in links)):
            return math.nan
        eyes = (self.transforms.lookup(focus.frame, link) for link in links)
        return sum(head.forward.angle_to(eye.local(focus.position)) for eye in eyes) / len(links)


def _follow(goal: Goal, now: float, error: float, params: PointHeadParams) -> None:
    goal.feed_back(error, now - goal.received)
    if goal.min_duration is None:
        return
    if error < goal.least_error - NEARER or math.isinf(goal.improved):
        goal.least_error, goal.improved = min(error, goal.least_error), now
    there = error <= params.tolerance
    stuck = now - goal.improved > SETTLED and now - goal.received > PATIENCE
    if now - goal.received >= goal.min_duration and (there or stuck):
        goal.arrived = now if there else -math.inf
        goal.end(Outcome("done" if there else "out of reach"))
