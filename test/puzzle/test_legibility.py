"""What someone who sees only the joints makes of Bit."""

import pytest

from benchmarks.puzzle.games import HEAD, Table, names_the_vowel, play, reads_the_face
from benchmarks.puzzle.players import Player
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Hand, Person
from icu_gaze.experiments.puzzle.state import Pointer


def test_an_observer_names_the_vowel_and_tells_approval_from_disapproval():
    assert all(names_the_vowel(seed) and reads_the_face(seed) for seed in range(1000, 1010))


@pytest.mark.slow
def test_with_bits_help_the_word_is_found_and_without_it_is_not():
    assert [play(condition, seed=1000).solved for condition in ("icu", "idle")] == [True, False]


def test_the_reaction_to_a_reach_for_a_wrong_letter_starts_before_the_grab():
    table = Table(0, **{"staged.hint.wait": 60})
    eyes, rest = Player.place(0), Vec3(1.6, 0.5, 0.7)

    def step(hand, velocity=Vec3()):  # noqa: B008
        table.step((Person("player_1", eyes, hands=(Hand("right", hand, velocity),)),))

    for _ in range(20):
        step(rest)
    shared = table.host.entries[0].detail.split()[0]
    wrong = next(t for t in table.state().tiles if t.kind == "box" and t.letter not in shared)
    way = wrong.position._replace(x=rest.x) - rest
    for tenth in range(1, 11):
        step(rest + way * (tenth / 10), way)
    for _ in range(5):  # the time that the left hand needs to reach the forehead
        step(rest + way)
    assert (table.focus.target, table.focus.expression) == (wrong.id, "negative")
    whisker = HEAD.whiskers[0]
    drop = table.servos.positions[whisker.joint] - whisker.neutral
    assert drop / (whisker.low - whisker.neutral) > 0.1
    assert table.state().players[0].holding == ""


@pytest.mark.parametrize(
    ("condition", "heeded"),
    [("idle", set()), ("player_n", {"player_1"}), ("icu", {"player_1", "player_2"})],
)
def test_the_condition_decides_whom_bit_heeds(condition, heeded):
    table = Table(0, **{"study.condition": condition})
    players = [Player(seat, table.observer(), table.random) for seat in (0, 1)]
    users = set()
    while table.t < 20:
        state = table.state()
        table.step(tuple(player.step(table.t, state) for player in players))
        users |= {c.event.user for c in table.focus.claims if c.event.kind == "endogenous"}
    assert users - {""} == heeded


def test_despair_waits_for_the_first_move_and_hides_neither_a_no_nor_a_lasting_yes():
    table = Table(0, **{"affect.despair.after": 0.5, "affect.despair.growth_time": 1})

    def faces_after_a_click(right):
        box = next(t for t in table.state().tiles if (t.letter in table.host.word) == right)
        table.host.seats.click(Pointer(0, box.position.y, box.position.z), table.t)
        faces = []
        for _ in range(60):
            table.step()
            if (table.focus.target, table.focus.cause) == (box.id, "reach"):
                faces.append(table.focus.shown[0])
        return faces

    while table.t < 3:
        table.step()
    assert table.focus.affect.emotion == ""
    faces_after_a_click(right=False)
    assert (table.focus.affect.emotion, table.focus.affect.intensity) == ("despair", 1)
    for right, face in ((False, "negative"), (True, "positive")):
        faces = faces_after_a_click(right)
        assert set(faces) == {face}
        assert len(faces) >= 20
