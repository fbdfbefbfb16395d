"""ROS4HRI's `LookAt` skill, as commanded looks."""

from typing import Any

from interaction_skills.action import LookAt as Skill
from rclpy.task import Future

from icu_gaze.attention.look import FAR
from icu_gaze.attention.look_goals import Goal, LookGoals
from icu_gaze.core.errors import InputError, unknown
from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.core.problems import Outcome
from icu_gaze.core.requests import LookAt
from icu_gaze.messages.codec import read
from icu_gaze.ros.nodes.parts.look_actions import LookActions
from icu_gaze.ros.runtime.head_source import HeadSource

POLICIES = ("tracking", "glance", "reset", "auto", "social", "random")
ERRORS = {
    "done": "ROS_ENOERR",
    "cancelled": "ROS_ECANCELED",
    "replaced": "ROS_EINTR",
    "refused": "ROS_EBADMSG",
    "not supported": "ROS_ENOTSUP",
}


class LookSkill:
    """The action server `skill/look_at`."""

    def __init__(
        self, actions: LookActions, goals: LookGoals, source: HeadSource, prefix: str
    ) -> None:
        self._actions, self._goals, self._source, self._prefix = actions, goals, source, prefix
        self._glances: list[Any] = []
        """The outcome, still to come, of each glance that is under way."""
        actions.serve(Skill, "skill/look_at", self._execute)

    async def _execute(self, handle: Any) -> Any:
        try:
            outcome = await self._outcome(handle)
        except InputError as error:
            outcome = Outcome("refused", str(error))
        self._actions.close(handle, outcome)
        answer = Skill.Result()
        error_name = ERRORS.get(outcome.code, "ROS_EOTHER")
        answer.result.error_code = getattr(answer.result, error_name)
        answer.result.error_msg = "" if outcome.code == "done" else str(outcome)
        return answer

    async def _outcome(self, handle: Any) -> Outcome:
        policy = handle.request.policy or "tracking"
        if policy not in POLICIES:
            raise unknown("policy", policy, POLICIES)
        if policy == "random":
            return Outcome("not supported", "the head chooses its own idle gaze, so use 'auto'")
        if policy in ("auto", "social"):
            is_released = self._goals.release(handle.request.meta.priority)
            return Outcome("done" if is_released else "outranked")
        if policy == "glance":
            return await self._glance(handle)
        # After a glance, the skill goes back to what it was doing.
        while (outcome := await self._look(handle, policy)).code == "replaced" and self._glances:
            while outcome.code == "replaced" and self._glances:
                outcome = await self._glances[0]
            if outcome.code == "replaced":
                break
        return outcome

    async def _glance(self, handle: Any) -> Outcome:
        outcome = Outcome("refused")
        self._glances.append(ending := Future())
        try:
            outcome = await self._look(handle, "glance")
        finally:
            self._glances.remove(ending)
            ending.set_result(outcome)
        return outcome

    async def _look(self, handle: Any, policy: str) -> Outcome:
        request, head = handle.request, self._source.head
        frame, point = request.target.header.frame_id.lstrip("/"), read(request.target.point, Vec3)
        if policy == "reset":
            if head is None:
                raise InputError("the URDF has not arrived")
            link = head.robot.joints[head.waist.joint].parent if head.waist else head.mount_link
            ahead = head.robot.pose(link, head.rest).local(head.face_in_root.apply(X_AXIS * FAR))
            frame, point = self._prefix + link, ahead
        elif not frame and point == Vec3():
            raise InputError(f"the policy '{policy}' needs a target")

        def feed_back(error: float, _: float) -> None:
            message = Skill.Feedback()
            message.feedback.data_float = error
            handle.publish_feedback(message)

        id_, priority = bytes(handle.goal_id.uuid).hex(), request.meta.priority
        look = LookAt(id_, point, glance=policy == "glance", priority=priority)
        until_there = 0.0 if policy == "reset" else None
        return await self._actions.follow(
            lambda now, finish: Goal(
                look, frame, now, until_there, lambda: handle.is_cancel_requested, feed_back, finish
            )
        )
