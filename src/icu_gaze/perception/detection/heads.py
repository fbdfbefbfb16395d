"""Heads in 3D, from face landmarks or a bare box: position, orientation and lips."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from icu_gaze.config.params import number
from icu_gaze.core.geometry import Y_AXIS, Z_AXIS, Quat, Vec3
from icu_gaze.perception.networks.models import FoundFace, Mesh, Points
from icu_gaze.perception.tracking.detection import Detection
from icu_gaze.perception.video.exposure import grain
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot, Window, slant

# An average adult, in metres.
FACE_WIDTH = 0.15
EYE_SPAN = 0.092  # between the outer corners
BOX_WIDTH = 0.17  # of the face detector's box
MESH_WINDOW = 0.27
MESH_CENTRE = Vec3(-0.02, 0.0, -0.025)  # from between the eyes: x forward, z up

# Eye corners and cheeks, right then left; forehead and chin; three pairs across the lips.
_LANDMARKS = [33, 263, 234, 454, 10, 152, 13, 14, 82, 87, 312, 317]

OCCLUDED = 0.12  # depth that suddenly differs from the size by this share is that of a hand
HAND_GAP = 0.12  # metres; so is depth that leaps this much nearer, unless the face grew with it
GRAINY, MOST_BLUR = 0.03, 1.5  # the grain that blurs the lips by a pixel, and the most pixels
UNGROWN = 0.97
ROUGH_SIZE_ERROR = 0.12  # of a distance guessed from a box or a body
ROUGH_PLACE_ERROR = 0.025  # metres, of eyes guessed from them


@dataclass(frozen=True)
class FaceDetectionParams:
    """The parameters `face.*` of the `perception` node."""

    confidence: float = number(0.5, 0.01, 0.99, "", "The least score of a face's landmarks.")
    size_noise: float = number(
        0.05, 0, 0.5, "", "Scatter of a distance taken from the face's size, as a share of it."
    )
    depth_mismatch: float = number(
        1.6, 1, 10, "", "Depth that differs by this factor from the size's is something else's."
    )
    lips_width: float = number(
        25, 5, 500, "px", "The least width of a face whose lips are read; smaller ones flicker."
    )
    lips_angle: float = number(
        0.7, 0, 1.6, "rad", "The furthest turn of a face whose lips are read."
    )


class FoundHead(NamedTuple):
    """A head in one image, with the detection that it gives."""

    spot: Spot
    window: Window
    """Where its landmarks are best looked for."""
    detection: Detection
    score: float = 1.0


def spot_at(frame: Frame, eyes: Vec3, size: float) -> Spot:
    """Where a head of the fixed frame would appear."""
    sight = eyes - frame.pose.position
    up = frame.pose.orientation.rotate(-Y_AXIS)
    centre, above = frame.pixels(eyes, eyes + sight.cross(up).cross(sight).unit() * FACE_WIDTH)
    return Spot(float(centre[0]), float(centre[1]), max(1.0, math.dist(centre, above) * size))


def window_at(frame: Frame, eyes: Vec3, orientation: Quat | None, spot: Spot) -> Window:
    turned = orientation or Quat.facing(frame.pose.position - eyes)
    centre = eyes + turned.rotate(MESH_CENTRE)
    middle, above = frame.pixels(centre, centre + turned.rotate(Z_AXIS) * 0.05)
    side = spot.width * MESH_WINDOW / FACE_WIDTH
    return Window(middle[0], middle[1], side, slant(middle, above) + math.pi / 2)


def from_box(found: FoundFace, window: Window, frame: Frame) -> FoundHead:
    corners, eyes = window.to_image(found.outline), window.to_image(found.eyes)
    side = math.dist(*corners) / math.sqrt(2)
    (u, v), (x, y) = eyes.mean(axis=0), corners.mean(axis=0)
    spot = Spot(u, v, side * FACE_WIDTH / BOX_WIDTH)
    return from_spot(spot, Window(x, y, 1.5 * side, slant(*eyes)), frame)._replace(
        score=found.score
    )


def from_spot(spot: Spot, window: Window, frame: Frame) -> FoundHead:
    sight, angle = frame.bearing(spot)
    eyes = frame.pose.orientation.inverse().rotate(sight) * (FACE_WIDTH / angle)
    return FoundHead(spot, window, rough_detection(eyes))


def rough_detection(eyes: Vec3) -> Detection:
    bearing_error = ROUGH_PLACE_ERROR / eyes.norm()
    return Detection(eyes, bearing_error=bearing_error, range_error=ROUGH_SIZE_ERROR, doubtful=True)


def from_mesh(mesh: Mesh, window: Window, frame: Frame, params: FaceDetectionParams) -> FoundHead:
    landmarks = mesh.points[_LANDMARKS]
    pixels = window.to_image(landmarks)
    right_eye, left_eye, right_cheek, left_cheek, forehead, chin, *lips = (
        Vec3(*row) for row in _at_unit_distance(pixels, landmarks[:, 2], window, frame).tolist()
    )
    eye_span, cheek_span = right_eye.distance(left_eye), right_cheek.distance(left_cheek)
    distance = (EYE_SPAN + FACE_WIDTH) / (eye_span + cheek_span)
    sight = right_eye.toward(left_eye, 0.5).unit()

    left = (left_eye - right_eye + left_cheek - right_cheek).unit()
    forward = left.cross(forehead - chin).unit()
    orientation = Quat.facing(forward)
    _, y, z = orientation.inverse().rotate(left)
    orientation @= Quat.about(Vec3(1.0, 0.0, 0.0), math.atan2(z, y))

    legible = (
        window.side * FACE_WIDTH / MESH_WINDOW >= params.lips_width
        and forward.angle_to(-sight) <= params.lips_angle
    )
    gap = sum(upper.distance(lower) for upper, lower in zip(lips[::2], lips[1::2], strict=True)) / 3
    least_gap = _least_gap(window, frame) if frame.voice is None else 0.0
    detection = Detection(
        sight * distance,
        orientation,
        mouth=max(gap / eye_span, least_gap) if legible else None,
        range_error=params.size_noise,
    )
    eyes = frame.pose.apply(detection.position)
    spot = spot_at(frame, eyes, 1.0)
    return FoundHead(
        spot, window_at(frame, eyes, frame.pose.orientation @ orientation, spot), detection
    )


def _least_gap(window: Window, frame: Frame) -> float:
    """A narrower one is the network's guess, which will do only if a microphone checks it."""
    width = window.side * FACE_WIDTH / MESH_WINDOW
    pixels = 1 + min(grain(frame.image, Spot(window.u, window.v, width)) / GRAINY, MOST_BLUR)
    return pixels * FACE_WIDTH / EYE_SPAN / width


