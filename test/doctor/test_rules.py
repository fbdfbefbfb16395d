"""The doctor's rules, on observations that are made up. None of this needs ROS."""

import logging
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace
from typing import get_args

import pytest

from icu_gaze.core.errors import InputError, located, unknown
from icu_gaze.core.health import UNREPORTED_JOINTS, Health, read_key_values
from icu_gaze.core.problems import Outcome, Problem, ProblemCode
from icu_gaze.core.transforms import Transforms
from icu_gaze.doctor.complaints import ADVICE, CURES, SYMPTOMS
from icu_gaze.doctor.examination import SURE, Streaks, diagnose
from icu_gaze.doctor.graph import FOCUS, JOINTS, TRAJECTORY, End, Graph
from icu_gaze.doctor.observation import Observation, Report, Sample

NOW = 1000.0
FOCUS_ENDS = End("/script", "/focus", FOCUS, "best_effort"), End("/expression", "/focus", FOCUS)
GRAPH = Graph(
    (FOCUS_ENDS[0], End("/expression", "/out", TRAJECTORY), End("/body", "/joints", JOINTS)),
    (FOCUS_ENDS[1], End("/body", "/out", TRAJECTORY), End("/expression", "/joints", JOINTS)),
)


def observed(health=None, age=0.0, graph=GRAPH, reports=2):
    """An expression node between a script and a body, whose joint states are `age` old."""
    pairs = health.status()[2] if health else []
    values, problems = read_key_values(SimpleNamespace(key=k, value=v) for k, v in pairs)
    fresh = Sample(NOW, NOW, None)
    samples = {"/focus": [fresh], "/joints": [Sample(NOW - age, NOW, None, joints=("yaw",))]}
    statuses = {"/expression": [Report(fresh, problems, values)] * reports}
    return Observation(graph, graph.stages(), samples, statuses, {}, Transforms(), False, 0.0)


@pytest.fixture
def health():
    return Health(logging.getLogger())


def test_a_healthy_graph_has_no_findings():
    assert diagnose(observed()) == (["/expression"], [])


@pytest.mark.parametrize("code", sorted(CURES | ADVICE))
def test_the_cure_follows_from_the_code_whatever_the_words(health, code):
    health.report("key", "it is hot; no transform; dropped", code)
    (finding,) = diagnose(observed(health)).findings
    assert finding.cause == "/expression: it is hot; no transform; dropped"
    assert (finding.cure, finding.is_fault) == ((CURES | ADVICE)[code], code in CURES)


def test_every_code_has_a_cure_unless_its_words_say_it_all():
    without = set(get_args(ProblemCode)) - {*CURES, *ADVICE, *SYMPTOMS}
    assert without == {"other", "recording_stopped"}


def test_two_problems_with_one_code_are_both_named(health):
    for joint in ("pan", "tilt"):
        health.report(joint, Problem("jammed", f"{joint} is jammed"))
    assert diagnose(observed(health)).faults == 2


def test_a_problem_that_was_reported_once_is_over(health):
    health.report("key", "stuck", "jammed")
    assert not diagnose(observed(health, reports=1)).findings


def test_a_dropped_message_keeps_the_code_of_its_cause(health):
    with health.reading("out"), located("point 0"):
        raise unknown("joint", "yaw", ["pan"], "wrong_head")
    health.drop("focus", InputError("not a number"))
    cures = [each.cure for each in diagnose(observed(health)).findings]
    assert cures == [CURES["wrong_head"], CURES["dropped_input"]]


def test_unreported_joints_are_named_beside_those_that_are_reported(health):
    health.report("joints", "any words", "joints_unreported")
    health.values[UNREPORTED_JOINTS] = "pan, tilt"
    (finding,) = diagnose(observed(health)).findings
    assert "/expression needs pan, tilt, but /joints has no position" in finding.cause
    assert "(it names yaw)" in finding.cause


def test_a_qos_conflict_is_cured_at_the_other_end():
    graph = replace(GRAPH, qos_conflicts={FOCUS_ENDS: "best effort"})
    (finding,) = diagnose(observed(graph=graph)).findings
    assert finding.cure.startswith("Set the QoS of /script to reliable and volatile")


def test_a_fault_is_sure_only_once_it_has_lasted_whatever_its_figures(health):
    streaks = Streaks()

    def sure_after(looks, health=None):
        for look in range(looks):
            streaks.add(diagnose(observed(health, age=2 + look / 10)))
        return streaks.are_sure

    health.report("key", "stuck", "jammed")
    assert not sure_after(SURE - 1)
    assert sure_after(1)
    assert not sure_after(SURE - 1, health)
    assert sure_after(1)
    assert not sure_after(1, health)


@pytest.mark.parametrize("outcome", [Outcome("out of reach"), Outcome("refused", "target: gone")])
def test_an_outcome_survives_the_text_of_the_action(outcome):
    assert Outcome.parse(str(outcome)) == outcome


def test_the_rules_load_without_ros():
    script = "import sys; sys.modules['rclpy'] = None; import icu_gaze.doctor.examination"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
