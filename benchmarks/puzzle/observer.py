"""Someone who sees only the head's joint angles, with noise and a reaction time."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import mean

JOINT_NOISE = math.radians(2)  # on every joint, in every glimpse
FACE_NOISE = 0.15  # of the whiskers' full range
REACTION_TIME = 0.4
GLIMPSES = 4  # at 10 Hz; what the head looks at is judged from the mean of these
CONE = math.radians(4)
CLEAR_FACE = 0.12


@dataclass(frozen=True)
class Fixation:
    t: float
    thing: str
    approval: int
    """1, -1, or 0 for a blank face."""


class Observer:
    def __init__(self, head, things, random):
        """`things` holds the position of each thing that the head might look at."""
        self.fixations = deque(maxlen=100)
        self._head, self._things, self._random = head, things, random
        self._unnoticed, self._glimpses = deque(), deque(maxlen=GLIMPSES)

    def see(self, t, joints):
        self._unnoticed.append((t + REACTION_TIME, joints))
        while self._unnoticed[0][0] <= t:
            self._glimpse(t, self._unnoticed.popleft()[1])

    def _glimpse(self, t, joints):
        noisy = {name: self._random.gauss(angle, JOINT_NOISE) for name, angle in joints.items()}
        gaze = self._head.gaze(noisy)
        face = mean(_level(each, joints[each.joint]) for each in self._head.whiskers)
        self._glimpses.append((gaze.direction, self._random.gauss(face, FACE_NOISE)))
        if len(self._glimpses) < GLIMPSES:
            return
        directions, faces = zip(*self._glimpses, strict=True)
        direction = sum(directions[1:], directions[0])
        if max(direction.angle_to(each) for each in directions) > 2 * CONE:
            return  # the gaze is on its way
        off = {id_: direction.angle_to(at - gaze.origin) for id_, at in self._things.items()}
        thing, face = min(off, key=off.get), mean(faces)
        if off[thing] <= CONE:
            self.fixations.append(Fixation(t, thing, (face > CLEAR_FACE) - (face < -CLEAR_FACE)))


def _level(feature, position):
    rise = (position - feature.neutral) / (feature.high - feature.neutral)
    return rise if rise >= 0 else -(position - feature.neutral) / (feature.low - feature.neutral)
