"""A robot's links and joints, read from a URDF or a xacro."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from icu_gaze.core.errors import InputError, located, unknown
from icu_gaze.core.geometry import X_AXIS, Pose, Quat, Vec3
from icu_gaze.core.system.limits import LARGEST_URDF, read_file
from icu_gaze.head.lenient_xml import parse_xml
from icu_gaze.head.xacro_files import expand

KINDS = ("revolute", "continuous", "prismatic", "fixed", "floating", "planar")
ZERO = Vec3()


@dataclass(frozen=True, slots=True)
class Mimic:
    """The joint that another follows, and the multiplier and offset with which it does."""

    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True, slots=True)
class Joint:
    """A joint as the URDF gives it, mistakes included. A limit that it leaves out is 0."""

    name: str
    kind: str
    parent: str
    child: str
    origin: Pose = Pose()
    axis: Vec3 = X_AXIS
    lower: float = 0.0
    upper: float = 0.0
    velocity: float = 0.0
    mimic: Mimic | None = None
    acceleration: float = 0.0
    """The lesser of its acceleration and deceleration."""
    soft_lower: float = -math.inf
    soft_upper: float = math.inf

    @property
    def turns(self) -> bool:
        return self.kind in ("revolute", "continuous")

    @property
    def moves(self) -> bool:
        return self.turns or self.kind == "prismatic"

    def pose(self, position: float) -> Pose:
        """The child link in the parent link."""
        place, turn = self.origin
        if position and self.turns and self.axis != ZERO:
            return Pose(place, turn @ Quat.about(self.axis, position))
        if position and self.moves:
            return Pose(self.origin.apply(self.axis * position), turn)
        return self.origin


class Robot:
    """The kinematic tree of a URDF."""

    def __init__(self, xml: str) -> None:
        self.xml = xml
        robot = parse_xml(xml)
        if robot.tag != "robot":
            raise InputError(f"not a URDF: its top element is <{robot.tag}>, not <robot>")
        self.links = tuple(_attribute(link, "name") for link in robot.findall("link"))
        self.joints: dict[str, Joint] = {}
        self.faults: dict[str, str] = {}
        """Why a joint cannot be part of a head. ROS reads such a URDF, so the rest may be used."""
        self._above: dict[str, Joint] = {}
        for element in robot.findall("joint"):
            with located(f"joint '{_attribute(element, 'name')}'"):
                self._add(_joint(element))
        if not self.links:
            raise InputError(
                "it has no links; if it only defines macros, name the file that uses them"
            )
        roots = [link for link in self.links if link not in self._above]
        if len(roots) != 1:
            raise InputError(f"a URDF has one root link, but this has {len(roots)}: {roots[:5]}")
        self.root = roots[0]
        self._chains = {link: self._walk_up(link) for link in self.links}
        self._sources = {name: self._follow_mimics(name) for name in self.joints}

    def chain(self, link: str) -> tuple[Joint, ...]:
        """The joints from the root to `link`."""
        if link not in self._chains:
            raise unknown("link", link, self.links)
        return self._chains[link]

    def check(self, joints: Iterable[Joint]) -> None:
        """Refuse the first of `joints` that has a fault."""
        for joint in joints:
            if joint.name in self.faults:
                raise InputError(f"joint '{joint.name}': {self.faults[joint.name]}")

    def source(self, joint: str) -> Mimic:
        """The joint that really sets this one, through any mimics: itself, for most."""
        if joint not in self._sources:
            raise unknown("joint", joint, self.joints, "wrong_head")
        return self._sources[joint]

    def position(self, joint: str, positions: Mapping[str, float]) -> float:
        source = self._sources[joint]
        return positions.get(source.joint, 0.0) * source.multiplier + source.offset

    def pose(self, link: str, positions: Mapping[str, float]) -> Pose:
        """A link in the root. Missing joints are at 0, and mimics follow their sources."""
        pose = Pose()
        for joint in self.chain(link):
            pose = pose @ joint.pose(self.position(joint.name, positions))
        return pose

    def _add(self, joint: Joint) -> None:
        for link in (joint.parent, joint.child):
            if link not in self.links:
                raise unknown("link", link, self.links)
        if joint.name in self.joints:
            raise InputError("is defined twice")
        if joint.moves and joint.axis == ZERO:
            self.faults[joint.name] = "its axis is zero"
        if other := self._above.get(joint.child):
            # Of two parents, urdfdom keeps the one whose joint comes later in the alphabet.
            del self.joints[other.name]
            joint = max(joint, other, key=lambda each: each.name)
            self.faults[joint.name] = f"link '{joint.child}' has a second parent"
        self.joints[joint.name] = self._above[joint.child] = joint

    def _walk_up(self, link: str) -> tuple[Joint, ...]:
        joints: list[Joint] = []
        while link != self.root:
            joints.append(self._above[link])
            link = joints[-1].parent
            if len(joints) > len(self.joints):
                raise InputError(f"link '{link}' is its own ancestor")
        return tuple(reversed(joints))

    def _follow_mimics(self, name: str) -> Mimic:
        source = Mimic(name)
        for _ in self.joints:
            mimic = self.joints[source.joint].mimic
            if mimic is None:
                return source
            if mimic.joint not in self.joints:
                self.faults[name] = f"it mimics an {unknown('joint', mimic.joint, ())}"
                return Mimic(name)
            gain = source.multiplier
            source = Mimic(
                mimic.joint, gain * mimic.multiplier, gain * mimic.offset + source.offset
            )
        self.faults[name] = "it mimics itself"
        return Mimic(name)


def read_robot(path: Path, xacro_args: Mapping[str, str] | None = None) -> Robot:
    with located(path):
        # Going through the parser honours the file's own encoding.
        robot = parse_xml(read_file(path, LARGEST_URDF))
        if path.suffix == ".xacro" or _uses_xacro(robot):
            return Robot(expand(path, xacro_args or {}))
        return Robot(ElementTree.tostring(robot, encoding="unicode"))


def _uses_xacro(robot: ElementTree.Element) -> bool:
    prefixes = tuple(
        f"{key.removeprefix('xmlns:')}:"
        for element in robot.iter()
        for key, value in element.items()
        if key.startswith("xmlns:") and value.endswith("xacro")
    )
    return any(element.tag.startswith(prefixes) for element in robot.iter())


def origin_of(element: ElementTree.Element) -> Pose:
    """The <origin> of a joint or a visual."""
    origin = element.find("origin")
    if origin is None or "rpy" in origin.attrib or "quat_xyzw" not in origin.attrib:
        return Pose(_vector(origin, "xyz"), Quat.from_rpy(*_vector(origin, "rpy")))
    parts = _numbers(origin, "quat_xyzw", 4)
    norm = math.hypot(*parts)
    return Pose(_vector(origin, "xyz"), Quat(*(part / norm for part in parts)) if norm else Quat())


def _joint(element: ElementTree.Element) -> Joint:
    kind = _attribute(element, "type")
    if kind not in KINDS:
        raise unknown("type", kind, KINDS)
    limit, mimic, safety = (element.find(tag) for tag in ("limit", "mimic", "safety_controller"))
    axis = None if kind in ("fixed", "floating") else element.find("axis")
    stated = (_number(limit, name) for name in ("acceleration", "deceleration"))
    return Joint(
        name=_attribute(element, "name"),
        kind=kind,
        parent=_link(element, "parent"),
        child=_link(element, "child"),
        origin=origin_of(element),
        axis=_vector(axis, "xyz", X_AXIS).unit(),
        lower=_number(limit, "lower"),
        upper=_number(limit, "upper"),
        velocity=_number(limit, "velocity"),
        mimic=None if mimic is None else _mimic(mimic),
        acceleration=min((each for each in stated if each > 0), default=0.0),
        soft_lower=_number(safety, "soft_lower_limit", -math.inf),
        soft_upper=_number(safety, "soft_upper_limit", math.inf),
    )


def _mimic(element: ElementTree.Element) -> Mimic:
    multiplier, offset = _number(element, "multiplier", 1.0), _number(element, "offset")
    if not math.isfinite(multiplier + offset):
        raise InputError("<mimic> needs a finite multiplier and offset")
    return Mimic(_attribute(element, "joint"), multiplier, offset)


def _link(joint: ElementTree.Element, tag: str) -> str:
    element = joint.find(tag)
    if element is None:
        raise InputError(f"<{tag}> is missing")
    return _attribute(element, "link")


def _attribute(element: ElementTree.Element, name: str) -> str:
    if not element.get(name):
        raise InputError(f"a <{element.tag}> has no {name}")
    return element.attrib[name]


def _number(element: ElementTree.Element | None, name: str, default: float = 0.0) -> float:
    if element is None or name not in element.attrib:
        return default
    try:
        return float(element.attrib[name])
    except ValueError:
        raise InputError(f"{name} must be a number, not '{element.get(name)}'") from None


def _vector(element: ElementTree.Element | None, name: str, default: Vec3 = ZERO) -> Vec3:
    if element is None or name not in element.attrib:
        return default
    return Vec3(*_numbers(element, name, 3))


def _numbers(element: ElementTree.Element, name: str, count: int) -> list[float]:
    with suppress(ValueError):
        numbers = [float(word) for word in element.attrib[name].split()]
        if len(numbers) == count and math.isfinite(sum(numbers)):
            return numbers
    words = {3: "three", 4: "four"}
    raise InputError(f"{name} must be {words[count]} numbers, not '{element.get(name)}'")
