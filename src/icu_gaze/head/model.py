"""A head: a URDF, and what its profile says about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS, Y_AXIS, Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.gestures import Keyframe
from icu_gaze.core.people import Ray
from icu_gaze.head.kinematics import Chain, Hinge, role_of
from icu_gaze.head.limits import ROUNDING, DrivenJoint, Part, driven_joint, within_soft_limits
from icu_gaze.head.urdf import Joint, Robot

DEFAULT_TOPIC = "joint_trajectory"
AXES = {"+x": X_AXIS, "+y": Y_AXIS, "+z": Z_AXIS, "-x": -X_AXIS, "-y": -Y_AXIS, "-z": -Z_AXIS}
POSITIVE = {"pan": Z_AXIS, "tilt": -Y_AXIS, "roll": X_AXIS}  # left, up, and toward the right ear
NEAR_VERTICAL = 0.2  # the sine of the angle from the vertical within which a gaze has no heading
UPRIGHT = 0.9  # the least cosine between a waist's axis and the vertical
PLUMB = 0.995  # the same for a joint that gravity cannot turn


@dataclass(frozen=True, slots=True)
class Feature:
    """One joint of the face, such as a lid or a jaw, by its positions at levels -1, 0 and 1."""

    joint: str
    low: float
    neutral: float
    high: float

    def slope(self, level: float) -> float:
        return self.high - self.neutral if level > 0 else self.neutral - self.low

    def position(self, level: float) -> float:
        return self.neutral + level * self.slope(level)


@dataclass(frozen=True, slots=True)
class Anatomy:
    """What a URDF does not say about a head."""

    gaze_links: tuple[str, ...]
    forward: str
    neck: tuple[str, ...]
    camera_link: str = ""
    lids: tuple[Feature, ...] = ()
    brows: tuple[Feature, ...] = ()
    whiskers: tuple[Feature, ...] = ()
    limits: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    controllers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    waist: str = ""
    jaw: tuple[Feature, ...] = ()
    lower_lids: tuple[Feature, ...] = ()
    gestures: Mapping[str, tuple[Keyframe, ...]] = field(default_factory=dict)
    antennas: tuple[Feature, ...] = ()


class Head:
    """The joints that we drive, and the geometry that gaze needs.

    `neck` and `eyes` are described in `home`: a frame in the mount link that lies on the pan axis
    at the height of the face, with z up that axis and x the way the resting face looks.
    """

    def __init__(self, robot: Robot, anatomy: Anatomy, urdf_folder: Path | None = None) -> None:
        self.robot, self.anatomy = robot, anatomy
        self.urdf_folder = urdf_folder
        """Where the search for its meshes begins, if the URDF is a file."""
        self.gaze_links = anatomy.gaze_links
        self.forward = AXES[anatomy.forward]
        self.lids, self.brows, self.whiskers = anatomy.lids, anatomy.brows, anatomy.whiskers
        self.lids += anatomy.lower_lids
        self.lower_lids = anatomy.lower_lids
        """Those of `lids` that rise to shut."""
        self.jaw, self.antennas, self.gestures = anatomy.jaw, anatomy.antennas, anatomy.gestures
        self.features = (*self.lids, *self.brows, *self.whiskers, *self.antennas, *self.jaw)
        self.camera_link = anatomy.camera_link
        if self.camera_link:
            robot.chain(self.camera_link)

        neck, eyes = _neck_and_eyes(robot, anatomy)
        self.mount_link = (neck or eyes[0])[0].parent
        self.skull_link = neck[-1].child if neck else self.mount_link
        self.neck_joints = tuple(joint.name for joint in neck)
        """The hinges of `neck`, and any joint that repeats one of them and so is held at rest."""
        self.joints: dict[str, DrivenJoint] = {}
        self.repairs: list[str] = []
        """What was wrong or missing in the URDF, and not settled by the profile."""
        self._drive_all(anatomy, neck, eyes)
        self.rest = {name: joint.rest for name, joint in self.joints.items()}
        self.controllers = _controllers(anatomy.controllers, tuple(self.joints))
        """The joints of each trajectory topic."""

        gaze = self.gaze(self.rest)
        face = face_frame(gaze)
        home = self._home(face, neck)
        mount = robot.pose(self.mount_link, self.rest).inverse()
        self.face = robot.pose(self.skull_link, self.rest).inverse() @ face
        self.face_at_rest = mount @ face
        self.face_in_root = robot.pose(self.mount_link, self.rest) @ self.face_at_rest
        """The resting face again, in the URDF's root."""
        self.root_height = _root_height(robot, face)
        """How far above the floor the URDF's root is, such as a humanoid's pelvis."""
        self.home = mount @ home
        self.neck = self._chain(home, self._steering(home, neck), gaze)
        self.waist = self._waist(home, anatomy.waist) if anatomy.waist else None
        self.eyes = tuple(
            self._chain(home, joints, self.ray(link, self.rest))
            for link, joints in zip(self.gaze_links, eyes, strict=True)
            if joints
        )

    def ray(self, link: str, positions: Mapping[str, float]) -> Ray:
        """Where one gaze link looks, in the root."""
        return gaze_of(self.robot, [link], self.forward, positions)

    def gaze(self, positions: Mapping[str, float]) -> Ray:
        """The ray from between the eyes along their mean direction, in the root."""
        return gaze_of(self.robot, self.gaze_links, self.forward, positions)

    def bears_weight(self, name: str, positions: Mapping[str, float]) -> bool:
        """Whether the head could fall about this joint. Eyes and face are taken to be light."""
        axis = axis_of(self.robot, self.robot.joints[name], positions)[1]
        return self.joints[name].part in ("neck", "waist") and abs(axis.z) < PLUMB

    def _drive_all(self, anatomy: Anatomy, neck: list[Joint], eyes: list[list[Joint]]) -> None:
        parts: dict[str, Part] = {joint.name: "neck" for joint in neck}
        for joint in (joint for eye in eyes for joint in eye):
            parts.setdefault(self.robot.source(joint.name).joint, "eye")
        if anatomy.waist:
            _check_waist(self.robot, anatomy.waist, self.mount_link)
            parts[anatomy.waist] = "waist"
        limits = {name: dict(given) for name, given in anatomy.limits.items()}
        for feature in self.features:
            if self.robot.source(feature.joint).joint != feature.joint:
                raise InputError(f"joint '{feature.joint}' is a mimic: name the joint it follows")
            if feature.joint in parts:
                raise InputError(f"joint '{feature.joint}' is given two jobs")
            parts[feature.joint] = "face"
            limits.setdefault(feature.joint, {})["rest"] = feature.neutral
        for name in limits.keys() - parts.keys():
            self.robot.source(name)
            raise InputError(f"joint '{name}' has limits but is not part of the head")
        for name, part in parts.items():
            joint = self.robot.joints[name]
            self.robot.check([joint])
            on_head = joint.moves and (not neck or neck[0] in self.robot.chain(joint.child))
            if not on_head and name != anatomy.waist:
                raise InputError(f"joint '{name}' is not a moving joint at or above the neck")
            self.joints[name], notes = driven_joint(self.robot, name, part, limits.get(name, {}))
            self.repairs += notes
        for feature in self.features:
            driven = self.joints[feature.joint]
            for end in (feature.low, feature.high):
                if not driven.lower - ROUNDING <= end <= driven.upper + ROUNDING:
                    span = f"{driven.lower:g} to {driven.upper:g}"
                    raise InputError(f"joint '{driven.name}' cannot reach {end:g}, outside {span}")
        # Last, because a profile that passes a soft limit is not wrong, but merely held back.
        self.joints = {name: within_soft_limits(self.robot, j) for name, j in self.joints.items()}

    def _steering(self, home: Pose, neck: list[Joint]) -> list[Joint]:
        """Of two joints that tilt, or that roll, the one nearer to the head."""
        into_home = home.orientation.inverse()
        roles = [role_of(into_home.rotate(axis_of(self.robot, j, self.rest)[1])) for j in neck]
        if roles.count("pan") > 1:
            lowest = neck[roles.index("pan")].name
            raise InputError(f"the neck has a second pan joint: name '{lowest}' as the waist")
        return [j for i, j in enumerate(neck) if roles[i] not in roles[i + 1 :]]

    def _waist(self, home: Pose, name: str) -> Hinge:
        joint = self.robot.joints[name]
        if not is_upright(self.robot, joint, self.rest):
            raise InputError(f"waist '{name}' does not turn about a vertical axis")
        ahead = Ray(home.position, home.orientation.rotate(X_AXIS))
        return self._chain(home, [joint], ahead).hinges[0]

    def _home(self, face: Pose, neck: list[Joint]) -> Pose:
        level = level_frame(face)
        for joint in neck:
            origin, axis = axis_of(self.robot, joint, self.rest)
            if role_of(level.inverse().rotate(axis)) == "pan":
                centre = origin + axis * axis.dot(face.position - origin)
                up = axis if axis.z > 0 else -axis
                return Pose(centre, _upright(up, level.rotate(X_AXIS)))
        return Pose(face.position, level)

    def _chain(self, home: Pose, joints: list[Joint], ray: Ray) -> Chain:
        into_home = home.orientation.inverse()
        hinges: list[Hinge] = []
        for joint in joints:
            origin, axis = axis_of(self.robot, joint, self.rest)
            axis = into_home.rotate(axis)
            role = role_of(axis)
            if any(hinge.role == role for hinge in hinges):
                raise InputError(f"joint '{joint.name}' is a second {role} joint of a neck or eye")
            sign = 1.0 if axis.dot(POSITIVE[role]) > 0 else -1.0
            source = self.robot.source(joint.name)
            driven, gain = self.joints[source.joint], sign * source.multiplier
            low, high = sorted((end - driven.rest) * gain for end in (driven.lower, driven.upper))
            place = home.local(origin)
            hinges.append(
                Hinge(driven.name, role, place, axis * sign, gain, driven.rest, low, high)
            )
        return Chain(hinges, Ray(home.local(ray.origin), into_home.rotate(ray.direction)))


