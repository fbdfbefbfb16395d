"""Finding the neck in a URDF from its kinematics alone, given the links that look."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS, Y_AXIS, Z_AXIS, clamp
from icu_gaze.head.camera_finder import find_camera
from icu_gaze.head.kinematics import Role, role_of
from icu_gaze.head.limits import default_rest, has_speed
from icu_gaze.head.model import AXES, Anatomy, Head, axis_of, face_frame, gaze_of, level_frame
from icu_gaze.head.urdf import Joint, Robot

EYE_RADIUS = 0.05  # m; an eye's axes pass at least this near to its gaze link
SKULL_RADIUS = 0.06  # m; a motor that is further than this above a neck sits on the head
NECK_REACH = 0.3  # m; a neck's axes pass at least this near to the face
LIMB_JOINTS = 3  # a side branch with this many joints in a row is an arm, not an ear
STEEP = 22  # degrees from level, beyond which a resting gaze misses people
BALL = 0.001  # m within which the joints of a ball lie
ROD = 0.2  # m; a parallel neck's motors are at least this near to its ball joints
ALIGNED = 0.7  # the cosine of 45 degrees
ACROSS_THE_EYES = 0.5  # the most cosine between the gaze and the line from eye to eye
UPRIGHT_SCORE, SIDEWAYS_SCORE, MOST_LEAD_SCORE = 1.5, 0.9, 0.7  # of a forward axis; +x scores 1
NEEDED: set[Role] = {"pan", "tilt"}


@dataclass
class FoundNeck:
    anatomy: Anatomy
    guesses: list[str] = field(default_factory=list)


def find_neck(robot: Robot, gaze_links: Sequence[str], forward: str) -> FoundNeck:
    """Walk down from the gaze links: first the eyes' joints, then the neck's, then the body's."""
    path = _Path(robot, gaze_links, forward)
    neck, guesses = path.neck()
    if not neck:
        why = f": {guesses[0]}" if guesses else ""
        raise InputError(f"no joint turns {' and '.join(gaze_links)} as a neck does{why}")
    guesses += _ball_joint(robot, neck)
    roles = [path.role(joint) for joint in neck]
    for i, joint in enumerate(neck):
        if roles[i] in roles[:i]:
            guesses.append(f"{joint.name} is the neck's second {roles[i]} joint, and is held still")
    if lacking := sorted(NEEDED - set(roles)):
        other = guess_forward(robot, gaze_links)
        better = _Path(robot, gaze_links, other).pans_and_tilts()
        hint = f"; with --forward={other} it pans and tilts" if better else ""
        guesses.append(f"the neck has no {' or '.join(lacking)} joint{hint}")
    anatomy = Anatomy(tuple(gaze_links), forward, tuple(joint.name for joint in reversed(neck)))
    head = Head(robot, anatomy)
    if path.has_tilting_camera():
        guesses.append(f"{path.shared[0].name} is taken to tilt only the camera, as an eye does")
    if abs(pitch := math.degrees(head.gaze(head.rest).direction.angles()[1])) > STEEP:
        way = f"{abs(pitch):.0f} degrees {'up' if pitch > 0 else 'down'}"
        guesses.append(f"at rest it looks {way}; set the tilt joint's rest to make it look level")
    camera, doubts = find_camera(head)
    return FoundNeck(replace(anatomy, camera_link=camera), [*guesses, *doubts])


def guess_forward(robot: Robot, gaze_links: Sequence[str]) -> str:
    """The axis along which the gaze links most likely look."""
    usual = "+z" if "optical" in gaze_links[0].lower() else "+x"
    ranks = {}
    for name in (usual, *AXES):
        with suppress(InputError):  # it points up or down
            path = _Path(robot, gaze_links, name)
            ranks[name] = path.pans_and_tilts(), name == usual == "+z", *path.faces_ahead()
    return max(ranks, key=ranks.__getitem__, default=usual)


def _ball_joint(robot: Robot, neck: Sequence[Joint]) -> list[str]:
    """A URDF cannot hold a loop, so a parallel neck is saved as one leg with passive joints."""
    chain = [joint for joint in robot.chain(neck[0].child) if joint.moves]
    for start in range(len(chain) - 2):
        trio = chain[start : start + 3]
        centres = [robot.pose(joint.child, {}).position for joint in trio]
        at_one_point = all(centre.distance(centres[0]) < BALL for centre in centres)
        if at_one_point and set(trio) & set(neck) and not any(map(has_speed, trio)):
            names = ", ".join(joint.name for joint in trio)
            fault = f"{names} meet at one point and have no real speed, like a passive ball joint"
            motors = [joint for joint in chain[:start] if has_speed(joint)]
            if motors and robot.pose(motors[-1].child, {}).position.distance(centres[0]) < ROD:
                raise InputError(
                    f"{fault}. For a parallel neck, give a URDF with a plain pan and tilt, "
                    "and a controller that turns those into motor angles"
                )
            return [f"{fault}; go on only if motors turn them"]
    return []


