"""The rule of the face follower in reachy-mini 1.16, which its simulated bodies do not run.

Its detector, YuNet, is not among our weights, so it gets ours, on the whole picture.
"""

import math
import time
from threading import Event, Thread

import cv2
import numpy as np
from transforms3d.axangles import axangle2mat, mat2axangle
from transforms3d.euler import euler2mat

from icu_gaze import Frame, Pose
from icu_gaze.perception.detection import heads, search
from icu_gaze.perception.networks.loading import load_models
from icu_gaze.perception.networks.models import FACE_SIDE

from .senses import LENS

TICK, EASING = 0.02, 0.15  # seconds, and the share of the way at each
PATIENCE = 2.0  # seconds without a face, after which it looks ahead again
TRIM = math.radians(15)  # by which it aims lower
# The picture runs from -1 to 1 each way.
LONGEST_JUMP, MOST_MISSES = 0.5, 20
DEAD_ZONE, QUICK_MOVE = 0.02, 0.15
SLOW_SHARE, QUICK_SHARE = 0.3, 0.6
HALF = (np.array(LENS.size) - 1) / 2


class Follower:
    """Takes the largest face, keeps to the one nearest to that, and eases toward it."""

    def __init__(self, reachy):
        self._reachy, self._models, self._ended = reachy, load_models("", "auto"), Event()
        self._last = self._smoothed = self._goal = None
        self._misses, self._seen = 0, math.inf
        self._threads = Thread(target=self._watch), Thread(target=self._steer)
        self.cpu = 0.0
        """Of finding and choosing faces. The daemon's own loop would do the easing."""

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        for thread in self._threads:
            thread.join()

    def _watch(self):
        while not self._ended.is_set():
            if (image := self._reachy.media.get_frame()) is not None:
                self._see(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
            self.cpu = time.thread_time()

    def _see(self, image):
        frame, window = Frame(0.0, image, LENS, Pose(), ""), search.whole(LENS)
        found = self._models.find_faces(window.cut(image, FACE_SIDE), 0.5)
        spots = sorted(
            (heads.from_box(f, window, frame).spot for f in found), key=lambda s: -s.width
        )
        places = [np.array([spot.u, spot.v]) / HALF - 1 for spot in spots]
        if self._last is not None:
            places.sort(key=lambda place: math.dist(place, self._last))
            places = [each for each in places if math.dist(each, self._last) <= LONGEST_JUMP]
        if not places:
            self._misses += 1
            self._last = None if self._misses > MOST_MISSES else self._last
            return
        place = places[0]
        if self._last is None:
            self._smoothed = place
        elif math.dist(place, self._smoothed) >= DEAD_ZONE:
            share = QUICK_SHARE if math.dist(place, self._last) > QUICK_MOVE else SLOW_SHARE
            self._smoothed = self._smoothed + share * (place - self._smoothed)
        self._last, self._misses, self._seen = place, 0, time.monotonic()
        # It places the face by the head's present pose, however old the picture is.
        camera = self._reachy.get_current_head_pose() @ self._reachy.T_head_cam
        x, y, z = camera[:3, :3] @ LENS.rays((self._smoothed[None] + 1) * HALF)[0]
        self._goal = euler2mat(0, TRIM - math.atan2(z, math.hypot(x, y)), math.atan2(y, x))

    def _steer(self):
        pose, due = np.eye(4), time.monotonic()
        while not self._ended.wait((due := due + TICK) - time.monotonic()):
            if self._goal is not None:
                goal = np.eye(3) if time.monotonic() - self._seen > PATIENCE else self._goal
                axis, angle = mat2axangle(pose[:3, :3].T @ goal)
                pose[:3, :3] = pose[:3, :3] @ axangle2mat(axis, EASING * angle)
                self._reachy.set_target(head=pose)