def gaze_of(
    robot: Robot, links: Sequence[str], forward: Vec3, positions: Mapping[str, float]
) -> Ray:
    origin = direction = Vec3()
    for link in links:
        pose = robot.pose(link, positions)
        origin, direction = origin + pose.position, direction + pose.orientation.rotate(forward)
    return Ray(origin * (1 / len(links)), direction.unit())


def axis_of(robot: Robot, joint: Joint, positions: Mapping[str, float]) -> tuple[Vec3, Vec3]:
    """A point on a joint's axis, and its direction, in the root."""
    pose = robot.pose(joint.child, positions)
    return pose.position, pose.orientation.rotate(joint.axis)


def is_upright(robot: Robot, joint: Joint, positions: Mapping[str, float]) -> bool:
    return abs(axis_of(robot, joint, positions)[1].z) > UPRIGHT


def face_frame(gaze: Ray) -> Pose:
    if Z_AXIS.cross(gaze.direction).norm() < NEAR_VERTICAL:
        raise InputError("at rest the gaze points straight up or down: is the forward axis right?")
    return Pose(gaze.origin, Quat.facing(gaze.direction))


def level_frame(face: Pose) -> Quat:
    return _upright(Z_AXIS, face.orientation.rotate(X_AXIS))


def _root_height(robot: Robot, face: Pose) -> float:
    """A robot stands on its lowest link, unless it hangs from its root or that is `odom` itself."""
    if face.position.z < 0 or robot.root == "odom":
        return 0.0
    return max(0.0, -min(robot.pose(link, {}).position.z for link in robot.links))


