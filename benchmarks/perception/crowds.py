"""Passers-by, scored against the boxes and ids that MOTChallenge's authors gave them."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.tracking.assignment import assign
from icu_gaze.perception.video.sources import Recording

PEOPLE = (1, 2, 7, 8)  # MOT16's classes
SCENES = {  # the images, their rate, and their scale against the boxes
    "MOT16-09": ("video_960x540.mp4", 30, 0.5),
    "TUD-Campus": ("img1", 25, 1.0),
}


class Box(NamedTuple):
    id: int
    left: float
    top: float
    width: float
    height: float
    visibility: float

    def holds(self, u, v):
        across, down = (u - self.left) / self.width, (v - self.top) / self.height
        return -0.1 <= across <= 1.1 and -0.1 <= down <= 0.3


class Score(NamedTuple):
    near_found: float
    on_nobody: float
    right_id: float
    ids: int
    people: int


def frames(data, scene):
    source, rate, _ = SCENES[scene]
    return Recording(data / "street" / scene / source).frames(math.radians(70), OPTICAL, rate)


def boxes(data, scene):
    """By frame, from 0, and tallest first."""
    found, scale = {}, SCENES[scene][2]
    for row in np.loadtxt(data / "street" / scene / "gt/gt.txt", delimiter=","):
        if not scene.startswith("MOT") or row[7] in PEOPLE:
            box = Box(int(row[1]), *(row[2:6] * scale), row[8] if scene.startswith("MOT") else 1)
            found.setdefault(int(row[0]) - 1, []).append(box)
    return {frame: sorted(each, key=lambda box: -box.height) for frame, each in found.items()}


def matched(frame, people, labelled):
    """Each box's person, or None, and the people who are on no box."""
    rows = {each.id: frame.pixels(each.position)[0] for each in people.people if each.visible}
    pairs = []
    for box in labelled:
        inside = [id_ for id_, pixel in rows.items() if box.holds(*pixel)]
        best = min(inside, key=lambda i: abs(rows[i][0] - box.left - box.width / 2), default=None)
        rows.pop(best, None)
        pairs.append((box, best))
    return pairs, list(rows)


def score(history, labelled):
    """`history` gives each frame with its people."""
    near, hits, stray = [], Counter(), 0
    for index, (frame, people) in enumerate(history):
        pairs, strays = matched(frame, people, labelled.get(index, ()))
        stray += len(strays)
        hits.update((box.id, id_) for box, id_ in pairs if id_)
        near += [id_ is not None for box, id_ in pairs if is_near(box, frame)]
    theirs, ours = (sorted({pair[side] for pair in hits}) for side in (0, 1))
    best = assign([[-hits[one, other] for other in ours] for one in theirs], unpaired=0.0)
    right = sum(hits[theirs[row], ours[column]] for row, column in best.items())
    total = hits.total()
    return Score(np.mean(near), stray / (stray + total), right / total, len(ours), len(theirs))


def is_near(box, frame):
    return box.height >= 0.4 * frame.camera.height and box.visibility >= 0.6 and box.top >= 0
