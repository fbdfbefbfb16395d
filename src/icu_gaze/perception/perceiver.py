"""The perception stage: images in, people out."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from icu_gaze.core.people import People
from icu_gaze.perception.detection.detector import Detector
from icu_gaze.perception.detection.heads import spot_at
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.egomotion.estimator import EgomotionEstimator
from icu_gaze.perception.egomotion.self_calibration import CameraMeasurement
from icu_gaze.perception.networks.loading import load_models
from icu_gaze.perception.networks.models import Models
from icu_gaze.perception.tracking.tracker import SILENT_CAMERA, Tracker
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot


class Perceiver:
    """The perception stage: a `Detector` for each camera, and the one `Tracker` that they feed."""

    def __init__(
        self,
        params: PerceptionParams,
        models: Models | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """With a `clock`, the budget is measured in time. Without, the output is repeatable."""
        self.params = params
        self._models, self._clock = models or load_models(params.models, params.runtime), clock
        self.reset()

    def reset(self) -> None:
        self._tracker = Tracker()
        self._detectors: dict[str, Detector] = {}
        self._stamps: dict[str, float] = {}
        self._egomotion: dict[str, EgomotionEstimator] = {}
        self.corrected: Frame | None = None
        """The latest frame, with the pose and the lens by which its people were placed."""

    @property
    def measurements(self) -> dict[str, CameraMeasurement]:
        """What is known of the delay and the lens of each `Frame.source`."""
        return {name: each.calibration.measurement for name, each in self._egomotion.items()}

    def step(self, frame: Frame, focus: str = "") -> People:
        """`focus` is the id of the person who matters most. By default, the nearest does.

        Cameras differ in `frame.source`, and those that are sending share the budget equally.
        """
        params, source = self.params, frame.source
        if source not in self._detectors:
            self._detectors[source] = Detector(params, self._models, self._clock)
        frame = self.corrected = self._correct(frame)
        others = [stamp for name, stamp in self._stamps.items() if name != source]
        # An image may come just after another camera's later one, and the tracker cannot go back.
        frame = replace(frame, stamp=max([frame.stamp, *others]))
        self._stamps[source] = frame.stamp
        if sharing := sum(frame.stamp - stamp <= SILENT_CAMERA for stamp in others):
            load = params.budget.load / (1 + sharing)
            params = replace(params, budget=replace(params.budget, load=load))
        detector = self._detectors[source]
        detector.params, self._tracker.params = params, params.tracking
        people = self._tracker.step(detector.detect(frame, self._tracker.tracks, focus))
        return _brought_forward(people, self._egomotion[source].calibration.measurement.delay)

    def _correct(self, frame: Frame) -> Frame:
        egomotion = self._egomotion.get(frame.source)
        if egomotion is None or egomotion.calibration.stated != frame.camera:
            egomotion = self._egomotion[frame.source] = EgomotionEstimator(frame)
        before = egomotion.calibration.camera
        frame = egomotion.corrected(frame, self._walkers)
        if frame.camera is not before:
            self._tracker.zoom(self._detectors[frame.source], frame.camera.fx / before.fx)
        return frame

    def _walkers(self, frame: Frame) -> Iterator[Spot]:
        for track in self._tracker.tracks:
            eyes = track.expected(frame.stamp, self.params.tracking)
            if track.velocity.norm() and frame.pose.local(eyes).z > 0:
                yield spot_at(frame, eyes, track.size or 1.0)


def _brought_forward(people: People, delay: float | None) -> People:
    """With those who walk where they are at the stamp, and not where the older picture showed."""
    if not delay:
        return people
    moved = (replace(p, position=p.position + p.velocity * delay) for p in people.people)
    return replace(people, people=tuple(moved))
