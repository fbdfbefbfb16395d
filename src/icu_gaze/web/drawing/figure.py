"""The meshes of a person, in the same toy style as Bit. The origin is between the eyes."""

import math
import zlib
from itertools import pairwise

import numpy as np
from trimesh import Trimesh, creation

from icu_gaze.core.geometry import Vec3
from icu_gaze.web.drawing.markup import Colour, colour_of, shade
from icu_gaze.web.drawing.shapes import BLACK, WHITE, ball, joined

Parts = list[tuple[Trimesh, Colour]]

SKIN: Colour = 236, 190, 152  # of a wooden toy, since the robot knows nobody's own
BLUSH: Colour = 240, 150, 140
LIPS: Colour = 140, 50, 55
TROUSERS: Colour = 68, 80, 108
HAIR: tuple[Colour, ...] = (70, 48, 38), (122, 76, 44), (44, 42, 52), (160, 96, 52)
SKULL, RADIUS = Vec3(-0.085, 0, 0.005), 0.112
SHOULDER, HIP = Vec3(-0.08, 0.165, -0.235), Vec3(-0.08, 0.075, -0.7)
MOUTH = Vec3(0.009, 0, -0.054)
ARM = 0.27  # metres, of each half
TRUNK = (  # its half width at each height below the eyes, from the hem up to the collar
    *((0, -0.7), (0.15, -0.7), (0.158, -0.68), (0.15, -0.58), (0.152, -0.45), (0.165, -0.32)),
    *((0.168, -0.26), (0.158, -0.21), (0.13, -0.175), (0.09, -0.155), (0.04, -0.145)),
)


def head(id_: str) -> Parts:
    hair = HAIR[zlib.crc32(id_.encode()) // 360 % len(HAIR)]
    skin = [ball(RADIUS, SKULL, fine=True), ball(0.016, _on_face(0, -14, 0.002))]
    whites, darks, cheeks, locks = [], [], [], [_egg(SKULL + Vec3(-0.018, 0, 0.02), 0.118, 0.121)]
    for side in (-1, 1):
        skin.append(_egg(SKULL + Vec3(0.004, side * RADIUS, -0.014), 0.018, 0.014, 0.026))
        eye = _on_face(22 * side, 0, -0.011)
        whites += [ball(0.023, eye, fine=True), ball(0.004, eye + Vec3(0.0225, 0.004, 0.006))]
        darks.append(ball(0.0165, eye + Vec3(0.0085, side * 0.002), fine=True))
        cheeks.append(ball(0.026, _on_face(40 * side, -20, -0.021)))
        locks += _stroke([_on_face(a * side, b) for a, b in ((13, 16), (23, 18), (33, 15))], 0.0045)
    locks.append(_egg(SKULL + Vec3(-0.034, 0, -0.02), 0.092, 0.104, 0.094))  # down to the nape
    for yaw in range(-60, 61, 24):  # the fringe
        locks.append(ball(0.043, _on_face(yaw, 50 - abs(yaw + 12) / 4, -0.018), fine=True))
    smile = _stroke([_on_face(yaw, -32 + yaw**2 / 70) for yaw in range(-18, 19, 6)], 0.0035)
    meshes = skin, locks, whites, darks, cheeks, smile
    return list(zip(map(joined, meshes), (SKIN, hair, WHITE, BLACK, BLUSH, LIPS), strict=True))


def open_mouth() -> Trimesh:
    return _egg(MOUTH, 0.008, 0.022, 0.014)


def trunk(id_: str) -> Parts:
    shirt = creation.revolve(TRUNK, sections=28)
    shirt.vertices = shirt.vertices * (0.66, 1, 1) + (SHOULDER.x, 0, 0)
    collar = _egg(Vec3(SHOULDER.x, 0, -0.15), 0.064, 0.072, 0.024)
    neck = joined(_stroke([Vec3(SHOULDER.x, 0, z) for z in (-0.15, -0.08)], 0.042))
    hips = _egg(HIP._replace(y=0), 0.098, 0.15, 0.1)
    colour = colour_of(id_)
    return [(shirt, colour), (collar, shade(colour, 0.4, 160)), (neck, SKIN), (hips, TROUSERS)]


def legs(length: float) -> Parts:
    """From the hips to a floor that is `length` below them."""
    hips = HIP, HIP._replace(y=-HIP.y)
    down = Vec3(z=-max(length - 0.09, 0.01))
    trousers = [mesh for hip in hips for mesh in _stroke([hip, hip + down], 0.066)]
    shoes = [_egg(hip + down + Vec3(0.045, 0, -0.05), 0.12, 0.062, 0.045) for hip in hips]
    return [(joined(trousers), TROUSERS), (joined(shoes), WHITE)]


def limb(start: float, end: float) -> Trimesh:
    """Half an arm along x, with those radii and round ends."""
    quarter = np.linspace(0, math.pi / 2, 5)
    outline = [(start * math.sin(a), -start * math.cos(a)) for a in quarter]
    outline += [(end * math.cos(a), ARM + end * math.sin(a)) for a in quarter]
    mesh = creation.revolve(outline, sections=14)
    mesh.vertices = mesh.vertices[:, (2, 0, 1)]
    return mesh


def hand() -> Trimesh:
    """A mitten, at the end of a limb."""
    palm = _egg(Vec3(ARM + 0.05), 0.056, 0.04, 0.028)
    return joined([palm, _egg(Vec3(ARM + 0.045, 0.038), 0.028, 0.017, 0.017)])


def _on_face(yaw_deg: float, pitch_deg: float, out: float = 0.0) -> Vec3:
    return SKULL + Vec3.from_angles(math.radians(yaw_deg), math.radians(pitch_deg)) * (RADIUS + out)


def _egg(centre: Vec3, x: float, y: float, z: float | None = None) -> Trimesh:
    mesh = ball(1, fine=True)
    mesh.vertices = mesh.vertices * (x, y, z or x) + np.array(centre)
    return mesh


def _stroke(points: list[Vec3], radius: float) -> list[Trimesh]:
    sections = 16 if radius > 0.01 else 6
    rods = (creation.cylinder(radius, segment=ends, sections=sections) for ends in pairwise(points))
    return [*rods, *(ball(radius, point) for point in points)]
