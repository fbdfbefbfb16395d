"""Drives Dynamixel, Feetech and PWM servos, for a head that has no ros2_control."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from rclpy.clock import Clock, ClockType
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.config.params import Value
from icu_gaze.core.errors import InputError
from icu_gaze.hardware.driver import ServoDriverNodeParams, load_driver
from icu_gaze.hardware.parking import park_and_close
from icu_gaze.hardware.reports import ESTIMATED, report_servos
from icu_gaze.head.profile import load_head
from icu_gaze.ros.runtime.joints import joint_state_message, trajectory_from_message
from icu_gaze.ros.runtime.node import IcuNode


class ServoDriverNode(IcuNode[ServoDriverNodeParams]):
    """The `servo_driver` node. It keeps the machine's time, as servos neither pause nor rewind."""

    def __init__(self) -> None:
        super().__init__("servo_driver")
        if not self.params.servos:
            raise InputError("set 'servos' to the file that icu calibrate wrote")
        head = load_head(self.params.head)
        self._driver = load_driver(head, self.params)
        self._steps = 0
        self._out_of_reach: set[str] = set()
        self._joint_states = self.create_publisher(JointState, "joint_states", 10)
        for topic in head.controllers:
            # Only the newest matters, and a slow bus must not let them queue up.
            self.listen(JointTrajectory, topic, partial(self._command, topic), 1)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(1 / self.params.rate, self._tick, clock=steady)

    def params_changed(self, changes: Mapping[str, Value]) -> None:
        self._driver.configure(self.params)

    def check_health(self) -> None:
        self.health.values["steps per second"], self._steps = self._steps, 0
        report_servos(self._driver, self.health)
        if far := ", ".join(sorted(self._out_of_reach)):
            beyond = f"{far}: asked to go beyond the calibrated range"
            self.health.count("out of reach", beyond, "out_of_range")
        self._out_of_reach.clear()

    def close(self) -> None:
        park_and_close(self._driver, self.params)

    def _command(self, topic: str, message: JointTrajectory) -> None:
        trajectory, now = trajectory_from_message(message), time.monotonic()
        if trajectory.stamp:
            trajectory = replace(trajectory, stamp=trajectory.stamp - self.now() + now)
        self._driver.command(topic, trajectory, now)

    def _tick(self) -> None:
        stamp, driver = self.now(), self._driver
        driver.step(time.monotonic())
        self._steps += 1
        self._out_of_reach.update(driver.out_of_reach())
        for key, trouble in driver.troubles().items():
            self.health.report(key, trouble, error=True)
        for source, positions in (("", driver.measured()), (ESTIMATED, driver.estimated())):
            if positions:
                message = joint_state_message(stamp, positions)
                message.header.frame_id = source
                self._joint_states.publish(message)
