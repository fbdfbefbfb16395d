"""A camera and a sound card for a simulated Reachy Mini, which the SDK's `media` then serves."""

import math
import time
from bisect import bisect_right
from collections import deque
from functools import cache
from queue import Empty, Queue
from threading import Event, Thread
from types import SimpleNamespace

import cv2
import numpy as np
import soxr

from icu_gaze import Camera, Pose, Quat, Vec3
from icu_gaze.audio.sources import Soundtrack

from ..closed_loop.room import CLIP_RATE, SENTENCE, Actor, Room, _cards

SIZE, FPS = (1280, 720), 10  # as the daemon serves the wireless robot's camera
LENS = Camera.from_fov(*SIZE, math.radians(88))
DELAY = 0.1  # seconds by which a picture is old when it comes
RATE, BLOCK = 16000, 320
ABOVE = 0.25  # metres by which the eyes of seated people are higher than the robot's
HISS = 0.002  # of full scale
DIRECTION_DELAY, DIRECTION_NOISE = 0.2, math.radians(5)


class Talker(Actor):
    """Says a sentence over and over, with its own sound."""

    def card(self, t):
        frame = SENTENCE[int(t * CLIP_RATE) % len(SENTENCE)]
        return _cards(self.clip)[frame] if self.speaks(t) else super().card(t)


@cache
def _sentence(clip):
    track = Soundtrack.of(clip)
    track.until(SENTENCE.start / CLIP_RATE)
    return soxr.resample(track.until(SENTENCE.stop / CLIP_RATE).mean(axis=1), track.rate, RATE)


class Senses:
    """Pictures are drawn from the pose that the daemon reports. None come until `begin`."""

    def __init__(self, reachy, scene, has_direction=True):
        self.room = Room(scene.photograph(), scene.actors, Vec3(0.0, 0.0, ABOVE))
        self.poses = []
        """The time and the head's matrix, as each was reported."""
        self.played, self.flushes = np.zeros((0, 2), np.float32), 0
        self.cpu = {}
        """The seconds that each of its own threads has used."""
        self.camera_specs = SimpleNamespace(K=LENS.matrix, D=np.zeros(5), available_resolutions=[])
        self._reachy, self._has_direction, self._start = reachy, has_direction, math.inf
        self._frames, self._sound, self._ended = deque(maxlen=1), Queue(), Event()
        self._has_frame, self._random, self._sung = Event(), np.random.default_rng(0), 0
        for each in scene.actors:
            _cards(each.clip), _sentence(each.clip)
        self._note_pose()
        self._threads = [
            Thread(target=self._repeat, args=job)
            for job in ((self._note_pose, 0.01), (self._film, 1 / FPS), (self._sing, BLOCK / RATE))
        ]

    def __enter__(self):
        self._reachy.media.camera = self._reachy.media.audio = self
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        for thread in self._threads:
            thread.join()
        self._reachy.media.camera = self._reachy.media.audio = None

    def begin(self):
        self._start = time.monotonic()

    def t(self, now=None):
        return (now or time.monotonic()) - self._start

    # What the SDK's MediaManager asks of a camera and of a sound card

    def read(self):
        if not self._has_frame.wait(0.02):
            return None
        self._has_frame.clear()
        return self._frames[-1]

    def get_audio_sample(self):
        try:
            return self._sound.get(timeout=0.02)
        except Empty:
            return None

    def get_DoA(self):  # noqa: N802
        """0 is left and pi is right, in front and behind alike."""
        then = time.monotonic() - DIRECTION_DELAY
        speaker = next((each for each in self.room.actors if each.speaks(self.t(then))), None)
        if not (speaker and self._has_direction):
            return None
        way = (
            self._pose_at(then)[:3, :3].T @ (self.room.centre + speaker.place(self.t(then))).unit()
        )
        return np.clip(
            math.acos(way[1]) + self._random.normal(0, DIRECTION_NOISE), 0, math.pi
        ), True

    def push_audio_sample(self, samples):
        self.played = np.concatenate([self.played, samples])

    def clear_player(self):
        self.flushes += 1

    get_input_audio_samplerate = get_output_audio_samplerate = staticmethod(lambda: RATE)
    get_output_channels = staticmethod(lambda: 2)
    start_recording = start_playing = staticmethod(lambda: None)

    def _repeat(self, job, period):
        due = time.monotonic()
        while not self._ended.wait(due - time.monotonic()):
            job(due)
            self.cpu[job.__name__], due = time.thread_time(), due + period

    def _note_pose(self, _=None):
        self.poses.append((time.monotonic(), self._reachy.get_current_head_pose()))

    def _pose_at(self, then):
        return self.poses[max(0, bisect_right(self.poses, then, key=lambda row: row[0]) - 1)][1]

    def _film(self, due):
        if (t := self.t(due - DELAY)) < 0 or time.monotonic() - due > 1 / FPS:
            return
        camera = self._pose_at(due - DELAY) @ self._reachy.T_head_cam
        pose = Pose(Vec3(*camera[:3, 3]), Quat.from_matrix(camera[:3, :3]))
        image = self.room.picture(t, LENS, pose)
        self._frames.append(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
        self._has_frame.set()

    def _sing(self, due):
        if self.t(due) < 0:
            return
        first, self._sung = self._sung, self._sung + BLOCK
        block = self._random.normal(0, HISS, BLOCK)
        for each in self.room.actors:
            if each.speaks(first / RATE):
                block += _sentence(each.clip).take(range(first, first + BLOCK), mode="wrap") / 2
        self._sound.put(np.column_stack([block, block]).astype(np.float32))
