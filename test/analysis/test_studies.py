"""A researcher's material, through conditions, to a figure."""

import csv
import shlex
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from pympi import Eaf

from icu_gaze import InputError
from icu_gaze.analysis import figures, scoring
from icu_gaze.cli.main import main
from icu_gaze.perception.video.sources import Recording
from icu_gaze.recording.runs.reader import Run
from icu_gaze.sim.scenario_files import load_scenario

ROOT = Path(__file__).parents[2]
TABLE = "person,start,end,behaviour,x,y\nEva,0,3,standing,1.5,0.5\nEva,0.5,2,speaking\n"
LOOKS = "person,start,end,behaviour,target\nEva,0,2,looking,away\n"


def scenario(folder, text):
    (folder / "table.csv").write_bytes(text.encode())
    return load_scenario(folder / "table.csv")


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.slow
def test_the_page_leads_from_a_clip_and_a_table_to_a_pdf(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    Path("examples").symlink_to(ROOT / "examples")
    Path("clip.mp4").symlink_to(data / "video" / "no.mkv")
    page = (ROOT / "docs" / "studies.md").read_text()
    for line in page.split("```sh\n")[1].split("```")[0].splitlines()[1:]:
        assert main(shlex.split(line)[1:]) == 0, line
    assert "person_1" in Run(Path("from_video"), "").gaze
    ours = next(line for line in capsys.readouterr().out.splitlines() if "this run" in line)
    assert float(ours.split()[2].rstrip("%")) > 75
    shares = {(r["params"], r["target"]): float(r["share"]) for r in table("sweep.csv")}
    assert shares["examples/nearest_person.yaml", "Eva"] > 0.95 > 0.3 < shares["defaults", "Sam"]
    assert Path("policies.pdf").read_bytes().startswith(b"%PDF")
    assert "Eva" in Path("timelines.svg").read_text()
    waits = [float(r["latency"]) for r in table("sweep.csv") if r["latency"]]
    assert 0.03 < max(waits) < 1  # the eyes take time, though the choice is made at once
    assert len(list(Recording(Path("as_eva.mp4")))) == 60
    (*_, source), (*_, drawn) = (Recording(Path(name)) for name in ("clip.mp4", "gaze.mp4"))
    ring = np.argwhere(np.abs(drawn.astype(int) - source).max(axis=2) > 80)
    face = 116, 270  # the row and column between the signer's eyes, in the last frame
    assert (ring.min(axis=0) + ring.max(axis=0)) / 2 == pytest.approx(face, abs=40)


def test_a_table_is_the_same_as_a_spreadsheet_saves_it_or_from_elan(tmp_path):
    saved = "\ufeffPerson;Start;End;Behavior;x;y\r\n;;;;;\r\nEva ;0,5;0:00:02;Speaking;;\r\n"
    clean = scenario(tmp_path, TABLE)
    assert scenario(tmp_path, f"{saved}Eva;0;3;standing;1,5;0,5\r\n") == clean
    assert (
        scenario(tmp_path, f"sep=,\nPilot; day 2\n\n{TABLE.replace(',0.5,', ',5E-01,')}") == clean
    )
    accented = TABLE.replace("Eva", "Zoë")
    assert scenario(tmp_path, accented.replace("ë", "e\u0308", 1)) == scenario(tmp_path, accented)
    eaf = Eaf()
    for tier, *annotation in (("Eva standing", 0, 3000, "1,5 0,5"), ("Eva_speaking", 500, 2000)):
        eaf.add_tier(tier)
        eaf.add_annotation(tier, *annotation)
    eaf.to_file(str(tmp_path / "table.eaf"))
    assert load_scenario(tmp_path / "table.eaf") == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace(",end", ",stop"), "row 1 must name the columns, and lacks 'end'"),
        (f"{TABLE}Eva,1,4,speaking", "row 4: Eva's speaking overlaps row 3, which ends at 2"),
        (f"{TABLE}Eva,5,4,waving", "row 4: it ends at 4 s, not after its start at 5 s"),
        (f"{TABLE}Eve,1,2,waving", "row 4: unknown person 'Eve'; the nearest valid name is 'Eva'"),
        (f"{TABLE}Eva,1,1:30,waving", "row 4: '1:30' is no time"),
        (f"{TABLE}Eva,1,2,dancing", "row 4: unknown behaviour 'dancing'"),
        (f"Pilot\r\n\r\n{TABLE}Eva,1,0:00:75,waving", "row 6: '0:00:75' is no time"),
        (f"{TABLE}eva,1,2,waving", "row 4: 'eva' is 'Eva' in row 3"),
        (f"{TABLE}Eva,4,5,waving", "row 4: Eva is standing only from 0 to 3 s"),
        (f"{TABLE}Eva,3,5,standing,nan,1", "row 4: standing needs x, y and perhaps z"),
        (TABLE.replace(",y", ",x"), "row 1 names the column 'x' twice"),
        ("person,start,end,behaviour,x,y,z\nEva,0,1,standing,,1,1.6", "row 2: its x is empty"),
        (f"{LOOKS}Eva,2,3,looking,Robto", "row 3: unknown person 'Robto'"),
        (f"{LOOKS}Eva,1,3,looking,robot", "row 3: Eva's looking overlaps row 2"),
        (f"{LOOKS.replace('target', 'whom')}", "row 2: the column 'whom' may say who is looked at"),
        (TABLE.replace(",y", ",y (cm)"), r"the column 'y \(cm\)' must be in metres"),
        (TABLE.replace("start", "start [ms]"), r"the column 'start \[ms]' must be in seconds"),
        (LOOKS.replace("0,2", "14:30:00,14:30:02"), "row 2, 14.5 hours in: count from the start"),
        (f"{LOOKS}robot,1,3,looking", "row 3: the robot's look needs a target"),
    ],
)
def test_a_bad_table_gets_its_row_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        scenario(tmp_path, text)


