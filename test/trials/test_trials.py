"""Study files, orders, and a participant's folder."""

import json
import logging
import stat
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from support.bags import rows
from support.volunteer import volunteer

from icu_gaze.cli.main import main
from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.params import updated
from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.health import Health
from icu_gaze.core.people import People, Person
from icu_gaze.core.system.outputs import replacing
from icu_gaze.core.task import Objects
from icu_gaze.experiments.puzzle.series import Series
from icu_gaze.experiments.trials.design import load_design
from icu_gaze.experiments.trials.orders import balanced_orders, choose_order
from icu_gaze.experiments.trials.records import Participant
from icu_gaze.head.profile import load_head
from icu_gaze.session.pipeline import Pipeline

ROOT = Path(__file__).parents[2]
ICU = share() / "config/studies/icu.yaml"
GOOD = "launch: sim\nconditions: [{name: a}, {name: b, params: shy}]\ntrials: [{name: t}]\n"


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    """The command adds the study's folder to it."""
    monkeypatch.setattr("sys.path", [*sys.path])


@pytest.mark.parametrize("count", range(2, 9))
def test_each_condition_comes_equally_often_in_each_place_and_after_each_other(count):
    orders = balanced_orders(count)
    places = Counter(each for order in orders for each in enumerate(order))
    pairs = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(pairs), len(set(pairs.values()))) == (count * (count - 1), 1)


def test_the_orders_stay_balanced_whatever_the_ids_are():
    random, used = Random(0), []
    for _ in range(18):
        used.append(choose_order(random.choice(["P06", "P12", "kx", "ż9"]), 6, used))
        assert max(map(used.count, range(1, 7))) - min(map(used.count, range(1, 7))) <= 1
    assert [choose_order(f"P{n:02}", 6, []) for n in range(1, 8)] == [1, 2, 3, 4, 5, 6, 1]


def test_a_cameras_password_reaches_the_launch_but_no_file_of_the_participant(tmp_path):
    url = "rtsp://ann:hunter2@door/main?token=hunter2"
    (tmp_path / "own.yaml").write_text(f"/**/camera: {{ros__parameters: {{source: '{url}'}}}}")
    (tmp_path / "study.yaml").write_text(f"{GOOD}params: own.yaml")
    design = load_design(tmp_path / "study.yaml", {"source": url})
    attempt = enrolled(tmp_path / "data", design).begin(1)
    given = attempt.write_parameters(is_puzzle=False)
    assert url in given.read_text()
    attempt.note_change("source", url)
    attempt.end("done", 1.0)
    assert not given.exists()
    result = json.loads((attempt.folder / "result.json").read_text())
    assert result["arguments"] == {"source": "rtsp://***@door/main?token=***"}
    assert not [each for each in (tmp_path / "data").rglob("*.*") if "hunter" in each.read_text()]
    assert enrolled(tmp_path / "data", design).is_done(1)


def test_a_study_is_refused_once_its_policy_has_been_edited(tmp_path):
    sys.path.append(str(tmp_path))
    (policy := tmp_path / "edited_policy.py").write_text("class Own:\n    choose = min\n")
    (study := tmp_path / "study.yaml").write_text(
        GOOD.replace("params: shy", "policy: edited_policy:Own")
    )
    enrolled(tmp_path / "data", design := load_design(study, {})).begin(1).end("done", 1.0)
    policy.write_text(f"# A comment changes nothing.\n{policy.read_text()}")
    enrolled(tmp_path / "data", design)
    policy.write_text(policy.read_text().replace("min", "max"))
    with pytest.raises(InputError, match="edited_policy has been edited since"):
        enrolled(tmp_path / "data", design)


def enrolled(out, design):
    with (participant := Participant(out, "P01", design)).present():
        return participant


