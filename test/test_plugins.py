"""The programs in examples/, and what becomes of a user's class that goes wrong."""

import ast
import runpy
from pathlib import Path

import pytest
from support.bags import KEPT, rows
from support.scenes import ALWAYS, at, person, watch

from icu_gaze import AttentionParams, InputError, People, Person, Pipeline, Pose, Vec3, load_head
from icu_gaze.cli.main import main
from icu_gaze.config.params import updated
from icu_gaze.core.events import ExternalEvent
from icu_gaze.messages import state

EXAMPLES = Path(__file__).parents[1] / "examples"
HEAD = load_head()
FAULTY = """
from icu_gaze import Rank, Rule, Vec3

class Raises(Rule):
    rank = Rank.STARTLE
    def plan(self, scene):
        return 1 / 0
    choose = plan

class Nowhere(Raises):
    def plan(self, scene):
        return scene.look_at(Vec3(float("nan"), 0, 0), "lost", "")
    choose = plan

class Words(Raises):
    def plan(self, scene):
        return ["left"]
    choose = plan

class Unranked(Rule):
    pass

class Misspelt(Raises):
    interrupts = "at_once"

class Stares:
    def plan(self, scene, random):
        import numpy
        return [scene.look_at(Vec3(numpy.float32(1), 1, 1), "stare", "", duration=8)]
"""


@pytest.fixture(autouse=True)
def _importable(monkeypatch, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.py")), ids=lambda file: file.name)
def test_an_example_is_short_and_uses_only_the_public_names(file):
    tree = ast.parse(text := file.read_text())
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    ours = {name for name in modules if name.startswith("icu_")}
    assert ours in ({"icu_gaze"}, {"icu_gaze.client"})
    assert len(text.splitlines()) < (125 if file.stem == "receptionist" else 40)


def test_the_script_turns_the_neck_after_the_walker(capsys):
    runpy.run_path(str(EXAMPLES / "step_a_head.py"))
    lines = capsys.readouterr().out.splitlines()
    assert all("visitor" in line for line in lines)
    assert float(lines[0].split()[-1]) < 0 < float(lines[-1].split()[-1])


@pytest.mark.parametrize("source", [("simulate", "lobby"), ("replay", KEPT / "lobby_v1")])
def test_the_policy_looks_at_the_nearest_person_simulated_and_replayed(tmp_path, source):
    options = "--params", EXAMPLES / "nearest_person.yaml", "--out", tmp_path / "run"
    assert main(list(map(str, (*source, *options)))) == 0
    seen = {}
    for row in rows(tmp_path / "run/people.csv"):
        if row["visible"] == "1":
            seen.setdefault(row["t"], {})[row["id"]] = float(row["distance"])
    focus = [row for row in rows(tmp_path / "run/focus.csv") if row["t"] in seen]
    chosen = [(row["target"], seen[row["t"]]) for row in focus if row["kind"] != "commanded"]
    assert len(chosen) > 20
    assert all(near[target] <= min(near.values()) + 0.201 for target, near in chosen)


def test_the_rule_glances_at_the_clock_and_returns():
    run = watch(14, person("a", looking=ALWAYS), attention={"rules": "clock_rule:GlanceAtClock"})
    glance = [d for d in run if d.focus.cause == "clock"]
    assert 10 <= glance[0].t < glance[-1].t < 12
    assert glance[0].focus.position == (2.0, -1.5, 2.2)
    assert at(run, glance[-1].t + 0.2).target == "a"


def test_the_source_startles_at_someone_who_comes_too_close():
    walker = person("a", path=[[0, 2, 0, 1.5], [4, 0.4, 0, 1.5]])
    run = watch(6, walker, evaluation={"sources": "too_close_source:TooClose"})
    first = next(d for d in run if d.focus.cause == "too_close")
    assert (first.focus.target, first.focus.expression, first.t > 3) == ("a", "surprise", True)


def test_the_task_approves_of_a_raised_hand():
    people = person("a", y=1, hand_raised=[[3, 6]]), person("b", y=-1, looking=ALWAYS)
    run = watch(6, *people, evaluation={"task.plugin": "raised_hand_task:Volunteers"})
    focus = next(d.focus for d in run if d.focus.cause == "volunteer")
    assert (focus.target, focus.expression) == ("a", "positive")


@pytest.mark.parametrize("parameter", ["rules", "policy"])
@pytest.mark.parametrize(
    ("name", "fault"),
    [("Raises", "faulty.py:7"), ("Nowhere", "not a usable"), ("Words", "must give Look values")],
)
def test_the_head_outlives_a_faulty_class_and_names_it(parameter, name, fault, caplog):
    pipeline = Pipeline(HEAD, attention=AttentionParams(**{parameter: f"faulty:{name}"}))
    people = People(0.0, "odom", (Person("a", Vec3(1.5, 0, 1.6), waving=True),))
    focus = pipeline.decide(people, HEAD.rest, Pose())[1]
    assert focus.target == ("a" if parameter == "rules" else "")
    assert f"faulty:{name}" in pipeline.attention.fault
    assert fault in pipeline.attention.fault
    assert caplog.messages == [pipeline.attention.fault]


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"rules": "clock_rule"}, "as module:Class"),
        ({"rules": "clock_rul:GlanceAtClock"}, "No module named 'clock_rul'"),
        ({"rules": "faulty:Unranked"}, "whose rank is from IDLE to STARTLE"),
        ({"rules": "faulty:Misspelt"}, "nearest valid name is 'at once'"),
        ({"policy": "clock_rule:GlanceAtClock"}, "has no method 'choose'"),
        ({"policy": "faulty:Raises", "rules": "faulty:Raises"}, "not both"),
    ],
)
def test_a_class_that_cannot_serve_is_refused_at_the_start(params, reason):
    with pytest.raises(InputError, match=reason):
        Pipeline(HEAD, attention=AttentionParams(**params))


def test_a_stimulus_interrupts_an_idle_policys_look_and_numpy_numbers_are_saved():
    pipeline = Pipeline(
        HEAD, attention=updated(AttentionParams(), {"idle.policy": "faulty:Stares"})
    )
    assert pipeline.decide(People(0.0, "odom"), HEAD.rest, Pose())[1].cause == "stare"
    assert "stare" in state.save(pipeline.attention)
    pipeline.tell(ExternalEvent("bang", position=Vec3(1, -1, 1), force=0.6))
    assert pipeline.decide(People(1.0, "odom"), HEAD.rest, Pose())[1].cause == "bang"
