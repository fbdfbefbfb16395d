"""The bus for each kind of wiring."""

from icu_gaze.hardware.buses.bus import Bus
from icu_gaze.hardware.buses.firmata import FirmataBus
from icu_gaze.hardware.buses.maestro import MaestroBus
from icu_gaze.hardware.buses.serial_bus import SerialBus
from icu_gaze.hardware.kinds import FIRMATA, MAESTRO, PWM
from icu_gaze.hardware.servo_file import Wiring


def make_bus(wiring: Wiring) -> Bus:
    """Not yet open. Raises `InputError` if its library is missing."""
    if wiring.type == PWM:
        from icu_gaze.hardware.buses.pca9685 import PwmBus  # it loads only on POSIX systems

        return PwmBus(wiring)
    if wiring.type == FIRMATA:
        return FirmataBus(wiring)
    return MaestroBus(wiring) if wiring.type == MAESTRO else SerialBus(wiring)
