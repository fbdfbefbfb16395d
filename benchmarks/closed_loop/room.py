"""A round room with filmed people in it, drawn for a camera at any pose.

The wall is a photograph. Each person is a GRID clip, cut out of its blue background, on a card
that faces the robot. Both have real distances, so a camera beside its pivot sees parallax.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from icu_gaze import Vec3
from icu_gaze.perception.video.sources import Recording

RADIUS, HEIGHT = 3.5, 7.0  # metres; the wall reaches as far below the eyes as above them
TILES = 4, 2  # copies of the photograph, around and up
CARD_WIDTH = 0.49  # metres, which gives the faces their real size
TRUNK = 1.5  # times the clip's height; a body in the colour of the shoulders hangs below it
CLIP_RATE, SENTENCE, SILENCE = 25, range(13, 52), range(66, 74)  # frames
SWAY = 0.012  # metres
COARSE = 16  # pixels between the rays that are traced to the wall


@dataclass(frozen=True)
class Actor:
    """`path` has rows of a time, a bearing in degrees and a distance. `turns` are their speech."""

    clip: Path
    path: tuple[tuple[float, float, float], ...]
    turns: tuple[tuple[float, float], ...] = ()

    def speaks(self, t):
        return any(start <= t < end for start, end in self.turns)

    def place(self, t):
        """Of the eyes, from those of the robot at rest."""
        times, bearings, distances = zip(*self.path, strict=True)
        distance = float(np.interp(t, times, distances))
        sway = SWAY * math.sin(1.3 * t + bearings[0]) / distance
        return Vec3.from_angles(math.radians(np.interp(t, times, bearings)) + sway, 0.0) * distance

    def card(self, t):
        frames = SENTENCE if self.speaks(t) else SILENCE
        to_and_fro = [*frames, *reversed(frames[1:-1])]
        return _cards(self.clip)[to_and_fro[int(t * CLIP_RATE) % len(to_and_fro)]]


@cache
def _cards(clip):
    """Each frame as RGBA."""
    cards = []
    for frame in Recording(clip):
        picture = cv2.resize(frame[4:-4], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        body = picture[..., 2].astype(int) - picture[..., 0] < 25
        card = np.dstack([picture, 255 * body]).astype(np.uint8)
        cards.append(card)
    hem = cards[0][-1]
    trunk = np.tile(hem, (round(TRUNK * len(card)), 1, 1))
    trunk[..., :3] = np.median(hem[hem[:, 3] > 0, :3], axis=0)
    return [np.vstack([card, trunk]) for card in cards]


class Room:
    def __init__(self, photograph, actors, centre):
        """`centre` is where the robot's eyes are at rest."""
        tile = cv2.resize(photograph, (900, 560), interpolation=cv2.INTER_AREA)
        row = np.hstack([tile, tile[:, ::-1]] * (TILES[0] // 2))
        self._wall = np.vstack([row, row[::-1]] * (TILES[1] // 2))
        self.actors, self.centre = actors, centre

    def picture(self, t, lens, pose):
        image = self._wall_from(lens, pose)
        for actor in sorted(self.actors, key=lambda each: -each.place(t).norm()):
            self._draw(actor, t, image, lens, pose)
        return image

    def _wall_from(self, lens, pose):
        # One ray more on each side, since resizing does not extrapolate.
        u, v = (np.arange(-1, side // COARSE + 1) * COARSE + (COARSE - 1) / 2 for side in lens.size)
        pixels = np.dstack(np.meshgrid(u, v))
        rays = lens.rays(pixels.reshape(-1, 2)) @ pose.orientation.matrix().T
        start = np.array(pose.position - self.centre)
        a, b = (rays[:, :2] ** 2).sum(axis=1), rays[:, :2] @ start[:2]
        reach = (np.sqrt(b**2 - a * (start[:2] @ start[:2] - RADIUS**2)) - b) / a
        x, y, z = (start + rays * reach[:, None]).T
        rows, columns = self._wall.shape[:2]
        around = (0.5 - np.unwrap(np.arctan2(y, x)) / math.tau) * columns
        coarse = np.column_stack([around, (0.5 - z / HEIGHT) * rows]).astype(np.float32)
        fine = cv2.resize(coarse.reshape(pixels.shape), None, fx=COARSE, fy=COARSE)
        inside = fine[COARSE:-COARSE, COARSE:-COARSE]
        return cv2.remap(self._wall, inside, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)

    def _draw(self, actor, t, image, lens, pose):
        card, place = actor.card(t), actor.place(t)
        height, width = card.shape[:2]
        right = Vec3(place.y, -place.x, 0.0).unit() * (CARD_WIDTH / width)
        down = Vec3(0.0, 0.0, -CARD_WIDTH / width)
        top_left = self.centre + place - right * (width / 2) - down * (height / (1 + TRUNK) / 2)
        corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
        seen = np.array([pose.local(top_left + right * u + down * v) for u, v in corners.tolist()])
        if seen[:, 2].min() < 0.2:
            return
        outline = lens.pixels(seen)
        first = outline.min(axis=0).clip(0, lens.size).astype(int)
        last = outline.max(axis=0).clip(0, lens.size).astype(int)
        if (last - first).min() > 0:
            warp = cv2.getPerspectiveTransform(corners, np.float32(outline - first))
            drawn = cv2.warpPerspective(card, warp, (last - first).tolist())
            behind = image[first[1] : last[1], first[0] : last[0]]
            np.copyto(behind, drawn[..., :3], where=drawn[..., 3:] > 127)