class _Path:
    """The joints that carry the gaze links, with the robot at rest."""

    def __init__(self, robot: Robot, gaze_links: Sequence[str], forward: str) -> None:
        self._robot, self._gaze_links, self._forward = robot, gaze_links, forward
        robot.check(joint for link in gaze_links for joint in robot.chain(link))
        chains = [[joint for joint in robot.chain(link) if joint.moves] for link in gaze_links]
        self.shared = [j for j in reversed(chains[0]) if all(j in chain for chain in chains)]
        """From the top down."""
        self._private = [joint for chain in chains for joint in chain if joint not in self.shared]
        ours = {joint.name for chain in chains for joint in chain}
        self._under_limbs = {
            joint.name
            for chain in map(robot.chain, robot.links)
            if sum(j.moves and j.name not in ours for j in chain) >= LIMB_JOINTS
            for joint in chain
        }
        # The body may stand at an end of its range, as a lift does, and is never put to rest.
        self._rest = {
            joint.name: default_rest(*sorted((joint.lower, joint.upper)))
            for joint in (*self.shared, *self._private)
            if joint.kind == "revolute" and not self._carries_limb(joint)
        }
        self._face = face_frame(gaze_of(robot, gaze_links, AXES[forward], self._rest))
        self._level = level_frame(self._face)

    def role(self, joint: Joint) -> Role:
        return role_of(self._level.inverse().rotate(axis_of(self._robot, joint, self._rest)[1]))

    def neck(self) -> tuple[list[Joint], list[str]]:
        """Its joints from the top down, and why the next one is taken for the body."""
        joints, neck = self.shared[self._count_eye_joints() :], list[Joint]()
        for i, joint in enumerate(joints):
            reason, role = self._why_not_neck(joint), self.role(joint)
            roles = set(map(self.role, neck))
            if not reason and role in roles:
                # A neck that tilts twice may pan only below that, or bend only one way at each.
                below = takewhile(lambda each: not self._why_not_neck(each), joints[i:])
                completes = (NEEDED - roles) & set(map(self.role, below))
                twins = (each for each in (*neck, joint) if self.role(each) == role)
                if role == "pan" or not (completes or all(self._rest.get(j.name) for j in twins)):
                    reason = f"would be the neck's second {role} joint"
            if reason:
                return neck, [
                    f"{joint.name} and all below it are taken for the body, as it {reason}"
                ]
            neck.append(joint)
        return neck, []

    def pans_and_tilts(self) -> bool:
        return set(map(self.role, self.neck()[0])) >= NEEDED

    def faces_ahead(self) -> tuple[float, ...]:
        """The signs that the gaze points ahead, the surest first."""
        robot, ahead = self._robot, self._face.orientation.rotate(X_AXIS)
        eyes = [robot.pose(link, self._rest).position for link in self._gaze_links]
        across_the_eyes = abs((eyes[0] - eyes[-1]).unit().dot(ahead)) < ACROSS_THE_EYES
        neck = self.neck()[0]
        pivot = axis_of(robot, neck[0], self._rest)[0] if neck else self._face.position
        lead = (self._face.position - pivot).dot(self._level.rotate(X_AXIS))
        turn = robot.pose(self._gaze_links[0], self._rest).orientation
        upward = {"+x": turn.rotate(Z_AXIS).z, "+z": -turn.rotate(Y_AXIS).z}.get(self._forward, 0)
        sideways_z = self._forward == "+z" and abs(ahead.y) > ALIGNED  # likelier a pitch axis
        rep_103 = SIDEWAYS_SCORE if sideways_z else UPRIGHT_SCORE
        evidence = (
            (upward > ALIGNED) * rep_103,  # the link lies as REP 103 would have it
            ahead.x,  # most robots face along x
            -2 * abs(ahead.z),  # and look level
            clamp(lead / EYE_RADIUS, -1, MOST_LEAD_SCORE),  # from in front of their necks
        )
        return across_the_eyes, round(sum(evidence), 2)

    def _count_eye_joints(self) -> int:
        """How many of the shared joints turn the eyes: those near them that the neck repeats."""
        taken = {self.role(joint) for joint in self._private}
        count = 0
        for i, joint in enumerate(self.shared):
            if not joint.turns or self.role(joint) in taken or self._reach(joint) > EYE_RADIUS:
                break
            taken.add(self.role(joint))
            rest = {self.role(j) for j in self.shared[i + 1 :] if not self._why_not_neck(j)}
            if "pan" in taken and rest.issuperset(map(self.role, self.shared[: i + 1])):
                count = i + 1
        return count or int(self.has_tilting_camera())

    def has_tilting_camera(self) -> bool:
        """Whether the top joint tilts only the camera, and is not the upper of a neck's two."""
        if self._private or not self.shared:
            return False
        top, *below = self.shared
        neck = list(takewhile(lambda joint: not self._why_not_neck(joint), below))
        if not (top.turns and self.role(top) == "tilt" and set(map(self.role, neck)) >= NEEDED):
            return False
        motor, skull = (axis_of(self._robot, joint, self._rest)[0] for joint in (top, neck[0]))
        bends_both_ways = any(self.role(j) == "tilt" and not self._rest.get(j.name) for j in neck)
        is_at_the_lens = self._reach(top) <= EYE_RADIUS and motor.distance(skull) > SKULL_RADIUS
        return is_at_the_lens and bends_both_ways

    def _why_not_neck(self, joint: Joint) -> str:
        if not joint.turns:
            return "slides"
        if joint.mimic:
            return "is a mimic"
        if self._carries_limb(joint):
            return "also carries a limb"
        if self._reach(joint) > NECK_REACH:
            return f"turns about an axis {self._reach(joint):.2f} m from the face"
        return ""

    def _reach(self, joint: Joint) -> float:
        origin, axis = axis_of(self._robot, joint, self._rest)
        return (self._face.position - origin).cross(axis).norm()

    def _carries_limb(self, joint: Joint) -> bool:
        return joint.name in self._under_limbs
