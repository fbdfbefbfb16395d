"""Trajectories and joint states, to and from messages."""

import math
import struct
from array import array
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.core.errors import InputError
from icu_gaze.core.stamps import MAX_SKEW
from icu_gaze.head.trajectory import Point, Trajectory
from icu_gaze.messages import cdr
from icu_gaze.messages.codec import seconds
from icu_gaze.ros.runtime.messages import to_time
from icu_gaze.ros.runtime.node import ANY_PUBLISHER, IcuNode

# joint_state_publisher, left running beside a real robot, reports every joint at exactly 0.
NEAR_ZERO = 0.005  # rad; a joint that was further off has not come to rest at 0 in one reading
ZERO_TIME = 0.15  # s after a true reading, for which such a 0 is ignored
CONFLICT_MEMORY = 2.0  # s for which a second publisher is reported after its last zero


def trajectory_from_message(message: JointTrajectory) -> Trajectory:
    points = (
        Point(
            seconds(point.time_from_start),
            *map(tuple, (point.positions, point.velocities, point.accelerations, point.effort)),
        )
        for point in message.points
    )
    return Trajectory(tuple(message.joint_names), tuple(points), seconds(message.header.stamp))


def trajectory_bytes(trajectory: Trajectory) -> bytes:
    """The message, already serialised, at a tenth of the cost."""
    cdr.write_time(out := bytearray(), trajectory.stamp)
    out += _frame_and_names(trajectory.joints)
    cdr.write_count(out, len(trajectory.points))
    before = -(2**63)
    for time, *columns in trajectory.points:
        for values in columns:
            cdr.write_count(out, len(values))
            cdr.write_numbers(out, values)
        # Rounding must never make two times equal, which a controller would refuse.
        before = max(round(time * 1e9), before + 1)
        out += struct.pack("<iI", *divmod(before, 10**9))
    return cdr.START + out


@cache
def _frame_and_names(joints: tuple[str, ...]) -> bytes:
    cdr.write_text(out := bytearray(), "")
    cdr.write_count(out, len(joints))
    for name in joints:
        cdr.write_text(out, name)
    return bytes(out)


def joint_state_message(
    stamp: float, positions: Mapping[str, float], velocities: Mapping[str, float] | None = None
) -> JointState:
    message = JointState(name=list(positions), position=array("d", positions.values()))
    message.header.stamp = to_time(stamp)
    if velocities:
        message.velocity = array("d", (velocities[name] for name in positions))
    return message


def positions_from_message(message: JointState) -> dict[str, float]:
    """The joints that have a position. ros2_control reports NaN for those that have none yet."""
    if message.position and len(message.position) != len(message.name):
        raise InputError(f"{len(message.position)} positions for {len(message.name)} joints")
    pairs = zip(message.name, message.position, strict=False)
    return {name: position for name, position in pairs if math.isfinite(position)}


def stamp_of(message: JointState, now: float) -> float:
    """When the joints were measured: now, if the stamp is missing or from a clock that is off."""
    stamp = seconds(message.header.stamp)
    return stamp if stamp and abs(stamp - now) <= MAX_SKEW else now


class Reading(NamedTuple):
    position: float
    stamp: float
    """As it came, which may be 0 or from another clock."""
    heard: float


class JointStates:
    """The latest position of each joint, from however many publishers of `joint_states`."""

    def __init__(self, node: IcuNode[Any]) -> None:
        self._node = node
        self._latest: dict[str, Reading] = {}
        self.gaze_joints: set[str] = set()
        """Those whose zeros are doubted. A jaw or a lid does snap shut to exactly 0."""
        self._zeroed: set[str] = set()
        self._conflict_at = -math.inf
        # Deep, so that an arm that reports at 1 kHz cannot push out the head's messages.
        deep = QoSProfile(depth=100, reliability=ANY_PUBLISHER.reliability)
        node.poll(JointState, "joint_states", self._merge, deep)
        node.when_time_jumps(self._latest.clear)

    def heard_since(self, time: float) -> dict[str, float]:
        return {name: each.position for name, each in self._latest.items() if each.heard >= time}

    def __getitem__(self, name: str) -> Reading:
        return self._latest[name]

    def has_second_publisher(self, now: float) -> bool:
        """Whether zeros have lately come between a joint's true readings."""
        return 0 <= now - self._conflict_at < CONFLICT_MEMORY

    def _merge(self, message: JointState) -> None:
        now, stamp = self._node.now(), seconds(message.header.stamp)
        for name, position in positions_from_message(message).items():
            last = self._latest.get(name) if name in self.gaze_joints else None
            if last and abs(last.position) > NEAR_ZERO and now - last.heard < ZERO_TIME:
                if position == 0:
                    self._zeroed.add(name)
                    continue
                if name in self._zeroed and position * last.position > 0:
                    self._conflict_at = now
            self._zeroed.discard(name)
            self._latest[name] = Reading(position, stamp, now)
