"""A dialogue over DDS: the client, the examples, and a replay of it all."""

import asyncio
import csv
import runpy
import sys
from pathlib import Path
from statistics import mean

import pytest
import yaml
from icu_head import msg
from sensor_msgs.msg import JointState
from support.scenes import ALWAYS, person

from icu_gaze import InputError
from icu_gaze.client import Robot
from icu_gaze.integrations.voice_agent import VoiceAgent
from icu_gaze.ros.runtime.node import ALL_LATCHED

EXAMPLES = Path(__file__).parents[2] / "examples"


def lobby(graph, folder, *arguments):
    left, right = [1.8, -0.6, 1.6], [1.2, -1.3, 1.6]
    people = [
        person("visitor", 1.0, 0.3, looking=ALWAYS, speaking=ALWAYS),
        person("left", *left[:2], facing=[[0, 1e5, *right]], speaking=ALWAYS),
        person("right", *right[:2], facing=[[0, 1e5, *left]]),
    ]
    (folder / "lobby.yaml").write_text(yaml.safe_dump({"duration": 600, "people": people}))
    scenario = f"scenario:={folder / 'lobby.yaml'}"
    return graph.launch("sim", scenario, "head:=bit_talking", "narrate:=false", *arguments)


def test_scripts_hold_a_conversation_that_replays(graph, tmp_path, hum, monkeypatch):
    launch = lobby(graph, tmp_path, f"record:={tmp_path / 'bag'}")
    focus = graph.collect(msg.Focus, "focus", 5000)
    joints = graph.collect(JointState, "joint_states", 5000)
    monkeypatch.setenv("ROS_DOMAIN_ID", graph.env["ROS_DOMAIN_ID"])
    converse = runpy.run_path(str(EXAMPLES / "receptionist.py"))["converse"]

    with Robot(timeout=90) as robot:
        assert asyncio.run(robot.aio.wait_for_engagement(60)) == "visitor"
        assert {each.id for each in robot.people()} == {"visitor", "left", "right"}
        graph.wait_for(lambda: robot.addressing() == ["visitor"] and joints and focus)
        robot.set_state("listening", partner="visitor")
        heard, said = iter(["Where is the lift?", ""]), []

        def hear(_):
            graph.wait_for(lambda: focus[-1].cause == "thinking" and focus[-1].aversion_pitch > 0)
            return next(heard)

        def say(text):
            said.append(text)
            robot.say(hum, play=False)
            graph.wait_for(lambda: focus[-1].cause != "thinking")

        converse(robot, [hum, hum], hear, lambda history: f"{len(history)}: on the left.", say)
        assert said[1:] == ["2: on the left.", "Sorry, I did not catch that."]
        graph.wait_for(lambda: any(each.position[each.name.index("jaw")] > 0.3 for each in joints))
        assert (
            mean(each.target in ("left", "right") for each in focus if each.in_conversation) < 0.1
        )

        with pytest.raises(InputError, match="valid ones are nod, shake, head_tilt, bow"):
            robot.gesture("wink")
        with pytest.raises(InputError, match=r"unknown target 'ghost'.*valid ones are .*visitor"):
            robot.look("ghost")
        robot.gesture("bow", 0.5)
        graph.wait_for(lambda: any(each.gesture == "bow 0.5" for each in focus))
        robot.set_state("asleep")
        graph.wait_for(lambda: robot.state().state == "asleep")

    greeter = graph.start(sys.executable, EXAMPLES / "greeter.py", hum, "--mute")
    assert (greeter.wait(), "visitor" in greeter.output) == (0, True), greeter.output

    launch.press_ctrl_c()
    launch.wait()
    assert graph.icu("replay", tmp_path / "bag", "--out", tmp_path / "run").wait() == 0
    focus, joints = (
        list(csv.DictReader((tmp_path / "run" / name).read_text().splitlines()))
        for name in ("focus.csv", "joints.csv")
    )
    assert {row["state"] for row in focus} >= {"listening", "speaking", "asleep"}
    assert "nod" in {row["gesture"] for row in focus}
    assert max(float(row["jaw"]) for row in joints) > 0.3


def test_a_script_hears_of_utterances_and_points_and_names_whom_it_has_met(
    graph, tmp_path, monkeypatch
):
    turns = [[4 * i, 4 * i + 2] for i in range(150)]
    visitor = person(
        "visitor",
        1.0,
        0.3,
        looking=ALWAYS,
        speaking=turns,
        pointing=[[4 * i + 1, 4 * i + 3, 1, 3, 0] for i in range(150)],
    )
    (file := tmp_path / "turns.yaml").write_text(
        yaml.safe_dump({"duration": 600, "people": [visitor]})
    )
    graph.launch("sim", f"scenario:={file}", "narrate:=false")
    names, heard = graph.collect(msg.Name, "names", ALL_LATCHED), {}
    monkeypatch.setenv("ROS_DOMAIN_ID", graph.env["ROS_DOMAIN_ID"])
    with Robot(timeout=90) as robot:
        robot.on("*", lambda event: heard.update({event.kind: event}))
        graph.wait_for(lambda: {"engaged", "utterance", "pointed"} <= heard.keys(), "the events")
        said = heard["utterance"]
        assert (said.person, said.to_robot > 0.8) == ("visitor", True)
        assert robot.who_spoke(said.start, said.end).start == said.start
        assert heard["pointed"].spot.y > 1
        robot.name("visitor", "Ana")
        assert "Ana" in robot.describe()
        graph.wait_for(lambda: [(each.person, each.name) for each in names] == [("visitor", "Ana")])


def test_a_script_that_outlives_the_nodes_is_blind_and_its_agent_is_not_deaf(
    graph, tmp_path, monkeypatch
):
    launch = lobby(graph, tmp_path)
    monkeypatch.setenv("ROS_DOMAIN_ID", graph.env["ROS_DOMAIN_ID"])
    with Robot(timeout=90) as robot:
        graph.wait_for(robot.speakers)
        robot.name("left", "Ana")
        launch.press_ctrl_c()
        launch.wait()
        graph.wait_for(lambda: robot.describe() == "You cannot see at the moment.")
        graph.wait_for(lambda: not robot.names)
        assert not robot.speakers()
        assert VoiceAgent(robot).admit(b"ab") == [b"ab"]


def test_without_a_head_the_client_says_so(graph, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", graph.env["ROS_DOMAIN_ID"])
    with pytest.raises(InputError, match="no head answers in '/nobody'"):
        Robot("nobody", timeout=0.2)
