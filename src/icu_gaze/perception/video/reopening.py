"""A camera that is opened again after it was unplugged, or its network was lost."""

import time
from collections.abc import Callable
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.sources import Webcam

POLL = 0.005  # seconds between looks for a new image
RETRY = 1.0  # seconds between attempts to open a camera that was lost


class ReopeningWebcam:
    """Like `Webcam`, but only the first opening can fail."""

    def __init__(
        self,
        device: Path | str,
        params: CameraNodeParams,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        self._settings = device, params.width, params.height, params.fps, is_wanted
        self._webcam: Webcam | None = Webcam(*self._settings)
        self._retry_at = 0.0
        self.problem = ""
        """Why there are no images, while there are none."""

    def newest(self, patience: float = 0.0) -> Pixels | None:
        if self._webcam is None and time.monotonic() < self._retry_at:
            time.sleep(patience)
            return None
        try:
            self._webcam = self._webcam or Webcam(*self._settings)
            image, self.problem = self._webcam.newest(patience), ""
            return image
        except InputError as error:
            self.close()
            self.problem, self._retry_at = str(error), time.monotonic() + RETRY
            return None

    def close(self) -> None:
        if self._webcam:
            self._webcam.close()
        self._webcam = None
