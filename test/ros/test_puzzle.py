"""The word puzzle, and two heads that perceive each other, as real processes over DDS."""

import csv
import os
import re
from pathlib import Path
from random import Random

import pytest
import yaml
from icu_head import msg
from support import browser as web
from support.bags import rows

from icu_gaze.core.emotions import Emotion
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.core.task import Hint, ObjectOfInterest, Objects, TaskProgress
from icu_gaze.experiments.puzzle.host import Host, PuzzleParams
from icu_gaze.experiments.puzzle.state import Pointer
from icu_gaze.experiments.puzzle.words import load_words
from icu_gaze.ros.runtime.messages import to_message
from icu_gaze.ros.runtime.node import LATCHED

SEED = 5
NOTE_DRAWING = """WebGL2RenderingContext.prototype.drawElements = function () {
  window.drawn = this.getProgramParameter(this.getParameter(this.CURRENT_PROGRAM), this.LINK_STATUS)
}"""
STYLE = Path(__file__).parents[2] / "src/icu_gaze/web/players/tomb.css"


def player(id_, y, moves, tiles):
    """Someone who steps along the board, and carries letters with the real grab gesture."""
    t, path, hand, grabbing = 4.0, [[0, 1.9, y, 1.6]], [[0, 1.85, y, 0.85]], []
    path.append([t, *path[0][1:]])
    hand.append([t, *hand[0][1:]])
    for box, socket in moves:
        grabbing.append([t + 1.8, t + 5.2])
        for tile, arrive, leave in ((tiles[box], 1.2, 3.2), (tiles[socket], 4.6, 6.6)):
            for moment in (t + arrive, t + leave):
                path.append([moment, 1.9, tile.y - 0.25, 1.6])
                hand.append([moment, 1.65, tile.y, tile.z])
        t += 6.6
    path.append([600, *path[-1][1:]])
    return {"id": id_, "path": path, "right_hand": hand, "grabbing": grabbing}


