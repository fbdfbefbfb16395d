import csv
import logging
from random import Random

import pytest

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.health import Health
from icu_gaze.core.people import Hand, Person
from icu_gaze.core.task import TaskProgress
from icu_gaze.experiments.puzzle.board import Board
from icu_gaze.experiments.puzzle.host import Host, PuzzleNodeParams, PuzzleParams
from icu_gaze.experiments.puzzle.log import Entry, GameLog
from icu_gaze.experiments.puzzle.series import Series
from icu_gaze.experiments.puzzle.state import Pointer
from icu_gaze.experiments.puzzle.words import letters, load_words

WORDS = [letters(word) for word in ("cat", "dog", "elf", "ivy")]


class Mice:
    def __init__(self, seed=0, **params):
        self.host, self.t, self.told = Host(PuzzleParams(**params), WORDS, Random(seed)), 0.0, []
        for seat in (0, 1):
            self.host.seats.click(Pointer(seat, 9, 9), 0)
        self.wait(0.1)
        self.shared, *self.private = self.host.entries[0].detail.split()

    @property
    def state(self):
        return self.host.state(self.t, "")

    def letter(self, id_):
        return next(tile.letter for tile in self.state.tiles if tile.id == id_)

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.t += 0.1
            self.told += self.host.step(self.t, [])

    def point(self, seat, id_, pressed):
        _, y, z = next((tile.position for tile in self.state.tiles if tile.id == id_), (9, 9, 9))
        self.host.seats.click(Pointer(seat, y, z, pressed), self.t)
        self.wait(0.5)

    def carry(self, seat, source, goal):
        for id_, pressed in ((source, False), (source, True), (goal, True), (goal, False)):
            self.point(seat, id_, pressed)
        return self.acts()[-1] if self.acts() else None

    def spell(self, seat):
        for index, letter in enumerate(self.shared, 1):
            self.carry(seat, f"box_{letter}", f"shared_{index}")

    def acts(self):
        return [each for each in self.told if isinstance(each, TaskProgress) and each.progress]

    def hint(self, user):
        hints = (getattr(each, "hint", None) for each in reversed(self.told))
        return next(hint for hint in hints if hint and hint.user == user)


def test_the_richer_player_wins_when_the_shared_word_is_complete():
    mice = Mice()
    loot = mice.carry(1, f"box_{mice.private[1][0]}", "private1_1")
    assert (loot.verdict, loot.progress < 0) == ("punishable", True)
    mice.spell(0)
    assert (mice.state.outcome, mice.state.winner) == ("solved", 1)
    assert mice.acts()[-1].progress == 1


def test_with_equal_treasure_nobody_wins():
    mice = Mice()
    mice.spell(0)
    assert (mice.state.outcome, mice.state.winner) == ("solved", None)


def test_a_socket_gives_its_treasure_once_and_only_for_the_right_letter():
    mice = Mice()
    mice.carry(0, f"box_{mice.shared[0]}", "private0_1")
    assert mice.state.players[0].treasures == 0
    for _ in range(2):
        mice.carry(0, f"box_{mice.private[0][0]}", "private0_1")
    assert [player.treasures for player in mice.state.players] == [1, 0]


def test_players_change_each_others_letters_in_the_shared_word_only():
    mice = Mice()
    right, loot = mice.shared[0], mice.private[0][0]
    mice.carry(0, f"box_{right}", "shared_1")
    mice.carry(0, f"box_{loot}", "private0_1")
    mice.carry(1, "private0_1", "nowhere")
    mice.carry(1, f"box_{right}", "private0_1")
    assert mice.letter("private0_1") == loot
    harm = mice.carry(1, f"box_{loot}", "shared_1")
    assert (mice.letter("shared_1"), harm.progress, harm.verdict) == (loot, -1, "incorrect")
    mice.carry(0, "shared_1", "nowhere")
    assert (mice.letter("shared_1"), mice.state.players[0].holding) == ("", "")


def test_when_the_air_runs_out_both_lose_and_nothing_more_happens():
    mice = Mice(air=3)
    mice.wait(10)
    assert mice.state.air == 3
    mice.carry(0, f"box_{mice.private[0][0]}", "private0_1")
    mice.wait(1.5)
    mice.spell(0)
    assert (mice.state.outcome, mice.state.winner, mice.state.air) == ("out_of_air", None, 0)
    assert mice.letter("shared_1") == ""


