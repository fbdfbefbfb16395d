"""The robot in the scene, whose frame is the URDF's root."""

from collections.abc import Mapping

import viser

from icu_gaze.core.geometry import Pose
from icu_gaze.head.model import Head
from icu_gaze.head.urdf import Joint
from icu_gaze.web.drawing.shapes import Shapes, joined
from icu_gaze.web.view.scene_nodes import Placed, add_frame, add_mesh


class RobotModel:
    """The drawn robot."""

    def __init__(self, scene: viser.SceneApi, head: Head, shapes: Shapes, scale: float) -> None:
        """It is scaled about its eyes, which leaves the direction of its gaze true."""
        self.head, self.scale = head, scale
        robot = head.robot
        self._root = add_frame(scene, "/robot")
        self._root.move(head.face_in_root.position * (1 - scale))
        self._moving: list[tuple[Joint, Placed]] = []
        self._shown: dict[str, float] = {}
        paths = {robot.root: "/robot"}
        for index, ((link, colour), meshes) in enumerate(shapes.meshes.items()):
            for joint in robot.chain(link):
                if joint.child not in paths:  # numbered, since a link's name may hold a slash
                    paths[joint.child] = f"{paths[joint.parent]}/{len(paths)}"
                    frame = add_frame(scene, paths[joint.child])
                    self._place(frame, joint.origin)
                    if joint.moves:
                        self._moving.append((joint, frame))
            mesh = joined(meshes)
            mesh.vertices = mesh.vertices * scale
            add_mesh(scene, f"{paths[link]}/mesh{index}", mesh, colour)

    def show(self, positions: Mapping[str, float]) -> None:
        for joint, frame in self._moving:
            position = self.head.robot.position(joint.name, positions)
            if position != self._shown.get(joint.name):
                self._shown[joint.name] = position
                self._place(frame, joint.pose(position))

    def remove(self) -> None:
        self._root.handle.remove()

    def _place(self, frame: Placed, pose: Pose) -> None:
        frame.place(Pose(pose.position * self.scale, pose.orientation))
