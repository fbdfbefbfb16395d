"""A URDF's visuals as meshes. A robot whose mesh files are missing gets a stick figure."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
import trimesh
from trimesh import Trimesh, creation

from icu_gaze.core.geometry import X_AXIS, Pose, Quat, Vec3
from icu_gaze.head.lenient_xml import parse_xml
from icu_gaze.head.model import Head
from icu_gaze.head.urdf import ZERO, origin_of
from icu_gaze.web.drawing.markup import GREY, Colour

SHELL: Colour = 222, 228, 236
WHITE: Colour = 255, 255, 255
BLACK: Colour = 15, 15, 22
BONE = 0.012  # metres; the radius of a stick


@dataclass
class Shapes:
    """The meshes of a robot's links."""

    meshes: dict[tuple[str, Colour], list[Trimesh]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """By link and colour, in the link's frame."""
    missing: list[str] = field(default_factory=list)
    """The visuals that could not be drawn."""


def shapes_of(head: Head, folder: Path | None = None, detail: int = 1) -> Shapes:
    """`folder` is the URDF's, if it is a file. More `detail` makes rounder spheres."""
    urdf, shapes = parse_xml(head.robot.xml), Shapes()
    named = {m.get("name"): m for m in urdf.iter("material") if m.find("color") is not None}
    for link in urdf.findall("link"):
        for visual in link.findall("visual"):
            try:
                mesh = _visual(visual, folder, detail)
                colour = _colour(visual.find("material"), named)
            except Exception:  # each of trimesh's readers fails in its own way
                files = (mesh.get("filename") for mesh in visual.iter("mesh"))
                shapes.missing.append(next(files, None) or link.attrib["name"])
            else:
                shapes.meshes[link.attrib["name"], colour].append(mesh)
    if shapes.missing or not shapes.meshes:
        _add_stick_figure(head, shapes)
    return shapes


def ball(radius: float, centre: Vec3 = ZERO, *, fine: bool = False, detail: int = 1) -> Trimesh:
    """Its poles are on x, so that the balls which make an iris and a pupil meet in true circles."""
    rings = detail * (18 if fine else 8 if radius > 0.005 else 4)
    angles = np.linspace(-np.pi / 2, np.pi / 2, rings + 1)
    mesh = creation.revolve(np.stack([np.cos(angles), np.sin(angles)], 1), sections=rings * 3 // 2)
    mesh.vertices = mesh.vertices[:, (2, 0, 1)] * radius + np.array(centre)
    return mesh


def rod(radius: float, length: float) -> Trimesh:
    """Along z. Its caps have vertices of their own, or the browser would round its edges."""
    whole = creation.cylinder(radius, length, sections=8 if radius < 0.01 else 32)
    caps = np.abs(whole.face_normals[:, 2]) > 0.5
    parts = whole.submesh([np.flatnonzero(caps), np.flatnonzero(~caps)], repair=False)
    return joined(list(parts))


def joined(meshes: list[Trimesh]) -> Trimesh:
    vertices, faces = trimesh.util.append_faces(
        [mesh.vertices for mesh in meshes], [mesh.faces for mesh in meshes]
    )
    return Trimesh(vertices, faces, process=False)


def _visual(visual: Element, folder: Path | None, detail: int) -> Trimesh:
    shape = visual.findall("geometry/*")[0]
    if shape.tag == "sphere":
        radius = float(shape.attrib["radius"])
        mesh = ball(radius, fine=radius > 0.02, detail=detail)
    elif shape.tag == "cylinder":
        mesh = rod(float(shape.attrib["radius"]), float(shape.attrib["length"]))
    elif shape.tag == "capsule":
        mesh = creation.capsule(float(shape.attrib["length"]), float(shape.attrib["radius"]))
    else:
        if shape.tag == "box":
            mesh = creation.box(_triple(shape, "size"))
        else:
            mesh = trimesh.load_mesh(next(_files(shape.attrib["filename"], folder)))
            if not len(mesh.faces):
                raise ValueError("trimesh takes a damaged file for an empty one")
            mesh.apply_transform(np.diag([*_triple(shape, "scale", "1 1 1"), 1]))
        mesh.unmerge_vertices()
    return _moved(mesh, origin_of(visual))


def _files(name: str, folder: Path | None) -> Iterator[Path]:
    """A package is an installed one, or a folder that the URDF lies in or beside."""
    if name.startswith("package://"):
        inside = name.removeprefix("package://")
        prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
        roots = [Path(prefix, "share") for prefix in prefixes]
        roots += [folder, *folder.resolve().parents] if folder else []
        paths = [root / inside for root in roots]
    else:
        paths = [(folder or Path()) / name.removeprefix("file://")]
    return (path for path in paths if path.is_file())


def _colour(material: Element | None, named: dict[str | None, Element]) -> Colour:
    if material is not None and material.find("color") is None:
        material = named.get(material.get("name"))
    if material is None:
        return SHELL
    parts = material.findall("color")[0].attrib["rgba"].split()[:3]
    red, green, blue = (round(255 * min(max(float(part), 0), 1)) for part in parts)
    return red, green, blue


def _triple(element: Element | None, name: str, default: str = "0 0 0") -> Vec3:
    x, y, z = map(float, (default if element is None else element.get(name, default)).split())
    return Vec3(x, y, z)


def _moved(mesh: Trimesh, pose: Pose) -> Trimesh:
    mesh.vertices = mesh.vertices @ pose.orientation.matrix().T + np.array(pose.position)
    return mesh


def _add_stick_figure(head: Head, shapes: Shapes) -> None:
    robot, meshes = head.robot, shapes.meshes
    for joint in robot.joints.values():
        end = joint.origin.position
        if end.norm() > 2 * BONE:
            turn = Quat.facing(end) @ Quat.from_rpy(0, np.pi / 2, 0)
            stick = _moved(rod(BONE, end.norm()), Pose(end * 0.5, turn))
            meshes[joint.parent, GREY] += [stick, ball(1.4 * BONE, end)]
    if any(link == head.skull_link and colour != GREY for link, colour in meshes):
        return
    eyes = [robot.pose(link, head.rest).position for link in head.gaze_links]
    radius = max(0.06, 1.15 * eyes[0].distance(eyes[-1]))
    centre = head.face.apply(X_AXIS * (-0.92 * radius))
    meshes[head.skull_link, SHELL].append(ball(radius, centre, fine=True))
    size = radius * (0.3 if len(eyes) > 1 else 0.5)
    for link in head.gaze_links:
        meshes[link, WHITE].append(ball(size, fine=True))
        meshes[link, BLACK].append(ball(0.7 * size, head.forward * (0.4 * size), fine=True))
