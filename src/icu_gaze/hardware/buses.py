"""The bus for each kind of wiring."""

from icu_gaze.hardware.bus import Bus
from icu_gaze.hardware.calibration import Wiring
from icu_gaze.hardware.kinds import PWM
from icu_gaze.hardware.pwm_bus import PwmBus
from icu_gaze.hardware.serial_bus import SerialBus


def make_bus(wiring: Wiring) -> Bus:
    """Not yet open. Raises `InputError` if its library is missing."""
    return PwmBus(wiring) if wiring.type == PWM else SerialBus(wiring)
