"""A picture of the robot as someone sees it, lit as in the view."""

import math
from collections.abc import Mapping

import cv2
import numpy as np
from trimesh import Trimesh

from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.system.limits import at_most
from icu_gaze.head.model import Head
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.web.drawing.markup import FLOOR, SKY
from icu_gaze.web.drawing.raster import MOST_MATERIALS, SHADES, Array, rasterised
from icu_gaze.web.drawing.shapes import joined, shapes_of

SAMPLES = 2  # each way in a pixel, to smooth the edges
MARGIN = 1.3  # half of the picture's shorter side, in the head's greatest reach from its face
NEAR = 0.02  # metres; nothing nearer is drawn
SUN = Vec3(3, -1.5, 3).unit()  # from the resting face
SHADOW, LIGHT = np.array((0.5, 0.42, 0.38)), np.array((1.0, 1.0, 1.0))


class Portrait:
    """Draws one head, again and again. It has the same size from any distance."""

    def __init__(self, head: Head, width: int, height: int) -> None:
        shapes = shapes_of(head, head.urdf_folder, detail=2)
        self.missing = shapes.missing
        at_most(MOST_MATERIALS - 1, len(shapes.meshes), "coloured parts")
        self._head, self._size = head, (width, height)
        meshes = [joined(each) for each in shapes.meshes.values()]
        self._parts = [
            (link, np.array(mesh.vertices), _normals(mesh))
            for (link, _), mesh in zip(shapes.meshes, meshes, strict=True)
        ]
        self._faces = np.array(joined(meshes).faces)
        self._materials = np.repeat(1 + np.arange(len(meshes)), [len(m.faces) for m in meshes])
        self._palette = _palette(np.array([colour for _, colour in shapes.meshes]))
        self._backdrop = np.linspace(SKY, FLOOR, height, dtype=np.uint8)[:, None].repeat(width, 1)
        self._reach = self._reach_of_head()

    def seen_from(self, eyes: Vec3, joints: Mapping[str, float]) -> Pixels:
        """`eyes` are in the URDF's root."""
        face, (width, height) = self._head.face_in_root, self._size
        camera = Pose(eyes, Quat.facing(face.position - eyes))
        points, normals = self._posed(joints, camera.inverse())
        into_camera = camera.orientation.inverse()
        lights = [into_camera.rotate(way) for way in (face.orientation.rotate(SUN), Vec3(z=1))]
        sun, sky = _times(np.array(lights), normals).T
        shade = 0.3 + 0.14 * sky + 0.5 * sun.clip(0) + 0.16 * np.abs(normals[:, 0])

        nearness = 1 / np.maximum(points[:, 0], NEAR)
        distance = max(eyes.distance(face.position), NEAR)
        focal = min(width, height) / 2 * distance / (MARGIN * self._reach)
        flat = np.array((width, height)) / 2 - focal * points[:, 1:] * nearness[:, None]
        low, high = (f(flat, axis=0).clip(0, self._size) for f in (np.min, np.max))
        (left, top), (right, bottom) = np.floor(low).astype(int), np.ceil(high).astype(int)
        picture = self._backdrop.copy()
        if left < right and top < bottom:
            flat = (flat - (left, top)) * SAMPLES - 0.5
            vertices = np.column_stack([flat, nearness / nearness.max(), shade.clip(0, 1)])
            self._paint(picture[top:bottom, left:right], vertices, points[:, 0] > NEAR)
        return picture

    def _paint(self, canvas: Pixels, vertices: Array, ahead: Array) -> None:
        faces, (height, width) = self._faces, canvas.shape[:2]
        (ax, bx, cx), (ay, by, cy) = (vertices[:, axis][faces.T] for axis in (0, 1))
        shown = ((bx - ax) * (cy - ay) < (cx - ax) * (by - ay)) & ahead[faces.T].all(axis=0)
        shown &= np.minimum(ay, np.minimum(by, cy)) < SAMPLES * height  # most of a body is below
        size = SAMPLES * width, SAMPLES * height
        drawn = rasterised(vertices[faces[shown]], self._materials[shown], *size)
        fine = self._palette.take(drawn).view(np.uint8).reshape(*drawn.shape, 4)
        robot = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
        clear = cv2.cvtColor(255 - robot[..., 3], cv2.COLOR_GRAY2RGB)
        behind = cv2.multiply(canvas, clear, scale=1 / 255)
        canvas[:] = cv2.add(behind, cv2.cvtColor(robot, cv2.COLOR_RGBA2RGB))

    def _posed(self, joints: Mapping[str, float], root: Pose) -> tuple[Array, Array]:
        points, normals, poses = [], [], dict[str, Pose]()
        for link, own_points, own_normals in self._parts:
            if link not in poses:
                poses[link] = root @ self._head.robot.pose(link, joints)
            turn = poses[link].orientation.matrix()
            points.append(_times(turn, own_points) + np.array(poses[link].position))
            normals.append(_times(turn, own_normals))
        return np.concatenate(points), np.concatenate(normals)

    def _reach_of_head(self) -> float:
        head, reach = self._head, 0.05
        for link, points, _ in self._parts:
            if head.skull_link in (link, *(joint.parent for joint in head.robot.chain(link))):
                pose = head.face_in_root.inverse() @ head.robot.pose(link, head.rest)
                seen = points @ pose.orientation.matrix().T + np.array(pose.position)
                reach = max(reach, float(np.abs(seen[:, 1:]).max()))
        return min(reach, 0.4)  # without a neck, the whole robot is the skull


def _times(matrix: Array, vectors: Array) -> Array:
    """Not by `@`, whose threads would spin on every core for longer than this takes."""
    return np.asarray(cv2.transform(vectors[:, None], matrix)[:, 0])


def _normals(mesh: Trimesh) -> Array:
    """Each vertex's, by the areas of its faces, as the browser has them."""
    sums = np.zeros(mesh.vertices.shape)
    np.add.at(sums, mesh.faces, mesh.triangles_cross[:, None])
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(math.ulp(1)))


def _palette(colours: Array) -> Array:
    """RGBA for each material and shade, after a clear one for the background."""
    lit = colours[:, None] * np.linspace(SHADOW**2, LIGHT**2, SHADES) ** 0.5
    palette = np.zeros((1 + len(colours), SHADES, 4), np.uint8)
    palette[1:, :, :3], palette[1:, :, 3] = lit.round(), 255
    return palette.view(np.uint32).ravel()
