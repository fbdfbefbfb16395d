"""When the messages are compiled. CMake itself is run by `make setup`."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from icu_gaze.cli.main import main
from icu_gaze.config.resources import share
from icu_gaze.ros import building


@pytest.fixture
def venv(tmp_path, monkeypatch):
    """One that has the extra, and no messages yet."""
    sources = tmp_path / "venv" / "share" / "icu_head"
    for folder in (*building.FOLDERS, "upstream_messages"):
        shutil.copytree(share() / folder, sources / folder)
    for file in ("CMakeLists.txt", "package.xml"):
        shutil.copy(share() / file, sources)
    monkeypatch.setattr(building, "share", lambda: sources)
    monkeypatch.setattr(building, "distributions", lambda **_: ["ros-ament-cmake"])
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "venv"))
    return tmp_path / "venv"


@pytest.fixture
def builds(monkeypatch):
    done = []

    def built(scratch):
        (scratch / "library").touch()
        done.append(scratch)
        return scratch

    monkeypatch.setattr(building, "_built", built)
    return done


def test_two_launches_at_once_compile_once_and_a_changed_message_compiles_again(venv, builds):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: building.compile_messages(), range(2)))
    assert len(builds) == 1
    assert (venv / "library").is_file()
    (venv / "share/icu_head/msg/New.msg").write_text("bool flag")
    building.compile_messages()
    assert len(builds) == 2


def test_nothing_is_compiled_for_a_workspace(venv, builds):
    (venv / "share/icu_head/CMakeLists.txt").unlink()
    building.compile_messages()
    assert not builds


def test_without_a_compiler_a_launch_names_the_packages(venv, monkeypatch, capsys):
    monkeypatch.setenv("CXX", "none")
    assert main(["launch", "sim"]) == 1
    assert "apt install g++ python3-dev" in capsys.readouterr().err


def test_without_the_extra_a_launch_names_it(venv, monkeypatch, capsys):
    monkeypatch.setattr(building, "distributions", lambda **_: [])
    monkeypatch.setitem(sys.modules, "rclpy", None)
    assert main(["launch", "sim"]) == 1
    assert 'pip install ".[ros]"' in capsys.readouterr().err
