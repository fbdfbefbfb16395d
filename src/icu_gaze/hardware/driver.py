"""Follows trajectories with real servos. It reads no clock: each call is told the time."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.errors import InputError, located, unknown
from icu_gaze.core.geometry import clamp
from icu_gaze.core.problems import Problem
from icu_gaze.hardware.axis import NOTICEABLE, Axis, SafetyParams
from icu_gaze.hardware.buses.bus import Bus
from icu_gaze.hardware.buses.opening import make_bus
from icu_gaze.hardware.servo_chain import ServoChain
from icu_gaze.hardware.servo_file import Calibration, Wiring, load_calibration
from icu_gaze.head.controller import Controller, check
from icu_gaze.head.model import Head
from icu_gaze.head.trajectory import Point, Trajectory

LONGEST_STEP = 0.05  # seconds; after a stall of ours, the servos do not leap to catch up
ABSURD = 1e6  # a larger position, velocity or acceleration could overflow the curves
RUNAWAY_SPEED = 2.0  # times a joint's limit


class Driver:
    """Drives all the head's servos along the trajectories that it is given."""

    def __init__(
        self, head: Head, calibration: Calibration, make: Callable[[Wiring], Bus] = make_bus
    ) -> None:
        _check_joints(head, calibration)
        self._head = head
        self.axes: dict[str, Axis] = {}
        self._chains: dict[str, ServoChain] = {}
        for name, wiring in calibration.buses.items():
            if servos := {j: s for j, s in calibration.joints.items() if s.bus == name}:
                bus = make(wiring)
                axes = {j: Axis(head.joints[j], s, wiring, bus) for j, s in servos.items()}
                self.axes.update(axes)
                self._chains[name] = ServoChain(bus, list(axes.values()))
        parked = head.rest | {name: axis.park for name, axis in self.axes.items()}
        for name, axis in self.axes.items():
            axis.can_fall = head.bears_weight(name, parked) and not axis.servo.balanced
        self._controllers: dict[str, Controller] = {}
        self._set_points = dict(head.rest)
        self._time: float | None = None
        self._parking = False

    def configure(self, params: SafetyParams) -> None:
        for axis in self.axes.values():
            axis.params = params

    def command(self, topic: str, trajectory: Trajectory, t: float) -> None:
        """Take a trajectory, or raise `InputError` and keep to the last one."""
        check(trajectory, self._head.controllers[topic], t)
        for value in chain.from_iterable(chain(*point[1:]) for point in trajectory.points):
            if abs(value) > ABSURD:
                raise InputError(f"{value:g} is no position, velocity or acceleration of a joint")
        if not self._parking:
            self._follow(topic, trajectory, t)

    def step(self, t: float) -> None:
        dt = 0.0 if self._time is None else clamp(t - self._time, 0.0, LONGEST_STEP)
        self._time = t
        for controller in self._controllers.values():
            positions = controller.set_point(t).positions
            self._set_points.update(zip(controller.joints, positions, strict=True))
        for servos in self._chains.values():
            servos.step(self._set_points, t, dt)

    def measured(self) -> dict[str, float]:
        return {
            name: axis.angle(axis.measured)
            for name, axis in self.axes.items()
            if axis.bus.measures and axis.measured is not None
        }

    def estimated(self) -> dict[str, float]:
        """PWM servos, and any part of the face that has no servo: gaze goes on without it."""
        positions = {}
        for name, joint in self._head.joints.items():
            axis = self.axes.get(name)
            if axis is None or axis.measured is None:
                if joint.part == "face":
                    positions[name] = clamp(self._set_points[name], joint.lower, joint.upper)
            elif not axis.bus.measures:
                positions[name] = axis.angle(axis.measured if axis.goal is None else axis.goal)
        return positions

    def troubles(self) -> dict[str, Problem]:
        """For each bus and joint, what keeps it from moving, or nothing."""
        buses = {f"bus {name}": servos.trouble for name, servos in self._chains.items()}
        return buses | {f"joint {name}": axis.trouble for name, axis in self.axes.items()}

    def out_of_reach(self) -> list[str]:
        """The joints that are being asked to go where their servos may not."""
        return [
            name
            for name, axis in self.axes.items()
            if axis.commanded and axis.shortfall(self._set_points[name]) > NOTICEABLE
        ]

    def park(self, t: float, shortest: float) -> float:
        """Set off for the parking pose, deaf to commands. Returns how long that will take."""
        self._parking, here = True, self._goals()
        there = here | {n: axis.park for n, axis in self.axes.items() if axis.goal is not None}
        # A cubic from rest to rest peaks at 1.5 times its mean speed.
        times = (1.5 * abs(there[n] - here[n]) / axis.speed for n, axis in self.axes.items())
        duration = max([shortest, *times])
        self._controllers.clear()
        for topic, joints in self._head.controllers.items():
            end = Point(duration, tuple(there[name] for name in joints), (0.0,) * len(joints))
            self._follow(topic, Trajectory(joints, (end,)), t)
        return duration

    def is_parked(self) -> bool:
        return all(axis.is_parked() for axis in self.axes.values() if axis.goal is not None)

    def close(self, *, release: bool) -> None:
        """With `release`, the servos that hold nothing up are turned off."""
        for servos in self._chains.values():
            if release and (powered := servos.release()):
                logging.warning(
                    "%s: left powered, or the head could drop. In the servo file, give the "
                    "`park` at which it rests on its stop, or `balanced: true` if it stays put",
                    ", ".join(powered),
                )
            servos.close()

    def _follow(self, topic: str, trajectory: Trajectory, t: float) -> None:
        joints, goals = self._head.controllers[topic], self._goals()
        axes = [self.axes[name] for name in joints if name in self.axes]
        fresh = any(axis.goal is not None and not axis.commanded for axis in axes)
        if fresh or topic not in self._controllers or self._has_run_off(topic, t):
            self._controllers[topic] = Controller(joints, [goals[name] for name in joints])
        self._controllers[topic].command(trajectory, t)
        for axis in axes:
            axis.commanded = axis.goal is not None

    def _has_run_off(self, topic: str, t: float) -> bool:
        """A new trajectory continues from the set point, which a wild one may have carried away."""
        controller = self._controllers[topic]
        point, joints = controller.set_point(t), [self._head.joints[n] for n in controller.joints]
        places = zip(joints, point.positions, strict=True)
        speeds = zip(joints, point.velocities, strict=False)  # a point need have none
        return not (
            all(j.lower - NOTICEABLE <= at <= j.upper + NOTICEABLE for j, at in places)
            and all(abs(velocity) <= RUNAWAY_SPEED * j.velocity for j, velocity in speeds)
        )

    def _goals(self) -> dict[str, float]:
        goals = {n: axis.angle(axis.goal) for n, axis in self.axes.items() if axis.goal is not None}
        return self._head.rest | self.estimated() | self.measured() | goals


