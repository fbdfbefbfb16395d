"""The players' server, without a node or a browser."""

import json
from contextlib import closing
from random import Random

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from icu_gaze.experiments.puzzle.host import Host, PlayersPageParams, PuzzleNodeParams
from icu_gaze.experiments.puzzle.words import load_words
from icu_gaze.head.profile import load_head
from icu_gaze.web.players_page import NewGame, PlayersPage


@pytest.fixture
def page():
    with closing(PlayersPage(PlayersPageParams(), 0, None)) as page:
        yield page


def visit(page, **options):
    return connect(f"ws://127.0.0.1:{page.port}/game", max_size=None, **options)


def next_of(kind, line):
    while kind not in (message := json.loads(line.recv(60))):
        pass
    return message[kind]


def sit(line, seat=None):
    """The answer comes only after all that was sent before has been heard."""
    line.send(json.dumps({"type": "Sit", "seat": seat}))
    return next_of("seat", line)


def test_no_two_tabs_share_a_seat_and_a_third_gets_the_first_that_is_free(page):
    with visit(page) as first, visit(page) as second, visit(page) as third:
        assert [sit(first, 1), sit(second, 1), sit(third, 1)] == [1, 0, None]
        first.close()
        assert next_of("seat", third) == 1


def test_no_answer_is_sent_until_the_game_ends(page):
    params, head = PuzzleNodeParams(), load_head("bit")
    host = Host(params, load_words("english"), Random(0))
    with visit(page) as line:
        page.show(host, params, head, head.rest)
        game = next_of("game", line)
        assert game["word"] is None
        assert not any(tile["letter"] for tile in game["tiles"] if tile["kind"] != "box")
        host.outcome = "out_of_air"
        page.show(host, params, head, head.rest)
        assert next_of("game", line)["word"] == list(host.word)


@pytest.mark.parametrize("read_only", [False, True])
def test_only_sound_wishes_are_passed_on_and_a_change_of_seat_lets_go(page, read_only):
    page.read_only = read_only
    with visit(page) as line:
        sit(line, 1)
        for text in (
            "not json",
            '{"type": "NewGame", "players": 3}',
            '{"type": "Mouse", "column": 1e99, "row": 0, "pressed": true}',
            '{"type": "Mouse", "column": 0, "row": 0, "pressed": true}',
            '{"type": "NewGame", "players": 2}',
        ):
            line.send(text)
        sit(line, 0)
        wishes = [w if isinstance(w, NewGame) else (w.seat, w.pressed) for w in page.wishes()]
    assert wishes == ([] if read_only else [(1, True), NewGame(2), (1, False)])


def test_a_page_from_another_site_is_turned_away(page):
    with pytest.raises(InvalidStatus, match="403"):
        visit(page, origin="http://elsewhere.invalid")
