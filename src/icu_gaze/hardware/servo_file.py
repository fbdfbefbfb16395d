"""The servo file: which servo moves each joint, and how."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import yaml

from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import (
    VERSION,
    Point,
    Row,
    between,
    checked,
    checked_file,
    read_yaml,
    row,
)
from icu_gaze.core.errors import InputError, located, shown, unknown
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.hardware.kinds import KINDS, PWM, Kind

BAUDS = (9600, 4_500_000)
ADDRESSES = (0x40, 0x7F)
SPEEDS = (0.05, 100.0)
GEARS = (0.01, 100.0)
FARTHEST_CAMERA = 10.0  # metres
I2C_PORT = re.compile(r"i2c-(\d+)$")
_SERIAL_KEYS = ("type", "port", "baud", "timeout")
_PWM_KEYS = ("type", "port", "address", "frequency")
_SERVO_KEYS = (
    "bus",
    "id",
    "centre",
    "centre_angle",
    "direction",
    "range",
    "speed",
    "gear",
    "park",
    "balanced",
)
_HEADER = """\
# Servos for icu_head. centre, range and park are in encoder steps, or microseconds of pulse.
# speed is the joint's, in rad/s. gear is how far the joint turns for one turn of the servo.
"""


@dataclass(frozen=True)
class Wiring:
    """How one bus is connected."""

    type: str
    port: str
    baud: Annotated[int, between(*BAUDS)] = 0
    timeout: Annotated[float, between(0.002, 5)] = 0.0
    """For these two, 0 stands for what is usual with this type."""
    address: Annotated[int, between(*ADDRESSES)] = 0x40
    frequency: Annotated[float, between(40, 333)] = 50.0

    def __post_init__(self) -> None:
        if self.type not in KINDS:
            raise InputError(f"type must be {' or '.join(KINDS)}, not {shown(self.type)}")
        object.__setattr__(self, "baud", self.baud or self.kind.baud)
        object.__setattr__(self, "timeout", self.timeout or self.kind.timeout)

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]

    @property
    def keys(self) -> tuple[str, ...]:
        """Those that its type has in a file."""
        return _PWM_KEYS if self.type == PWM else _SERIAL_KEYS

    @property
    def place(self) -> str:
        return f"{self.port} at {self.address:#x}" if self.type == PWM else self.port


@dataclass(frozen=True)
class Servo:
    """One joint's servo. Its range is in its own units, so no edit of other keys widens it."""

    bus: str
    id: Annotated[int, between(0, 255)]
    centre: float
    direction: Annotated[int, between(-1, 1)]
    range: Annotated[Row, row("from, to")]
    speed: Annotated[float, between(*SPEEDS)]
    gear: Annotated[float, between(*GEARS)] = 1.0
    centre_angle: Annotated[float, between(-100, 100)] = 0.0
    park: float | None = None
    """Where the joint rests without power, as on its stop."""
    balanced: bool = False
    """Without power, the joint stays wherever it is."""

    def angle(self, position: float, kind: Kind) -> float:
        return self.centre_angle + (position - self.centre) * self.direction * self.gear * kind.unit

    def position(self, angle: float, kind: Kind) -> float:
        return self.centre + (angle - self.centre_angle) * self.direction / (self.gear * kind.unit)


@dataclass(frozen=True)
class CameraPlace:
    """Where the camera's optical frame is in a link, as a URDF would say it."""

    link: str
    xyz: Point
    rpy: Annotated[Row, row("roll, pitch, yaw")]

    @classmethod
    def of(cls, link: str, pose: Pose) -> "CameraPlace":
        rpy = pose.orientation.rpy()
        return cls(link, *(tuple(round(v, 4) + 0.0 for v in each) for each in (pose.position, rpy)))

    @property
    def pose(self) -> Pose:
        return Pose(Vec3(*self.xyz), Quat.from_rpy(*self.rpy))


