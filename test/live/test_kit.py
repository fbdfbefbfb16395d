"""docs/kits.md's commands, with an emulated Arduino and a real clip."""

import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.boards import ArduinoEmulator

from icu_gaze.cli.main import main

PAGE = Path(__file__).parents[2] / "docs" / "kits.md"


@pytest.mark.slow
def test_the_page_takes_an_eye_mechanism_to_a_person(data, tmp_path, monkeypatch):
    commands = PAGE.read_text().split("```sh\n")[1].split("```")[0].splitlines()
    assert len(commands) <= 5
    new, calibrate, run = (shlex.split(line)[1:] for line in commands[2:])
    monkeypatch.chdir(tmp_path)
    # The camera stands to the left of the eyes, so they must turn left for whoever faces it.
    assert main([*new, "--camera-left", "0.4"]) == 0

    with ArduinoEmulator(tmp_path / "tty") as board:
        nudges = iter(["", "+20", "+15", "", "-20", "-15", ""] * 3 + [""] * 9)

        def answer(question):
            if "Nudge" in question:
                return next(nudges)
            return "firmata" if "type" in question else str(board.port) * ("port" in question)

        monkeypatch.setattr("builtins.input", answer)
        assert main(calibrate) == 0
        board.history.clear()

        run[run.index("--source") + 1] = str(data / "video" / "no.mkv")
        command = [sys.executable, "-m", "icu_gaze.cli", *run, "--out", "run"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert any("person_1" in line for line in process.stdout)
            pan = 3  # the second joint, on the second free pin
            while not board.pulses.get(pan, 0) > 1620:
                assert process.poll() is None
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            process.communicate()
        assert process.returncode == 0
        assert [board.history[pan][i] for i in (0, -1)] == pytest.approx([1502] * 2, abs=1), (
            "it starts and parks at rest"
        )
    assert ",person_1," in Path("run/focus.csv").read_text()
