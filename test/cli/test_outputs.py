"""No command destroys a file: not one that it reads, and not an earlier result."""

import argparse
import csv
import errno
import os
import shutil
import signal
from pathlib import Path

import cv2
import numpy as np
import pytest
from matplotlib.figure import Figure

from icu_gaze.cli.main import NAMES, main
from icu_gaze.cli.main import command as module_of
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import replacing

BAG = Path(__file__).parents[1] / "bags" / "kept" / "lobby_v1"
SCENE = 'duration: 0.5\npeople: [{id: "x\\r=1+1", position: [1, 0, 1.6], looking: [[0, 1]]}]'

# Each command that writes, with the inputs that its output must not replace.
# {} is the output file, and {.} its folder, in which the command picks the name.
WRITERS = {
    "simulate scene.yaml --params params.yaml --out {.}": ("scene.yaml", "params.yaml"),
    "replay frames.avi --params params.yaml --out {.}": ("frames.avi", "params.yaml"),
    "replay frames.avi --update --check {.}": ("frames.avi",),
    "run --source frames.avi --duration 0.3 --out {.}": ("frames.avi",),
    "report bag/lobby.mcap --out {}": ("bag/lobby.mcap",),
    "report run --out {}": ("run/focus.csv",),
    "report bag --out {}": ("bag/lobby.mcap", "bag/metadata.yaml"),
    "render run --end 0.03 --size 64x64 --out {}": ("run/focus.csv",),
    "track frames --params params.yaml --out {}": ("frames/0.png", "params.yaml"),
    "track frames.avi --out {}": ("frames.avi",),
    "listen hum.wav --out {}": ("hum.wav",),
    "head init head.urdf --gaze-link eye --force --out {}": ("head.urdf",),
    "head new eyes --force --out {}": (),
    "calibrate --params params.yaml --out {}": ("params.yaml",),
    "sweep scene.yaml --out {}": ("scene.yaml",),
    "fit looks.csv --out {}": ("looks.csv",),
}
NEVER_REPLACE = {"record", "models", "study", "service"}
ASK_OR_BACK_UP = ("head", "calibrate")
UNTRIED_WHEN_FULL = ("calibrate", "sweep", "report bag")  # they ask, continue, or repeat a case
URDF = """<robot name="r"><link name="base"/><link name="neck"/><link name="eye"/>{}{}</robot>"""
HINGE = """<joint name="{0}" type="revolute"><parent link="{1}"/><child link="{0}"/>
<axis xyz="{2}"/><limit lower="-1" upper="1" velocity="2" effort="1"/></joint>"""


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    (folder / "scene.yaml").write_text(SCENE)
    looks = "Eva,0,3,speaking,\nSam,2,4,speaking,\nrobot,0,2,looking,Eva\nrobot,2,4,looking,Sam\n"
    (folder / "looks.csv").write_text(f"person,start,end,behaviour,target\n{looks}")
    (folder / "params.yaml").write_text("/**: {ros__parameters: {seed: 1}}")
    hinges = HINGE.format("neck", "base", "0 0 1"), HINGE.format("eye", "neck", "0 1 0")
    (folder / "head.urdf").write_text(URDF.format(*hinges))
    shutil.copytree(BAG, folder / "bag")
    (mcap,) = (folder / "bag").glob("*.mcap")
    metadata = folder / "bag" / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace(mcap.name, "lobby.mcap"))
    mcap.rename(mcap.with_name("lobby.mcap"))
    (folder / "frames").mkdir()
    video = cv2.VideoWriter(
        str(folder / "frames.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (64, 48)
    )
    for number in range(3):
        cv2.imwrite(str(folder / "frames" / f"{number}.png"), np.zeros((48, 64, 3), np.uint8))
        video.write(np.zeros((48, 64, 3), np.uint8))
    video.release()
    assert main(["simulate", str(folder / "scene.yaml"), "--out", str(folder / "run")]) == 0
    return folder


@pytest.fixture
def mine(originals, tmp_path, monkeypatch, hum):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    yield tmp_path
    for each, handler in handlers.items():
        signal.signal(each, handler)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def name_for(command):
    return "clip.mp4" if command.startswith("render") else "focus.csv"


def icu(command, out=Path()):
    return main(command.replace("{.}", str(out.parent)).replace("{}", str(out)).split())


def test_every_command_that_has_an_output_is_tried_here():
    def writes(module):
        module.add_arguments(parser := argparse.ArgumentParser())
        return "--out" in parser.format_usage()

    tried = {command.split()[0] for command in WRITERS} | NEVER_REPLACE
    assert {name for name in NAMES if writes(module_of(name))} <= tried


@pytest.mark.parametrize("command", [each for each, inputs in WRITERS.items() if inputs])
def test_an_input_is_refused_as_the_output_by_any_link(mine, capsys, command):
    for number, name in enumerate(WRITERS[command]):
        out = mine / f"out{number}" / name_for(command)
        out.parent.mkdir()
        (os.link, os.symlink)[(len(command) + number) % 2](mine / name, out)
        before = files(mine)
        assert icu(command, out) == 1
        assert "is an input" in capsys.readouterr().err
        assert files(mine) == before


@pytest.mark.parametrize("command", [c for c in WRITERS if not c.startswith(UNTRIED_WHEN_FULL)])
def test_a_full_disk_leaves_the_earlier_result(mine, monkeypatch, capsys, command):
    def find_the_disk_full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    (out := mine / "out" / name_for(command)).parent.mkdir()
    assert icu(command, out) == 0
    out.write_bytes(out.read_bytes() + b"\nan earlier result")
    before = files(mine)
    monkeypatch.setattr(os, "fsync", find_the_disk_full)
    assert icu(command, out) == 1
    assert "No space left on device" in capsys.readouterr().err
    assert files(mine) == before


@pytest.mark.parametrize("command", [c for c in WRITERS if not c.startswith(ASK_OR_BACK_UP)])
def test_a_file_of_the_users_own_is_never_replaced(mine, capsys, command):
    (out := mine / "out" / name_for(command)).parent.mkdir()
    out.write_text("t,name,consent\n1,Eva,yes\n")
    before = files(mine)
    assert icu(command, out) == 1
    assert str(out) in capsys.readouterr().err
    assert files(mine) == before


@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("sweep scene.yaml --out t.csv", "t.csv.json"),
        ("simulate scene.yaml --out .", "people.csv"),
        ("replay frames.avi --update --check .", "commands.csv"),
        ("track frames --out t.csv --annotated .", "000002.png"),
    ],
)
def test_nor_is_one_that_no_argument_names(mine, capsys, command, own):
    (mine / own).write_text('t,{"version": "my notes"}')
    before = files(mine)
    assert icu(command) == 1
    assert own in capsys.readouterr().err
    assert files(mine) == before


