"""What the servo driver says about itself, in a node and in a run without ROS."""

import math

from icu_gaze.core.health import Health
from icu_gaze.hardware.driver import Driver

ESTIMATED = "estimated"  # also the frame_id of joint states that nothing has measured
SLOW_ADAPTER = 0.004  # seconds for each answer


def report_servos(driver: Driver, health: Health) -> None:
    values, axes = health.values, driver.axes
    values[ESTIMATED] = ", ".join(driver.estimated())
    for name, axis in axes.items():
        if axis.status.temperature is not None:
            values[f"{name} (°C)"] = axis.status.temperature
        if math.isfinite(own := axis.status.acceleration * axis.servo.gear):
            values[f"{name} (rad/s² at most)"] = round(own, 1)
    slow = {a.servo.bus for a in axes.values() if a.status.latency > SLOW_ADAPTER}
    cure = "its adapter holds back each answer: set its latency_timer to 1 (see docs/servos.md)"
    health.report("latency", slow and f"bus {', '.join(sorted(slow))}: {cure}")
    odd = ", ".join(name for name, axis in axes.items() if axis.status.bad_voltage)
    health.report("voltage", odd and f"{odd}: the supply's voltage is out of range", "bad_voltage")
