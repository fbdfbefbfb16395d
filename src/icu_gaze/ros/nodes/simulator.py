"""Simulated servos for the head and, with a scenario, simulated people in front of it."""

import os
import time
from collections.abc import Mapping
from functools import partial

from geometry_msgs.msg import Vector3Stamped
from icu_head import action, msg
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.config.params import Value
from icu_gaze.core.emotions import Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.people import People
from icu_gaze.core.requests import Conversation, Gesture, LookAt, Speech
from icu_gaze.core.signals import SHARED_TOPIC, Signal
from icu_gaze.core.task import Objects, Sound, TaskProgress
from icu_gaze.head.profile import load_head
from icu_gaze.ros.runtime.joints import (
    joint_state_message,
    positions_from_message,
    trajectory_from_message,
)
from icu_gaze.ros.runtime.messages import to_bytes, to_message, to_time
from icu_gaze.ros.runtime.node import ANY_PUBLISHER, IcuNode
from icu_gaze.ros.runtime.tf import TfBroadcaster
from icu_gaze.ros.tools.launch.simulated import SIMULATED, WAY_ROUND
from icu_gaze.ros.tools.probe import DISCOVERY, refuse_a_real_head
from icu_gaze.sim.directing import Cast, Cue
from icu_gaze.sim.scenario_files import load_scenario
from icu_gaze.sim.servos import Servos
from icu_gaze.sim.world import Output, SimulatorNodeParams, World

PERIOD = 0.02  # seconds between joint states
CAST_TICKS = 5  # joint states for each cast
POSE_TICKS = 10  # and for each pose that is kept for a restart


