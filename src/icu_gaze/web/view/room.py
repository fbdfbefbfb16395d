"""The light, the floor, the objects, and the line of the gaze to its focus."""

import math

import numpy as np
import viser
from trimesh import creation

from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.people import Ray
from icu_gaze.core.task import ObjectOfInterest
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.web.drawing.markup import FLOOR, GAZE, SKY, colour_of, short
from icu_gaze.web.view.scene_nodes import Placed, add_frame, add_mesh, free_name
from icu_gaze.web.view.snapshot import Snapshot

MOST_OBJECTS = 50
CLEAR_OF_FACE = 0.3  # metres of the ray that are left out, or a stub would lie across a close-up
RING = 0.135  # metres
DASHES = 14


class Room:
    """The drawn room. `/room` is the fixed frame, which moves past the robot when that drives."""

    def __init__(self, scene: viser.SceneApi) -> None:
        self._scene = scene
        self._frame = add_frame(scene, "/room")
        scene.configure_default_lights(False)
        scene.configure_environment_map(None)
        scene.add_light_hemisphere(
            "/sky", ground_color=(225, 205, 190), intensity=2.3, position=(0, 0, 1)
        )
        self._sun = Placed(scene.add_light_directional("/sun", intensity=1.7))
        scene.set_background_image(_backdrop(), format="png")
        self._floor = Placed(
            scene.add_grid(
                "/room/floor",
                30,
                30,
                cell_color=(214, 220, 228),
                section_color=(205, 211, 219),
                fade_distance=16,
                shadow_opacity=0,
            )
        )
        ends = np.linspace(0, 1, 2 * DASHES).reshape(DASHES, 2, 1)
        self._dashes = ends * np.array((1.0, 0, 0))
        self._ray = Placed(scene.add_line_segments("/gaze", self._dashes, GAZE, thickness=0.006))
        self._length = 0.0
        circle = [(0, math.cos(a), math.sin(a)) for a in np.linspace(0, math.tau, 33)]
        ring = RING * np.stack([circle[:-1], circle[1:]], axis=1)
        self._ring = Placed(scene.add_line_segments("/focus", ring, GAZE, thickness=0.009))
        self._objects: dict[str, Placed] = {}

    def arrange(self, face: Pose, floor: float) -> None:
        """For a robot whose resting face is there."""
        self._sun.move(face.orientation.rotate(Vec3(3, -1.5, 3)))
        self._floor.move(Vec3(0, 0, floor))

    def show(self, snapshot: Snapshot) -> None:
        self._frame.place(snapshot.base.inverse())
        objects = snapshot.events.value.objects if snapshot.events.value else ()
        tiles = (
            {tile.id for tile in snapshot.puzzle.value.tiles} if snapshot.puzzle.value else set()
        )
        shown = {each.id: each for each in objects[:MOST_OBJECTS] if each.id not in tiles}
        for id_ in self._objects.keys() - shown.keys():
            self._objects.pop(id_).handle.remove()
        for id_, each in shown.items():
            if id_ not in self._objects:
                self._objects[id_] = self._add(each)
            self._objects[id_].move(each.position)
        self._floor.handle.visible = not tiles

    def show_gaze(self, snapshot: Snapshot, gaze: Ray, *, visible: bool) -> None:
        """The ray is where the joints point, and the ring is where attention wants them to."""
        focus = snapshot.focus.value
        self._ray.handle.visible = self._ring.handle.visible = visible and focus is not None
        if visible and focus:
            target = snapshot.base.local(focus.position)
            clear = min(CLEAR_OF_FACE, 0.7 * target.distance(gaze.origin))
            start = gaze.origin + gaze.direction * clear
            self._ray.place(Pose(start, Quat.facing(gaze.direction)))
            self._ring.place(Pose(target, Quat.facing(target - gaze.origin)))
            if abs((length := target.distance(start)) - self._length) > 0.03:
                self._length, self._ray.handle.points = length, self._dashes * length

    def _add(self, thing: ObjectOfInterest) -> Placed:
        name = free_name("/room/object", self._objects.values())
        frame, gem = add_frame(self._scene, name), creation.icosphere(0, 0.06)
        add_mesh(self._scene, f"{name}/gem", gem, colour_of(thing.id), flat_shading=True)
        self._scene.add_label(
            f"{name}/label", short(thing.id), position=(0, 0, 0.08), anchor="bottom-center"
        )
        return frame


def _backdrop() -> Pixels:
    """From a pale sky down to a warm floor."""
    return np.linspace(SKY, FLOOR, 64).reshape(64, 1, 3).astype(np.uint8)
