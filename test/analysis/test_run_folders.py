"""The run folders of each release open.

Each kept folder is what that commit's `icu simulate --head bit_pan_tilt` wrote for two seconds of
Eva, who stands at (1.5, 0.6, 1.6), looks at the robot, and speaks from 0.3 s on.
"""

import shutil
from pathlib import Path

import pytest

from icu_gaze.analysis.motion import Motion
from icu_gaze.analysis.timeline import Timeline
from icu_gaze.cli.main import main
from icu_gaze.core.errors import InputError
from icu_gaze.recording.runs.reader import Run, open_run

KEPT = Path(__file__).with_name("kept")
each_release = pytest.mark.parametrize("folder", [KEPT / "run_9e464c3", KEPT / "run_aa7611a"])


@each_release
def test_every_file_of_a_released_run_is_read(folder):
    with open_run(folder) as run:
        assert run.duration == pytest.approx(2, abs=0.1)
        assert run.dwells() == {"Eva": [0.5], "(looking away)": [pytest.approx(run.duration - 0.5)]}
        assert run.share_at_partner("listening") == 0  # its one look then is a look away
        assert run.share_at_partner("speaking") is None
        assert [(row.target, row.won) for row in run.events] == [("Eva", True)] * 2
        assert run.events[1].parts.keys() == {"force", "distance", "progress", "user"}
        assert run.joints.keys() == run.commands.keys() == {"t", *run.head["gaze"]}
        assert run.video() is None
        assert Timeline(run).turns("Eva") == [pytest.approx((0.3, 2), abs=0.15)]
        assert Motion(run, "bit_pan_tilt").eyes("Eva", 1) == pytest.approx(
            (1.5, 0.6, 1.6), abs=0.01
        )


@each_release
def test_a_released_run_is_reported(folder, tmp_path):
    assert main(["report", str(folder), f"--out={tmp_path / 'page.html'}"]) == 0
    assert "attending to the partner" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("focus.csv", "t,target\n", "holds no decision"),
        ("people.csv", "t,id\n0,Eva\n", "is not a run that icu wrote: KeyError"),
        ("joints.csv", "t,neck_pan\n0,left\n", "is not a run that icu wrote: ValueError"),
        ("joints.csv", "time\n", "has no column 't'"),
        ("head.json", "{", "it is not the JSON that icu wrote"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, file, text, words):
    folder = shutil.copytree(KEPT / "run_aa7611a", tmp_path / "run")
    (folder / file).write_text(text)
    with pytest.raises(InputError, match=words):
        Motion(Run(folder))
