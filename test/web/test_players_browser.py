"""The players' page in a real browser, on a game without a node."""

from contextlib import closing
from random import Random

import pytest

from icu_gaze import load_head
from icu_gaze.experiments.puzzle.host import Host, PlayersPageParams, PuzzleNodeParams
from icu_gaze.experiments.puzzle.words import load_words
from icu_gaze.web.players_page import NewGame, PlayersPage

pytestmark = pytest.mark.slow
HEAD = load_head("bit")


class Table:
    def __init__(self, browser):
        self.browser, self.server = browser, PlayersPage(PlayersPageParams(), 0, None)
        self.t, self.tabs = 0.0, []
        self.deal()

    def deal(self, **params):
        self.params = PuzzleNodeParams(**params)
        self.host = Host(self.params, load_words("english"), Random(0))

    def open(self, width=480, height=400):
        self.tabs.append(page := self.browser.new_page(viewport={"width": width, "height": height}))
        page.add_init_script("WebGL2RenderingContext.prototype.drawElements = () => {}")  # slow
        page.goto(self.server.url)
        self.until(page.locator(".tile").first.is_visible)
        return page

    def until(self, condition):
        while not condition():
            for wish in self.server.wishes():
                if isinstance(wish, NewGame):
                    self.deal(players=wish.players)
                else:
                    self.host.seats.click(wish, self.t)
                self.t += 0.1
                self.host.step(self.t, [])
            self.server.show(self.host, self.params, HEAD, HEAD.rest)

    def carry(self, page, letter, onto):
        start, end = (page.locator(each).bounding_box() for each in (f"#box_{letter}", onto))
        page.mouse.move(start["x"] + 9, start["y"] + 9)
        page.mouse.down()
        page.mouse.move(end["x"] + 9, end["y"] + 9, steps=2)
        page.mouse.up()

    def close(self):
        self.server.close()
        for page in self.tabs:
            page.close()


@pytest.fixture
def table(browser):
    with closing(Table(browser)) as table:
        yield table


def test_a_seat_that_another_tab_holds_cannot_be_taken(table):
    first, second, third = (table.open() for _ in range(3))
    table.until(third.get_by_text("Every seat is taken").is_visible)
    second.click("#seat-right")
    first.close()
    table.until(third.locator("#seat-right").get_by_text("You").is_visible)
    assert second.locator("#seat-left").get_by_text("You").is_visible()


def test_a_game_that_is_under_way_ends_only_after_a_question(table):
    page, host, questions = table.open(), table.host, []
    table.carry(page, host.word[0], "#shared_1")
    table.until(page.locator("#shared_1").inner_text)
    page.once("dialog", lambda asked: (questions.append(asked.message), asked.dismiss()))
    page.click("#new-game")
    table.carry(page, host.word[1], "#shared_2")
    table.until(page.locator("#shared_2").inner_text)
    assert (table.host, questions) == (
        host,
        ["End this game for both players, and begin a new one?"],
    )
    page.once("dialog", lambda asked: asked.accept())
    page.click("#new-game")
    table.until(lambda: not page.locator("#shared_1").inner_text())


@pytest.mark.parametrize(
    ("errs", "outcome", "words"), [(0, "solved", "Well done"), (1, "guessed", "Not quite")]
)
def test_a_training_is_praised_only_without_a_wrong_answer(table, errs, outcome, words):
    table.deal(scene="gaze")
    page, right = table.open(), table.host.word
    for letter in (*sorted({*"aeiou"} - {*right})[:errs], *right):
        table.carry(page, letter, "#air")
    table.until(page.get_by_text(words).is_visible)
    assert table.host.entries[-1].event == outcome


@pytest.mark.parametrize("size", [(390, 844), (820, 1180), (1440, 900)], ids=str)
def test_every_tile_fits_a_finger_and_a_private_word_can_be_filled(table, size):
    page = table.open(*size)
    for tile in page.locator(".tile").all():
        box = tile.bounding_box()
        assert box["width"] >= 44
        assert 0 <= box["x"] <= size[0] - box["width"]
        assert 0 <= box["y"] <= page.locator("footer").bounding_box()["y"] - box["height"]
    table.carry(page, letter := table.host.word[0], "#private0_2")
    table.until(lambda: page.locator("#private0_2").inner_text() == letter.upper())
