"""People in the scene: each a figure, posed by the skeleton that was seen."""

import math
from collections.abc import Callable
from typing import Any

import viser

from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import Person
from icu_gaze.perception.overlay import SURE, states
from icu_gaze.web.drawing import figure
from icu_gaze.web.drawing.markup import colour_of, short
from icu_gaze.web.view.scene_nodes import Placed, add_frame, add_mesh, free_name
from icu_gaze.web.view.snapshot import Snapshot

MOST = 30  # figures
GHOST = 0.3  # the opacity of someone whom the robot does not see, or who is in the way
SIDES = {"left": 1, "right": -1}
SYLLABLE = 0.14  # seconds for which a speaker's mouth is open, and then shut


class Avatar:
    def __init__(self, scene: viser.SceneApi, name: str, id_: str) -> None:
        self._scene, self._name = scene, name
        self.root = add_frame(scene, name)
        self._head, self._body = add_frame(scene, f"{name}/head"), add_frame(scene, f"{name}/body")
        face, trunk = self._add("head/", figure.head(id_)), self._add("body/", figure.trunk(id_))
        self.grips = [*face[:2], trunk[0]]
        self._meshes = [*self.grips]
        self._details = [*face[2:], *trunk[1:]]
        (self._mouth,) = self._add("head/mouth", [(figure.open_mouth(), figure.LIPS)])
        self._legs: list[viser.MeshHandle] = []
        self._arms: dict[str, list[Placed]] = {}
        sleeve = colour_of(id_)
        upper = [(figure.limb(0.052, 0.043), sleeve)]
        lower = [(figure.limb(0.043, 0.034), sleeve), (figure.hand(), figure.SKIN)]
        for side in SIDES:
            self._arms[side] = [add_frame(scene, f"{name}/body/{side}{half}") for half in (0, 1)]
            self._meshes += self._add(f"body/{side}0/", upper) + self._add(f"body/{side}1/", lower)
        self._label = scene.add_label(
            f"{name}/label",
            "",
            position=(0, 0, 0.18),
            anchor="bottom-center",
            font_screen_scale=1.1,
        )
        self._posed: float | None = None
        self._height = math.inf
        self._faint: bool | None = None

    def show(
        self, person: Person, robot: Vec3, floor: float, doing: list[str], faint: bool, t: float
    ) -> None:
        self.root.move(person.position)
        to_robot = robot - person.position
        self._head.turn(person.orientation or Quat.facing(to_robot))
        self._label.text = " · ".join([short(person.id), *doing])
        self._mouth.visible = person.speaking and not faint and t / SYLLABLE % 2 < 1
        if abs(person.position.z - floor - self._height) > 0.08:
            self._height, self._faint = person.position.z - floor, None
            self._legs = self._add("body/legs", figure.legs(self._height + figure.HIP.z))
        if faint != self._faint:
            self._faint = faint
            for mesh in self._meshes:
                mesh.opacity = GHOST if faint else None
            for mesh in (*self._details, *self._legs):  # they would show through the rest
                mesh.visible = not faint
        if person.skeleton_stamp != self._posed or not person.skeleton:
            self._posed = person.skeleton_stamp
            self._pose(person, to_robot)

    def _add(self, stem: str, parts: figure.Parts) -> list[viser.MeshHandle]:
        return [
            add_mesh(self._scene, f"{self._name}/{stem}{index}", mesh, colour)
            for index, (mesh, colour) in enumerate(parts)
        ]

    def _pose(self, person: Person, to_robot: Vec3) -> None:
        """The arms keep their length and stay on the body, however noisy the skeleton is."""
        points = {p.name: p.position for p in person.skeleton if p.confidence >= SURE}
        chest = to_robot
        if "left_shoulder" in points and "right_shoulder" in points:
            chest = (points["left_shoulder"] - points["right_shoulder"]).cross(Z_AXIS)
        body = Pose(person.position, Quat.about(Z_AXIS, math.atan2(chest.y, chest.x)))
        self._body.turn(body.orientation)
        for side, sign in SIDES.items():
            at = figure.SHOULDER._replace(y=sign * figure.SHOULDER.y)
            hanging = Vec3(-0.05, 0.2 * sign, -1), Vec3(0.25, 0.05 * sign, -1)
            for half, joint, way in zip(self._arms[side], ("elbow", "wrist"), hanging, strict=True):
                if seen := points.get(f"{side}_{joint}"):
                    way = body.local(seen) - at
                half.place(Pose(at, Quat.facing(way)))
                at += way.unit() * figure.ARM


class Avatars:
    """The drawn people."""

    def __init__(
        self,
        scene: viser.SceneApi,
        on_click: Callable[[str], Any],
        on_drag: Callable[[str], Any],
    ) -> None:
        """Each of the two makes viser's callback for an id."""
        self.positions: dict[str, Vec3] = {}
        """Of everyone's eyes, in the fixed frame."""
        self.group = add_frame(scene, "/room/people").handle
        self._scene, self._on_click, self._on_drag = scene, on_click, on_drag
        self._figures: dict[str, Avatar] = {}
        self._draggable: set[str] = set()

    def show(
        self, snapshot: Snapshot, robot: Vec3, floor: float, in_the_way: Callable[[Vec3], bool]
    ) -> None:
        """All is in the fixed frame."""
        people = {person.id: (person, states(person)) for person in snapshot.everyone()[:MOST]}
        actors = snapshot.cast.value.actors[:MOST] if snapshot.cast.value else ()
        for actor in actors:
            if actor.id not in people or not people[actor.id][0].visible:
                people[actor.id] = Person(actor.id, actor.position, visible=False), ["unseen"]
        for id_ in self._figures.keys() - people.keys():
            self._figures.pop(id_).root.handle.remove()
            self._draggable.discard(id_)
        for id_, (person, doing) in people.items():
            doing[:0] = filter(None, [short(snapshot.names.get(id_, ""))])
            avatar = self._figures.get(id_) or self._add(id_)
            if actors and id_ not in self._draggable:
                self._draggable.add(id_)
                for grip in avatar.grips:
                    grip.on_drag(self._on_drag(id_))
            faint = not person.visible or in_the_way(person.position)
            avatar.show(person, robot, floor, doing, faint, snapshot.t)
        self.positions = {id_: person.position for id_, (person, _) in people.items()}

    def _add(self, id_: str) -> Avatar:
        name = free_name("/room/people/", (avatar.root for avatar in self._figures.values()))
        avatar = self._figures[id_] = Avatar(self._scene, name, id_)
        for grip in avatar.grips:
            grip.on_click(self._on_click(id_))
        return avatar