class SimulatorNode(IcuNode[SimulatorNodeParams]):
    """The `simulator` node."""

    def __init__(self) -> None:
        super().__init__("simulator")
        params = self.params
        self._head = load_head(params.head)
        self._scenario = None if params.scenario == "none" else load_scenario(params.scenario)
        if SIMULATED in os.environ:
            refuse_a_real_head(self, WAY_ROUND)
        self._servos = Servos(self._head, params.servos)
        self._world: World | None = None
        self._objects: Objects | None = None
        self._ticks = 0
        self._commanded = not params.simulate_servos
        self._speaking = self._cued_to_speak = self._suspicious = False
        self._frame = f"{params.frame_prefix}odom"
        if params.simulate_servos:
            self._servos.place(self.memory.recall("pose", {}))  # as real ones outlast a restart
            self._joint_states = self.create_publisher(JointState, "joint_states", 10)
            for topic in self._head.controllers:
                self.listen(JointTrajectory, topic, partial(self._command, topic))
        else:
            self.poll(JointState, "joint_states", self._follow, ANY_PUBLISHER)
        if self._scenario:
            self._tf = TfBroadcaster(self)
            self._outputs = {
                People: self.create_publisher(msg.People, "people", 10),
                Objects: self.create_publisher(msg.Objects, "objects", 10),
                TaskProgress: self.create_publisher(msg.TaskProgress, "task_progress", 100),
                Speech: self.create_publisher(msg.Speech, "speech", 10),
                Conversation: self.create_publisher(msg.Conversation, "conversation", 10),
                Gesture: self.create_publisher(String, "gesture", 10),
                Emotion: self.create_publisher(msg.Emotion, "emotion", 10),
                Signal: self.create_publisher(msg.Signal, SHARED_TOPIC, 100),
                Sound: self.create_publisher(Vector3Stamped, "sound_direction", 10),
            }
            self._look_at = ActionClient(self, action.LookAt, "look_at")
            self._cast = self.create_publisher(msg.Cast, "simulator/cast", 1)
            self.receive(msg.Cue, "simulator/cue", Cue, self._direct, depth=100)
        self.when_time_jumps(self._rewind)
        self.create_timer(PERIOD, self._tick)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._servos.params = self.params.servos
        if self._world:
            self._world.params = self.params

    def check_health(self) -> None:
        if SIMULATED in os.environ:
            self._leave_if_a_real_head_came()
        if self._objects and self._objects.objects:  # for an evaluator that started late
            self._publish(self._objects)
        if self._cued_to_speak:  # or attention would take it to be stuck
            self._publish(Speech(True))

    def _leave_if_a_real_head_came(self) -> None:
        """Twice in a row, since a harmless node has no name for its first moment."""
        try:
            refuse_a_real_head(self, WAY_ROUND, since=time.monotonic() - DISCOVERY)
            self._suspicious = False
        except InputError:
            if self._suspicious:
                raise
            self._suspicious = True

    def _rewind(self) -> None:
        self._world = None

    def _direct(self, cue: Cue) -> None:
        now = self._advance()
        if self._world is None:
            raise InputError("the scenario has not begun")
        self._world.director.direct(cue, self._world.scenario_time(now))
        if cue.action in ("robot_speak", "reset"):
            self._cued_to_speak = cue.on and cue.action == "robot_speak"
            self._publish(Speech(self._cued_to_speak))

    def _command(self, topic: str, message: JointTrajectory) -> None:
        self._commanded = True
        self._servos.command(trajectory_from_message(message), self._advance(), topic)

    def _follow(self, message: JointState) -> None:
        self._servos.place(positions_from_message(message))

    def _tick(self) -> None:
        self._ticks += 1
        now, servos = self._advance(), self._servos
        if self.params.simulate_servos:
            state = joint_state_message(now, servos.positions, servos.velocities)
            self._joint_states.publish(state)
            if self._ticks % POSE_TICKS == 0:
                self.memory.keep("pose", {**servos.positions})
        if self._scenario:
            t = self._world.scenario_time(now) if self._world else 0.0
            base = self._scenario.base_pose(t, self._head.root_height)
            root = self.params.frame_prefix + self._head.robot.root
            if root != self._frame:
                self._tf.send(now, [(self._frame, root, base)])
        if self._world and self._ticks % CAST_TICKS == 0 and self._cast.get_subscription_count():
            actors = self._world.director.actors(self._world.scenario_time(now))
            self._cast.publish(to_message(Cast(now, self._frame, actors, self._speaking)))

    def _advance(self) -> float:
        now = self.now()
        if self._scenario and self._world is None and self._others_are_ready():
            self._world = World(
                self._head,
                self._scenario,
                self.params,
                start=now,
                frame=self._frame,
                loop=self.params.loop,
            )
            self._world.servos = self._servos
        if self._world:
            for output in self._world.advance(now):
                if not (self._cued_to_speak and isinstance(output, Speech)):
                    self._publish(output)
        else:
            self._servos.advance(now)
        return now

    def _others_are_ready(self) -> bool:
        """Or else the scenario's first cues would be lost while the other nodes start."""
        heard = all(publisher.get_subscription_count() for publisher in self._outputs.values())
        ready = heard and self._commanded and self._look_at.server_is_ready()
        return ready or self._ticks * PERIOD >= self.params.patience

    def _publish(self, output: Output) -> None:
        if isinstance(output, LookAt):
            goal = action.LookAt.Goal(duration=output.duration)
            goal.point.point = to_message(output.position, "geometry_msgs/Point")
            self._look_at.send_goal_async(goal)
            return
        if isinstance(output, People):
            self._outputs[People].publish(to_bytes(output))
            return
        if isinstance(output, Sound):
            message = Vector3Stamped(vector=to_message(output.direction, "geometry_msgs/Vector3"))
        elif isinstance(output, Gesture):
            message = String(data=output.data)
        else:
            message = to_message(output)
        if isinstance(output, Speech):
            self._speaking = output.speaking
        if isinstance(output, Objects):
            self._objects = output
        elif not isinstance(output, Emotion | Conversation | Gesture):
            message.header.stamp, message.header.frame_id = to_time(self.now()), self._frame
        self._outputs[type(output)].publish(message)
