"""Draws docs/images/screen.png: `python -m benchmarks.view.screen`.

Given a file, it writes the faces there instead, shuffled and numbered, for a reader to name.
"""

import io
import sys
import time
from random import Random

from PIL import Image, ImageDraw

from benchmarks.view.rig import IMAGES, chromium
from icu_gaze import (
    Conversation,
    Emotion,
    People,
    Person,
    Pipeline,
    Pose,
    SpeechLevel,
    Vec3,
    load_head,
)
from icu_gaze.sim.servos import Servos
from icu_gaze.web.screen import Screen, ScreenNodeParams

WIDTH, HEIGHT, COLUMNS, LABEL = 240, 200, 5, 22  # pixels; a phone's screen is wider than a face
STATES = ("idle", "listening", "thinking", "speaking", "asleep")
EMOTIONS = ("happy", "sad", "angry", "afraid", "surprised", "disgusted", "confused", "despair")
LOOKS = {"to its left": "#colour=mint&shape=tall", "to its right": "#colour=night&shape=square"}


def posed(head, name):
    """The focus and the joints that the real stages give, a second after they are asked."""
    pipeline, servos, lids = Pipeline(head), Servos(head), []
    aside = {"to its left": 0.9, "to its right": -0.9}.get(name, 0)
    visitor = Person("visitor", head.face_in_root.position + Vec3(1.2, aside, 0), looking=True)
    for step in range(1, 2000):
        t = step / 50
        if step % 150 == 100:
            pipeline.tell(Conversation(name if name in STATES else "idle", "visitor"))
        if name in EMOTIONS:
            pipeline.tell(Emotion(name))
        if name == "speaking":
            pipeline.tell(SpeechLevel(0.3 * (step % 10 > 2)))
        focus = pipeline.decide(People(t, "odom", (visitor,)), servos.positions, Pose())[1]
        servos.advance(t)
        if trajectory := pipeline.move(t, servos.positions, Pose()):
            servos.command(trajectory, t)
        has_settled = t > 3.3 and step % 10 == 9 and t - focus.since > 1
        lids = [*lids[-8:], servos.positions["left_upper_lid"]]
        is_plain = not focus.averted or name in ("thinking", "asleep")
        if has_settled and is_plain and max(lids) - min(lids) < 0.05:
            return focus, servos.positions
    raise AssertionError(f"it never held still as {name}")


def main():
    head, names = load_head("screen"), [*STATES, *EMOTIONS, *LOOKS]
    if is_blind := len(sys.argv) > 1:
        print(names := Random(sys.argv[1]).sample(names[:-2], len(names) - 2))
    screen = Screen(head, ScreenNodeParams(port=0))
    sheet = Image.new("RGB", (COLUMNS * WIDTH, 3 * (HEIGHT + LABEL)), "white")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        for i, name in enumerate(names):
            page.goto(f"{screen.url}/{LOOKS.get(name, '#')}")
            page.add_style_tag(content="nav {display: none}")
            screen.focus, joints = posed(head, name)
            for _ in range(40):
                screen.show(0.0, joints)
                time.sleep(0.02)
            x, y = i % COLUMNS * WIDTH, i // COLUMNS * (HEIGHT + LABEL)
            sheet.paste(Image.open(io.BytesIO(page.screenshot())), (x, y))
            label = str(i + 1) if is_blind else name
            ImageDraw.Draw(sheet).text((x + 8, y + HEIGHT + 2), label, "#333", font_size=15)
    screen.close()
    sheet.save(sys.argv[1] if is_blind else IMAGES / "screen.png", optimize=True)


if __name__ == "__main__":
    main()
