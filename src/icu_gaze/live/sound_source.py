"""A microphone's or a video's sound, for perception and for the stages."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from threading import Lock
from typing import Any, Protocol

from icu_gaze.audio.hearing import PERIOD, Listener, VoiceNodeParams, open_sound
from icu_gaze.audio.loudness import Loudness, SoundClock
from icu_gaze.audio.voice import Samples
from icu_gaze.config.weights import provide_voice
from icu_gaze.core.errors import not_among
from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.core.task import Sound
from icu_gaze.live.camera_source import CameraSource
from icu_gaze.live.parts import Part
from icu_gaze.perception.tracking.detection import SoundBearing
from icu_gaze.perception.tracking.talkers import MEMORY
from icu_gaze.perception.video.frame import Frame
from icu_gaze.session.clocks import WallClock
from icu_gaze.session.loop import FIXED_FRAME, Decision, Tick
from icu_gaze.session.pipeline import Pipeline

RECENT = 60  # directions that are kept
ASKING = 0.2  # seconds between the directions that are asked of a robot's own microphones
STEADY = math.radians(4)  # a head that has turned further since makes their answer out of date


class Ears(Protocol):
    """A robot's own microphones, on its head."""

    problem: str

    def read(self) -> list[tuple[Samples, int]]:
        """Each block that has come, with a column for each channel, and its rate."""

    def azimuth(self) -> float | None:
        """Of a voice that is heard now, in radians to the left of where the face points."""


class SoundSource:
    """What the `voice` node does, within a run."""

    def __init__(
        self,
        part: Part[VoiceNodeParams],
        pipeline: Pipeline,
        clock: WallClock,
        cameras: CameraSource,
        tell: Callable[[Sound], None],
    ) -> None:
        provide_voice(part.params.detector)
        self._part, self._clock, self._cameras, self._tell = part, clock, cameras, tell
        self._pipeline, self._listener = pipeline, Listener(part.params, part.health)
        self._bearings: deque[SoundBearing] = deque(maxlen=RECENT)
        self._sound_clock = SoundClock()
        self._loudness: Loudness | None = None
        self._hearing, self._is_closed = Lock(), False
        self._asked, self._faced = -math.inf, X_AXIS
        self._adopt(part.params)
        part.adopt, cameras.with_sound = self._adopt, self._with_sound

    def open(self) -> Callable[[], None]:
        """Opens the microphone or the file that `source` names. Returns its loop."""
        source = open_sound(self._part.params)

        def listen() -> None:
            with closing(source):
                while not self._clock.stopped.wait(PERIOD):
                    for samples, rate in self._listener.read(source):
                        self.hear(samples, rate)

        return listen

    def listen_with(self, ears: Ears) -> None:
        """Runs until the clock stops."""
        source: Any = ears
        while not self._clock.stopped.wait(PERIOD):
            for samples, rate in self._listener.read(source):
                self.hear(samples, rate)
            if self._clock.now() >= self._asked + ASKING:
                self._ask_direction(ears)

    def close(self) -> None:
        """Frees the resampler, which reports a leak if a late thread still holds it at the exit."""
        with self._hearing:
            self._listener, self._is_closed = Listener(self._part.params, self._part.health), True

    def hear(self, samples: Samples, rate: int) -> None:
        with self._hearing:
            if self._is_closed:
                return
            azimuth, loudness = self._listener.hear(samples, rate), self._listener.loudness
        self._loudness = loudness and self._sound_clock.stamped(loudness, self._clock.now())
        if azimuth is None:
            return
        direction, place = Vec3.from_angles(azimuth, 0), None
        if (link := self._part.params.array.frame) not in ("", FIXED_FRAME):
            array = self._cameras.pose_of(link)
            direction, place = array.orientation.rotate(direction), array.position
        self._bearings.append(SoundBearing(self._clock.now(), place, direction))
        self._tell(Sound(direction))

    def _ask_direction(self, ears: Ears) -> None:
        head, listener, before = self._pipeline.head, self._listener, self._faced
        face = self._cameras.pose_of(head.skull_link) @ head.face
        self._asked, self._faced = self._clock.now(), face.orientation.rotate(X_AXIS)
        is_clear = not listener.robot_speaking and before.angle_to(self._faced) < STEADY
        if listener.voice and is_clear and (azimuth := ears.azimuth()) is not None:
            direction = face.orientation.rotate(Vec3.from_angles(azimuth, 0))
            self._tell(Sound(direction))
            # A voice from outside the picture stays unexplained, so that the head goes to find it.
            if (seen := self._cameras.latest) and abs(azimuth) < seen[0].camera.fov[0] / 2:
                self._bearings.append(SoundBearing(self._asked, face.position, direction))

    def follow(self, record: Decision | Tick) -> None:
        if isinstance(record, Decision):
            self._listener.robot_speaking = record.focus.conversation.state == "speaking"

    def _with_sound(self, frame: Frame) -> Frame:
        recent = (each for each in self._bearings.copy() if frame.stamp - each.stamp <= MEMORY)
        voice = self._listener.voice
        loudness = self._loudness if voice else None
        return replace(frame, voice=voice, sounds=tuple(recent), loudness=loudness)

    def _adopt(self, params: VoiceNodeParams) -> None:
        links = self._pipeline.head.robot.links
        if params.array.frame not in ("", FIXED_FRAME, *links):
            raise not_among("array.frame", params.array.frame, links)
        self._listener.params = params
