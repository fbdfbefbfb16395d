"""The perception stage: images in, people out."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from icu_gaze.config.plugins import Plugins
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.health import Health
from icu_gaze.core.people import POINTED_AT, Keypoint, People, Person
from icu_gaze.core.problems import Problem
from icu_gaze.perception.detection.detector import Detector
from icu_gaze.perception.detection.heads import spot_at
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.detection.plugin import PersonDetector, detections_by
from icu_gaze.perception.egomotion.estimator import EgomotionEstimator
from icu_gaze.perception.egomotion.self_calibration import CameraMeasurement
from icu_gaze.perception.networks.loading import load_models
from icu_gaze.perception.networks.models import Models
from icu_gaze.perception.tracking.detection import Sighting
from icu_gaze.perception.tracking.tracker import SILENT_CAMERA, Tracker
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot

LONGEST_STEP_BACK = 5.0  # seconds; further, and it is the clock that has jumped


class Perceiver:
    """The perception stage: a `Detector` for each camera, and the one `Tracker` that they feed."""

    def __init__(
        self,
        params: PerceptionParams,
        models: Models | None = None,
        clock: Callable[[], float] | None = None,
        detector: PersonDetector | None = None,
    ) -> None:
        """With a `clock`, the budget is measured in time. Without, the output is repeatable.

        A `detector` finds the people in every camera's frames, and no networks are then loaded.
        """
        if detector is None and params.detector:
            detector = Plugins().create("detector", params.detector, "detect")
        if detector is None:
            models = models or load_models(params.models, params.runtime)
        elif models or not callable(getattr(detector, "detect", None)):
            raise InputError("a detector needs the method 'detect', and takes the place of models")
        self.params, self._models, self._clock, self._plugin = params, models, clock, detector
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

    def darkness(self, source: str = "") -> Problem:
        """The complaint, if a camera's faces are too dark to read."""
        detector = self._detectors.get(source)
        words = f"{source or 'the camera'} shows too little light to read faces"
        return Problem("too_dark", words if detector and detector.is_too_dark else "")

    def report(self, health: Health, source: str = "") -> None:
        """What is known of a camera that has given a frame."""
        self.measurements[source].report(health, source)
        health.report(f"{source} light".lstrip(), self.darkness(source))

    def needs(self, stamp: float, pose: Pose, interval: float, source: str = "") -> bool:
        """Whether an image is worth a `step`, if they are `interval` s apart. Calm needs few."""
        detector = self._detectors.get(source)
        return detector is None or detector.needs(stamp, pose, interval)

    def step(self, frame: Frame, focus: str = "") -> People:
        """`focus` is the id of the person who matters most. By default, the nearest does.

        Cameras differ in `frame.source`, and those that are sending share the budget equally.
        """
        source = frame.source
        if frame.stamp < self._stamps.get(source, frame.stamp) - LONGEST_STEP_BACK:
            self.reset()
        frame = self.corrected = self._correct(frame)
        others = [stamp for name, stamp in self._stamps.items() if name != source]
        # An image may come just after another camera's later one, and the tracker cannot go back.
        frame = replace(frame, stamp=max([frame.stamp, *others]))
        self._stamps[source] = frame.stamp
        cameras = 1 + sum(frame.stamp - stamp <= SILENT_CAMERA for stamp in others)
        self._tracker.params = self.params.tracking
        people = self._tracker.step(self._detect(frame, focus, cameras))
        if frame.depth:
            people = replace(people, people=tuple(_with_spot(p, frame) for p in people.people))
        return _brought_forward(people, self._egomotion[source].calibration.measurement.delay)

    def _detect(self, frame: Frame, focus: str, cameras: int) -> Sighting:
        if self._plugin is not None:
            view = frame.sighting(frame.source)
            found = () if view.is_lost else detections_by(self._plugin, frame)
            return replace(view, detections=found)
        params = self.params
        if cameras > 1:
            params = replace(
                params, budget=replace(params.budget, load=params.budget.load / cameras)
            )
        if frame.source not in self._detectors:
            self._detectors[frame.source] = Detector(params, self._models, self._clock)
        detector = self._detectors[frame.source]
        detector.params = params
        return replace(detector.detect(frame, self._tracker.tracks, focus), source=frame.source)

    def _correct(self, frame: Frame) -> Frame:
        egomotion = self._egomotion.get(frame.source)
        if egomotion is None or egomotion.calibration.stated != frame.camera:
            egomotion = self._egomotion[frame.source] = EgomotionEstimator(frame)
        before = egomotion.calibration.camera
        frame = egomotion.corrected(frame, self._walkers)
        if frame.camera is not before:
            self._tracker.zoom(frame.source, frame.camera.fx / before.fx)
        return frame

    def _walkers(self, frame: Frame) -> Iterator[Spot]:
        for track in self._tracker.tracks:
            eyes = track.expected(frame.stamp, self.params.tracking)
            if track.velocity.norm() and frame.pose.local(eyes).z > 0:
                yield spot_at(frame, eyes, track.size or 1.0)


def _with_spot(person: Person, frame: Frame) -> Person:
    if spot := person.pointing and frame.surface_on(person.pointing):
        return replace(person, skeleton=(*person.skeleton, Keypoint(POINTED_AT, spot)))
    return person


def _brought_forward(people: People, delay: float | None) -> People:
    """With those who walk where they are at the stamp, and not where the older picture showed."""
    if not delay:
        return people
    moved = (replace(p, position=p.position + p.velocity * delay) for p in people.people)
    return replace(people, people=tuple(moved))
