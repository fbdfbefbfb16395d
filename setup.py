"""The pip build. colcon follows package.xml to CMakeLists.txt and never runs this file."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import distribution, distributions
from pathlib import Path

from setuptools import Command, Distribution, setup

# Backwards, since interaction_skills needs std_skills.
CMAKE_PROJECTS = (Path(), *sorted(Path("upstream_messages").iterdir(), reverse=True))
WITH_NODES = bool(
    any(distributions(name="ros-ament-cmake"))
    and shutil.which(os.environ.get("CXX", "c++"))
    and Path(sysconfig.get_path("include"), "Python.h").is_file()
)


class InstallRosPrefix(Command):
    """Run the same CMake build as colcon, and ship its lib/ and share/ as the wheel's data."""

    def initialize_options(self):
        self.install_dir = None

    def finalize_options(self):
        self.set_undefined_options("install", ("install_data", "install_dir"))

    def get_outputs(self):
        return [str(path) for path in Path(self.install_dir).rglob("*") if path.is_file()]

    def run(self):
        prefix = Path(self.install_dir).resolve()
        if not WITH_NODES:
            for folder in ("action", "config", "launch", "msg", "urdf"):
                shutil.copytree(folder, prefix / "share/icu_head" / folder, dirs_exist_ok=True)
            shutil.copy("package.xml", prefix / "share/icu_head")
            return
        for project in CMAKE_PROJECTS:
            build_and_install(project, prefix)
        # Installers would take ament's metadata for further distributions.
        for metadata in list(prefix.rglob("*.egg-info")):
            shutil.rmtree(metadata)


def build_and_install(project, prefix):
    ros = str(Path(distribution("ros-ament-cmake").locate_file("")).parents[2])
    paths = os.pathsep.join([ros, str(prefix)])
    env = {**os.environ, "AMENT_PREFIX_PATH": paths, "CMAKE_PREFIX_PATH": paths}
    options = [
        "-GNinja",
        "-DICU_PIP_BUILD=ON",
        "-DBUILD_TESTING=OFF",
        f"-DPython3_EXECUTABLE={sys.executable}",
        f"-DCMAKE_INSTALL_PREFIX={prefix}",
    ]
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(["cmake", "-S", project, "-B", build, *options], env=env, check=True)
        subprocess.run(["cmake", "--build", build, "--target", "install"], env=env, check=True)


class CompiledDistribution(Distribution):
    """setuptools cannot see that CMake adds binaries and data, so say it."""

    def has_ext_modules(self):
        return WITH_NODES

    def has_data_files(self):
        return True

    has_data = has_data_files  # the name that editable installs ask for


setup(distclass=CompiledDistribution, cmdclass={"install_data": InstallRosPrefix})
