"""`icu fit`, scored sweeps, and the commands as functions."""

import gc
from dataclasses import asdict
from pathlib import Path
from random import Random

import pytest
from support.bags import KEPT

import icu_gaze
from benchmarks.attention import meetings
from icu_gaze.analysis import fitting
from icu_gaze.attention.params import PartnerWeights
from icu_gaze.cli.main import main
from icu_gaze.config import param_files
from icu_gaze.evaluation.utterances import AddresseeWeights
from icu_gaze.perception.video import soundtrack

MEETING = Path(__file__).parents[2] / "examples" / "meeting.csv"


def contrarian(seed):
    """The person in the robot's place looks at whoever is silent. Speech is for whom it avoids."""
    random, lines = Random(seed), ["person,start,end,behaviour,target"]
    for start in range(0, 90, 3):
        (speaker, silent), end = random.sample(["Eva", "Sam"], 2), start + 2 + random.random() / 2
        faced, meant = random.sample(["robot", silent], 2)
        lines += [f"{speaker},{start},{end},speaking,", f"robot,{start},{end},looking,{silent}"]
        lines += [f"{speaker},{start},{end},looking,{faced}"]
        lines += [f"{speaker},{start},{end},addressing,{meant}"]
    return "\n".join(lines)


@pytest.mark.parametrize("count", [1, 3])
def test_fit_learns_other_peoples_ways_and_scores_them_on_what_it_left_out(tmp_path, capsys, count):
    for seed in range(count):
        (tmp_path / f"{seed}.csv").write_text(contrarian(seed))
    out = tmp_path / "fitted.yaml"
    assert main(["fit", *map(str, tmp_path.glob("*.csv")), "--out", str(out)]) == 0
    printed = capsys.readouterr().out
    assert "agreement 100.0%, against 0.0% for the last speaker and 50.0% by chance" in printed
    assert "F1 1.00, against 0.00 by gaze alone" in printed
    assert param_files.load(out, "selective_attention").partner.speaks < -1
    assert param_files.load(out, "event_evaluator").addressing.weights.gaze < -1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Eva,0,9,speaking", "'robot looking'"),
        ("robot,0,9,speaking", "nobody but robot"),
        ("Eva,0,9,speaking\nrobot,0,9,looking,Eva", "one of several people"),
        ("\n".join(f"Eva,{t},{t + 1},addressing" for t in range(30)), "with speech"),
        ("\n".join(f"Eva,{t},{t}.5,speaking\nEva,{t},{t}.5,addressing" for t in range(30)), "same"),
    ],
    ids=["no looks", "no people", "no choice", "no speech", "one answer"],
)
def test_fit_says_what_a_table_lacks(tmp_path, capsys, rows, cause):
    (table := tmp_path / "a.csv").write_text(f"person,start,end,behaviour,target\n{rows}")
    assert main(["fit", str(table), "--out", str(tmp_path / "p.yaml")]) == 1
    assert cause in capsys.readouterr().err


def test_fit_names_rows_that_teach_nothing_and_says_what_it_really_left_out(
    tmp_path, capsys, caplog
):
    (table := tmp_path / "a.csv").write_text("person,start,end,behaviour\nEva,0,9,addressing")
    assert main(["fit", str(MEETING), str(table), "--out", str(tmp_path / "p.yaml")]) == 0
    printed = capsys.readouterr()
    fitted = param_files.given(tmp_path / "p.yaml", "selective_attention")
    assert ("partner.speaks" in fitted, "partner.is_watched" in fitted) == (True, False)
    assert "Each fifth was left out" in printed.out
    assert "1 of 1 rows of addressing overlap no speaking" in printed.err + caplog.text


