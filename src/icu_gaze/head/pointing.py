"""Pointing an axis of any frame on the head, such as a camera's, by choosing where to look."""

import math
from dataclasses import dataclass

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.core.people import Ray
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.kinematics import Chain
from icu_gaze.head.model import AXES, Head

WIDEST = math.radians(60)  # between the axis and the face; further off, the neck cannot steer it
ALONG_THE_GAZE = math.radians(1)  # for a frame in an eye


@dataclass(frozen=True)
class PointingAxis:
    """An axis of a frame that the transforms join to the head."""

    transforms: Transforms
    head: Head
    prefix: str
    frame: str
    axis: Vec3
    """Zero for whichever of the frame's own axes lies nearest to the gaze."""

    def look_for(self, target: Vec3, fixed: str) -> Vec3:
        """Where to look so that the axis meets `target`. Both points are in the frame `fixed`."""
        head, lookup, axis = self.head, self.transforms.lookup, self._axis()
        if eye := self._eye():
            turn = lookup(eye, self.frame).orientation
            self._check(turn.rotate(axis).angle_to(head.forward), ALONG_THE_GAZE)
            return target
        steering = [hinge.joint for hinge in head.neck.hinges if hinge.role != "roll"]
        if not (steering and all(map(self._is_carried_by, steering))):
            raise InputError(f"pointing_frame '{self.frame}' does not turn with the head")
        in_face = head.face.inverse() @ lookup(self.prefix + head.skull_link, self.frame)
        self._check(in_face.orientation.rotate(axis).angle_to(X_AXIS), WIDEST)
        at_rest = head.home.inverse() @ head.face_at_rest @ in_face
        ray = Ray(at_rest.position, at_rest.orientation.rotate(axis))
        home = lookup(fixed, self.prefix + head.mount_link) @ head.home
        joints = Chain(head.neck.hinges, ray).aim(point := home.local(target))
        gaze = head.neck.ray
        ahead = gaze.origin + gaze.direction * point.distance(gaze.origin)
        return (home @ head.neck.motion(joints)).apply(ahead)

    def error(self, target: Vec3, fixed: str) -> float:
        """The angle by which the axis now misses `target`."""
        return self._axis().angle_to(self.transforms.lookup(fixed, self.frame).local(target))

    def _axis(self) -> Vec3:
        if self.axis.norm():
            return self.axis.unit()
        head, eye = self.head, self._eye()
        link = eye or self.prefix + head.skull_link
        ahead = head.forward if eye else head.face.orientation.rotate(X_AXIS)
        ahead = self.transforms.lookup(self.frame, link).orientation.rotate(ahead)
        return max(AXES.values(), key=ahead.dot)

    def _eye(self) -> str:
        """The gaze link that moves as one with the frame, if the joints of an eye carry both."""
        for link in self.head.gaze_links:
            moving = [joint.name for joint in self.head.robot.chain(link) if joint.moves]
            if moving[-1] not in self.head.neck_joints and self._is_carried_by(moving[-1]):
                return self.prefix + link
        return ""

    def _is_carried_by(self, joint: str) -> bool:
        link = self.prefix + self.head.robot.joints[joint].child
        return self.transforms.hangs_from(self.frame, link)

    def _check(self, angle: float, most: float) -> None:
        if angle > most:
            raise InputError(
                f"pointing_axis of '{self.frame}' is {math.degrees(angle):.0f} degrees off the "
                f"gaze, and may be at most {math.degrees(most):.0f}"
            )
