import csv
import math
import os
import subprocess
import sys

import pytest
from head.robots import humanoid_profile

from icu_gaze.cli.main import main
from icu_gaze.core.geometry import Vec3
from icu_gaze.head.profile import load_head

FILES = ("focus.csv", "events.csv", "commands.csv", "joints.csv")
SCENARIO = """
duration: 14
camera: {mount: head, latency: 0.15, noise_deg: 0.3}
people:
  - {id: a, position: [1.5, 0.5, 1.6], looking: [[0, 14]], speaking: [[2, 6]]}
  - {id: b, position: [1.5, -0.4, 1.6], looking: [[0, 14]], waving: [[7, 9]]}
look_at: [[10, 14, 1.0, 0.6, 1.2]]
"""


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """In separate processes, whose sets iterate in different orders."""
    folder = tmp_path_factory.mktemp("runs")
    (folder / "scene.yaml").write_text(SCENARIO)
    for index, seed in enumerate("112"):
        command = ["simulate", "scene.yaml", "--out", str(index), "--seed", seed]
        env = {**os.environ, "PYTHONHASHSEED": str(index)}
        subprocess.run(
            [sys.executable, "-m", "icu_gaze.cli", *command], cwd=folder, env=env, check=True
        )
    return [folder / str(index) for index in range(3)]


@pytest.mark.parametrize("name", FILES)
def test_the_same_seed_gives_identical_files_and_another_does_not(runs, name):
    first, again, other = ((run / name).read_bytes() for run in runs)
    assert first == again != other


def test_each_competing_event_shows_the_terms_of_its_force(runs):
    cues = [row for row in rows(runs[0] / "events.csv") if row["progress_f"]]
    assert {(row["target"], row["won"]) for row in cues} == {(i, w) for i in "ab" for w in "01"}
    for row in cues:
        terms = ("distance", "progress", "user")
        total = sum(float(row[f"{t}_weight"]) * abs(float(row[f"{t}_f"])) for t in terms)
        assert float(row["force"]) == pytest.approx(total, abs=1e-5)


def test_the_servos_stay_within_limits_and_end_on_the_commanded_point(runs):
    head = load_head("bit")
    for row in rows(runs[0] / "commands.csv") + rows(runs[0] / "joints.csv"):
        joints = {name: float(row[name]) for name in head.joints}
        assert all(j.lower - 1e-6 <= joints[n] <= j.upper + 1e-6 for n, j in head.joints.items())
    gaze = head.gaze(joints)
    assert gaze.direction.angle_to(Vec3(1.0, 0.6, 1.2) - gaze.origin) < math.radians(0.5)


def test_the_paper_file_another_head_and_an_objects_file_are_honoured(tmp_path):
    (tmp_path / "scene.yaml").write_text("duration: 3")
    (tmp_path / "things.yaml").write_text("objects: [{id: clock, position: [1, 0, 1.4]}]")
    (tmp_path / "mine.yaml").write_text(
        f"event_evaluator: {{ros__parameters: {{objects_file: {tmp_path}/things.yaml}}}}"
    )
    command = ["simulate", f"{tmp_path}/scene.yaml", "--out", str(tmp_path), "--params"]
    assert main([*command, f"{tmp_path}/mine.yaml", "--head", "bit_pan_tilt"]) == 0
    assert rows(tmp_path / "focus.csv")[0]["target"] == "clock"
    assert list(rows(tmp_path / "joints.csv")[0]) == ["t", *load_head("bit_pan_tilt").joints]
    assert main([*command, "paper"]) == 0
    assert rows(tmp_path / "focus.csv")[0]["cause"] == "wander"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["absent.yaml"], "scenario absent.yaml: no such file"),
        (["loby"], "the nearest valid name is 'lobby'"),
        (["hint", "--head", "absent.yaml"], "absent.yaml: no such file"),
        (["hint", "--params", "absent.yaml"], "parameter file absent.yaml: no such file"),
        (["hint", "--seed", "-1"], "seed must be a whole number"),
        (["hint", "--out", __file__], "cannot write "),
    ],
)
def test_bad_input_gives_one_line_and_leaves_earlier_results(tmp_path, capsys, arguments, reason):
    (tmp_path / "focus.csv").write_text("earlier")
    assert main(["simulate", "--out", str(tmp_path), *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert reason in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_humanoid_whose_root_is_its_pelvis_stands_on_the_floor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    person = "{id: a, position: [1.2, 0, 1.6], looking: [[0, 2]]}"
    (tmp_path / "scene.yaml").write_text(f"{{duration: 2, people: [{person}]}}")
    head = str(humanoid_profile(tmp_path))
    assert main(["simulate", "scene.yaml", "--head", head, "--out", "run"]) == 0
    assert float(rows(tmp_path / "run/people.csv")[-1]["up"]) == pytest.approx(0, abs=0.01)
    tilts = sorted(abs(float(row["tilt"])) for row in rows(tmp_path / "run/commands.csv"))
    assert tilts[len(tilts) // 2] < math.radians(3)
