import math
import sys
from itertools import chain

import pytest
from expression.stage import Stage, assert_within_limits

from icu_gaze import Pipeline, Pose, load_head
from icu_gaze.cli.main import main
from icu_gaze.head.templates import USUAL
from icu_gaze.session.loop import Tick
from icu_gaze.sim.scenario_files import load_scenario
from icu_gaze.sim.simulation import simulate
from icu_gaze.sim.world import World, WorldParams
from icu_gaze.web.drawing.shapes import shapes_of


def new(folder, kind, *options):
    assert main(["head", "new", kind, "--out", str(folder / "my head.yaml"), *options]) == 0
    return load_head(folder / "my head.yaml")


@pytest.mark.parametrize(
    ("kind", "options", "servos"),
    [("pan_tilt", [], 2), ("eyes", [], 6), ("eyes_on_neck", ["--jaw"], 9), ("screen", [], 9)],
)
def test_each_template_makes_a_head_that_looks_where_it_should(tmp_path, kind, options, servos):
    head = new(tmp_path, kind, *options)
    assert (len(head.joints), head.repairs) == (servos, [])
    assert tuple(head.gaze(head.rest).origin) == pytest.approx((0, 0, 1.4))
    assert shapes_of(head)
    stage = Stage(head).look(25, -12)
    stage.watch(2)
    assert stage.error() < 0.3


def test_the_measurements_place_the_eyes_and_the_camera(tmp_path):
    options = [
        "--height",
        "0.9",
        "--eye-spacing",
        "0.08",
        "--camera-left",
        "-0.2",
        "--no-camera-moves",
    ]
    head = new(tmp_path, "eyes_on_neck", *options)
    assert tuple(head.ray("left_eye", head.rest).origin) == pytest.approx((0, 0.04, 0.9))
    assert tuple(head.robot.pose(head.camera_link, {"neck_pan": 1}).position) == pytest.approx(
        (0, -0.2, 0.94)
    )


def test_a_terminal_is_asked_until_its_answers_make_sense(tmp_path, monkeypatch, capsys):
    answers = chain(["140", "high", "1,2"], iter(str, None))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert new(tmp_path, "eyes").face_in_root.position.z == pytest.approx(1.2)
    assert "from 0.1 to 3 m, not 140; give it in metres" in capsys.readouterr().out


@pytest.mark.parametrize("options", ["--eye-spacing 65", "--height nan", "--jaw", "--height 1"])
def test_a_bad_wish_gets_one_line_and_no_file_is_lost(tmp_path, capsys, options):
    new(tmp_path, "eyes")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    out = str(tmp_path / "my head.yaml")
    assert main(["head", "new", "eyes", "--out", out, *options.split()]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_eyes_without_a_neck_stop_short_of_their_stops_and_nod_by_themselves(tmp_path):
    stage = Stage(new(tmp_path, "eyes"), {"signs_of_life": False}).look(70, 50)
    stage.watch(1)
    assert 30 < stage.degrees("eyes_pan") < 38
    assert 22 < -stage.degrees("eyes_tilt") < 29
    stage.look(0).watch(1)
    tilts = stage.change(gesture="nod").watch(2, lambda: stage.degrees("eyes_tilt"))
    assert max(tilts) - min(tilts) > 12


def test_lower_lids_drop_with_the_eyes_and_rise_to_blink(tmp_path):
    stage = Stage(new(tmp_path, "eyes")).look(0, -25, in_company=True)
    names = "left_upper_lid", "left_lower_lid"
    lids = stage.watch(12, lambda: [stage.servos.positions[name] for name in names])
    upper, lower = sorted(lids)[len(lids) // 2]
    assert lower < 0 < upper
    assert max(lower for _, lower in lids) > 0.5


@pytest.mark.parametrize("kind", USUAL)
def test_every_stage_runs_a_conversation_on_it(tmp_path, kind):
    head = new(tmp_path, kind)
    pipeline = Pipeline(head)
    run = simulate(World(head, load_scenario("conversation"), WorldParams()), pipeline, 12)
    last = [each for each in run if isinstance(each, Tick)][-1]
    assert pipeline.target() == "visitor"
    assert math.degrees(head.gaze(last.measured).direction.angles()[0]) == pytest.approx(19, abs=25)
    stamped = pipeline.animator.stamped(sent := pipeline.move(12.0, last.measured, Pose()))
    assert_within_limits(head, stamped.points[0], sent)