def test_annotated_frames_replace_those_of_the_run_before(mine):
    for _ in range(2):
        assert icu("track frames --out t.csv --annotated drawn") == 0


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png"])
def test_a_figure_replaces_ours_but_not_one_that_the_user_drew(mine, suffix):
    (figure := Figure()).subplots()
    figure.savefig(f"own.{suffix}")
    assert icu(f"report run --out own.{suffix}") == 1
    for _ in range(2):
        assert icu(f"report run --out ours.{suffix}") == 0


@pytest.mark.parametrize("command", ["track frames --out t.csv --annotated", "replay bag --out"])
def test_a_folder_that_is_read_is_not_written_into(mine, capsys, command):
    before = files(mine)
    assert icu(f"{command} ./{command.split()[1]}/") == 1
    assert "is an input" in capsys.readouterr().err
    assert files(mine) == before


def test_a_report_shows_the_recording_though_a_replay_lies_beside_it(mine):
    shutil.copytree("run", "bag", dirs_exist_ok=True)
    assert icu("report bag --out page.html") == 0
    assert "=1+1" not in (mine / "page.html").read_text()


def test_a_carriage_return_in_a_name_stays_in_its_cell(mine):
    with (mine / "run" / "people.csv").open(newline="") as file:
        assert {row["id"] for row in csv.DictReader(file)} == {"x\r=1+1"}
    assert icu("report run --out page.html") == 0


def test_a_link_stays_a_link_and_a_file_keeps_its_mode(tmp_path):
    (file := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_pipe_is_written_to_and_a_folder_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with replacing(tmp_path / "pipe") as draft:
        assert draft.is_fifo()
    with pytest.raises(InputError, match="is a folder"), replacing(tmp_path):
        pass


def test_a_folder_of_results_may_be_named_after_something_bundled(mine):
    for _ in range(2):
        assert icu("simulate scene.yaml --head bit --out bit") == 0


def test_a_report_replaces_its_own_files_but_no_table_of_the_users(mine, capsys):
    for out in ("report", "run/page.htm") * 2:
        assert icu(f"report run --out {out}") == 0
    (mine / "study.people.csv").write_text("person,start,end,behaviour")
    before = files(mine)
    assert icu("report run --out study.html") == 1
    assert "study.people.csv is not what this command writes" in capsys.readouterr().err
    assert files(mine) == before


def test_a_sweep_goes_on_from_a_table_that_a_spreadsheet_saved(mine, capsys):
    command = "sweep scene.yaml --vary neck.least_share=0.10 --out t.csv"
    assert icu(command) == 0
    (mine / "t.csv").write_text((mine / "t.csv").read_text().replace("0.10,0,", "0.1,0.0,"))
    assert "0.1,0.0," in (mine / "t.csv").read_text()
    assert icu(command) == 0
    assert "0 new runs, and 1 from before" in capsys.readouterr().out
