"""Compiles the messages for the `ros` extra, since pip cannot build for one extra alone."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib import invalidate_caches
from importlib.metadata import distributions, version
from pathlib import Path
from tempfile import TemporaryDirectory

from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError

SOURCES = ("CMakeLists.txt", "msg/*.msg", "action/*.action", "upstream_messages/**/*.*")
FOLDERS = ("action", "cmake", "config", "launch", "msg", "urdf")


def compile_messages() -> None:
    """Into this venv, if it has the extra and they are missing or out of date."""
    has_extra = any(distributions(name="ros-ament-cmake", path=[sysconfig.get_path("purelib")]))
    if not (has_extra and (share() / "CMakeLists.txt").is_file()):  # colcon installs no sources
        return
    stamp, wanted = Path(sys.prefix, "share", "icu_head", "compiled"), _fingerprint()

    def is_current() -> bool:
        return stamp.is_file() and stamp.read_text() == wanted

    if is_current():  # asked before the lock too, as the venv may be read-only by now
        return
    from filelock import FileLock

    with FileLock(stamp.with_suffix(".lock")), TemporaryDirectory() as scratch:
        if not is_current():
            shutil.copytree(_built(Path(scratch)), sys.prefix, dirs_exist_ok=True)
            stamp.write_text(wanted)
    invalidate_caches()


def _fingerprint() -> str:
    """Of all that the compiled messages depend on."""
    digest = hashlib.sha256(f"{version('ros-rclpy')} {version('numpy').split('.')[0]}".encode())
    for path in sorted(path for pattern in SOURCES for path in share().glob(pattern)):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _built(scratch: Path) -> Path:
    """The same CMake build as colcon's, in a prefix of its own so that a failure leaves nothing."""
    has_headers = Path(sysconfig.get_path("include"), "Python.h").is_file()
    if not (has_headers and shutil.which(os.environ.get("CXX", "c++"))):
        raise InputError(
            "the nodes' messages need a C++ compiler and Python's headers; "
            "on Debian or Ubuntu, run: sudo apt install g++ python3-dev"
        )
    # CMake refuses NumPy's headers if they lie within the sources, as in a checkout's .venv.
    prefix, source = scratch / "install", scratch / "source"
    for folder in FOLDERS:
        shutil.copytree(share() / folder, source / folder)
    for file in ("CMakeLists.txt", "package.xml"):
        shutil.copy(share() / file, source)
    # Backwards, since interaction_skills needs std_skills.
    projects = (*sorted((share() / "upstream_messages").iterdir(), reverse=True), source)
    options = ["-GNinja", "-DICU_PIP_BUILD=ON", "-DBUILD_TESTING=OFF"]
    options += [f"-DPython3_EXECUTABLE={sys.executable}", f"-DCMAKE_INSTALL_PREFIX={prefix}"]
    print("Compiling the nodes' messages, once. This takes a few minutes.", file=sys.stderr)
    for number, project in enumerate(projects):
        _cmake(prefix, "-S", project, "-B", scratch / str(number), *options)
        _cmake(prefix, "--build", scratch / str(number), "--target", "install")
    # Installers would take ament's metadata for further distributions.
    for metadata in list(prefix.rglob("*.egg-info")):
        shutil.rmtree(metadata)
    return prefix


def _cmake(prefix: Path, *arguments: str | Path) -> None:
    """It sees only this venv's ROS, whichever other the shell has sourced."""
    env = os.environ | {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")]),
        "AMENT_PREFIX_PATH": (prefixes := os.pathsep.join([str(prefix), sys.prefix])),
        "CMAKE_PREFIX_PATH": prefixes,
    }
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE"):
        env.pop(name, None)
    done = subprocess.run(["cmake", *arguments], env=env, capture_output=True, errors="replace")
    if done.returncode:
        print(done.stdout, done.stderr, file=sys.stderr)
        raise InputError("CMake could not compile the nodes' messages, for the reason above")


if __name__ == "__main__":
    try:
        compile_messages()
    except (InputError, OSError) as error:
        sys.exit(str(error))
