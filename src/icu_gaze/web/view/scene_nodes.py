"""Putting things in viser's scene at little cost."""

import math
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
import viser
from trimesh import Trimesh

from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.web.drawing.markup import Colour

UNSEEN = 4e-4  # metres, or half an angle: a smaller change is not worth a message


class Placed:
    """A scene node that is told only of changes. viser's own comparison is many times slower."""

    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self._position, self._orientation = Vec3(math.inf), Quat(math.inf)

    def move(self, position: Vec3) -> None:
        if math.dist(position, self._position) > UNSEEN:
            self.handle.position = self._position = position

    def turn(self, orientation: Quat) -> None:
        if math.dist(orientation, self._orientation) > UNSEEN:
            self._orientation = x, y, z, w = orientation
            self.handle.wxyz = w, x, y, z

    def place(self, pose: Pose) -> None:
        self.move(pose.position)
        self.turn(pose.orientation)


def free_name(stem: str, others: Iterable[Placed]) -> str:
    """Not an id, which may hold a slash. Names are used again, as viser remembers each removal."""
    taken = {other.handle.name for other in others}
    return next(name for number in count() if (name := f"{stem}{number}") not in taken)


def add_frame(scene: viser.SceneApi, name: str) -> Placed:
    return Placed(scene.add_frame(name, show_axes=False))


def add_mesh(
    scene: viser.SceneApi, name: str, mesh: Trimesh, colour: Colour, **options: Any
) -> viser.MeshHandle:
    vertices, faces = np.asarray(mesh.vertices, np.float32), np.asarray(mesh.faces, np.uint32)
    return scene.add_mesh_simple(
        name, vertices, faces, color=colour, cast_shadow=False, receive_shadow=False, **options
    )


def sight_line(event: viser.SceneNodeDragEvent[Any]) -> tuple[Vec3, Vec3]:
    """The browser's camera, and the direction from it through the pointer."""
    camera = Vec3(*map(float, event.client.camera.position))
    return camera, (Vec3(*event.end_position) - camera).unit()
