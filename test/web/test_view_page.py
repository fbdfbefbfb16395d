"""The view of a run in one process, in a real browser."""

import re
from collections import deque
from pathlib import Path
from threading import current_thread

import pytest
from support import browser as web

from icu_gaze import ObjectOfInterest, Objects, Runner, Vec3
from icu_gaze.web import access
from icu_gaze.web.view.server import Server

pytestmark = pytest.mark.slow
SIZES = {"phone": (390, 844), "tablet": (820, 1180), "desktop": (1440, 900)}
IS_UNCOVERED = """element => { element.scrollIntoView({block: "center"});
    const {x, y, width, height} = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2)) }"""


@pytest.fixture
def robot():
    with Runner([], view=True, port=0) as robot:
        yield robot


def until(page, condition):
    while not condition():
        page.wait_for_timeout(30)


@pytest.mark.parametrize("size", SIZES)
def test_each_tab_shows_its_contents_when_first_opened(browser, robot, size):
    page = web.open_view(browser, robot.view, *SIZES[size])
    page.get_by_text("nodes are well").or_(page.get_by_text("●")).first.wait_for(state="attached")
    for tab, text in (("Tune", "Extroversion"), ("Health", "expression"), ("Scene", "State")):
        page.get_by_role("tab", name=tab).click()
        shown = page.get_by_text(text, exact=True).locator("visible=true").last
        until(page, lambda shown=shown: shown.evaluate(IS_UNCOVERED))
    assert page.faults == []
    page.close()


def test_a_page_waits_for_half_a_minute_and_then_follows_the_next_run(browser):
    with Runner([], view=True, port=0) as first:
        page = web.open_view(browser, first.view)
    notice = page.get_by_role("alert").filter(has_text="Waiting for the robot")
    notice.wait_for()
    page.wait_for_timeout(30_000)  # by then, a browser holds back a page that has kept trying
    with Runner([], view=True, port=int(first.view.rpartition(":")[2])) as second:
        notice.wait_for(state="detached")
        web.choose(page, "State", "asleep")
        until(page, lambda: second.state().state == "asleep")
        page.get_by_text("Asleep: it was told to sleep.").wait_for()
    page.close()


def test_a_number_counts_only_when_whole_and_its_slider_shrinks_back(browser, robot):
    page = web.open_view(browser, robot.view)
    page.get_by_role("tab", name="Tune").click()
    row, part = web.control(page, "Weight of the user"), robot.parts["event_evaluator"]
    box, slider, before = row.get_by_role("textbox"), row.get_by_role("slider"), part.params
    box.clear()
    box.press_sequentially("500", delay=700)
    assert part.params == before
    box.press("Enter")
    page.get_by_text("must be a number from 0 to 100, not 500").wait_for()
    assert part.params == before
    for weight, end in ((5.0, "5"), (0.3, "2")):
        robot.tune("event_evaluator", {"force.user_weight": weight})
        until(page, lambda end=end: slider.get_attribute("aria-valuemax") == end)
    page.close()


def test_the_persona_that_it_started_with_is_named_and_can_be_put_off(browser):
    with Runner([], params="shy", view=True, port=0) as robot:
        page = web.open_view(browser, robot.view)
        page.get_by_role("tab", name="Tune").click()
        until(
            page, lambda: web.control(page, "Persona").locator("input").first.input_value() == "shy"
        )
        web.choose(page, "Persona", "none")
        attention = robot.parts["selective_attention"]
        until(page, lambda: attention.params.conversation.gaze_level == "normal")
    page.close()


def test_an_old_refusal_does_not_hide_the_bag_that_was_recorded(
    browser, robot, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (file := Path("recordings")).touch()
    page = web.open_view(browser, robot.view)
    page.get_by_role("button", name="Start recording").click()
    refusal = page.locator("div[style='color:#e03131']").filter(has_text=str(file))
    refusal.wait_for()
    file.unlink()
    robot.tune("recorder", {"recording": True})
    page.get_by_text(re.compile(f"messages in .*{file}")).wait_for()
    assert refusal.count() == 0
    page.close()


def test_the_timeline_has_a_lane_for_each_of_many_targets(browser, robot):
    page, names = web.open_view(browser, robot.view), [f"thing_{i}" for i in range(9)]
    robot.tell(
        Objects(
            0.0,
            "odom",
            tuple(ObjectOfInterest(name, Vec3(2, i / 9, 1)) for i, name in enumerate(names)),
        )
    )
    timeline = page.get_by_role("img", name="Timeline")
    for name in names:
        robot.look(name, 0.2)
    for name in names:
        timeline.get_by_text(name).wait_for()
    assert page.evaluate("document.querySelector('[aria-label=Timeline]').offsetHeight") > 120
    page.close()


def test_only_the_servers_own_thread_wakes_those_who_wait_for_its_messages():
    server = Server(access.listen("127.0.0.1", 0), ())
    buffer, wakers = server._websock_server.get_message_buffer(), []

    class Watched(deque):
        def __iter__(self):
            wakers.append(current_thread())
            return super().__iter__()

    buffer.message_event._waiters = Watched()
    buffer.event_loop.call_soon_threadsafe(buffer.message_event.clear)
    while not wakers:
        server.scene.add_frame("/a")
    server.stop()
    assert current_thread() not in wakers