def test_each_player_is_hinted_another_letter_and_after_a_grab_its_socket():
    mice = Mice()
    boxes = [mice.hint(user).object for user in ("player_1", "player_2")]
    assert boxes == [f"box_{mice.shared[-1]}", f"box_{mice.shared[0]}"]
    mice.point(0, f"box_{mice.shared[1]}", True)
    assert (mice.hint("player_1").object, mice.hint("player_1").urgent) == ("shared_2", True)


def test_the_training_in_gaze_shows_two_vowels_and_ends_when_both_are_grabbed():
    mice = Mice(scene="gaze")
    mice.wait(4)
    assert [tile.letter for tile in mice.state.tiles] == list("aeiou")
    shown = [act.object for act in mice.acts()]
    assert len(set(shown)) == 2
    for box in shown:
        assert mice.state.outcome == ""
        mice.carry(0, box, "nowhere")
    assert mice.state.outcome == "solved"


def test_the_training_in_emotion_approves_of_one_vowel_alone():
    mice = Mice(scene="emotion")
    assert mice.told[0].name == "sadness"
    for vowel in "aeiou":
        mice.point(0, f"box_{vowel}", False)
    assert [act.object for act in mice.acts() if act.progress > 0] == [f"box_{mice.shared}"]
    assert len({act.object for act in mice.acts()}) == 5


def test_the_training_in_intention_hints_only_after_a_grab():
    mice = Mice(scene="intention")
    assert mice.hint("player_1").object == ""
    mice.point(0, f"box_{mice.shared[2]}", True)
    assert mice.hint("player_1").object == "shared_3"


def test_people_sit_by_side_and_someone_new_takes_a_seat_that_was_left():
    def at(id_, x, y):
        return Person(id_, Vec3(x, y, 1.6), hands=(Hand("right", Vec3(x, y, 1.0)),))

    host = Host(PuzzleParams(), WORDS, Random(0))
    host.step(0, [at("right", 2, -0.5), at("onlooker", 3, 0), at("left", 2, 0.5)])
    assert host.seats.users == ["left", "right"]
    host.step(1, [at("right", 2, 0.9), at("onlooker", 3, 0)])
    assert host.seats.users == ["onlooker", "right"]
    told = host.step(2, [at("bystander", 9, 0)])
    assert host.seats.users == ["", ""]
    assert {(each.hint.user, each.hint.object) for each in told} == {
        ("onlooker", ""),
        ("right", ""),
    }
    host.step(3, [at("right again", 2, 0.8)])
    assert host.seats.users == ["", "right again"]


@pytest.mark.parametrize("seed", range(10))
def test_whatever_is_clicked_tiles_never_overlap_and_private_words_stay_private(seed):
    random, mice = Random(seed), Mice(seed)
    tiles = mice.state.tiles
    assert min(a.position.distance(b.position) for a in tiles for b in tiles if a != b) > 0.19
    for _ in range(100):
        mice.point(0, random.choice(tiles).id, random.random() < 0.5)
    assert not any(tile.letter for tile in mice.state.tiles if tile.id.startswith("private1"))
    assert mice.state.players[1].treasures == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_word_list_keeps_accents_and_other_scripts(tmp_path, encoding):
    text = "# mine\r\nMac\u0327a\u0303\r\n\r\nёж  # hedgehog\r\nहिंदी\r\n猫\u200f\r\nmaçã\r\n"
    (tmp_path / "words.txt").write_bytes(text.encode(encoding))
    expected = [tuple("maçã"), tuple("ёж"), ("हिं", "दी"), ("猫",)]
    assert load_words(tmp_path / "words.txt") == expected


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"one\ntwo words\n", "line 2: 'two words' holds ' '"),
        (b"sarcophagus", "line 1: 'sarcophagus' has more than 8 letters"),
        (b"one\nONE\ntwo", "needs 3 different words, and it holds 2"),
        ("maçã".encode("latin-1"), "not text in UTF-8"),
    ],
)
def test_a_bad_word_list_is_refused_with_the_place(tmp_path, data, reason):
    (tmp_path / "words.txt").write_bytes(data)
    with pytest.raises(InputError, match=f"words.txt: .*{reason}"):
        load_words(tmp_path / "words.txt")