def uncalibrated(head: Head, calibration: Calibration) -> list[str]:
    """The joints that gaze needs, and that have no servo."""
    needed = [name for name, joint in head.joints.items() if joint.part != "face"]
    return [name for name in needed if name not in calibration.joints]


def _check_joints(head: Head, calibration: Calibration) -> None:
    for name in calibration.joints:
        if name not in head.joints:
            error = unknown("joint", name, head.joints)
            raise InputError(f"{error}. Is head:= the head that these servos move?")
    if missing := uncalibrated(head, calibration):
        raise InputError(
            f"no servo moves {', '.join(missing)}: finish icu calibrate, "
            "or give the head:= that these servos move"
        )


@dataclass(frozen=True)
class ServoDriverNodeParams(SafetyParams, RobotParams):
    """All parameters of the `servo_driver` node."""

    servos: str = text("", "The file that icu calibrate wrote.", read_only=True)
    rate: int = integer(100, 20, 250, "Goals and joint states in a second.", read_only=True)
    park_time: float = number(1, 0.1, 4, "s", "How long parking takes, if the speeds allow.")
    limp_when_parked: bool = switch(
        True, "After parking, turn off each servo that bears no weight."
    )


def load_driver(head: Head, params: ServoDriverNodeParams) -> Driver:
    calibration = load_calibration(params.servos)
    with located(params.servos):
        driver = Driver(head, calibration)
    driver.configure(params)
    return driver
