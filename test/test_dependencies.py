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
    assert workspace.keys() <= project.keys()
    from_rosdep = {project[each].name for each in project.keys() - workspace.keys()}
    assert from_rosdep == {"numpy", "opencv-contrib-python-headless", "xacro"}


def test_rosdep_is_not_asked_for_hri_msgs_on_kilted_which_lacks_it():
    entries = ElementTree.parse(ROOT / "package.xml").iter("exec_depend")
    (condition,) = (each.get("condition") for each in entries if each.text == "hri_msgs")
    assert condition == "$ROS_DISTRO != kilted"