@pytest.mark.parametrize("name", ["english", "portuguese"])
def test_the_bundled_word_lists_load(name):
    assert len(load_words(name)) > 10


def test_no_log_overwrites_another(tmp_path):
    for letter in "éж":
        GameLog(tmp_path, "puzzle", "icu").add(Entry(1.0, "grab", letter=letter))
    logs = [list(csv.DictReader(p.read_text().splitlines())) for p in sorted(tmp_path.iterdir())]
    assert [(row["condition"], row["letter"]) for (row,) in logs] == [("icu", "é"), ("icu", "ж")]


def test_someone_alone_has_one_word_whichever_seat_their_page_had():
    mice = Mice(players=1)
    assert {tile.kind for tile in mice.state.tiles} == {"box", "shared"}
    assert mice.hint("player_1").object == f"box_{mice.shared[0]}"
    mice.spell(1)
    assert mice.state.outcome == "solved"
    assert {act.user for act in mice.acts()} == {"player_1"}


def test_a_letter_that_is_dropped_in_haste_is_not_taken_for_a_reach_to_remove_it():
    mice = Mice()
    mice.point(0, f"box_{mice.shared[0]}", True)
    mice.point(0, "shared_1", False)
    assert (mice.acts()[-1].cause, mice.acts()[-1].verdict) == ("place", "correct")
    mice.point(0, "nowhere", False)
    mice.point(0, "shared_1", False)
    assert (mice.acts()[-1].cause, mice.acts()[-1].verdict) == ("reach", "incorrect")


def test_each_click_on_a_tile_is_answered_and_a_moving_mouse_only_once():
    mice = Mice()
    box = mice.state.tiles[0]
    for _ in range(2):
        mice.point(0, box.id, False)
    assert [entry.event for entry in mice.host.entries].count("reach") == 2
    for step in range(30):
        mice.host.seats.click(Pointer(1, box.position.y + step / 1000, box.position.z), mice.t)
        mice.wait(0.1)
    assert [entry.event for entry in mice.host.entries].count("reach") == 3


@pytest.mark.parametrize("count", range(1, 25))
def test_no_box_covers_the_face_or_another_tile(count):
    board = Board()
    boxes = [tile.position for tile in board.boxes([chr(97 + n) for n in range(count)])]
    sockets = (*board.shared(8), *board.private(0, 8), *board.private(1, 8))
    tiles = [*boxes, *(tile.position for tile in sockets)]
    assert len(set(boxes)) == count
    assert min(a.distance(b) for a in boxes for b in tiles if a != b) > 0.19
    assert not [box for box in boxes if abs(box.y) < 0.45 and box.z > 1.1]


def test_the_board_hangs_above_the_floor_wherever_the_robots_root_is(tmp_path):
    series = Series(PuzzleNodeParams(log_folder=str(tmp_path)), Health(logging.getLogger()))
    usual = min(tile.position.z for tile in series.host.objects())
    series.root_height = 1.0
    series.new_game()
    assert min(tile.position.z for tile in series.host.objects()) == pytest.approx(usual - 1)


def test_each_row_and_the_files_name_follow_the_condition_in_force(tmp_path):
    series = Series(PuzzleNodeParams(log_folder=str(tmp_path)), Health(logging.getLogger()))
    _, y, z = series.host.objects()[0].position

    def press(t, pressed):
        series.host.seats.click(Pointer(0, y, z, pressed), t)
        series.step(t)

    press(0.0, False)
    series.note_condition("idle")
    assert [path.name for path in tmp_path.iterdir()] == ["puzzle-idle-001.csv"]
    press(0.1, True)
    series.note_condition("player_n")
    press(0.2, False)
    (log,) = tmp_path.iterdir()
    rows = {row["event"]: row["condition"] for row in csv.DictReader(log.read_text().splitlines())}
    assert log.name == "puzzle-mixed-001.csv"
    assert (rows["start"], rows["grab"], rows["drop"]) == ("icu", "idle", "player_n")
