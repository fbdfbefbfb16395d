"""Choosing the link of a head that is its camera's optical frame."""

import math
import re
from collections.abc import Sequence

from icu_gaze.core.geometry import X_AXIS, Y_AXIS, Z_AXIS
from icu_gaze.head.model import Head

ALIGNED_WITHIN = math.radians(15)  # from the gaze; a camera within this looks where the face does
MAX_OFF_GAZE = math.radians(60)  # beyond this, z is not the way that the link looks
UPRIGHT = 0.7  # the cosine of 45 degrees, between an image's y and straight down
_CAMERA = re.compile(r"optical|cam(era|[^a-z]|$)|rgb", re.IGNORECASE)
_NOT_COLOUR = re.compile(r"depth|infra|(^|[_/])ir\d?(_|$)|accel|gyro|imu", re.IGNORECASE)


def find_camera(head: Head) -> tuple[str, Sequence[str]]:
    """The link, or "" if there is none, and what the user should check."""
    robot, gaze_links = head.robot, head.gaze_links
    skull = robot.chain(head.skull_link)[-1]
    into_face = head.face_in_root.orientation.inverse()
    carried = [link for link in robot.links if skull in robot.chain(link)]
    named = [link for link in carried if _CAMERA.search(link)]
    angles = {}
    for link in (*named, *(gaze_links if len(gaze_links) == 1 else ())):
        turn = into_face @ robot.pose(link, head.rest).orientation
        angle, upright = turn.rotate(Z_AXIS).angle_to(X_AXIS), turn.rotate(Y_AXIS).z < -UPRIGHT
        # A camera may be rolled, but then only its name or the user can say that it is one.
        is_named_camera = "optical" in link.lower() or (link in named and link in gaze_links)
        if angle < MAX_OFF_GAZE and (upright or is_named_camera):
            angles[link] = angle
    if not angles:
        why = "is no optical frame that looks ahead, along z"
        return "", [f"no camera is set, as {link} {why}" for link in named[:1]]

    def rank(link: str) -> tuple[float, ...]:
        optical, other = "optical" in link.lower(), bool(_NOT_COLOUR.search(link))
        return link not in gaze_links, angles[link] // ALIGNED_WITHIN, other, not optical

    camera, guesses = min(angles, key=rank), []
    if camera not in gaze_links or camera not in named:
        guesses.append(f"{camera} is taken for the camera's optical frame")
    if angles[camera] > ALIGNED_WITHIN:
        degrees = math.degrees(angles[camera])
        guesses.append(f"{camera} looks {degrees:.0f} degrees off the gaze, so it may miss faces")
    return camera, guesses
