"""Whatever was written against a release, or stored with it, keeps working.

The kept bags are in test/bags/kept, and test_replay checks each of them.
"""

import csv
from pathlib import Path
from pkgutil import resolve_name

import pytest
from release import surface

from icu_gaze.cli.main import main
from icu_gaze.config import param_files
from icu_gaze.config.params import values
from icu_gaze.hardware.servo_file import load_calibration
from icu_gaze.head.profile import load_head

KEPT = Path(__file__).with_name("kept")
RELEASED = sorted({line for file in KEPT.glob("*.txt") for line in file.read_text().splitlines()})


def released(kind):
    lines = [line for line in RELEASED if line.startswith(f"{kind} ")]
    assert lines
    return lines


@pytest.mark.parametrize("kind", ["parameter", "flag", "launch", "topic", "message"])
def test_nothing_that_was_released_is_missing(kind):
    assert set(released(kind)) - set(surface.interfaces()) == set()


def test_each_released_python_name_imports_and_takes_the_calls_that_it_took():
    for line in released("python"):
        name, is_called, listed = line.removeprefix("python ").rstrip(")").partition("(")
        thing = resolve_name(name)
        if is_called:
            before, now = listed.replace(",", " ").split(), surface.arguments(thing)
            kept, added = now[: len(before)], now[len(before) :]
            assert all(new in (old, f"{old}=") for old, new in zip(before, kept, strict=True)), line
            assert all(each.endswith("=") for each in added), line


@pytest.mark.parametrize("dump", ["params_v1.yaml", "params_v2.yaml"])
def test_a_released_parameter_dump_loads_whole(dump):
    sections = param_files.read(KEPT / dump)
    assert sections
    for node, section in sections.items():
        loaded = values(param_files.load(KEPT / dump, node.rpartition("/")[2]))
        ours = {k: v for k, v in section.items() if not param_files.belongs_to_ros(k)}
        assert {k: type(loaded[k])(v) for k, v in ours.items()}.items() <= loaded.items()


def test_a_released_servo_file_loads_whole():
    joints = load_calibration(KEPT / "servos_v1.yaml").joints
    assert (len(joints), joints["neck_tilt"].park, joints["left_lid"].gear) == (6, 2400, 2)


def test_a_released_scenario_runs_on_a_released_head_profile(tmp_path):
    scenario, head = KEPT / "scenario_v1.yaml", KEPT / "head_v1.yaml"
    assert list(load_head(head).joints) == ["pan", "tilt"]
    assert main(["simulate", str(scenario), "--head", str(head), "--out", str(tmp_path)]) == 0
    focus = csv.DictReader((tmp_path / "focus.csv").read_text().splitlines())
    assert {"speaking", "conversation", "sound"} <= {row["cause"] for row in focus}
