"""Finds the people in one camera's images."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from icu_gaze.core.geometry import Pose, Quat
from icu_gaze.perception.detection import search
from icu_gaze.perception.detection.changes import PERIOD, Changes
from icu_gaze.perception.detection.frame_analysis import FrameAnalysis
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.detection.posters import Posters
from icu_gaze.perception.detection.schedule import FRAME_JITTER, Job, Scheduler
from icu_gaze.perception.detection.subject import Subject, jobs_for
from icu_gaze.perception.networks.loading import load_models
from icu_gaze.perception.networks.models import Models, Pixels
from icu_gaze.perception.tracking.detection import Sighting
from icu_gaze.perception.tracking.track import Track
from icu_gaze.perception.video.exposure import amplified, brightness, face_level
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.window import Spot, Window

# Faces first: they tell the later jobs whose head is where.
_ORDER = ("flow", "face", "skeleton", "face search", "body search", "shape search")
BRIGHT = 200  # the grey level to which a dark picture's brightest parts are raised
LEAST_GAIN, MOST_GAIN = 2, 16
NOISY_GAIN = 8  # over which the picture is smoothed as well
TOO_DARK, READABLE = 8, 10  # grey levels, at which the complaint begins and ends
GAIN_BAND = 0.75, 1.5  # of the present gain, within which it is kept
IN_VIEW = 1.1  # eccentricity, up to which a known person is looked for
STILL = 0.005  # radians; a smaller turn of the camera moves no pixel of the thumbnail
CALM = 3.0  # seconds without a change, after which a place is searched less often
CALM_SLOWDOWN = 8
SETTLED = 0.5  # seconds without a change, after which images may be left out
LONGEST_SKIP, EMPTY_SKIP = 0.1, 0.2  # seconds between the images then read; and with nobody in view


class Detector:
    """One camera's frames in, sightings out. Each camera has one, and all share a `Tracker`."""

    def __init__(
        self,
        params: PerceptionParams,
        models: Models | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """With a `clock`, the budget is measured in time. Without, the output is repeatable."""
        self.params = params
        self._models = models or load_models(params.models, params.runtime)
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self._scheduler = Scheduler(self._clock)
        self._changes, self._posters = Changes(), Posters()
        self._gain, self._turned, self._due = 1.0, -math.inf, -math.inf
        self.is_too_dark = False
        self._aim: Quat | None = None
        self._subjects: dict[Track, Subject] = {}

    def needs(self, stamp: float, pose: Pose, interval: float) -> bool:
        """Whether it cannot wait for the next image, which comes `interval` seconds later."""
        return self._has_turned(pose) or stamp + (1 - FRAME_JITTER) * interval > self._due

    def detect(self, frame: Frame, tracks: Iterable[Track], focus: str = "") -> Sighting:
        """It follows the tracker's `tracks`, and most closely the one whose id is `focus`."""
        self._subjects = {
            track: self._subjects.get(track)
            or Subject(track, track.last_seen, track.last_seen, found=track.last_seen)
            for track in tracks
        }
        as_taken, frame = frame.image, self._brightened(frame)
        view = frame.sighting(source=self)
        self._aim, self._due = self._aim or frame.pose.orientation, -math.inf
        if self._has_turned(frame.pose):
            self._aim, self._turned = frame.pose.orientation, frame.stamp
        if view.is_lost:
            return view
        subjects = self._in_view(view)
        analysis = FrameAnalysis(frame, subjects, self._models, self.params)
        known = (
            (analysis.spot_of(each), each.walks)
            for each in subjects
            if frame.stamp - each.track.last_seen <= self.params.tracking.visible_time
        )
        self._changes.see(frame.stamp, frame.image, known)
        for subject in subjects:
            subject.is_moving = self._is_still(frame) and self._changes.is_moving(
                analysis.spot_of(subject)
            )
        jobs = list(self._jobs(frame, subjects, focus))
        is_settled = frame.stamp - max(self._changes.latest, self._turned) > SETTLED
        if is_settled and not any(each.has_arm_rate for each in subjects):
            longest = LONGEST_SKIP if subjects else EMPTY_SKIP
            self._due = frame.stamp + min([longest, *(job.period for job in jobs)])
        chosen = self._scheduler.choose(jobs, frame.stamp, self.params.budget, frame.waited)
        for job in sorted(chosen, key=lambda job: _ORDER.index(job.kind)):
            with self._scheduler.timing(job):
                self._run(job, analysis)
        if any(job.kind == "face search" for job in chosen):
            faces = (each for each in subjects if each.shows_face)
            self._judge_light(as_taken, map(analysis.spot_of, faces))
        return replace(view, detections=analysis.finish(self._posters))

    def _brightened(self, frame: Frame) -> Frame:
        """The networks miss faces in the dark. A steady gain does not read as movement."""
        wanted = min(BRIGHT / max(brightness(frame.image[..., 1:2], 0.98), 1), MOST_GAIN)
        if not GAIN_BAND[0] < wanted / self._gain < GAIN_BAND[1]:
            self._gain = wanted if wanted > LEAST_GAIN else 1.0
        image = amplified(frame.image, self._gain)
        if self._gain > NOISY_GAIN:
            image = np.asarray(cv2.GaussianBlur(image, (3, 3), 0), np.uint8)
        return frame if image is frame.image else replace(frame, image=image)

    def _judge_light(self, image: Pixels, faces: Iterable[Spot]) -> None:
        """By the darkest face or, with nobody in view, by most of the picture."""
        levels = [level for each in faces if (level := face_level(image, each))]
        level = min(levels) if levels else brightness(image, 0.75)
        self.is_too_dark = level < (READABLE if self.is_too_dark else TOO_DARK)

    def _has_turned(self, pose: Pose) -> bool:
        return self._aim is not None and pose.orientation.angle_to(self._aim) > STILL

    def _is_still(self, frame: Frame) -> bool:
        """While the camera turns, furniture moves across the picture as people do."""
        return frame.stamp - self._turned > 2 * PERIOD

    def _in_view(self, view: Sighting) -> list[Subject]:
        return [
            subject
            for track, subject in self._subjects.items()
            if view.eccentricity(track.expected(view.stamp, self.params.tracking)) < IN_VIEW
            and track.position.distance(view.camera.position) < self.params.search.reach
        ]

    def _jobs(self, frame: Frame, subjects: list[Subject], focus: str) -> Iterator[Job]:
        def claim(subject: Subject) -> tuple[bool, float]:
            named = bool(focus) and subject.track.id == focus
            return named, -subject.track.position.distance(frame.pose.position)

        foremost = max(subjects, key=claim, default=None)
        moving = [s for s in subjects if s.track.is_speaking(frame.stamp, self.params.tracking)]
        may_speak = (moving or subjects) if frame.voice else []
        yield from jobs_for(
            subjects, foremost, frame.stamp, self.params.budget, frame.voice, may_speak
        )
        if len(subjects) >= self.params.max_people:
            return
        rates, whole, changes = self.params.search, search.whole(frame.camera), self._changes

        def period(usual: float, calm_for: float) -> float:
            if calm_for <= CALM:
                return usual
            # Near a known person, a change that was put down to them may have been a newcomer.
            return usual * CALM_SLOWDOWN * (1 if subjects else calm_for / CALM)

        # A voice may be that of someone who had kept as still as a picture.
        calm_for = 0.0 if frame.voice and not moving else frame.stamp - changes.latest
        yield Job("face search", whole, period(1 / rates.near_rate, calm_for), 2)
        for tile in search.tiles(frame.camera, rates.range):
            yield Job("face search", tile, period(rates.sweep_time, changes.since(tile)), 1.5)
        is_still = self._is_still(frame)
        if rates.body_rate and is_still:
            calm_for = frame.stamp - changes.latest_unexplained
            yield Job("body search", whole, period(1 / rates.body_rate, calm_for))
        self._shape = changes.shape() if rates.shape_rate and is_still else None
        if self._shape:
            yield Job("shape search", whole, 1 / rates.shape_rate, weight=2)

    def _run(self, job: Job, analysis: FrameAnalysis) -> None:
        match job.kind, job.target:
            case "flow", Subject() as subject:
                analysis.carry(subject)
            case "face", Subject() as subject:
                analysis.follow_face(subject)
            case "skeleton", Subject() as subject:
                analysis.follow_body(subject)
            case "face search", Window() as window:
                analysis.search_faces(window)
            case "body search", Window() as window:
                analysis.search_bodies(window)
            case "shape search", _ if self._shape:
                self._changes.tried(self._shape)
                analysis.try_shape(self._shape)