def test_units_in_the_header_and_places_beside_any_behaviour_are_read(tmp_path):
    header = "person,start (s),end (s),behaviour,x,y,z (m)\n"
    rows = "Eva,1,2,speaking,3,-2,1.1\nEva,3,4,waving,2,-2,1.1\nSam,0,5,waving,1,1\n"
    eva, sam = scenario(tmp_path, header + rows).people
    assert eva.path.times == (0, 1, 3, 5)
    assert [tuple(each) for each in eva.path.points[1:3]] == [(3, -2, 1.1), (2, -2, 1.1)]
    assert {tuple(each) for each in sam.path.points} == {(1, 1, 1.6)}


def test_a_column_named_looks_at_is_the_target(tmp_path):
    assert scenario(tmp_path, LOOKS.replace("target", "Looks at")) == scenario(tmp_path, LOOKS)


def test_a_column_that_is_left_out_is_named_unless_it_is_empty(tmp_path, caplog):
    noted = TABLE.replace(",y\n", ",y,height,notes\n").replace(",0.5\n", ",0.5,1.1\n")
    assert scenario(tmp_path, noted) == scenario(tmp_path, TABLE)
    assert "leaving out the columns 'height';" in caplog.text
    scenario(tmp_path, "person,start,end,behaviour,z\nEva,0,1,waving,1.1")
    assert "z, where a row gives no person's x and y" in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("elan.txt", "Eva speaking\tEva\t00:00:00.000\t0.0\t00:00:02.000\t2.0\thello\n"),
        ("boris.tsv", "Subject\tBehavior\tStart (s)\tStop (s)\nEva\tspeaking\t0.000\t2.000\n"),
        ("turns.rttm", "SPEAKER one 1 0.000 2.000 <NA> <NA> Eva <NA> <NA>\n"),
    ],
)
def test_another_programs_export_is_told_which_table_to_write(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="the columns person, start, end and behaviour"):
        load_scenario(tmp_path / name)


def test_a_text_file_may_be_a_spreadsheets_table_or_a_scenario(tmp_path):
    (file := tmp_path / "saved.txt").write_text(TABLE.replace(",", "\t"), encoding="utf-16")
    assert load_scenario(file) == scenario(tmp_path, TABLE)
    file.write_text("duration: 2")
    assert load_scenario(file).duration == 2


def test_elans_times_are_those_of_the_video_though_it_was_synchronised(tmp_path):
    eaf = Eaf()
    eaf.add_linked_file("clip.mp4", mimetype="video/mp4", time_origin=4000)
    eaf.add_tier("Eva speaking")
    eaf.add_annotation("Eva speaking", 500, 2000)
    eaf.to_file(str(tmp_path / "table.eaf"))
    expected = scenario(tmp_path, "person,start,end,behaviour\nEva,4.5,6,speaking")
    assert load_scenario(tmp_path / "table.eaf") == expected


def test_a_score_says_that_the_table_outlasts_the_run_and_refuses_milliseconds(
    tmp_path, capsys, caplog
):
    scenario(tmp_path, TABLE)
    assert main(["simulate", str(tmp_path / "table.csv"), "--out", str(tmp_path / "run")]) == 0
    for end, status in ((9, 0), (3000, 1)):
        (human := tmp_path / "human.csv").write_text(f"{LOOKS}robot,0,{end},looking,Eva")
        assert main(["score", str(tmp_path / "run"), "--human", str(human)]) == status
    assert "lasts 9 s, and outlasts the run's 3 s" in caplog.text
    assert "its times must be seconds" in capsys.readouterr().err


@pytest.mark.slow
def test_a_sweep_goes_on_where_it_was_but_not_with_other_inputs(tmp_path, capsys):
    scenario(tmp_path, TABLE)
    out = tmp_path / "sweep.csv"
    sweep = ["sweep", str(tmp_path / "table.csv"), "--out", str(out), "--vary", "shortest_look=.5"]
    assert main(sweep) == 0
    first = out.read_text()
    assert main([*sweep, "--seeds", "2"]) == 0
    assert "1 new runs, and 1 from before" in capsys.readouterr().out
    assert (whole := out.read_text()).startswith(first)
    assert sum(float(row["share"]) for row in table(out)) == pytest.approx(2, abs=1e-4)
    scenario(tmp_path, f"{TABLE}Eva,1,2,waving")
    assert main([*sweep, "--seeds", "3"]) == 1
    assert main([*sweep[:3], sweep[1]]) == 1
    assert out.read_text() == whole
    assert (tmp_path / "table.csv").read_text().startswith(TABLE)


