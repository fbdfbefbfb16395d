"""Where each browser looks from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import viser

from icu_gaze.core.geometry import Pose, Vec3, clamp
from icu_gaze.head.model import level_frame

OWN_HEAD = 0.3  # metres before a person's eyes in which nothing is drawn


@dataclass(frozen=True)
class Shot:
    position: Vec3
    look_at: Vec3
    fov_deg: float
    near: float = 0.05
    aspect: float = 1.0
    """A narrower window gets a wider angle, so that the sides stay in it."""


# From the robot's resting face: x ahead, y left, z up.
SHOTS = {
    "Room": Shot(Vec3(3.3, 0, 0.55), Vec3(0.3, 0, -0.07), 25, aspect=1.45),
    "Face": Shot(Vec3(0.8, 0, 0.04), Vec3(0, 0, -0.02), 36),
    "Above": Shot(Vec3(5.0, 0, 5.5), Vec3(1.4, 0, -0.4), 45),
}


class Cameras:
    def __init__(self, server: viser.ViserServer) -> None:
        self.home: Shot | None = None
        """Replaces the room's shot."""
        self._server = server
        self._face = Pose()
        self._placed: set[int] = set()
        self._inside: dict[int, tuple[str, Vec3 | None]] = {}

    @property
    def is_inside_someone(self) -> bool:
        return bool(self._inside)

    def frame(self, face: Pose, home: Shot | None) -> None:
        """Start every browser afresh, if the robot or the home shot is a new one."""
        level = Pose(face.position, level_frame(face))
        if (level, home) != (self._face, self.home):
            self._face, self.home = level, home
            self._placed.clear()
            shot, initial = home or self._shot("Room"), self._server.initial_camera
            initial.position, initial.look_at = shot.position, shot.look_at
            initial.fov = math.radians(shot.fov_deg)

    def cut(self, client: viser.ClientHandle, name: str) -> None:
        self._inside.pop(client.client_id, None)
        _take(client, self.home if self.home and name == "Room" else self._shot(name))

    def enter(self, client: viser.ClientHandle, person: str) -> None:
        self._inside[client.client_id] = person, None

    def follow(self, clients: Mapping[int, viser.ClientHandle], eyes: Mapping[str, Vec3]) -> None:
        """`eyes` are in the scene's frame."""
        self._inside = {id_: inside for id_, inside in self._inside.items() if id_ in clients}
        for id_ in clients.keys() - self._placed:
            self.cut(clients[id_], "Room")
        self._placed = set(clients)
        for id_, (person, before) in list(self._inside.items()):
            if person not in eyes:
                self.cut(clients[id_], "Room")
            elif before is None or before.distance(eyes[person]) > 0.02:  # not the tracker's noise
                self._inside[id_] = person, eyes[person]
                face = self._face.position
                if (distance := face.distance(eyes[person])) > 0.1:
                    fov = clamp(math.degrees(2 * math.atan(0.36 / distance)), 8, 70)
                    _take(clients[id_], Shot(eyes[person], face, fov, min(OWN_HEAD, distance / 2)))

    def _shot(self, name: str) -> Shot:
        shot, place = SHOTS[name], self._face.apply
        return Shot(place(shot.position), place(shot.look_at), shot.fov_deg, aspect=shot.aspect)


def _take(client: viser.ClientHandle, shot: Shot) -> None:
    camera = client.camera
    widening = max(1.0, shot.aspect * camera.image_height / max(camera.image_width, 1))
    with client.atomic():
        camera.position, camera.look_at = shot.position, shot.look_at
        camera.fov = 2 * math.atan(widening * math.tan(math.radians(shot.fov_deg) / 2))
        camera.near = shot.near
