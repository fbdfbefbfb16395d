"""The library, as a researcher's script meets it."""

import ast
import subprocess
import sys
from pathlib import Path

import matplotlib.cbook
import pytest
from support.bags import KEPT

import icu_gaze
from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.params import declarations

SOURCE = Path(icu_gaze.__file__).parent
WITHOUT_ROS = """
import sys
sys.modules.update(dict.fromkeys(["rclpy", "icu_head", "std_msgs", "sensor_msgs"]))
from icu_gaze.cli.main import main
sys.exit(main(sys.argv[1:]))
"""


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_each_public_name_has_a_docstring_of_its_own_and_is_in_the_manual():
    page = (Path(__file__).parents[1] / "docs/python.md").read_text()
    assert {"Pipeline", "load_head", "Perceiver"} <= set(icu_gaze.__all__) <= set(dir(icu_gaze))
    for name in icu_gaze.__all__:
        assert not (getattr(icu_gaze, name).__doc__ or f"{name}(").startswith(f"{name}("), name
        assert f"`{name}`" in page
    with pytest.raises(ImportError, match="Pipelin"):
        from icu_gaze import Pipelin  # noqa: F401


def test_the_api_loads_neither_ros_nor_mediapipe():
    loaded = python("from icu_gaze import *; import sys; print(*sys.modules)").split()
    assert "icu_gaze.session.pipeline" in loaded
    assert not {"rclpy", "mediapipe", "icu_head"} & set(loaded)


def test_the_command_gives_the_librarys_version():
    assert python(WITHOUT_ROS, "--version") == f"icu {icu_gaze.__version__}\n"


@pytest.mark.slow
def test_simulate_replay_track_and_report_run_without_ros(tmp_path):
    (tmp_path / "short.yaml").write_text("{duration: 1, people: [{id: a, position: [1, 0, 1.5]}]}")
    (tmp_path / "clip").mkdir()
    portrait = matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)
    (tmp_path / "clip/0.jpg").write_bytes(Path(portrait).read_bytes())
    for out, command in enumerate(
        [
            ("simulate", tmp_path / "short.yaml", "--params", "defaults"),
            ("replay", KEPT / "initiative_v1", "--params", "paper"),
            ("track", tmp_path / "clip", "--params", "defaults"),
            ("report", KEPT / "initiative_v1"),
        ]
    ):
        python(WITHOUT_ROS, *command, "--out", tmp_path / str(out))
        assert (tmp_path / str(out)).exists()
    python(WITHOUT_ROS, "render", tmp_path / "0", "--end=0.03", "--out", tmp_path / "clip.mp4")
    assert (tmp_path / "clip.mp4").exists()


def test_no_two_classes_share_a_name_and_each_shared_one_says_what_it_is():
    nodes = [n for file in SOURCE.rglob("*.py") for n in ast.parse(file.read_text()).body]
    classes = [n for n in nodes if isinstance(n, ast.ClassDef) and not n.name.startswith("_")]
    imported = {each.name for n in nodes if isinstance(n, ast.ImportFrom) for each in n.names}
    names = [each.name for each in classes]
    # Both are public: the client, and the released name of a URDF's tree.
    assert [name for name in names if names.count(name) > 1] == ["Robot", "Robot"]
    assert [c.name for c in classes if c.name in imported and not ast.get_docstring(c)] == []


def test_the_commonly_tuned_parameters_stay_few():
    rules = [rule for node in NODES for rule in declarations(default_params(node)).values()]
    assert 20 <= sum(rule.common for rule in rules) <= 36
