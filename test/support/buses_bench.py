"""A driver on a bench, in a time of its own; and an ideal bus, for tests that take many steps."""

import time
from dataclasses import dataclass
from functools import cache

from icu_gaze.hardware.buses.bus import ServoError, ServoStatus
from icu_gaze.hardware.buses.opening import make_bus
from icu_gaze.hardware.driver import Driver
from icu_gaze.hardware.servo_file import Calibration, Servo
from icu_gaze.head.profile import load_head
from icu_gaze.head.trajectory import Point, Trajectory

DT = 0.01
NECK = ("neck_pan", "neck_tilt")
head_named = cache(load_head)


def pan_tilt(wiring, ids=(1, 2)):
    """Two servos in the middle of their travel: 0.8 rad to each side, at 2 rad/s."""
    kind = wiring.kind
    centre, reach = round(sum(kind.ends) / 2), round(0.8 / kind.unit)
    span = centre - reach, centre + reach
    servos = Servo("bus", ids[0], centre, 1, span, 2.0), Servo("bus", ids[1], centre, -1, span, 2.0)
    return Calibration({"bus": wiring}, dict(zip(NECK, servos, strict=True)))


class Bench:
    def __init__(self, calibration, advance=lambda dt: None, make=make_bus, head="bit_pan_tilt"):
        self.head = head_named(head)
        self.driver = Driver(self.head, calibration, make)
        self.t, self._advance = 0.0, advance

    def step(self, dt=DT):
        self.t += dt
        self._advance(dt)
        self.driver.step(self.t)

    def run(self, seconds):
        for _ in range(round(seconds / DT)):
            self.step()

    def until(self, condition, seconds=60):
        for _ in range(round(seconds / DT)):
            if condition():
                return
            self.step()
        raise AssertionError(f"it never happened: {self.trouble}, {self.positions}")

    def wait(self, condition):
        """Like `until`, for a board that keeps the real time."""
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"it never happened: {self.trouble}"
            self.step()
            time.sleep(0.001)

    def send(self, *positions):
        """A leap, which only the driver's own limits make gentle."""
        trajectory = Trajectory(tuple(self.head.joints), (Point(0.0, positions),))
        self.driver.command("joint_trajectory", trajectory, self.t)

    def reach(self, *positions, within=0.02):
        def there():
            self.send(*positions)
            goals = zip(self.head.joints, positions, strict=True)
            return all(abs(self.positions.get(name, 9) - goal) < within for name, goal in goals)

        self.until(there)

    @property
    def positions(self):
        return self.driver.measured() | self.driver.estimated()

    @property
    def trouble(self):
        return "; ".join(each.words for each in self.driver.troubles().values() if each)


@dataclass
class IdealServo:
    position: float
    goal: float | None = None
    answers: bool = True
    blocked: bool = False
    temperature: float = 30
    limits: tuple = (0, 4095)


class IdealBus:
    measures, step = True, 1.0

    def __init__(self, positions):
        self.servos = {id_: IdealServo(at) for id_, at in positions.items()}

    def advance(self, dt):
        for servo in self.servos.values():
            if servo.goal is not None and not servo.blocked:
                servo.position += (servo.goal - servo.position) * min(1, dt / 0.03)

    def open(self):
        pass

    close = open

    def identify(self, servo):
        return self._heard(servo).limits

    def positions(self, servos):
        return {n: round(self.servos[n].position) for n in servos if self.servos[n].answers}

    def status(self, servo):
        return ServoStatus(self._heard(servo).goal is not None, self.servos[servo].temperature)

    def hold(self, servo, position):
        self.move({servo: position})

    def move(self, goals):
        for n, goal in goals.items():
            if self.servos[n].answers:
                self.servos[n].goal = round(goal)

    def release(self, servo):
        if self.servos[servo].answers:
            self.servos[servo].goal = None

    def _heard(self, servo):
        if not self.servos[servo].answers:
            raise ServoError("does not answer")
        return self.servos[servo]
