"""The kinds of bus that we drive, and how their servos count."""

import math
from dataclasses import dataclass

PWM, FIRMATA, MAESTRO = "pca9685", "firmata", "maestro"


@dataclass(frozen=True)
class Kind:
    """One kind of servo, with its units and limits."""

    ends: tuple[int, int]
    """The lowest and highest position, in encoder steps or microseconds of pulse."""
    unit: float
    """How far the shaft turns for one of these, in radians."""
    ids: tuple[int, int]
    speed: float
    """In rad/s: what most servos of the kind reach, offered when calibrating."""
    baud: int = 1_000_000
    timeout: float = 0.05
    """These two hold unless the servo file says otherwise."""
    origin: int = 0
    """The position from which its bus counts steps."""


KINDS = {
    "dynamixel_x": Kind((0, 4095), math.tau / 4096, (0, 252), 5.0),
    "dynamixel_mx": Kind((0, 4095), math.tau / 4096, (0, 253), 5.0),
    "dynamixel_ax": Kind((0, 1023), math.radians(300) / 1024, (0, 253), 5.0),
    "feetech_sts": Kind((0, 4095), math.tau / 4096, (0, 253), 4.5),
    "feetech_scs": Kind((0, 1023), math.radians(300) / 1024, (0, 253), 8.0),
    PWM: Kind((500, 2500), math.pi / 2000, (0, 15), 7.0),
    # Arduino's Servo library turns 0 to 180 degrees into these pulses.
    FIRMATA: Kind((544, 2400), math.pi / 2000, (0, 127), 7.0, baud=57600, timeout=2.0, origin=544),
    MAESTRO: Kind((500, 2500), math.pi / 2000, (0, 23), 7.0, baud=115200, timeout=0.5),
}
