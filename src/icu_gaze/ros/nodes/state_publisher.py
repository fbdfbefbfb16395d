"""Publishes the head's frames and its URDF, where there is no `robot_state_publisher` to do it."""

from collections.abc import Mapping

from sensor_msgs.msg import JointState
from std_msgs.msg import String

from icu_gaze.config.params import RobotParams
from icu_gaze.head.urdf import Joint, Robot
from icu_gaze.messages.tf import Link
from icu_gaze.ros.runtime.head_source import HeadSource
from icu_gaze.ros.runtime.joints import positions_from_message, stamp_of
from icu_gaze.ros.runtime.node import ANY_PUBLISHER, LATCHED, IcuNode
from icu_gaze.ros.runtime.tf import TfBroadcaster


class StatePublisherNode(IcuNode[RobotParams]):
    """The `state_publisher` node."""

    def __init__(self) -> None:
        super().__init__("state_publisher")
        self._source = HeadSource(self, self.params.head)
        self._robot: Robot | None = None
        self._tf, self._static_tf = TfBroadcaster(self), TfBroadcaster(self, static=True)
        if self._source.head and not self._source.topic:
            self._description = self.create_publisher(String, "robot_description", LATCHED)
            self._description.publish(String(data=self._source.head.robot.xml))
        self._unheard: list[Joint] = []
        self._adopt_robot()
        self.listen(JointState, "joint_states", self._publish, ANY_PUBLISHER)

    def check_health(self) -> None:
        self._adopt_robot()

    def _adopt_robot(self) -> None:
        head = self._source.head
        if head and head.robot is not self._robot:
            self._robot = robot = head.robot
            fixed = [joint for joint in robot.joints.values() if joint.kind == "fixed"]
            self._static_tf.send(self.now(), [self._link(robot, joint, {}) for joint in fixed])
            self._unheard = [
                joint
                for joint in robot.chain(head.mount_link)
                if joint.moves and joint.name not in head.joints
            ]

    def _publish(self, message: JointState) -> None:
        """Each message moves just its own joints, at its own stamp. Listeners merge them."""
        self._adopt_robot()
        robot, positions = self._robot, positions_from_message(message)
        if robot is None:
            return
        moved = [
            joint
            for joint in robot.joints.values()
            if joint.moves and robot.source(joint.name).joint in positions
        ]
        # A torso that nobody reports stands at 0, or the head would have no place in the tree.
        self._unheard = [joint for joint in self._unheard if joint not in moved]
        if moved:
            links = [self._link(robot, joint, positions) for joint in moved + self._unheard]
            self._tf.send(stamp_of(message, self.now()), links)

    def _link(self, robot: Robot, joint: Joint, positions: Mapping[str, float]) -> Link:
        prefix, pose = self.params.frame_prefix, joint.pose(robot.position(joint.name, positions))
        return prefix + joint.parent, prefix + joint.child, pose
