"""A camera's topics and transforms, joined into frames. What is missing is named."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from icu_gaze.audio.loudness import Loudness, SoundClock
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.health import Health
from icu_gaze.core.problems import Problem
from icu_gaze.core.stamps import StampGate
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.model import Head
from icu_gaze.head.mount import CameraMount
from icu_gaze.messages.codec import seconds
from icu_gaze.messages.face_regions import lens_of
from icu_gaze.messages.topics import DEPTHS, SIDE_INPUTS
from icu_gaze.perception.networks.models import Pixels
from icu_gaze.perception.params import PerceptionNodeParams
from icu_gaze.perception.tracking.detection import SoundBearing
from icu_gaze.perception.tracking.talkers import MEMORY
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.encodings import (
    decode_colour,
    decode_compressed,
    decode_compressed_depth,
    decode_depth,
)
from icu_gaze.perception.video.frame import Depth, Frame
from icu_gaze.perception.video.upright import quarters_to_upright, turned

HEARD = ("voice_activity", "voice_loudness", "sound_direction")
"""What a feed reads beside a camera's topics, to tell who speaks."""
GRACE = 2.0  # seconds that other topics get to connect, before their absence is news
DEAF_AFTER = 1.0  # seconds without voice_activity; then lips alone decide
BACKLOG = 4  # images that may wait for their transform or depth
RECENT_IMAGES = RECENT_SOUNDS = 60
ZOOMED = 0.3  # of the focal length; tracks survive a smaller change


class _Arrival(NamedTuple):
    stamp: float
    topic: str
    message: Any
    time: float
    waited: float


