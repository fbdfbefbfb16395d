"""A recording in which someone asks the robot something, and then talks to a friend.

The talkers of the GRID clips all face the camera, so the head's turn is drawn by warping.
"""

from functools import cache

import cv2
import numpy as np

from icu_gaze.audio.sources import Soundtrack
from icu_gaze.perception.video.sources import Recording

FPS, RATE = 25, 16000
ASKS, ASIDE, LENGTH = 2.0, 9.0, 14.0  # seconds at which each sentence's clip begins, and in all
CLIP = 75  # frames
NOSE, FACE = (156, 180), (62, 105)  # in the asker's clip: a pixel, and the half-axes


def turned(image, share):
    """Toward the picture's right. What is nearer to the camera moves farther."""
    return cv2.remap(image, *_warp(*image.shape[:2], share), cv2.INTER_LINEAR)


@cache
def _warp(height, width, share):
    y, x = np.mgrid[:height, :width].astype(np.float32)
    source = x.copy()
    for _ in range(12):
        across, down = (source - NOSE[0]) / FACE[0], (y - NOSE[1] + 10) / FACE[1]
        depth = 34 * np.clip(1 - across**2, 0, 1) * np.clip(1 - down**4, 0, 1)
        depth += 8 * np.exp(-(((source - NOSE[0]) / 14) ** 2) - ((y - NOSE[1]) / 18) ** 2)
        source += 0.4 * (x - share * depth - source)
    return source, y


def recording(data):
    """Its images, and its sound as 16-bit mono samples at `RATE`."""
    import soxr

    path = data / "talking" / "bbaf2n.mpg"
    asker, friend = list(Recording(path))[:CLIP], list(Recording(path.with_stem("lbbc2a")))
    track = Soundtrack.of(path)
    sentence = soxr.resample(track.until(CLIP / FPS).mean(axis=1), track.rate, RATE)
    images, sound = [], np.zeros(round(LENGTH * RATE), np.float32)
    for start in ASKS, ASIDE:
        sound[round(start * RATE) :][: len(sentence)] = sentence
    for frame in range(round(LENGTH * FPS)):
        t = frame / FPS
        own = asker[min(73, max(0, frame - round(FPS * (ASKS if t < ASIDE else ASIDE))))]
        share = min(1, 2 * (t - ASIDE + 1))
        # A face that never moves against its own background passes for a poster.
        listener = turned(friend[73 - abs(frame % 24 - 12)], (abs(frame % 36 - 18) - 9) / 50)
        picture = np.full((400, 760, 3), 128, np.uint8)
        for x, image in (10, turned(own, share) if share > 0 else own), (390, listener):
            x += round(4 * np.sin(frame / 15 + x))
            picture[56:344, x : x + 360] = image
        images.append(picture)
    return images, (sound * 32767).astype("<i2")