@dataclass(frozen=True)
class Calibration:
    """The contents of a servo file: the buses, and each joint's servo."""

    buses: Mapping[str, Wiring] = field(default_factory=dict)
    joints: Mapping[str, Servo] = field(default_factory=dict)
    camera: CameraPlace | None = None
    """What aiming by eye found. The nodes get it through the head that is written beside."""

    def reach(self, joint: str) -> tuple[float, float]:
        """The joint's angles at the ends of its servo's range."""
        servo = self.joints[joint]
        low, high = sorted(servo.angle(end, self.buses[servo.bus].kind) for end in servo.range)
        return low, high

    def text(self) -> str:
        data = {
            "version": VERSION,
            "buses": {name: _wiring_keys(wiring) for name, wiring in self.buses.items()},
            "joints": {name: _servo_keys(servo) for name, servo in self.joints.items()},
        }
        if self.camera:
            data["camera"] = {key: _plain(value) for key, value in asdict(self.camera).items()}
        return _HEADER + yaml.safe_dump(data, sort_keys=False, default_flow_style=None, width=100)


def load_calibration(name_or_path: str | Path) -> Calibration:
    path = find("servo file", name_or_path, "config/servos")
    with located(path):
        return parse_calibration(read_yaml(path))


def parse_calibration(data: Any) -> Calibration:
    file = checked_file(data, Calibration)
    for name, wiring in file.buses.items():
        for key in data["buses"][name].keys() - set(wiring.keys):
            raise unknown(f"buses.{name} key", key, wiring.keys)
        if wiring.type == PWM and not I2C_PORT.search(wiring.port):
            raise InputError(f"buses.{name}.port must be like /dev/i2c-1, not '{wiring.port}'")
    joints = {name: _fitted(s, file.buses, f"joints.{name}") for name, s in file.joints.items()}
    _refuse_twins({name: wiring.place for name, wiring in file.buses.items()})
    _refuse_twins({name: f"id {s.id} on bus '{s.bus}'" for name, s in joints.items()})
    if file.camera and math.hypot(*file.camera.xyz) > FARTHEST_CAMERA:
        raise InputError(
            f"camera.xyz is in metres, and must lie within {FARTHEST_CAMERA:g} of the link"
        )
    return replace(file, joints=joints)


def _fitted(servo: Servo, buses: Mapping[str, Wiring], place: str) -> Servo:
    """Checked against its bus, and with its range in order."""
    if not buses:
        raise InputError("buses is missing")
    if servo.bus not in buses:
        raise InputError(f"{place}.bus must be {' or '.join(buses)}, not {shown(servo.bus)}")
    kind, (low, high) = buses[servo.bus].kind, sorted(servo.range)
    if not kind.ends[0] <= low < high <= kind.ends[1]:
        ends = "{} to {}".format(*kind.ends)
        raise InputError(f"{place}.range must be a stretch within {ends}, not {low:g} to {high:g}")
    if not servo.direction:
        raise InputError(f"{place}.direction must be 1 or -1, not 0")
    for key, limits in (("id", kind.ids), ("centre", (low, high)), ("park", (low, high))):
        if (value := getattr(servo, key)) is not None:
            checked(value, Annotated[float, between(*limits)], f"{place}.{key}")
    return replace(servo, range=(low, high))


def _refuse_twins(places: Mapping[str, str]) -> None:
    first: dict[str, str] = {}
    for name, place in places.items():
        if first.setdefault(place, name) != name:
            raise InputError(f"'{first[place]}' and '{name}' are both {place}")


def _wiring_keys(wiring: Wiring) -> dict[str, object]:
    return {key: _plain(getattr(wiring, key)) for key in wiring.keys}


def _servo_keys(servo: Servo) -> dict[str, object]:
    usual = {"gear": 1.0, "centre_angle": 0.0, "park": None, "balanced": False}
    given = {key: getattr(servo, key) for key in _SERVO_KEYS}
    return {key: _plain(value) for key, value in given.items() if value != usual.get(key)}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