def play(attempt):
    """The trial's parameter file, on the stages and the puzzle, without their nodes."""
    file, head = attempt.write_parameters(is_puzzle=True), load_head("bit")
    stages = [updated(param_files.load("puzzle", n), param_files.given(file, n)) for n in STAGES]
    own = {"log_folder": str(attempt.folder), "seed": 3, "air": 60, **attempt.trial.arguments}
    series = Series(updated(param_files.load(file, "puzzle"), own), Health(logging.getLogger()))
    series.note_condition(stages[0].study.condition)
    pipeline, host, t, focus = Pipeline(head, *stages), series.host, 0.0, None
    pipeline.tell(Objects(0.0, "odom", host.objects()))
    people = tuple(Person(f"player_{n}", Vec3(2, 1.5 - n, 1.6)) for n in (1, 2))
    moves = volunteer(lambda: (host.state(t, "odom"), focus))
    while not host.outcome:
        t += 0.1
        series.see(People(t, "odom", people), Pose(), t)
        for told in series.step(t):
            pipeline.tell(told)
        _, focus = pipeline.decide(People(t, "odom", people), head.rest, Pose())
        if pointer := next(moves, None):
            host.seats.click(pointer, t)
    attempt.end(host.outcome, t + 7)  # the launch was up before the players came


def test_a_simulated_participant_goes_through_the_papers_study(tmp_path):
    participant = Participant(tmp_path, "P02", load_design(ICU, {}))
    with participant.present():
        for number in participant.trials:
            play(participant.begin(number))
    done = rows(tmp_path / "P02/trials.csv")
    assert [(row["name"], row["condition"], row["outcome"]) for row in done] == [
        *((name, "icu", "solved") for name in ("gaze", "emotion", "intention")),
        ("puzzle", "player_n", "solved"),
        ("puzzle", "icu", "solved"),
        ("puzzle", "idle", "out_of_air"),
    ]
    words = []
    for row in done:
        log = rows(tmp_path / "P02" / row["folder"] / f"{row['name']}-{row['condition']}-001.csv")
        assert {each["condition"] for each in log} == {row["condition"]}
        assert float(row["seconds"]) == pytest.approx(float(log[-1]["t"]), abs=0.05)
        words += log[0]["detail"].split()
    assert len(set(words)) == len(words) == 12


def test_a_participant_resumes_and_nothing_of_theirs_is_written_over(tmp_path):
    first = Participant(tmp_path, "P01", load_design(ICU, {}))
    with first.present():
        first.begin(1).end("solved", 5)
        first.begin(2).end("interrupted", 1)
        with pytest.raises(InputError, match="in another terminal"), first.present():
            pass
    kept = {file: file.read_bytes() for file in tmp_path.rglob("*.*") if file.is_file()}
    again = Participant(tmp_path, "P01", load_design(ICU, {"view_port": "0"}))
    assert (again.order, again.is_done(1), again.is_done(2)) == (first.order, True, False)
    with again.present():
        again.begin(2).end("solved", 5)
    assert rows(tmp_path / "P01/trials.csv")[-1]["folder"] == "02-emotion-icu.2"
    for file, data in kept.items():
        assert file.read_bytes().startswith(data)
        assert not file.stat().st_mode & stat.S_IWUSR
        with pytest.raises(InputError, match="write-protected"), replacing(file):
            pass
    with pytest.raises(InputError, match="has a participant P01"):
        Participant(tmp_path, "p01", load_design(ICU, {}))


@pytest.mark.parametrize("is_released", [False, True], ids=["unfinished", "as_aa7611a_left_it"])
def test_a_resume_with_other_arguments_is_refused(tmp_path, is_released):
    given = {"players": "1", "source": "0"}
    with (first := Participant(tmp_path, "P01", load_design(ICU, given))).present():
        first.begin(1).end("solved" if is_released else "interrupted", 5)
    if is_released:
        about = json.loads((marker := tmp_path / "P01/participant.json").read_text())
        marker.unlink()
        marker.write_text(json.dumps({k: about[k] for k in ("participant", "order", "trials")}))
    for arguments, reason in (
        ({"source": "0"}, "began with players:=1, and now has no players:="),
        (given | {"players": "2"}, "began with players:=1, and now has players:=2"),
        ({"players": "1"}, "now has no source:="),
    ):
        with pytest.raises(InputError, match=reason):
            Participant(tmp_path, "P01", load_design(ICU, arguments))
    again = Participant(tmp_path, "P01", load_design(ICU, given | {"source": "1", "view": "false"}))
    assert again.order == first.order


