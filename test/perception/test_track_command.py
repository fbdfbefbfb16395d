"""`icu track`, as a user runs it."""

import csv
import subprocess
import sys

import cv2
import numpy as np
import pytest
from support.streams import mjpeg_camera

from icu_gaze.cli.main import main


def track(*arguments):
    command = [sys.executable, "-m", "icu_gaze.cli", "track", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_folder_gives_a_row_for_each_frame_and_no_chatter(tmp_path, portrait):
    for index in range(3):
        cv2.imwrite(str(tmp_path / f"{index}.png"), portrait[..., ::-1])
    out, drawn = tmp_path / "out/people.csv", tmp_path / "drawn"
    result = track(tmp_path, "--out", out, "--fps", 10, "--hfov", 40, "--annotated", drawn)
    assert (result.returncode, result.stderr) == (0, "")
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [(row["frame"], float(row["t"])) for row in rows] == [("0", 0), ("1", 0.1), ("2", 0.2)]
    last = rows[-1]
    assert (float(last["u"]), float(last["v"])) == pytest.approx((265, 192), abs=12)
    assert 0.4 < float(last["z"]) < 0.8
    assert [last[state] for state in ("looking", "speaking", "waving")] == ["1", "0", "0"]
    assert (cv2.imread(str(drawn / "000002.png"))[..., ::-1] != portrait).any()


def test_a_stream_from_a_camera_on_its_side_gives_places_in_its_own_image(tmp_path, portrait):
    out = tmp_path / "people.csv"
    with mjpeg_camera(np.rot90(portrait)[..., ::-1].copy(), frames=4) as camera:
        result = track(camera.url, "--rotate", 90, "--out", out)
    assert (result.returncode, result.stderr) == (0, "")
    last = list(csv.DictReader(out.read_text().splitlines()))[-1]
    assert (float(last["u"]), float(last["v"])) == pytest.approx((192, 511 - 265), abs=12)
    assert (last["frame"], last["looking"]) == ("3", "1")


def test_a_streams_rows_are_kept_though_the_command_fails(tmp_path, portrait):
    out, drawn = tmp_path / "people.csv", tmp_path / "drawn"
    (drawn / "000002.png").mkdir(parents=True)  # so the third picture cannot be written
    with mjpeg_camera(portrait[..., ::-1].copy(), frames=4) as camera:
        assert track(camera.url, "--out", out, "--annotated", drawn).returncode == 1
    assert [row["frame"] for row in csv.DictReader(out.read_text().splitlines())] == ["0", "1", "2"]


def test_a_camera_that_mirrors_gives_the_rows_of_one_that_does_not(tmp_path, portrait):
    true = np.pad(portrait[..., ::-1], ((0, 0), (0, 280), (0, 0)))
    for name, picture, *options in (("true", true), ("mirrored", np.fliplr(true), "--mirror")):
        (folder := tmp_path / name).mkdir()
        for index in range(3):
            cv2.imwrite(str(folder / f"{index}.png"), picture)
        assert main(["track", str(folder), "--out", f"{folder}.csv", *options]) == 0
    rows = (tmp_path / "mirrored.csv").read_text()
    assert rows == (tmp_path / "true.csv").read_text()
    assert float(list(csv.DictReader(rows.splitlines()))[-1]["x"]) < 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.mp4"], "nowhere.mp4: no such file"),
        (["broken.mp4"], "broken.mp4: not a video"),
        (["empty"], "empty: holds no images"),
        ([".", "--fps", "0"], "--fps must be a number"),
        ([".", "--depth", "."], "depth must be 16-bit"),
    ],
)
def test_bad_input_gives_one_clear_line(tmp_path, monkeypatch, portrait, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.mp4").write_bytes(b"\0\0\0\x18ftypmp42" + bytes(200))
    (tmp_path / "empty").mkdir()
    cv2.imwrite("0.png", portrait)
    result = track(*arguments, "--out", "people.csv")
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    assert cause in line
