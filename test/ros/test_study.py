"""A study of a user's own task, as real processes over DDS."""

from queue import SimpleQueue

import rclpy
from icu_head.msg import Focus
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String
from support.bags import read_all, rows

from icu_gaze.experiments.trials.design import load_design
from icu_gaze.experiments.trials.records import Participant
from icu_gaze.ros.tools import trial

STUDY = """
launch: mine.launch.xml
conditions: [{name: plain}, {name: still, policy: "my_policy:Still"}]
trials: [{name: task}]
"""
STUDY_OF_ONE = "{launch: sim, conditions: [{name: plain}], trials: [{name: task}]}"
LAUNCH = '<launch><include file="$(find-pkg-share icu_head)/launch/stages.launch.xml"/></launch>'


def test_a_study_is_interrupted_and_resumed_and_its_logs_name_what_was_in_force(graph, tmp_path):
    (file := tmp_path / "study.yaml").write_text(STUDY)
    (tmp_path / "mine.launch.xml").write_text(LAUNCH)
    (tmp_path / "my_policy.py").write_text("class Still:\n    def choose(self, scene): ...\n")
    command, folder = ("study", file, "P2", "--out", tmp_path / "data"), tmp_path / "data/P2"

    study = graph.icu(*command)
    graph.wait_for(lambda: "It has begun" in study.output, "the first trial")
    policy = graph.ask("selective_attention", GetParameters, "get_parameters", names=["policy"])
    assert policy.values[0].string_value == "my_policy:Still"
    log = folder / "01-task-still/log.csv"

    def is_logged():  # again and again, since the study may not have discovered that node yet
        graph.tune("event_evaluator", "study.condition", "icu")
        graph.tune("event_evaluator", "study.condition", "idle")
        return rows(log)[-1]["condition"] == "still+study.condition=idle"

    graph.wait_for(is_logged, "the change in the log")
    end = graph.publisher(String, "trial/end")
    timer = graph.repeat(0.2, lambda: end.publish(String(data="=picked")))
    graph.wait_for(lambda: rows(log)[-1]["event"] == "end", "the task's end")
    timer.cancel()
    graph.wait_for(lambda: (folder / "02-task-plain/output.txt").exists(), "the second trial")
    study.press_ctrl_c()
    assert study.wait() == 130

    graph.repeat(0.2, lambda: end.publish(String()))
    study = graph.icu(*command)
    graph.wait_for(lambda: "has finished" in study.output, "the second trial's end")
    assert study.wait() == 0
    assert [(r["folder"], r["condition"], r["outcome"]) for r in rows(folder / "trials.csv")] == [
        ("01-task-still", "still+study.condition=idle", "'=picked"),
        ("02-task-plain", "plain", "interrupted"),
        ("02-task-plain.2", "plain", "done"),
    ]
    assert rows(log)[0]["condition"] == "still"
    assert "/parameter_events" in read_all(folder / "01-task-still/bag")
    assert (folder / "02-task-plain.2/bag/metadata.yaml").exists()


def test_a_trial_ends_with_its_duration(graph, tmp_path):
    (file := tmp_path / "study.yaml").write_text(STUDY_OF_ONE.replace("{l", "{duration: 0.5, l"))
    assert graph.icu("study", file, "P1", "--out", tmp_path).wait() == 0
    assert [row["outcome"] for row in rows(tmp_path / "P1/trials.csv")] == ["time_up"]


def test_a_trial_begins_only_once_its_log_can_hear_the_head(graph, tmp_path, monkeypatch):
    """Discovery can take seconds longer than the launch does."""
    monkeypatch.setattr(trial, "DISCOVERY", 3600)
    (file := tmp_path / "study.yaml").write_text(STUDY_OF_ONE)
    participant = Participant(tmp_path, "P1", load_design(file, {}))
    with participant.present():
        log = (attempt := participant.begin(1)).folder / "log.csv"
    node = rclpy.create_node("study", context=graph.node.context)
    watch, focus = trial._TrialWatch(node, attempt, []), graph.publisher(Focus, "focus")
    lines, had_begun = SimpleQueue(), []
    lines.put(("started", "Started expression. Ctrl-C ends them."))

    def ended():
        had_begun.append(log.exists())
        focus.publish(Focus(target="Eva"))
        return "ended_by_hand"

    assert watch.follow(graph.start("sleep", "60").popen, lines, ended) == "ended_by_hand"
    watch.close()
    node.destroy_node()
    assert not had_begun[0]
    assert [row["event"] for row in rows(log)] == ["start", "gaze"]


def test_a_trial_whose_policy_fails_says_how_and_is_not_done(graph, tmp_path):
    (file := tmp_path / "study.yaml").write_text(STUDY)
    (tmp_path / "mine.launch.xml").write_text(LAUNCH)
    (tmp_path / "my_policy.py").write_text("class Still:\n    def choose(self, scene): 1 / 0\n")
    study = graph.icu("study", file, "P2", "--out", tmp_path / "data")
    assert study.wait() == 1
    assert "ZeroDivisionError" in study.output
    assert [row["outcome"] for row in rows(tmp_path / "data/P2/trials.csv")] == ["plugin_failed"]
    assert not any(tmp_path.glob("data/P2/*/result.json"))