def test_two_scripted_people_play_a_whole_game_with_the_grab_gesture(graph, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("chá\nnós\nrei\n")
    rehearsal = Host(PuzzleParams(), load_words(words), Random(SEED))
    rehearsal.seats.click(Pointer(0, 9, 9), 0)
    rehearsal.step(0, [])
    shared, _, own = rehearsal.entries[0].detail.split()
    tiles = {each.id: each.position for each in rehearsal.objects()}
    spell = [(f"box_{letter}", f"shared_{index}") for index, letter in enumerate(shared, 1)]
    people = [
        player("helper", 0.5, spell, tiles),
        player("hunter", -0.5, [(f"box_{own[0]}", "private1_1")], tiles),
    ]
    (tmp_path / "play.yaml").write_text(yaml.dump({"duration": 600, "people": people}))

    arguments = {"scenario": tmp_path / "play.yaml", "words": words, "logs": tmp_path, "seed": SEED}
    launch = graph.launch("puzzle", *(f"{key}:={value}" for key, value in arguments.items()))
    states = graph.collect(msg.PuzzleState, "puzzle/state", LATCHED)
    focus = graph.collect(msg.Focus, "focus")
    graph.wait_for(
        lambda: states and any(player.holding for player in states[-1].players), "a grab"
    )
    graph.wait_for(lambda: "The game ended" in launch.output, "the end of the game")
    end = graph.wait_for(lambda: next((each for each in states if each.outcome), None))

    assert (end.outcome, list(end.winner)) == ("solved", [1])
    assert [(p.user, p.treasures) for p in end.players] == [("helper", 0), ("hunter", 1)]
    assert {"positive", "negative"} <= {
        f.expression for f in focus if f.cause in ("reach", "place")
    }
    log = list(csv.DictReader((tmp_path / "puzzle-icu-001.csv").read_text().splitlines()))
    placed = [
        (row["user"], row["letter"], row["verdict"]) for row in log if row["event"] == "place"
    ]
    assert sorted(placed) == sorted(
        [("hunter", own[0], "punishable"), *(("helper", letter, "correct") for letter in shared)]
    )
    assert "gaze" in {row["event"] for row in log}
    assert (log[0]["event"], log[-1]["event"], log[-1]["user"]) == ("start", "solved", "hunter")


def test_newcomers_play_in_a_browser_and_the_log_names_the_condition_in_force(graph, tmp_path):
    if not web.find_chromium():
        verdict = pytest.fail if os.environ.get("ICU_REQUIRE_DATA") else pytest.skip
        verdict("Chromium is not on the PATH; ICU_CHROMIUM can name it")
    saved = {
        "/**/event_evaluator": {"ros__parameters": {"study.condition": "icu"}},
        "/**/puzzle": {"ros__parameters": {"condition": "icu", "pause": 3600}},
    }
    (tmp_path / "saved.yaml").write_text(yaml.dump(saved))
    logs = tmp_path / "logs"
    arguments = f"params:={tmp_path / 'saved.yaml'}", "condition:=idle", f"logs:={logs}"
    launch = graph.launch("puzzle", *arguments, "view:=true", "view_port:=0", "players_port:=0")
    events = graph.collect(msg.Events, "events")
    address = graph.wait_for(lambda: re.search(r"page is at (\S+)", launch.output))[1]

    def words(log):
        graph.wait_for(lambda: (logs / log).exists() and rows(logs / log), log)
        return rows(logs / log)[0]["detail"].split()

    def carry(letter, socket):
        start, end = (page.locator(id_).bounding_box() for id_ in (f"#box_{letter}", socket))
        page.mouse.move(start["x"] + 9, start["y"] + 9)
        page.mouse.down()
        page.mouse.move(end["x"] + 9, end["y"] + 9, steps=2)
        page.mouse.up()
        page.locator(socket).get_by_text(letter.upper()).wait_for()

    plain = f"{STYLE.read_text()} svg, canvas {{ visibility: hidden }}"  # slow to paint in software
    with web.chromium() as browser:
        page, faults = browser.new_page(viewport={"width": 480, "height": 400}), []
        page.set_default_timeout(web.PATIENCE)
        page.on("pageerror", faults.append)
        page.add_init_script(NOTE_DRAWING)
        page.route("**/tomb.css", lambda route: route.fulfill(body=plain, content_type="text/css"))
        page.goto(address)
        page.click("#seat-left")
        page.locator("#seat-left").get_by_text("You").wait_for()
        page.reload()
        page.locator("#seat-left").get_by_text("You").wait_for()
        graph.wait_for(lambda: page.evaluate("window.drawn"), "the robot to be drawn")
        shared, _, own = words("puzzle-idle-001.csv")

        carry(own[0], "#private1_1")
        graph.wait_for(lambda: [c for each in events for c in each.consumed if '"grab"' in c.value])
        assert "endogenous" not in {event.kind for each in events for event in each.events}
        graph.tune("event_evaluator", "study.condition", "player_n")
        words("puzzle-mixed-001.csv")
        carry(shared[0], "#shared_1")
        page.once("dialog", lambda question: question.accept())
        page.get_by_text("One player").click()
        page.locator("#seat-left").wait_for(state="hidden")
        (word,) = words("puzzle-player_n-001.csv")
        for index, letter in enumerate(word, 1):
            carry(letter, f"#shared_{index}")
        page.get_by_text(f"The word was {word.upper()}.").wait_for()
        page.get_by_text("New game").click()
        page.get_by_text("Spell the secret word").wait_for()
    assert not faults
    first = rows(logs / "puzzle-mixed-001.csv")
    placed = [(row["seat"], row["condition"]) for row in first if row["event"] == "place"]
    assert placed == [("1", "idle"), ("1", "player_n")]
    assert first[-1]["event"] == "abandoned"


def test_a_head_cancels_its_hint_when_a_head_in_another_namespace_shows_fear(graph):
    for name in ("one", "two"):
        slow = {"staged.hint.interruptible": 60.0, "staged.hint.wait": 0.1}
        graph.start_node("event_evaluator", "-r", f"__ns:=/{name}", frame_prefix=f"{name}/", **slow)
    signals = graph.collect(msg.Signal, "/staged_actions")
    feelings = graph.collect(msg.Affect, "/two/affect", LATCHED)

    def repeat(message_type, topic, value):
        publisher = graph.publisher(message_type, topic)
        graph.repeat(0.3, lambda: publisher.publish(to_message(value)))

    def stages():
        return [each.stage for each in signals if each.sender == "one" and each.stage]

    graph.wait_for(lambda: feelings and graph.node.count_publishers("/staged_actions") == 2)
    repeat(msg.People, "/one/people", People(0, "", (Person("user", Vec3(1.5, 0, 1.5)),)))
    repeat(msg.Objects, "/one/objects", Objects(0, "", (ObjectOfInterest("cup", Vec3(1, 0, 1)),)))
    repeat(msg.TaskProgress, "/one/task_progress", TaskProgress(hint=Hint(object="cup")))
    graph.wait_for(stages, "the hint")
    assert stages() == ["interruptible"]
    repeat(msg.Emotion, "/two/emotion", Emotion("fear"))
    graph.wait_for(lambda: stages()[:3] == ["interruptible", "cancelling", "ended"], "cancelling")
    graph.wait_for(
        lambda: ("two", "fear") in {(s.sender, s.emotion) for s in signals if s.reply_to}
    )
    assert feelings[-1].basic == "fear"
