"""The face on a screen: what is drawn, who may see it, and a real browser on it."""

import io
import math
from itertools import combinations
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np
import pytest
from expression.stage import Stage
from PIL import Image
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.view.screen import EMOTIONS, STATES, posed
from icu_gaze import load_head
from icu_gaze.web.screen import Drawing, Screen, ScreenNodeParams

HEAD = load_head("screen")


@pytest.fixture
def screen():
    served = Screen(HEAD, ScreenNodeParams(port=0))
    yield served
    served.close()


@pytest.mark.parametrize(
    ("viewers", "flatness", "degrees"),
    [([25], 1, 0), ([25], 0, 25), ([25, -15], 1, 20), ([], 1, 25)],
)
def test_the_gaze_is_drawn_as_it_differs_from_the_viewers_direction(viewers, flatness, degrees):
    stage = Stage(HEAD).look(25)
    stage.watch(2)
    drawn = Drawing(HEAD).of(9, stage.servos.positions, [*map(stage.place, viewers)], flatness)
    assert math.degrees(drawn["yaw"]) == pytest.approx(degrees, abs=0.5)


def test_another_site_can_neither_load_the_page_nor_follow_the_joints(screen):
    assert screen.url.startswith("http://127.0.0.1:")
    with pytest.raises(HTTPError, match="403"):
        urlopen(Request(screen.url, headers={"Host": "other.example"}))
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{screen.url.replace('http', 'ws')}/joints", origin="http://other.example")


@pytest.mark.slow
def test_a_browser_draws_the_joints(screen, browser):
    with browser.new_page(viewport={"width": 430, "height": 370}) as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{screen.url}/#colour=night&shape=<b>")

        def whites_once(condition, **joints):
            while True:
                screen.show(0.0, HEAD.rest | joints)
                picture = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
                _, columns = np.nonzero(picture[:280].min(axis=2) > 250)
                if condition(columns):
                    return columns

        ahead = whites_once(lambda columns: len(columns) > 8000)
        # The pupils go to the viewer's right, so the whites are to the left.
        whites_once(lambda columns: columns.mean() < ahead.mean() - 5, eyes_pan=0.5)
        whites_once(lambda columns: len(columns) == 0, left_upper_lid=1.3)
        page.mouse.move(200, 340)
        page.get_by_text("Colour").click()
        assert "colour=peach" in page.url
        assert faults == []


@pytest.mark.slow
def test_each_emotion_and_state_gives_a_face_of_its_own(screen, browser):
    faces = {}
    with browser.new_page(viewport={"width": 120, "height": 100}) as page:
        page.add_init_script("Math.random = () => 0.5")
        page.clock.install()
        page.clock.pause_at(2**31)
        page.goto(screen.url)
        page.add_style_tag(content="nav {display: none}")
        for name in (*STATES, *EMOTIONS):
            screen.focus, joints = posed(HEAD, name)
            page.evaluate("goal = ASLEEP")
            while page.evaluate("goal === ASLEEP"):
                screen.show(0.0, joints)
            page.clock.run_for(800)
            faces[name] = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("L"), float)
    for one, other in combinations(faces, 2):
        assert np.mean(abs(faces[one] - faces[other]) > 40) > 0.02, (one, other)
