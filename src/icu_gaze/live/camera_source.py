"""Cameras and perception as a session's source. On their own threads, they stall nothing else."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from threading import Lock

import cv2

from icu_gaze.config.weights import provide_vision
from icu_gaze.core.errors import not_among
from icu_gaze.core.geometry import OPTICAL, Pose, Vec3
from icu_gaze.core.people import People
from icu_gaze.head.model import Head
from icu_gaze.head.mount import fixed_camera, turns_with_gaze
from icu_gaze.live.parts import Part
from icu_gaze.live.shots import Exposure, Shots
from icu_gaze.perception.params import DOZING, PerceptionNodeParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame
from icu_gaze.perception.video.params import CameraNodeParams
from icu_gaze.perception.video.upright import mirrored, turned
from icu_gaze.session.clocks import WallClock
from icu_gaze.session.loop import FIXED_FRAME, Decision, Session, Tick

POSES = 100  # ticks for which the joints are remembered, to place an image by
SILENCE = 2.0  # seconds without an image, after which that is a problem


@dataclass
class _Input:
    name: str
    part: Part[CameraNodeParams]
    shots: Shots
    calibration: Camera | None
    mount: tuple[str, Pose]
    turns: bool
    stamp: float = -math.inf
    offered: float = -math.inf
    """When the latest image came, whether or not it was read."""
    count: int = 0


class CameraSource:
    """Gives the people in each image that there is time for."""

    def __init__(self, head: Head, clock: WallClock, part: Part[PerceptionNodeParams]) -> None:
        cv2.setNumThreads(1)  # on pictures this small, more threads only add work
        self.with_sound: Callable[[Frame], Frame] = lambda frame: frame
        self.latest: tuple[Frame, People] | None = None
        """Of the main camera."""
        self._head, self._clock, self._part = head, clock, part
        provide_vision(part.params.models or part.params.detector)
        self._perceiver = Perceiver(part.params, clock=time.perf_counter)
        self._inputs: list[_Input] = []
        self._seen: SimpleQueue[People] = SimpleQueue()
        self._ticks: deque[Tick] = deque([Tick(-math.inf, head.rest, head.rest)], maxlen=POSES)
        self._focus, self._is_asleep, self._published = "", False, -math.inf
        self._one_camera = Lock()
        part.check_health = self._check_health

    def add(
        self, link: str, part: Part[CameraNodeParams], shots: Shots, has_real_joints: bool
    ) -> Callable[[], None]:
        """A camera on that link of the URDF, or with none the main one. Returns its loop."""
        head, place = self._head, link or self._head.camera_link
        if link and link not in head.robot.links:
            raise not_among("link", link, head.robot.links)
        # A video, or a camera beside a simulated head, stays put however the neck turns.
        is_carried = has_real_joints and not shots.video
        turns = bool(is_carried and place and turns_with_gaze(head, place))
        if link:
            own = Pose() if "optical" in link.lower() else OPTICAL
            mount = (link, own) if turns else (head.robot.root, self._at_rest(link) @ own)
        else:
            mount = (place, Pose()) if turns else fixed_camera(head)
            if not is_carried:  # nor does a waist turn it
                mount = head.robot.root, self._at_rest(mount[0]) @ mount[1]
        lens = Camera.load(Path(part.params.intrinsics)) if part.params.intrinsics else None
        self._inputs.append(camera := _Input(link, part, shots, lens, mount, turns))
        shots.is_wanted = lambda: self._wants(camera)
        return lambda: self._perceive(camera)

    def next_time(self) -> float:
        return math.inf

    def deliver(self, session: Session, t: float) -> Iterator[Decision | None]:
        while not self._seen.empty():
            yield session.see(self._seen.get(), t)

    def base(self, t: float) -> Pose:
        return Pose(Vec3(0.0, 0.0, self._head.root_height))  # the fixed frame is on the floor

    def pose_of(self, link: str) -> Pose:
        """Now, in the fixed frame."""
        return self.base(0.0) @ self._head.robot.pose(link, self._ticks[-1].measured)

    def follow(self, record: Decision | Tick) -> None:
        """A sink: perception needs the joints, and spends its time by the focus."""
        if isinstance(record, Tick):
            self._ticks.append(record)
        else:
            self._focus = record.focus.target
            self._is_asleep = record.focus.conversation.state == "asleep"

    def _at_rest(self, link: str) -> Pose:
        return self._head.robot.pose(link, self._head.rest)

    def _wants(self, camera: _Input) -> bool:
        """Asked as each image comes, so that one which nothing needs is not even unpacked."""
        stamp = self._clock.now() + self._part.params.camera.stamp_offset
        interval, camera.offered, camera.count = stamp - camera.offered, stamp, camera.count + 1
        pose = self._pose(camera, self._ticks[-1].measured)
        return self._perceiver.needs(stamp, pose, interval, camera.name)

    def _pose(self, camera: _Input, joints: Mapping[str, float]) -> Pose:
        link, offset = camera.mount
        return self.base(0.0) @ self._head.robot.pose(link, joints) @ offset

    def _perceive(self, camera: _Input) -> None:
        """Runs until the clock stops or the images end."""
        for shot in camera.shots.each:
            if self._clock.stopped.is_set():
                break
            stamp = self._clock.now() + self._part.params.camera.stamp_offset
            if stamp - camera.stamp >= (DOZING if self._is_asleep else 1e-3):
                camera.stamp = stamp
                with self._one_camera:
                    self._step(self.with_sound(self._frame(camera, shot)))
        del camera.shots.each  # which closes a generator, and so the camera that it holds

    def _step(self, frame: Frame) -> None:
        perceiver, health = self._perceiver, self._part.health
        perceiver.params = self._part.params
        people = perceiver.step(frame, self._focus)
        if people.stamp > self._published:  # what a later camera adds goes out with the next
            self._published = people.stamp
            self._seen.put(people)
        if not frame.source:
            self.latest = perceiver.corrected or frame, people
        perceiver.report(health, frame.source)
        health.values["people"] = len(people.people)

    def _frame(self, camera: _Input, shot: Exposure) -> Frame:
        params, head, stamp = camera.part.params, self._head, camera.stamp
        joints = min(self._ticks.copy(), key=lambda tick: abs(tick.t - stamp)).measured
        (height, width), base = shot.image.shape[:2], self.base(stamp)
        if calibration := camera.calibration or shot.lens:
            camera.part.health.report("shape", calibration.mismatch(width, height))
            lens = calibration.fitted(width, height)
        else:
            lens = Camera.from_fov(width, height, math.radians(params.hfov_deg))
        frame = Frame(stamp, shot.image, lens, Pose(), FIXED_FRAME, shot.depth)
        frame = turned(frame, params.rotate // 90)
        return replace(
            mirrored(frame) if params.mirror else frame,
            pose=self._pose(camera, joints),
            robot_eyes=base.apply(head.gaze(joints).origin),
            on_head=camera.turns,
            source=camera.name,
        )

    def _check_health(self) -> None:
        now, health = self._clock.now(), self._part.health
        for camera in self._inputs:
            name = camera.name or "the camera"
            health.values[f"{camera.name} images per second".lstrip()] = camera.count
            is_silent = now - max(camera.stamp, self._clock.first_tick) > SILENCE
            silence = is_silent and f"no images come from {name}"
            health.report(name, silence, "no_images", error=True, quiet=True)
            camera.count = 0
