import math

import cv2
import matplotlib.cbook
import pytest

from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.sources import Recording


@pytest.fixture(scope="session")
def models():
    cv2.setNumThreads(1)
    return MediaPipeModels()


@pytest.fixture(scope="session")
def portrait():
    """A real face that is on every machine, since MediaPipe installs matplotlib."""
    path = matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)
    return cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2RGB)


@pytest.fixture(scope="session")
def watch(models):
    """Each frame, with the people who were visible in it."""

    def watch(frames, params=None):
        perceiver = Perceiver(params or PerceptionParams(), models)
        return [
            (frame, [person for person in perceiver.step(frame).people if person.visible])
            for frame in frames
        ]

    return watch


@pytest.fixture(scope="session")
def clip(data):
    return lambda name: Recording(data / name).frames(math.radians(70), OPTICAL)