def _upright(up: Vec3, forward: Vec3) -> Quat:
    left = up.cross(forward).unit()
    return Quat.from_matrix(list(zip(left.cross(up), left, up, strict=True)))


def _neck_and_eyes(robot: Robot, anatomy: Anatomy) -> tuple[list[Joint], list[list[Joint]]]:
    """The neck's joints from the body up, and for each gaze link the joints above the neck."""
    if not anatomy.gaze_links:
        raise InputError("a head needs at least one gaze link")
    for name in anatomy.neck:
        if robot.source(name).joint != name or not robot.joints[name].turns:
            raise InputError(f"neck joint '{name}' must be revolute or continuous, and no mimic")
    neck, eyes = [], []
    for link in anatomy.gaze_links:
        robot.check(robot.chain(link))
        moving = [j for j in robot.chain(link) if j.moves and robot.source(j.name).multiplier]
        neck = [joint for joint in moving if joint.name in anatomy.neck]
        for name in set(anatomy.neck) - {joint.name for joint in neck}:
            raise InputError(f"neck joint '{name}' does not carry the gaze link '{link}'")
        if not neck and not 0 < len(moving) <= 2:
            cause = f"{len(moving)} joints move '{link}'"
            raise InputError(f"{cause}, so name at least one neck joint; an eye alone has 1 or 2")
        first, last = (moving.index(neck[0]), moving.index(neck[-1])) if neck else (0, -1)
        for joint in moving[first : last + 1]:
            if joint not in neck:
                raise InputError(f"joint '{joint.name}' lies within the neck, so list it too")
        eyes.append(moving[last + 1 :])
        for joint in eyes[-1]:
            if not joint.turns:
                raise InputError(f"joint '{joint.name}' slides, so it cannot turn an eye")
    return neck, eyes


def _check_waist(robot: Robot, name: str, mount_link: str) -> None:
    if robot.source(name).joint != name or not robot.joints[name].turns:
        raise InputError(f"waist '{name}' must be revolute or continuous, and no mimic")
    if robot.joints[name] not in robot.chain(mount_link):
        raise InputError(f"waist '{name}' does not carry '{mount_link}', on which the neck stands")


def _controllers(
    given: Mapping[str, tuple[str, ...]], driven: tuple[str, ...]
) -> dict[str, tuple[str, ...]]:
    listed = [name for joints in given.values() for name in joints]
    for name in listed:
        if name not in driven:
            raise InputError(
                f"controllers: '{name}' is not one of the driven joints {list(driven)}"
            )
        if listed.count(name) > 1:
            raise InputError(f"controllers: joint '{name}' is listed twice")
    controllers = dict(given)
    if others := tuple(name for name in driven if name not in listed):
        controllers[DEFAULT_TOPIC] = controllers.get(DEFAULT_TOPIC, ()) + others
    return controllers