def test_a_figure_counts_a_run_that_never_looked_at_a_target_as_no_share(tmp_path, monkeypatch):
    header = "params,seed,target,share,looks,mean_dwell,latency,switches\n"
    rows = "a/shy.yaml,0,Eva,1,1,2,,0\na/shy.yaml,1,Eva,0.6,1,2,,1\na/shy.yaml,1,cup,0.4,1,2,,1\n"
    (tmp_path / "sweep.csv").write_text(header + rows)
    drawn = []
    monkeypatch.setattr(figures.Figure, "savefig", lambda figure, _: drawn.append(figure))
    figures.of_sweep(tmp_path / "sweep.csv", tmp_path / "figure.pdf")
    assert [bar.get_height() for bar in drawn[0].axes[0].patches] == pytest.approx([0.8, 0.2])
    assert drawn[0].legends[0].texts[0].get_text().strip() == "shy"


def test_a_name_keeps_its_letters_in_a_figure_or_the_missing_font_is_named(tmp_path, monkeypatch):
    name = "\N{SCRIPT CAPITAL B}\N{MATHEMATICAL BOLD SMALL O}"  # in STIX, and not in the usual font
    header = "seed,target,share,looks,mean_dwell,latency,switches"
    (sweep := tmp_path / "sweep.csv").write_text(f"{header}\n0,{name},1,1,2,,0", encoding="utf-8")
    monkeypatch.setattr(figures, "findSystemFonts", list)
    with pytest.raises(InputError, match=f"no installed font has the letters of '{name}'"):
        figures.of_sweep(sweep, tmp_path / "figure.png")
    figures.of_sweep(sweep, tmp_path / "figure.svg")
    assert name in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    stix = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")
    monkeypatch.setattr(figures, "findSystemFonts", lambda: [str(stix)])
    drawn = []
    monkeypatch.setattr(figures.Figure, "savefig", lambda figure, _: drawn.append(figure))
    figures.of_sweep(sweep, tmp_path / "figure.pdf")
    (label,) = drawn[0].axes[0].get_xticklabels()
    assert (label.get_text(), label.get_fontproperties().get_file()) == (name, str(stix))


def test_the_interval_holds_the_true_agreement_about_as_often_as_it_says():
    random, held = np.random.default_rng(1), 0
    for _ in range(60):
        ours = np.repeat(random.random(200) < 0.7, 20).astype(int)
        low, high = scoring.interval(ours, np.ones_like(ours))
        held += low <= 0.7 <= high
    assert 52 <= held < 60


def test_a_share_counts_time_and_not_rows(tmp_path):
    assert main(["simulate", str(ROOT / "examples/meeting.csv"), "--out", str(tmp_path)]) == 0
    whole, lines = Run(tmp_path, "").gaze, (tmp_path / "focus.csv").read_text().splitlines()
    thinned = [line for i, line in enumerate(lines) if ",Eva," not in line or i % 3 == 0]
    (tmp_path / "focus.csv").write_text("\n".join(thinned))
    assert Run(tmp_path, "").gaze["Eva"] == pytest.approx(whole["Eva"], rel=0.1)


def test_chance_cannot_pick_someone_whom_the_robot_does_not_know_of(tmp_path, capsys):
    header = "person,start,end,behaviour,target,x,y\n"
    places = "Eva,0,4,standing,,1.5,0.5\nSam,3,4,standing,,1.5,-0.5\n"
    (tmp_path / "table.csv").write_text(header + places)
    (human := tmp_path / "human.csv").write_text(
        f"{header}robot,0,2,looking,Sam\nrobot,2,2.5,looking,Eva\n"
    )
    assert main(["simulate", str(tmp_path / "table.csv"), "--out", str(tmp_path / "run")]) == 0
    assert main(["score", str(tmp_path / "run"), "--human", str(human)]) == 0
    *_, nearest, chance = capsys.readouterr().out.splitlines()
    assert chance.split()[1] == nearest.split()[2]  # Eva is the only one to pick


def test_a_figure_tells_apart_two_runs_of_one_name(tmp_path, monkeypatch):
    scenario(tmp_path, TABLE)
    assert main(["simulate", str(tmp_path / "table.csv"), "--out", str(tmp_path / "run")]) == 0
    runs = [Run(tmp_path / "run", f"data/P01/{trial}/bag") for trial in ("04-idle", "05-icu")]
    drawn = []
    monkeypatch.setattr(figures.Figure, "savefig", lambda figure, _: drawn.append(figure))
    figures.of_runs(runs, tmp_path / "figure.pdf")
    assert [panel.get_title("right") for panel in drawn[0].axes] == ["04-idle", "05-icu"]