@pytest.mark.parametrize(
    ("id_", "old", "new", "reason"),
    [
        ("P01", "name: t", "name: u", "P01 began other trials"),
        ("P02", "{name: a}", "{name: a, params: curious}", r"t \(a\) had other parameters"),
    ],
)
@pytest.mark.parametrize("trials", ["{name: t}", "{name: t}, {name: t}"], ids=["once", "twice"])
def test_a_study_that_was_changed_is_not_mixed_with_earlier_data(
    tmp_path, id_, old, new, reason, trials
):
    (study := tmp_path / "study.yaml").write_text(text := GOOD.replace("{name: t}", trials))
    participant = Participant(tmp_path / "data", "P01", load_design(study, {}))
    with participant.present():
        participant.begin(1).end("time_up", 1)
        participant.begin(2).end("time_up", 1)
    assert json.loads((tmp_path / "data/P01/02-t-b/result.json").read_text())["settings"]
    Participant(tmp_path / "data", id_, load_design(study, {}))
    study.write_text(text.replace(old, new))
    with pytest.raises(InputError, match=reason):
        Participant(tmp_path / "data", id_, load_design(study, {}))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (GOOD, "person,start\nEva,1\n", "a study file holds 'conditions:' and 'trials:'"),
        ("trials", "trails", "the nearest valid name is 'trials'"),
        ("[{name: t}]", "[]", "trials is missing"),
        ("launch: sim\n", "", "trials[0].launch is missing"),
        ("sim", "simm", "trial t: unknown launch file 'simm'"),
        ("name: b", "name: A", "two conditions are named 'A'"),
        ("name: b", "name: ../b", "a condition's name must be"),
        ("shy", "mine.yaml", "condition b: parameter file mine.yaml: no such file"),
        ("params: shy", "policy: 'mine:Policy'", "condition b: policy: cannot load"),
        ("name: t", "name: t, conditions: [c]", "trial t: unknown condition 'c'"),
        ("name: t", "name: t, conditions: [a, a]", "each only once"),
        ("name: t", "name: t, duration: -1", "trials[0].duration must be a number from 0"),
        ("name: t", "name: t, arguments: [demo]", "trials[0]: arguments must hold"),
        ("name: t", "name: t, arguments: {scenaro: demo}", "nearest valid name is 'scenario'"),
        ("name: t", "name: t, arguments: {scenario: lobbby}", "unknown scenario 'lobbby'"),
        ("name: t", "name: t, arguments: {head: bitt}", "unknown head 'bitt'"),
        ("name: t", "name: t, arguments: {record: bag}", "the study sets record:= by itself"),
        ("sim", "puzzle\narguments: {condition: idle}", "would override the conditions"),
        ("sim", "puzzle\narguments: {scene: gase}", "scene must be puzzle or gaze"),
        ("[{name: t}]", f"[{'{name: t},' * 201}]", "201 trials are more than the limit of 200"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_study_file_is_refused_before_anything_is_written(tmp_path, capsys, old, new, reason):
    (study := tmp_path / "study.yaml").write_text(GOOD.replace(old, new))
    assert main(["study", str(study), "P01", "--plan", "--out", str(tmp_path / "data")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"icu study: {study}: ")
    assert reason in line
    assert not (tmp_path / "data").exists()


def test_a_condition_that_the_launch_would_override_is_refused(tmp_path, capsys):
    (tmp_path / "own.yaml").write_text("puzzle: {ros__parameters: {words: portuguese}}")
    text = GOOD.replace("sim", "puzzle").replace("shy", "own.yaml")
    (study := tmp_path / "study.yaml").write_text(text)
    assert main(["study", str(study), "P01", "--plan"]) == 1
    assert "trial t (b): words is the launch's to set" in capsys.readouterr().err


def test_the_example_in_the_docs_is_a_study(tmp_path, capsys):
    example = ROOT / "examples/bins_study.yaml"
    assert example.read_text() in (ROOT / "docs/trials.md").read_text()
    assert main(["study", str(example), "P03", "--plan", "--out", str(tmp_path)]) == 0
    assert "1. picking (nearest)\n  2. picking (plain)" in capsys.readouterr().out
    assert main(["study", str(example), "P03", "--plan", "scenaro:=demo"]) == 1
    assert main(["study", str(example), "../P03", "--plan", "--out", str(tmp_path)]) == 1
    assert not any(tmp_path.iterdir())
