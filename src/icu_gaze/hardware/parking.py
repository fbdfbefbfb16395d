"""The end of a run on real servos."""

import logging
import time

from icu_gaze.hardware.driver import Driver, ServoDriverNodeParams

SETTLING = 1.0  # seconds that parking may take beyond its plan
ARRIVING = 0.25  # seconds; a shaft lags its goal, and is still moving when it first comes near


def park_and_close(driver: Driver, params: ServoDriverNodeParams) -> None:
    """It blocks until the head is parked. The driver's times must be `time.monotonic`'s."""
    now, known = time.monotonic, driver.troubles()
    deadline = now() + driver.park(now(), params.park_time) + SETTLING
    steps_left = round(ARRIVING * params.rate)
    while steps_left and now() < deadline:
        time.sleep(1 / params.rate)
        driver.step(now())
        steps_left -= driver.is_parked()
    for key, trouble in driver.troubles().items():
        if trouble and not known[key]:
            logging.warning("not parked: %s", trouble)
    driver.close(release=params.limp_when_parked)
