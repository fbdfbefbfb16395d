"""A sweep's table holds every row that was made for it, and rows of one experiment only."""

import json
from pathlib import Path

import pytest

from icu_gaze.cli.main import main
from icu_gaze.core.system.outputs import exclusively

POLICY = """
import logging, os
from sweep_helper import FATAL_SEED

class Own:
    def choose(self, scene):
        logging.warning("a word from the worker")
        if scene.params.seed == FATAL_SEED:
            os._exit(9)
"""
SWEEP = ["sweep", "scene.yaml", "--vary", "policy=sweep_policy:Own", "--out", "t.csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scene.yaml").write_text("duration: 0.3\npeople: [{id: Eva, position: [1, 0, 1.6]}]")
    Path("sweep_policy.py").write_text(POLICY)
    Path("sweep_helper.py").write_text("FATAL_SEED = 1")
    monkeypatch.syspath_prepend(tmp_path)


def test_a_second_sweep_into_one_table_is_refused(capsys):
    with exclusively(Path("t.csv")):
        assert main(SWEEP) == 1
    assert "another command is writing t.csv" in capsys.readouterr().err
    assert not list(Path().glob("*t.csv*"))


def test_a_sweep_outlives_a_dead_worker_and_goes_on_only_with_the_same_code(capsys, caplog):
    assert main(SWEEP) == 0
    assert caplog.messages == ["a word from the worker"]
    rows = Path("t.csv").read_text()
    assert main([*SWEEP, "--seeds", "2"]) == 1
    assert "a run's process died" in capsys.readouterr().err
    Path("sweep_helper.py").write_text("FATAL_SEED = -1")
    assert main([*SWEEP, "--seeds", "2"]) == 1
    assert "sweep_policy has changed since t.csv was begun" in capsys.readouterr().err
    assert Path("t.csv").read_text() == rows

    record = json.loads(Path("t.csv.json").read_text())
    del record["contents"]  # as earlier releases wrote it
    Path("t.csv.json").write_text(json.dumps(record, indent=1))
    assert main(SWEEP) == 0
    assert "0 new runs, and 1 from before" in capsys.readouterr().out
