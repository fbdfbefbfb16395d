"""The servo file: which servo moves each joint, and how."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import yaml

from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import Section, read_yaml
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.geometry import Pose, Quat, Vec3, wrap_angle
from icu_gaze.hardware.kinds import KINDS, PWM, Kind

VERSION = 1
BAUDS = (9600, 4_500_000)
ADDRESSES = (0x40, 0x7F)
SPEEDS = (0.05, 100.0)
GEARS = (0.01, 100.0)
FARTHEST_CAMERA = 10.0  # metres
I2C_PORT = re.compile(r"i2c-(\d+)$")
_SERIAL_KEYS = ("type", "port", "baud", "timeout")
_PWM_KEYS = ("type", "port", "address", "frequency")
_SERVO_KEYS = ("bus", "id", "centre", "centre_angle", "direction", "range", "speed", "gear", "park")
_HEADER = """\
# Servos for icu_head. centre, range and park are in encoder steps, or microseconds of pulse.
# speed is the joint's, in rad/s. gear is how far the joint turns for one turn of the servo.
"""


@dataclass(frozen=True)
class Wiring:
    """How one bus is connected."""

    type: str
    port: str
    baud: int = 0
    timeout: float = 0.0
    """For these two, 0 stands for what is usual with this type."""
    address: int = 0x40
    frequency: float = 50.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "baud", self.baud or self.kind.baud)
        object.__setattr__(self, "timeout", self.timeout or self.kind.timeout)

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]

    @property
    def place(self) -> str:
        return f"{self.port} at {self.address:#x}" if self.type == PWM else self.port


@dataclass(frozen=True)
class Servo:
    """One joint's servo. Its range is in its own units, so no edit of other keys widens it."""

    bus: str
    id: int
    centre: float
    direction: int
    range: tuple[float, float]
    speed: float
    gear: float = 1.0
    centre_angle: float = 0.0
    park: float | None = None

    def angle(self, position: float, kind: Kind) -> float:
        return self.centre_angle + (position - self.centre) * self.direction * self.gear * kind.unit

    def position(self, angle: float, kind: Kind) -> float:
        return self.centre + (angle - self.centre_angle) * self.direction / (self.gear * kind.unit)


@dataclass(frozen=True)
class CameraPlace:
    """Where the camera's optical frame is in a link, as a URDF would say it."""

    link: str
    xyz: tuple[float, ...]
    rpy: tuple[float, ...]

    @classmethod
    def of(cls, link: str, pose: Pose) -> "CameraPlace":
        m = pose.orientation.matrix()
        level = math.hypot(m[0, 0], m[1, 0])
        pitch, yaw = math.atan2(-m[2, 0], level), math.atan2(m[1, 0], m[0, 0])
        # From what is left, which also holds where the pitch is a right angle.
        rest = Quat.from_rpy(0, pitch, yaw).inverse() @ pose.orientation
        rpy = wrap_angle(2 * math.atan2(rest.x, rest.w)), pitch, yaw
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
    # Before the keys are checked, since a later format would have other ones.
    if isinstance(data, dict) and data.get("version", VERSION) != VERSION:
        raise InputError(f"version must be the number {VERSION}, not {data['version']!r}")
    top = Section(data, ("version", "buses", "joints", "camera"))
    buses = {name: _wiring(given, f"buses.{name}") for name, given in _members(top, data, "buses")}
    joints = {
        name: _servo(Section(given, _SERVO_KEYS, f"joints.{name}"), buses)
        for name, given in _members(top, data, "joints")
    }
    _refuse_twins({name: wiring.place for name, wiring in buses.items()})
    _refuse_twins({name: f"id {s.id} on bus '{s.bus}'" for name, s in joints.items()})
    return Calibration(buses, joints, _camera(top) if "camera" in top else None)


def _camera(top: Section) -> CameraPlace:
    given = top.section("camera", ("link", "xyz", "rpy"))
    xyz, rpy = given.row("xyz", "x, y, z"), given.row("rpy", "roll, pitch, yaw")
    if math.hypot(*xyz) > FARTHEST_CAMERA:
        raise given.error(
            "xyz", f"is in metres, and must lie within {FARTHEST_CAMERA:g} of the link"
        )
    return CameraPlace(given.text("link"), xyz, rpy)


def _members(top: Section, data: dict[str, Any], key: str) -> list[tuple[str, Any]]:
    members = data.get(key) or {}
    if not isinstance(members, dict):
        raise top.error(key, f"must hold 'name: ...' pairs, not {members!r}")
    return list(members.items())


def _wiring(data: Any, place: str) -> Wiring:
    kind = Section(data, _SERIAL_KEYS + _PWM_KEYS, place).text("type", choices=KINDS)
    given = Section(data, _PWM_KEYS if kind == PWM else _SERIAL_KEYS, place)
    port = given.text("port")
    if kind == PWM and not I2C_PORT.search(port):
        raise given.error("port", f"must be like /dev/i2c-1, not '{port}'")
    return Wiring(
        kind,
        port,
        _whole(given, "baud", KINDS[kind].baud, BAUDS),
        given.number("timeout", KINDS[kind].timeout, 0.002, 5),
        _whole(given, "address", Wiring.address, ADDRESSES),
        given.number("frequency", Wiring.frequency, 40, 333),
    )


def _servo(given: Section, buses: Mapping[str, Wiring]) -> Servo:
    if not buses:
        raise InputError("buses is missing")
    bus = given.text("bus", choices=buses)
    kind = buses[bus].kind
    low, high = sorted(given.row("range", "from, to"))
    if not kind.ends[0] <= low < high <= kind.ends[1]:
        ends = "{} to {}".format(*kind.ends)
        raise given.error("range", f"must be a stretch within {ends}, not {low:g} to {high:g}")
    direction = given.number("direction")
    if abs(direction) != 1:
        raise given.error("direction", f"must be 1 or -1, not {direction:g}")
    return Servo(
        bus,
        _whole(given, "id", None, kind.ids),
        given.number("centre", None, low, high),
        int(direction),
        (low, high),
        given.number("speed", None, *SPEEDS),
        given.number("gear", 1.0, *GEARS),
        given.number("centre_angle", 0.0, -100, 100),
        given.number("park", None, low, high) if "park" in given else None,
    )


def _whole(given: Section, key: str, default: int | None, ends: tuple[int, int]) -> int:
    value = given.number(key, default, *ends)
    if value != int(value):
        raise given.error(key, f"must be a whole number, not {value:g}")
    return int(value)


def _refuse_twins(places: Mapping[str, str]) -> None:
    first: dict[str, str] = {}
    for name, place in places.items():
        if first.setdefault(place, name) != name:
            raise InputError(f"'{first[place]}' and '{name}' are both {place}")


def _wiring_keys(wiring: Wiring) -> dict[str, object]:
    keys = _PWM_KEYS if wiring.type == PWM else _SERIAL_KEYS
    return {key: _plain(getattr(wiring, key)) for key in keys}


def _servo_keys(servo: Servo) -> dict[str, object]:
    usual = {"gear": 1.0, "centre_angle": 0.0, "park": None}
    given = {key: getattr(servo, key) for key in _SERVO_KEYS}
    return {key: _plain(value) for key, value in given.items() if value != usual.get(key)}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
