"""Where each browser looks from."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import viser

from icu_gaze.core.geometry import Pose, Quat, Vec3, clamp
from icu_gaze.head.model import level_frame

OWN_HEAD = 0.3  # metres before a person's eyes in which nothing is drawn
FARTHEST = 4.0  # metres from the robot, within which the Room makes room for people
STRIP = 0.4  # of its height; a narrower scene is cramped
BROAD = 0.24  # metres that a person covers to each side


@dataclass(frozen=True)
class Shot:
    """One place to look from."""

    position: Vec3
    look_at: Vec3
    fov_deg: float
    near: float = 0.05
    aspect: float = 1.0
    """A narrower window gets a wider angle, so that the sides stay in it."""


# From the robot's resting face: x ahead, y left, z up.
SHOTS = {
    "Room": Shot(Vec3(3.6, 0, 0.42), Vec3(0.3, 0, -0.02), 19, aspect=1.6),
    "Face": Shot(Vec3(0.8, 0, 0.04), Vec3(0, 0, -0.02), 36, near=0.55),  # past whoever is there
    "Above": Shot(Vec3(4.6, 0, 4.6), Vec3(1.0, 0, -0.4), 42),
}


class Cameras:
    """Moves each browser's camera."""

    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._face, self._first = Pose(), "Room"
        self._room: Shot | None = None
        self._taken: dict[int, Shot] = {}
        self._inside: dict[int, tuple[str, Vec3 | None]] = {}

    @property
    def is_inside_someone(self) -> bool:
        return bool(self._inside)

    def is_cramped(self) -> bool:
        """Whether the panels leave some browser only a strip of the scene."""
        cameras = (client.camera for client in self._server.get_clients().values())
        return any(camera.image_width < STRIP * camera.image_height for camera in cameras)

    def frame(self, face: Pose, room: Shot | None, first: str) -> None:
        """`room` replaces the shot of that name. At a change, every browser starts afresh."""
        level = Pose(face.position, level_frame(face))
        if (level, room, first) != (self._face, self._room, self._first):
            self._face, self._room, self._first = level, room, first
            self._taken.clear()
            shot, initial = self._shot(first), self._server.initial_camera
            initial.position, initial.look_at = shot.position, shot.look_at
            initial.fov = math.radians(shot.fov_deg)

    def cut(self, client: viser.ClientHandle, name: str, eyes: Iterable[Vec3] = ()) -> None:
        """The Room steps back until it holds the people whose `eyes` are given."""
        self._inside.pop(client.client_id, None)
        near = [each for each in eyes if each.distance(self._face.position) < FARTHEST]
        shot = self._shot(name)
        self._take(client, holding(shot, near) if name == "Room" else shot)

    def hides_face(self, eyes: Vec3, clients: Iterable[viser.ClientHandle]) -> bool:
        """Whether someone stands between a browser and the robot's face."""
        for client in clients:
            sight = Vec3(*map(float, client.camera.position)) - self._face.position
            way = eyes - self._face.position
            share = (way.x * sight.x + way.y * sight.y) / max(sight.x**2 + sight.y**2, 1e-6)
            miss = way - sight * share
            drawn = 0 < share < 1 - client.camera.near / max(sight.norm(), 1e-6)
            if drawn and math.hypot(miss.x, miss.y) < BROAD and miss.z > -BROAD:
                return True
        return False

    def enter(self, client: viser.ClientHandle, person: str) -> None:
        self._inside[client.client_id] = person, None

    def follow(self, clients: Mapping[int, viser.ClientHandle], eyes: Mapping[str, Vec3]) -> None:
        """`eyes` are in the scene's frame."""
        self._inside = {id_: inside for id_, inside in self._inside.items() if id_ in clients}
        self._taken = {id_: shot for id_, shot in self._taken.items() if id_ in clients}
        for id_, client in clients.items():
            if id_ in self._taken:  # the panels dock, and narrow the scene, after the first shot
                _fit(client.camera, self._taken[id_])
            else:
                self.cut(client, self._first)
        for id_, (person, before) in list(self._inside.items()):
            if person not in eyes:
                self.cut(clients[id_], self._first)
            elif before is None or before.distance(eyes[person]) > 0.02:  # not the tracker's noise
                self._inside[id_] = person, eyes[person]
                face = self._face.position
                if (distance := face.distance(eyes[person])) > 0.1:
                    fov = clamp(math.degrees(2 * math.atan(0.36 / distance)), 8, 70)
                    near = min(OWN_HEAD, distance / 2)
                    self._take(clients[id_], Shot(eyes[person], face, fov, near))

    def _shot(self, name: str) -> Shot:
        if self._room and name == "Room":
            return self._room
        shot, place = SHOTS[name], self._face.apply
        return replace(shot, position=place(shot.position), look_at=place(shot.look_at))

    def _take(self, client: viser.ClientHandle, shot: Shot) -> None:
        camera, self._taken[client.client_id] = client.camera, shot
        with client.atomic(), suppress(ValueError):  # the camera's last state is the browser's word
            camera.position, camera.look_at = shot.position, shot.look_at
            camera.near = shot.near
            _fit(camera, shot)


def holding(shot: Shot, eyes: Iterable[Vec3]) -> Shot:
    """The same shot, from as far back as those people's heads need."""
    camera, slope = _pose(shot.position, shot.look_at), math.tan(math.radians(shot.fov_deg) / 2)
    back = max([0.0, *(_shortfall(camera.local(each), slope, shot.aspect) for each in eyes)])
    return replace(shot, position=camera.apply(Vec3(-back))) if back else shot


def shows(camera: viser.CameraHandle, eyes: Vec3) -> bool:
    """Whether a head there would be whole in a browser's picture."""
    ends = (Vec3(*map(float, each)) for each in (camera.position, camera.look_at))
    seen, aspect = _pose(*ends).local(eyes), camera.image_width / max(camera.image_height, 1)
    return seen.x > camera.near and _shortfall(seen, math.tan(camera.fov / 2), aspect) <= 0


def _pose(position: Vec3, look_at: Vec3) -> Pose:
    return Pose(position, Quat.facing(look_at - position))


def _shortfall(seen: Vec3, slope: float, aspect: float) -> float:
    """How much farther a camera must be from a head, which is in its frame, to hold it whole."""
    reach = max((abs(seen.y) + BROAD) / max(aspect, 1e-3), abs(seen.z) + BROAD)
    return reach / slope - seen.x


def _fit(camera: viser.CameraHandle, shot: Shot) -> None:
    """Orbiting and zooming leave the angle alone, so this undoes neither."""
    widening = max(1.0, shot.aspect * camera.image_height / max(camera.image_width, 1))
    camera.fov = 2 * math.atan(widening * math.tan(math.radians(shot.fov_deg) / 2))
