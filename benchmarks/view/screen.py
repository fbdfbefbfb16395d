"""Draws docs/images/screen.png: `python -m benchmarks.view.screen`."""

import io
import time

from PIL import Image, ImageDraw

from benchmarks.view.rig import IMAGES, chromium
from icu_gaze import load_head
from icu_gaze.expression.face.features import FaceParams, FacePose
from icu_gaze.web.screen import Screen, ScreenNodeParams

WIDTH, HEIGHT, COLUMNS = 240, 190, 4
FACES = (
    ("listening", "peach", "round", {}),
    ("thinking", "peach", "round", {"eyes_pan": 0.35, "eyes_tilt": -0.25}),
    ("speaking", "peach", "round", {"jaw": 0.3}),
    ("asleep", "peach", "round", {"left_upper_lid": 1.3, "neck_tilt": 0.45}),
    ("joy", "mint", "tall", {"neck_roll": 0.16}),
    ("sadness", "sky", "round", {"neck_tilt": 0.3}),
    ("anger", "night", "square", {}),
    ("surprise", "mint", "round", {}),
    ("fear", "sky", "tall", {}),
    ("disgust", "mint", "square", {"neck_roll": -0.2}),
    ("positive", "night", "round", {}),
    ("negative", "peach", "tall", {}),
)


def main():
    head = load_head("screen")
    screen = Screen(head, ScreenNodeParams(port=0))
    sheet = Image.new("RGB", (COLUMNS * WIDTH, len(FACES) // COLUMNS * HEIGHT))
    with chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        for i, (name, colour, shape, more) in enumerate(FACES):
            page.goto(f"{screen.url}/#colour={colour}&shape={shape}")
            page.add_style_tag(content="nav {display: none}")
            pose, joints = getattr(FaceParams(), name, FacePose()), dict(head.rest)
            for part in ("lids", "brows", "whiskers"):
                joints |= {f.joint: f.position(getattr(pose, part)) for f in getattr(head, part)}
            for _ in range(20):
                screen.show(0.0, joints | more)
                time.sleep(0.02)
            face = Image.open(io.BytesIO(page.screenshot()))
            ImageDraw.Draw(face).text((8, HEIGHT - 20), name, fill="#777", font_size=13)
            sheet.paste(face, (i % COLUMNS * WIDTH, i // COLUMNS * HEIGHT))
    screen.close()
    sheet.save(IMAGES / "screen.png", optimize=True)


if __name__ == "__main__":
    main()