class CameraFeed:
    """One camera's messages in, live or from a bag; frames with their pose, depth and voice out."""

    def __init__(
        self,
        params: PerceptionNodeParams,
        transforms: Transforms,
        health: Health,
        on_move: Callable[[], None],
        full_name: Callable[[str], str] = str,
        source: str = "",
    ) -> None:
        """`on_move` is called when the camera's place is learnt or lost, which moves all it saw.

        `source` is the namespace of any camera but the main one.
        """
        self.source = source
        self.params, self._transforms, self._health = params, transforms, health
        self._on_move, self._full_name = on_move, full_name
        self._calibration_topic = full_name("camera_info")
        self._calibration: Camera | None = None
        self._lens: tuple[Any, ...] = ()
        self._depth_topic, self._quarters = DEPTHS[0], 0
        self._assumed: bool | None = None
        self._view = math.nan
        self.reset()

    def reset(self) -> None:
        self.gate = StampGate()
        self.waiting: deque[_Arrival] = deque(maxlen=BACKLOG)
        self._ages: deque[float] = deque(maxlen=RECENT_IMAGES)
        self._depths: deque[Any] = deque(maxlen=BACKLOG)
        self._first_image, self._waiting_since = math.inf, 0.0
        self._last_depth = self._in_step = self._last_voice = -math.inf
        self._voice, self._sound_clock = False, SoundClock()
        self._loudness: Loudness | None = None
        self._sounds: deque[tuple[float, str, Vec3]] = deque(maxlen=RECENT_SOUNDS)

    def hear(self, topic: str, message: Any, now: float) -> None:
        if topic == "voice_activity":
            self._voice, self._last_voice = bool(message.data), now
        elif topic == "voice_loudness":
            self._loudness = self._sound_clock.stamped(Loudness.of(message.data), now)
        elif topic == "sound_direction":
            direction = SIDE_INPUTS[topic].read(message).direction
            if direction.norm():
                self._sounds.append((now, message.header.frame_id.lstrip("/"), direction))
        elif topic in DEPTHS:
            self._depth_topic, self._last_depth = topic, now
            self._depths.append(message)
        elif topic == "camera_info":
            self._calibrate(message)
        else:
            self._queue(topic, message, now)

    def frame(self, head: Head | None, now: float) -> Frame | None:
        """The newest image whose transform and depth have come or, after a while, the newest."""
        if head is None or not self.waiting:
            return None
        params = self.params
        mount = CameraMount(
            self._transforms, head, params.frame_prefix, params.fixed_frame, params.camera.optical
        )
        chosen = next((i for i in reversed(self.waiting) if self._is_ready(i, mount)), None)
        if chosen is None and now - self._waiting_since < params.camera.patience:
            return None
        chosen, self._waiting_since = chosen or self.waiting[-1], now
        while self.waiting.popleft() is not chosen:
            pass
        return self._frame(chosen, mount)

    def key(self, name: str) -> str:
        """The name under which a problem or a figure of this camera is reported."""
        return f"{self.source} {name}".lstrip()

    def _calibrate(self, info: Any) -> None:
        roi = info.roi.x_offset, info.roi.y_offset, info.roi.width, info.roi.height
        across, down = info.binning_x or 1, info.binning_y or 1
        lens = info.width, info.height, *info.k, *info.d, info.distortion_model, roi, across, down
        if lens == self._lens:  # a driver repeats it with every image
            return
        self._calibration, self._lens = None, ()
        if camera := lens_of(info):
            self._calibration = camera.resized(camera.width // across, camera.height // down)
        self._lens = lens

    def _queue(self, topic: str, message: Any, now: float) -> None:
        self._first_image = min(self._first_image, now)
        stamp = self.gate.admit(_taken(message) + self.params.camera.stamp_offset, now)
        if stamp is not None:
            if not self.waiting:
                self._waiting_since = now
            self._ages.append(now - stamp)  # the least of them is the camera's own delay
            self.waiting.append(_Arrival(stamp, topic, message, now, now - stamp - min(self._ages)))

    def _is_ready(self, image: _Arrival, mount: CameraMount) -> bool:
        if image.time - self._last_depth < GRACE:
            lag = _taken(image.message) - _taken(self._depths[-1])
            if self.params.camera.depth_tolerance / 2 < lag < GRACE:
                return False
        return not mount.is_late(self._camera_frame(image, mount), image.stamp)

    def _frame(self, image: _Arrival, mount: CameraMount) -> Frame | None:
        message, raw = image.message, image.topic == "image_raw"
        try:
            pixels = decode_colour(message) if raw else decode_compressed(message.data)
        except InputError as error:
            problem = f"cannot read {self._full_name(image.topic)}: {error}"
            self._health.report(self.key("encoding"), problem, "bad_encoding", error=True)
            return None
        self._health.clear(self.key("encoding"))
        camera_frame = self._camera_frame(image, mount)
        if mount.has_x_forward(camera_frame, image.stamp):
            mount = replace(mount, optical=False)
        place = mount.place(camera_frame, image.stamp)
        if self.source and place.assumed:  # in a wrong place, it would show everyone twice
            frames = camera_frame, place.fixed_frame
            problem = "no transform from '{}' to '{}': leaving out {}".format(*frames, self.source)
            self._report(image, "transform", Problem("no_transform", problem))
            return None
        camera = self._camera(image, pixels)
        view = camera.fx / max(camera.size)  # a late calibration moves everyone too
        if self._assumed not in (None, place.assumed) or abs(self._view / view - 1) > ZOOMED:
            self._on_move()
        self._assumed, self._view = place.assumed, view
        self._report(image, "transform", place.problem)
        self._quarters = quarters_to_upright(place.camera, self._quarters)
        frame = Frame(
            image.stamp,
            pixels,
            camera,
            place.camera,
            place.fixed_frame,
            self._depth(image, pixels) if self._depths else None,
            place.robot_eyes,
            self._voice if image.time - self._last_voice < DEAF_AFTER else None,
            place.on_head,
            image.waited,
            self.source,
            tuple(self._bearings(place.fixed_frame, image)),
            mount.newest(camera_frame, image.time),
            loudness=self._loudness_at(image),
        )
        return turned(frame, self._quarters)

    def _loudness_at(self, image: _Arrival) -> Loudness | None:
        """Sound and pictures are aligned by when they come, since either's stamps may be off."""
        sound = self._loudness
        if not (sound and self._voice and image.time - sound.end < DEAF_AFTER):
            return None
        return sound._replace(end=sound.end - min(self._ages))

    def _bearings(self, fixed: str, image: _Arrival) -> Iterator[SoundBearing]:
        """Placed as they came, since an array on the head turns with it."""
        for time, frame, direction in self._sounds:
            if (age := image.time - time) > MEMORY:
                continue
            if frame in ("", fixed):
                yield SoundBearing(image.stamp - age, None, direction)
            elif self._transforms.connects(fixed, frame):  # or else the evaluator complains
                array = self._transforms.lookup(fixed, frame, time)
                turned_to = array.orientation.rotate(direction)
                yield SoundBearing(image.stamp - age, array.position, turned_to)

    def _camera(self, image: _Arrival, pixels: Pixels) -> Camera:
        (height, width), hfov = pixels.shape[:2], self.params.hfov_deg
        topic = self._calibration_topic
        if self._calibration:
            self._health.clear(self.key("calibration"))
            mismatch = self._calibration.mismatch(width, height)
            self._health.report(self.key("shape"), mismatch and f"{topic}: {mismatch}")
            return self._calibration.fitted(width, height)
        self._health.clear(self.key("shape"))
        problem = f"no calibration on {topic}: assuming hfov_deg = {hfov:g}"
        self._report(image, "calibration", Problem("no_calibration", problem))
        return Camera.from_fov(width, height, math.radians(hfov))

    def _depth(self, image: _Arrival, pixels: Pixels) -> Depth | None:
        colour = image.message
        nearest = min(self._depths, key=lambda each: abs(_taken(each) - _taken(colour)))
        try:
            if self._depth_topic == "depth/image_raw":
                depth = decode_depth(nearest)
            else:
                depth = decode_compressed_depth(nearest.format, nearest.data)
            frames = [message.header.frame_id.lstrip("/") for message in (nearest, colour)]
            if all(frames) and frames[0] != frames[1]:
                raise InputError("it is not aligned: it is in '{}', colour in '{}'".format(*frames))
            if not depth.fits(pixels):
                raise InputError("it is not aligned: its shape is not that of the colour image")
            if abs(_taken(nearest) - _taken(colour)) > self.params.camera.depth_tolerance:
                # One dropped image is no news.
                if image.time - max(self._in_step, self._first_image) > GRACE:
                    raise InputError("none is stamped within camera.depth_tolerance of the colour")
                return None
        except InputError as error:
            topic = self._full_name(self._depth_topic)
            problem = f"judging distance by size, without {topic}: {error}"
            self._health.report(self.key("depth"), problem, "no_depth")
            return None
        self._in_step = image.time
        self._health.clear(self.key("depth"))
        return depth

    def _report(self, image: _Arrival, key: str, problem: Problem) -> None:
        if not problem or image.time - self._first_image > GRACE:
            self._health.report(self.key(key), problem)

    def _camera_frame(self, image: _Arrival, mount: CameraMount) -> str:
        named = str(image.message.header.frame_id).lstrip("/")
        if self.source:
            return named
        return self.params.camera.frame.lstrip("/") or mount.frame_of(named)


def _taken(message: Any) -> float:
    return seconds(message.header.stamp)
