"""Turns the focus into trajectories for the head's controllers."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from icu_head import msg
from std_msgs.msg import Float32
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.config.params import Value
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose
from icu_gaze.core.health import UNREPORTED_JOINTS
from icu_gaze.core.requests import Conversation, SpeechLevel
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionNodeParams
from icu_gaze.expression.safety.controller_clock import RIPPLE, ControllerClock
from icu_gaze.expression.safety.feedback import unmeasured
from icu_gaze.expression.safety.stream import Stream
from icu_gaze.head.model import Head
from icu_gaze.head.mount import mount_pose
from icu_gaze.head.trajectory import Trajectory
from icu_gaze.messages.codec import read
from icu_gaze.messages.saved_state import SavedState
from icu_gaze.ros.nodes.parts.base_heading import BaseHeading
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.joints import JointStates, trajectory_bytes
from icu_gaze.ros.runtime.messages import from_bytes
from icu_gaze.ros.runtime.node import ANY_PUBLISHER, LATCHED, IcuNode
from icu_gaze.ros.runtime.tf import listen_to_tf
from icu_gaze.ros.tools.launch.simulated import SIMULATED, WAY_ROUND
from icu_gaze.ros.tools.probe import HARMLESS, UNNAMED
from icu_gaze.session.input_guards import JointGuard

LEAD = 0.005  # s by which the plan is ahead, since a message takes time to reach the controller


class ExpressionNode(IcuNode[ExpressionNodeParams]):
    """The `expression` node."""

    def __init__(self) -> None:
        super().__init__("expression")
        self._source = HeadSource(self, self.params.head)
        self._animator: Animator | None = None
        self._controllers: dict[str, Any] = {}
        self._streams: dict[str, Stream] = defaultdict(Stream)
        self._simulated = SIMULATED in os.environ
        self._transforms = listen_to_tf(self)
        self._joints, self._clock_there = JointStates(self), ControllerClock()
        self._joint_guard = JointGuard()
        self._focus: Focus | None = None
        self._conversation = Conversation()
        self._aim: tuple[Focus | None, Pose] = None, Pose()
        self._paused = bool(self.memory.recall("paused"))
        # The focus may connect after the joints do, and looking ahead till then would be a swerve.
        self._resuming = bool(self.memory.recall("restarts"))
        self._heading = BaseHeading(self)
        self._adopt_head()
        self.poll(msg.Focus, "focus", self._hear, raw=True)
        self.poll(msg.Conversation, "conversation_state", self._follow, LATCHED)
        self.poll(Float32, "speech_level", self._listen, ANY_PUBLISHER)
        self.create_service(SetBool, "~/pause", self._pause)
        self.when_time_jumps(self._forget)
        self._timer = self.create_timer(1 / self.params.rate, self._tick)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        if "rate" in changes:
            self._timer.timer_period_ns = round(1e9 / self.params.rate)

    def check_health(self) -> None:
        self.health.values["paused"] = self._paused
        self.health.lacks(
            "resuming", self._resuming and "holding still: no focus since the restart"
        )
        held = ", ".join(self._animator.held if self._animator else ())
        stopped = held and f"{held}: not following; stopped or blocked?"
        self.health.lacks("held", stopped, "not_following")
        zeros = self._joints.has_second_publisher(self.now())
        self.health.lacks("rival", zeros and "a second publisher of joint_states sends zeros")
        offset = self._clock_there.offset
        self.health.lacks(
            "clock",
            bool(offset)
            and f"joint_states is stamped {offset:+.2f} s from this clock, so the neck is slowed "
            "and may ripple: synchronise the clocks, or lighten the load if it is merely late",
        )
        topics = [
            p.topic_name for p in self._controllers.values() if not p.get_subscription_count()
        ]
        unheard = topics and f"no controller listens to {', '.join(topics)}"
        self.health.lacks("unheard", unheard, "no_controller")

    def saved(self, blank: SavedState) -> SavedState:
        head = self._source.head
        return replace(
            blank, profile=self._source.profile_text, urdf=head.robot.xml if head else ""
        )

    def _hear(self, data: bytes) -> None:
        self._focus = replace(from_bytes(data, Focus), conversation=self._conversation)

    def _follow(self, message: msg.Conversation) -> None:
        self._conversation = read(message, Conversation)
        self._focus = self._focus and replace(self._focus, conversation=self._conversation)

    def _listen(self, message: Float32) -> None:
        if self._animator:
            self._animator.hear(read(message, SpeechLevel))

    def _forget(self) -> None:
        self._focus, self._aim = None, (None, Pose())
        self._clock_there = ControllerClock()

    def _pause(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        """The last trajectory ends at rest, so falling silent is all it takes to stop."""
        self._paused = request.data
        self.memory.keep("paused", self._paused)
        if self._paused and self._animator:
            self._animator.reset()
            self._heading.withdraw()
        response.success, response.message = True, "paused" if self._paused else "running"
        return response

    def _adopt_head(self) -> None:
        head = self._source.head
        if head and not (self._animator and self._animator.head is head):
            self._animator = Animator(head, self.params)
            self._joints.gaze_joints = {n for n, j in head.joints.items() if j.part != "face"}
            for topic in head.controllers.keys() - self._controllers.keys():
                self._controllers[topic] = self.create_publisher(JointTrajectory, topic, 1)

    def _tick(self) -> None:
        self._adopt_head()
        now, animator = self.now(), self._animator
        due = now + self._timer.time_until_next_call() * 1e-9
        if animator is None or self._paused:
            return
        head = animator.head
        measured = self._joints.heard_since(now - self.params.joint_timeout)
        self._report_missing(", ".join(unmeasured(head, measured)))
        self._place_focus(head, measured)
        self._resuming &= self._aim[0] is None
        animator.params = self.params
        if not self._joint_guard.lets_move(animator, measured) or self._resuming:
            return
        if self._simulated and self._reaches_a_real_head():
            animator.reset()
            return
        if trajectory := self._step(animator, now, due, measured):
            for topic, joints in head.controllers.items():
                plan, stream = trajectory.only(joints), self._streams[topic]
                if message := stream.message(plan, now, due, animator.held):
                    self._controllers[topic].publish(trajectory_bytes(message))
        self._heading.advise(now, self._aim[0], animator.base_heading)

    def _reaches_a_real_head(self) -> bool:
        """Asked before each message, since a real head may be switched on at any time."""
        names = []
        for publisher in self._controllers.values():
            count = publisher.get_subscription_count()
            readers = self.get_subscriptions_info_by_topic(publisher.topic_name)
            names += [each.node_name for each in readers] + [UNNAMED] * (count - len(readers))
        others = [name for name in names if not name.startswith(HARMLESS)]
        real = ", ".join(name for name in others if name != UNNAMED)
        problem = f"the simulation stands still, as '{real}' may be a real head; {WAY_ROUND}"
        self.health.report("real head", real and f"{problem} if that is meant", error=True)
        return bool(others)

    def _report_missing(self, joints: str) -> None:
        problem = joints and f"joint_states has nothing on {joints}"
        self.health.lacks("joints", problem, "joints_unreported")
        if joints:
            self.health.values[UNREPORTED_JOINTS] = joints
        else:
            self.health.values.pop(UNREPORTED_JOINTS, None)

    def _step(
        self, animator: Animator, now: float, due: float, measured: Mapping[str, float]
    ) -> Trajectory | None:
        clock, (focus, mount) = self._clock_there, self._aim
        readings = {name: self._joints[name] for name in animator.head.joints}
        _, stamp, heard = next(iter(readings.values()))  # the neck's, where there is one
        if stamp and clock.hear(stamp, heard):
            animator.doubt()
        t = now + LEAD
        ages = {name: t - clock.taken(each.stamp, each.heard) for name, each in readings.items()}
        animator.neck_share = 1 / RIPPLE if clock.offset else 1.0
        may_stamp = stamp and not clock.offset
        animator.next_step = due if may_stamp else None
        trajectory = animator.step(t, focus, measured, mount, ages)
        if trajectory and may_stamp:
            return animator.stamped(trajectory, LEAD + clock.behind)
        return trajectory

    def _place_focus(self, head: Head, measured: Mapping[str, float]) -> None:
        """Pair the focus with the mount's pose in its frame, or keep to the last that could be."""
        if self._focus is None:
            return
        prefix, frame = self.params.frame_prefix, self._focus.frame
        if pose := mount_pose(self._transforms, head, prefix, frame, measured):
            self._aim = self._focus, pose
        lost = f"no transform from '{prefix}{head.mount_link}' to the focus's '{frame}'"
        self.health.lacks("frame", not pose and lost, "no_transform")
