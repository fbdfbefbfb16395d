"""Draws docs/images/view.gif: `python -m benchmarks.view.animation`.

The real page shows a conversation, stepped without DDS, so that a slow browser misses no frame.
"""

import io
import time

from PIL import Image

from benchmarks.view.rig import IMAGES, chromium, open_view, served
from icu_gaze.config.catalog import default_params
from icu_gaze.config.params import declarations, values
from icu_gaze.core.people import People
from icu_gaze.head.profile import load_head
from icu_gaze.session.loop import Decision
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.scenario_files import load_scenario
from icu_gaze.sim.simulation import simulate
from icu_gaze.sim.world import World, WorldParams
from icu_gaze.web.view.command_gate import CommandGate
from icu_gaze.web.view.page import Page
from icu_gaze.web.view.snapshot import NodeParameters, Snapshot

START, END, PERIOD = 18.5, 29.0, 0.1  # seconds of the scenario
SIZE = 1120, 540
LARGEST = 2_000_000  # bytes
TWO_FRAMES = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"


class WatchedWorld(World):
    heard = Snapshot()

    def advance(self, t):
        outputs = super().advance(t)
        for output in outputs:
            if isinstance(output, People):
                self.heard.people.put(output, t)
        return outputs


def moments(head, world):
    """Runs the scenario into `world.heard`, and stops at each frame of the animation."""
    heard, due = world.heard, START
    for step in simulate(world, Pipeline(head), END):
        heard.advance(step.t)
        if isinstance(step, Decision):
            heard.hear_events(step.events, head)
            heard.hear_focus(step.focus)
            heard.conversation, heard.addressing = step.focus.conversation, step.events.addressing
        else:
            heard.joints.update(step.measured)
            if step.t >= due - 1e-6:
                due += PERIOD
                yield


def main():
    head, frames = load_head("bit_talking"), []
    world = WatchedWorld(head, load_scenario("conversation"), WorldParams())
    for node in ("event_evaluator", "selective_attention", "expression"):
        params = default_params(node)
        world.heard.settings[node] = NodeParameters(declarations(params), values(params))
    with served() as (server, address), chromium() as browser:
        view = Page(server, CommandGate(None, read_only=False), world.heard, {})
        page = open_view(browser, address, *SIZE, painted=True)
        page.get_by_role("tab", name="Tune").click()
        for _ in moments(head, world):
            view.show(head)
            server.flush()
            time.sleep(0.1 if frames else 10)  # at first it has meshes and letters to prepare
            page.evaluate(TWO_FRAMES)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    save(frames[1:], IMAGES / "view.gif")


def save(frames, path):
    """With one palette and no dithering, a frame holds only what moved."""
    palette = frames[len(frames) // 2].quantize(255, kmeans=5)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(path, save_all=True, append_images=rest, duration=1000 * PERIOD, loop=0)
    print(f"{path.name}: {path.stat().st_size / 1e6:.2f} MB")
    assert path.stat().st_size < LARGEST


if __name__ == "__main__":
    main()
