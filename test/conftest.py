import gc
import os
import wave
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

# Set before rclpy or any message is imported, and inherited by every node that a test starts.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = "100"
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["PIP_NO_INDEX"] = "1"  # a command that lacks weights must not download them

DATA = Path(os.environ.get("ICU_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings and URDFs, which is not ours to commit."""
    if not DATA.is_dir():
        verdict = pytest.fail if os.environ.get("ICU_REQUIRE_DATA") else pytest.skip
        verdict(f"the test data is not in {DATA}; ICU_TEST_DATA can name its folder")
    return DATA.resolve()


@pytest.fixture(scope="session")
def silero():
    """Without its weights, a test would be of the loudness rule."""
    from icu_gaze.config.weights import locate
    from icu_gaze.core.errors import InputError

    try:
        locate("silero_vad.onnx")
    except InputError as error:
        (pytest.fail if os.environ.get("ICU_REQUIRE_DATA") else pytest.skip)(str(error))


@pytest.fixture
def graph(tmp_path):
    from support.graph import Graph

    graph = Graph(tmp_path)
    yield graph
    graph.close()


def pytest_ignore_collect(collection_path):
    """Each framework needs an environment of its own, which `make integrations-check` builds."""
    if collection_path.parent.name == "integrations" and collection_path.stem.startswith("test_"):
        return not find_spec(collection_path.stem.removeprefix("test_")) or None
    return None


def pytest_collection_modifyitems(items):
    """`make quick` leaves out nodes, the browser, video, and the long statistical runs."""
    long_runs = ("test_groups", "test_figures", "test_scenes")
    for item in items:
        reads_video = item.path.parent.name == "perception" and "data" in item.fixturenames
        if reads_video or item.path.parent.name == "ros" or item.path.stem in long_runs:
            item.add_marker("slow")


def pytest_runtest_setup():
    """Walking all that earlier tests have left would stop a live test's threads for seconds."""
    gc.collect()
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--update-references", action="store_true", help="of the kept bags")


@pytest.fixture
def hum(tmp_path):
    """A second of sound, with a silence in its middle."""
    t = np.arange(16000) / 16000
    with wave.open(str(tmp_path / "hum.wav"), "wb") as out:
        out.setparams((1, 2, 16000, 0, "NONE", ""))
        out.writeframes((9000 * np.sin(1000 * t) * (abs(t - 0.5) > 0.15)).astype("<i2").tobytes())
    return tmp_path / "hum.wav"
