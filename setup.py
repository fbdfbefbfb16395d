"""The pip build. colcon follows package.xml to CMakeLists.txt and never runs this file."""

from pathlib import Path

from setuptools import setup

# pyproject.toml cannot name a whole tree. ros/building.py compiles the messages from this copy.
FOLDERS = ("action", "cmake", "config", "launch", "msg", "upstream_messages", "urdf")
files = [Path("CMakeLists.txt"), Path("package.xml")]
files += [path for folder in FOLDERS for path in Path(folder).rglob("*") if path.is_file()]

setup(data_files=[(f"share/icu_head/{path.parent}", [path.as_posix()]) for path in files])
