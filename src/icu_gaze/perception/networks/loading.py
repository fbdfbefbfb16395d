"""Makes the `Models` that the parameters name."""

from pathlib import Path

from icu_gaze.config.plugins import Plugins
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels
from icu_gaze.perception.networks.models import Models


def load_models(name: str, runtime: str = "auto") -> Models:
    if ":" in name and not Path(name).expanduser().is_dir():
        models: Models = Plugins().create("models", name, "find_faces")
        return models
    return MediaPipeModels(name, runtime)
