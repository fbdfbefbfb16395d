"""The end of a run on real servos."""

import logging
import time
from collections.abc import Callable

from icu_gaze.hardware.driver import Driver, ServoDriverNodeParams

SETTLING = 1.0  # seconds that parking may take beyond its plan
ARRIVING = 0.25  # seconds; a shaft lags its goal, and is still moving when it first comes near


def park(
    driver: Driver, shortest: float, rate: float, now: Callable[[], float], step: Callable[[], None]
) -> None:
    """It blocks until the head is parked. `step` waits for 1 / `rate`, and steps the driver."""
    known = driver.troubles()
    deadline = now() + driver.park(now(), shortest) + SETTLING
    steps_left = round(ARRIVING * rate)
    while steps_left and now() < deadline:
        step()
        steps_left -= driver.is_parked()
    for key, trouble in driver.troubles().items():
        if trouble and not known[key]:
            logging.warning("not parked: %s", trouble)


def park_and_close(driver: Driver, params: ServoDriverNodeParams) -> None:
    """The driver's times must be `time.monotonic`'s."""

    def step() -> None:
        time.sleep(1 / params.rate)
        driver.step(time.monotonic())

    park(driver, params.park_time, params.rate, time.monotonic, step)
    driver.close(release=params.limp_when_parked)
