"""What each way of installing asks for."""

from pathlib import Path
from xml.etree import ElementTree

import msgspec.toml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = msgspec.toml.decode((ROOT / "pyproject.toml").read_bytes())["project"]


def bounds(lines):
    wanted = (Requirement(line.partition("#")[0]) for line in lines if not line.startswith("#"))
    return {str(each): each for each in wanted if not each.name.startswith("ros-")}


def test_every_dependency_has_a_lower_bound():
    extras = [each for name, each in PROJECT["optional-dependencies"].items() if name != "dev"]
    for each in bounds(line for lines in (PROJECT["dependencies"], *extras) for line in lines):
        assert ">=" in each.partition(";")[0]


def test_a_workspace_gets_the_same_bounds_as_pip():
    workspace = bounds((ROOT / "requirements-workspace.txt").read_text().splitlines())
    project = bounds(PROJECT["dependencies"])
    # A workspace runs MediaPipe where it can, which needs NumPy 1 and another build of OpenCV.
    # It has no limit on its size.
    differing = {"ai-edge-litert", "av", "numpy"}
    only_there = {workspace[each].name for each in workspace.keys() - project.keys()}
    assert only_there == differing | {"mediapipe", "opencv-contrib-python"}
    only_here = {project[each].name for each in project.keys() - workspace.keys()}
    assert only_here == differing | {"opencv-python-headless", "pip", "xacro"}
    for name in differing:
        both = [each for each in (*workspace.values(), *project.values()) if each.name == name]
        assert len({b.version for each in both for b in each.specifier if b.operator == ">="}) == 1


def test_a_plain_install_brings_neither_ros_nor_mediapipe_and_takes_either_numpy():
    wanted = {each.name: each for each in map(Requirement, PROJECT["dependencies"])}
    assert not [name for name in wanted if name.startswith(("ros-", "mediapipe"))]
    assert all(release in wanted["numpy"].specifier for release in ("1.26.4", "2.4.0"))


def test_rosdep_is_not_asked_for_hri_msgs_on_kilted_which_lacks_it():
    entries = ElementTree.parse(ROOT / "package.xml").iter("exec_depend")
    (condition,) = (each.get("condition") for each in entries if each.text == "hri_msgs")
    assert condition == "$ROS_DISTRO != kilted"
