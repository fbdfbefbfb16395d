"""A real headless Chromium on the view."""

import math
import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from icu_gaze.core.geometry import Pose, Quat

PATIENCE = 60_000  # milliseconds; only a failing test waits this long
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",  # WebGL without a GPU
    "--no-first-run",
)
# The notice that WebGL runs in software would cover the panel.
NO_NOTICES = ".mantine-Notifications-root {display: none}"


def find_chromium():
    """ICU_CHROMIUM names a browser that is not on the PATH."""
    names = (os.environ.get("ICU_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def require_chromium():
    if not find_chromium():
        verdict = pytest.fail if os.environ.get("ICU_REQUIRE_DATA") else pytest.skip
        verdict("Chromium is not on the PATH; ICU_CHROMIUM can name it")


def address_in(output):
    """The view's address, once it has printed it."""
    found = re.search(r"The view is at (http://[^\s,]+)", output)
    return found and found[1]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def open_view(browser, address, width=1000, height=560, painted=False):
    """The page, with each URL that it asked for in `asked`, and its errors in `faults`.

    Painting in software takes every core that there is. A scene that is not `painted` is still
    kept up to date, and answers the mouse.
    """
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE)
    page.asked, page.faults = [], []
    page.on("request", lambda request: page.asked.append(request.url))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.goto(f"{address}/?fixedDpr={1 if painted else 0.1}")
    if not painted:
        page.wait_for_function("window.__viserMutable?.camera", polling=50)
        page.evaluate("window.__viserMutable.camera.layers.disableAll()")
    page.add_style_tag(content=NO_NOTICES)
    page.get_by_text("Show the gaze").wait_for()
    return page


def pixel_of(page, shot, point):
    """Where a point of the scene is on the page, once the camera has taken `shot`."""
    box = page.locator("canvas").last.bounding_box()
    seen = Pose(shot.position, Quat.facing(shot.look_at - shot.position)).local(point)
    half = max(1, shot.aspect * box["height"] / box["width"]) * math.tan(
        math.radians(shot.fov_deg / 2)
    )
    pixels = box["height"] / 2 / half / seen.x
    return box["x"] + box["width"] / 2 - pixels * seen.y, box["y"] + box[
        "height"
    ] / 2 - pixels * seen.z


def can_grip(page, pixel):
    """Move the mouse there, and tell whether something in the scene answers to it."""
    page.mouse.move(pixel[0] + 1, pixel[1])
    page.mouse.move(*pixel)
    cursor = "([x, y]) => getComputedStyle(document.elementFromPoint(x, y)).cursor"
    return page.evaluate(cursor, list(pixel)) == "pointer"


def control(page, label):
    """The row of the panel that has this label."""
    return page.get_by_text(label, exact=True).first.locator("xpath=ancestor::div[.//input][1]")


def choose(page, label, option):
    control(page, label).locator("input").first.click()
    page.get_by_role("option", name=option, exact=True).click()
