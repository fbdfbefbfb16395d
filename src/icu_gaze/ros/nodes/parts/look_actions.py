"""The `look_at` and `point_head` actions, which become commanded looks."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from control_msgs.action import PointHead
from icu_head.action import LookAt as LookAtAction
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from icu_gaze.attention.look_goals import Goal, LookGoals
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import LookAt
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.node import IcuNode
from icu_gaze.ros.runtime.tf import listen_to_tf

Finish = Callable[[Outcome], None]


class LookActions:
    """The two action servers, and what they share with any other."""

    def __init__(self, node: IcuNode[Any], goals: LookGoals) -> None:
        self._node, self._goals, self._listening = node, goals, False
        self._servers: list[Any] = []
        self.serve(LookAtAction, "look_at", self._execute)
        self.serve(PointHead, "point_head_action", self._execute)
        node.create_timer(1.0, lambda: goals.expire(node.now()))

    def serve(self, action: Any, name: str, execute: Callable[[Any], Any]) -> None:
        server = ActionServer(self._node, action, name, execute, cancel_callback=_allow_cancel)
        self._servers.append(server)

    async def follow(self, goal: Callable[[float, Finish], Goal]) -> Outcome:
        """The outcome of a goal, which is made from the time and the call that ends it."""
        ending = Future()

        def finish(outcome: Outcome) -> None:
            ending.set_result(outcome)
            self._node.executor.wake()

        try:
            self._goals.add(goal(self._node.now(), finish))
        except InputError as error:
            return Outcome("refused", str(error))
        # /tf costs a twentieth of a core, so it is left alone until the first goal.
        if not self._listening:
            self._listening, self._goals.transforms = True, listen_to_tf(self._node)
        return cast(Outcome, await ending)

    def close(self, handle: Any, outcome: Outcome) -> None:
        if outcome.code == "done":
            handle.succeed()
        elif outcome.code == "cancelled" and handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        if outcome.code == "refused":
            self._node.health.count("refused looks", f"a look was {outcome}")

    async def _execute(self, handle: Any) -> Any:
        outcome = await self.follow(partial(_read_goal, handle))
        self.close(handle, outcome)
        is_ours = isinstance(handle.request, LookAtAction.Goal)
        return LookAtAction.Result(outcome=str(outcome)) if is_ours else PointHead.Result()


def _allow_cancel(_: object) -> Any:
    return CancelResponse.ACCEPT


def _read_goal(handle: Any, now: float, finish: Finish) -> Goal:
    request, id_ = handle.request, bytes(handle.goal_id.uuid).hex()
    if isinstance(request, PointHead.Goal):
        point, min_duration = request.target, seconds(request.min_duration)
        look = LookAt(id_, read(point.point, Vec3), max_speed=request.max_velocity)
        pointing = request.pointing_frame.lstrip("/"), read(request.pointing_axis, Vec3)
    else:
        point, min_duration = request.point, None
        options = request.glance, request.duration, request.priority, request.max_speed
        look = LookAt(id_, read(point.point, Vec3), request.target, *options)
        pointing = "", Vec3()

    def feed_back(error: float, elapsed: float) -> None:
        if min_duration is None:
            handle.publish_feedback(LookAtAction.Feedback(error=error, elapsed=elapsed))
        else:
            handle.publish_feedback(PointHead.Feedback(pointing_angle_error=error))

    frame = point.header.frame_id.lstrip("/")
    calls = lambda: handle.is_cancel_requested, feed_back, finish
    return Goal(look, frame, now, min_duration, *calls, *pointing)
