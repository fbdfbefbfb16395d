"""A browser on the view while people come and go: `python -m benchmarks.view.soak [MINUTES]`.

It times each choice of the state `speaking`, from the click until the jaw in the page moves.
"""

import sys
import time
from itertools import cycle

import numpy as np
import psutil

from benchmarks.view.rig import choose, chromium, launched, open_view, served
from icu_gaze import load_head
from icu_gaze.web.drawing.shapes import shapes_of
from icu_gaze.web.view.robot import RobotModel

HEAD, CAST = "bit_talking", ["Add"] * 4 + ["Remove"] * 4 + ["Reset"]
WATCH = """name => {
    let pose, clicked, moved = 0;
    addEventListener("click", () => { clicked = performance.now(); window.delay = null; }, true);
    setInterval(() => {
        const now = performance.now(), before = pose;
        pose = String(window.__viserMutable.nodeRefFromName[name].quaternion.toArray());
        if (pose !== before) { moved = now; window.delay ??= now - clicked; }
        window.isStill = now - moved > 1000;
    }, 4) }"""


def jaw_in_the_scene():
    head = load_head(HEAD)
    with served() as (server, _):
        model = RobotModel(server.scene, head, shapes_of(head, None), 1.0)
        return next(frame.handle.name for joint, frame in model._moving if joint.name == "jaw")


def main(minutes=10):
    jaw, delays, memory = jaw_in_the_scene(), [], []
    with launched("sim", "scenario:=lobby", f"head:={HEAD}") as (launcher, address):
        view = next(c for c in psutil.Process(launcher.pid).children() if "view" in c.cmdline())
        with chromium() as browser:
            page, end = open_view(browser, address), time.monotonic() + 60 * float(minutes)
            page.wait_for_function("name => window.__viserMutable.nodeRefFromName[name]", arg=jaw)
            page.evaluate(WATCH, jaw)
            for button in cycle(CAST):
                page.get_by_role("button", name=button, exact=True).click()
                page.wait_for_function("window.isStill", polling=50)
                choose(page, "State", "speaking")
                delays.append(page.wait_for_function("window.delay", polling=50).json_value())
                choose(page, "State", "idle")
                memory.append(view.memory_info().rss / 1e6)  # this raises if the node has died
                if time.monotonic() > end:
                    break
            faults = page.faults
    middle, slow = np.percentile(delays, (50, 95))
    print(f"{len(delays)} clicks: {middle:.0f} ms to the jaw, and {slow:.0f} ms at the 95th.")
    print(
        f"The node had {memory[len(memory) // 10]:.0f} MB early on, and {memory[-1]:.0f} MB last."
    )
    print(f"The page had {len(faults)} errors.", *faults[:3])


if __name__ == "__main__":
    main(*sys.argv[1:])