@pytest.mark.slow
def test_a_meeting_that_is_left_out_is_judged_better_than_by_the_simple_rules(data, tmp_path):
    tables = meetings.write_tables(tmp_path, data)
    seen = [fitting.observed(path) for (_, seat), path in tables.items() if seat == "B"]
    gaze = fitting.fitted(fitting.PARTNER, [(id_, each) for id_, each, _ in seen])
    speech = fitting.fitted(fitting.ADDRESSEE, [(id_, each) for id_, _, each in seen])
    for fit, defaults in (gaze, PartnerWeights()), (speech, AddresseeWeights()):
        truth = fit.choices.chosen
        assert (fit.predicted == truth).mean() > (fit.choices.baseline == truth).mean() + 0.02
        assert fit.weights == pytest.approx(
            asdict(defaults), abs=1.2
        )  # from a quarter of the seats


def test_a_simulation_is_rows_and_leaves_no_files_behind():
    run = icu_gaze.simulate(MEETING, seed=1)
    focus, folder = list(run), run.folder
    assert {row["target"] for row in focus} >= {"Eva"}
    assert all(type(row["force"]) is float for row in focus)
    assert all(0 <= row["to_robot"] <= 1 for row in run.table("utterances"))
    scores = {row["gaze"]: row["agreement"] for row in icu_gaze.score(run, MEETING)}
    assert scores["this run"] > scores["chance"]
    del run
    gc.collect()
    assert not folder.exists()


def test_a_bag_is_loaded_or_replayed(tmp_path):
    bag = KEPT / "talking_v2"
    assert list(icu_gaze.replay(bag, tmp_path)) == list(icu_gaze.load_run(tmp_path))
    assert icu_gaze.load_run(bag).table("people")
    with pytest.raises(icu_gaze.InputError, match="nearest valid name is 'people'"):
        icu_gaze.load_run(tmp_path).table("peple")


@pytest.mark.slow
def test_a_video_is_replayed_with_its_sound_or_mute(data, monkeypatch):
    heard, video = [], data / "talking" / "bbaf2n.mpg"
    monkeypatch.setattr(soundtrack, "with_sound", lambda frames, *_: heard.append(1) or frames)
    assert icu_gaze.replay(video, mute=True).table("people")
    assert not heard
    icu_gaze.replay(video)
    assert heard


def test_a_sweep_is_scored_against_a_person_and_drawn(tmp_path):
    out, vary = tmp_path / "sweep.csv", {"partner.speaks": [-9, 1]}
    table = icu_gaze.sweep(MEETING, vary, out, human=MEETING)
    agreement = {row["partner.speaks"]: row["agreement"] for row in table}
    assert agreement[-9] < agreement[1]
    assert main(["report", str(out), "--out", str(tmp_path / "a.svg")]) == 0
    assert "Agreement with the person" in (tmp_path / "a.svg").read_text()
    with pytest.raises(icu_gaze.InputError, match="other inputs"):
        icu_gaze.sweep(MEETING, vary, out)


def test_a_notebook_may_give_a_path_from_home_and_a_single_value(tmp_path, monkeypatch):
    (tmp_path / "meeting.csv").write_bytes(MEETING.read_bytes())
    monkeypatch.setenv("HOME", str(tmp_path))
    table = icu_gaze.sweep("~/meeting.csv", {"partner.speaks": 1}, human="~/meeting.csv")
    assert {row["partner.speaks"] for row in table} == {1}
    assert icu_gaze.score(icu_gaze.simulate("~/meeting.csv"), "~/meeting.csv")


def test_a_sweep_in_which_no_turn_was_timed_has_no_panel_for_the_delay(tmp_path):
    (table := tmp_path / "a.csv").write_text("person,start,end,behaviour\nEva,0,2,looking\n")
    icu_gaze.sweep(table, out=tmp_path / "sweep.csv")
    assert main(["report", str(tmp_path / "sweep.csv"), "--out", str(tmp_path / "a.svg")]) == 0
    drawn = (tmp_path / "a.svg").read_text()
    assert ("Mean look" in drawn, "Delay" in drawn) == (True, False)
