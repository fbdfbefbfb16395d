"""Draws docs/images/view_expressions.png: `python -m benchmarks.view.expressions`."""

import math
import time
from dataclasses import fields

import cv2
import numpy as np
from PIL import Image

from benchmarks.view.rig import IMAGES, chromium, served
from icu_gaze.core.geometry import Vec3
from icu_gaze.expression.face.features import FaceParams, FacePose
from icu_gaze.expression.gaze.posture import PostureParams
from icu_gaze.head.profile import load_head
from icu_gaze.web.drawing.shapes import shapes_of
from icu_gaze.web.view.robot import RobotModel
from icu_gaze.web.view.room import Room

SIDE, COLUMNS = 180, 7  # pixels, and faces to a row
VIEWER = Vec3(1.2, 0, 1.45)


def joints_for(head, name):
    """The face and the posture at full intensity, with the eyes on the viewer."""
    look = FacePose(lids=-1) if name == "blink" else getattr(FaceParams(), name, FacePose())
    joints = dict(head.rest)
    if posture := getattr(PostureParams(), name, None):
        for role, angle in (("tilt", posture.pitch), ("roll", posture.roll)):
            joints[head.neck.by_role[role].joint] = head.neck.by_role[role].position(angle)
    seen = head.neck.motion(joints).local(head.home.local(VIEWER))
    for eye in head.eyes:
        joints |= eye.aim(seen)
    lids = min(look.lids + FaceParams().lid_gain * seen.angles()[1], 1)
    for features, level in (
        (head.lids, lids),
        (head.brows, look.brows),
        (head.whiskers, look.whiskers),
    ):
        joints |= {each.joint: each.position(level) for each in features}
    return joints


def captioned(picture, name):
    small = cv2.resize(picture[:, :, :3], (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    card = np.pad(small, ((0, 24), (0, 0), (0, 0)), constant_values=255)
    place = SIDE // 2 - 4 * len(name), SIDE + 17
    return cv2.putText(card, name, place, cv2.FONT_HERSHEY_SIMPLEX, 0.55, 0, 1, cv2.LINE_AA)


def main():
    head = load_head("bit")
    looks = [each.name for each in fields(FaceParams) if isinstance(each.default, FacePose)]
    faces = []
    with served() as (server, address), chromium() as browser:
        Room(server.scene).arrange(head.face_in_root, 0)
        model = RobotModel(server.scene, head, shapes_of(head), 1)
        page = browser.new_page(viewport={"width": 300, "height": 300})
        page.goto(address)
        while not server.get_clients():
            time.sleep(0.1)
        (client,) = server.get_clients().values()
        client.camera.position, client.camera.look_at = VIEWER, head.face_in_root.position
        client.camera.fov = math.radians(17)
        for name in ("neutral", *looks, "blink"):
            model.show(joints_for(head, name))
            time.sleep(1.5)
            faces.append(captioned(client.get_render(2 * SIDE, 2 * SIDE), name))
    rows = [np.hstack(faces[start : start + COLUMNS]) for start in range(0, len(faces), COLUMNS)]
    Image.fromarray(np.vstack(rows)).save(IMAGES / "view_expressions.png", optimize=True)


if __name__ == "__main__":
    main()