def ranged(
    head: FoundHead,
    frame: Frame,
    size: float | None,
    expected_z: float,
    params: FaceDetectionParams,
) -> Detection:
    """At the sensor's depth. In a hole, at the distance of a face of the `size` last measured.

    `expected_z` is 0 if it is not known.
    """
    detection = head.detection
    z = frame.measured_z(np.array(head.spot[:2]), head.spot.width / 3)
    ratio = z / detection.position.z if z else math.inf
    if not 1 / params.depth_mismatch < ratio < params.depth_mismatch:
        return replace(detection, position=detection.position * (size or 1.0))
    leapt = bool(z and z < expected_z - HAND_GAP)
    if detection.orientation is None:  # without landmarks, the size is too rough to learn from
        if size and leapt:
            return replace(detection, position=detection.position * size)
        return replace(detection, position=detection.position * ratio, range_error=0.02)
    if size and (abs(ratio / size - 1) > OCCLUDED or (leapt and ratio < size * UNGROWN)):
        return replace(detection, position=detection.position * size, size=ratio)
    return replace(detection, position=detection.position * ratio, size=ratio, range_error=0.0)


def _at_unit_distance(pixels: Points, depths: Points, window: Window, frame: Frame) -> Points:
    """Landmarks in the optical frame, as if the eyes were 1 m away.

    The network sees along its own line of sight, which is not the camera's axis.
    """
    step = pixels[0] + (0, window.side / 10)
    rays = frame.camera.rays(np.vstack([pixels, step]))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    side = 10 * float(np.linalg.norm(rays[-1] - rays[0]))
    sight = (rays[0] + rays[1]) / 2
    flat = rays[:-1] / (rays[:-1] @ sight)[:, None]
    return np.asarray(flat + np.outer((depths - depths[:2].mean()) * side, sight))
