"""Nods, shakes and the profile's own gestures, slowed or shrunk until the joints can make them."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from icu_gaze.config.params import number, switch
from icu_gaze.core.errors import InputError
from icu_gaze.core.gestures import BUILT_IN, Keyframe, name_and_size
from icu_gaze.expression.curves import State, Wish, summed
from icu_gaze.head.model import Head

SPARE = 0.75  # of a joint's speed and acceleration that a gesture may take
SLOWEST = 2.0  # times its own length; beyond that, a gesture is made smaller instead
ACCENT = (Keyframe(0.14, tilt=-0.03, brows=0.35), Keyframe(0.4))


@dataclass(frozen=True)
class NodParams:
    """The parameters `gesture.*` of the `expression` node."""

    enabled: bool = switch(True, "Nod, shake the head or make a gesture when the focus asks.")
    amplitude: float = number(
        0.14, 0, 0.5, "rad", "How far a shake goes either way. A nod goes as far, but mostly down."
    )
    period: float = number(
        0.5, 0.2, 3, "s", "The length of one swing there and back, if the neck is fast enough."
    )
    swings: float = number(2, 1, 6, "", "How many swings make a nod or a shake.")


class JointOffset:
    """One joint's offset, which eases from each keyframe to the next."""

    def __init__(self, times: Sequence[float], offsets: Sequence[float]) -> None:
        self._times, self._offsets = times, offsets
        self.end = times[-1]

    def at(self, t: float) -> State:
        i = bisect_right(self._times, t)
        if not 0 < i < len(self._times):
            return 0.0, 0.0
        (start, end), (a, b) = self._times[i - 1 : i + 1], self._offsets[i - 1 : i + 1]
        pace, half = math.pi / (end - start), (b - a) / 2
        phase = pace * (t - start)
        return a + half * (1 - math.cos(phase)), half * pace * math.sin(phase)


class Gestures:
    """Performs each request once, after any gesture that is under way."""

    def __init__(self, head: Head) -> None:
        self._head = head
        self._tracks: dict[str, JointOffset] = {}
        self._asked = ""
        self._waiting: deque[str] = deque(maxlen=3)

    def step(self, t: float, request: str, accent: bool, params: NodParams) -> None:
        if self._tracks and all(t >= track.end for track in self._tracks.values()):
            self._tracks = {}
        if request != self._asked:
            self._asked = request
            self._waiting.extend(filter(None, [request]))
        if self._tracks:
            return
        request = self._waiting.popleft() if self._waiting else ""
        if request and params.enabled:
            try:
                name, size = name_and_size(request, (*BUILT_IN, *self._head.gestures))
            except InputError:
                return  # attention refuses it, so this focus is other software's
            self._begin(t, self._head.gestures.get(name) or _swings(name, params), size)
        elif accent:
            self._begin(t, ACCENT, 1.0)

    @property
    def under_way(self) -> bool:
        return bool(self._tracks or self._waiting)

    def at(self, joint: str, t: float) -> State:
        return self._tracks[joint].at(t) if joint in self._tracks else (0.0, 0.0)

    def added_to(self, joint: str, wish: Wish) -> Wish:
        return summed(wish, self._tracks[joint].at) if joint in self._tracks else wish

    def _begin(self, t: float, frames: Sequence[Keyframe], size: float) -> None:
        frames = (Keyframe(0.0), *frames)
        offsets = {name: row for name, row in self._offsets(frames) if any(row)}
        times, most = [t], size
        for i, (before, frame) in enumerate(pairwise(frames)):
            span = least = frame.t - before.t
            for name, row in offsets.items():
                joint, half = self._head.joints[name], abs(row[i + 1] - row[i]) / 2 or 1e-9
                speed, push = SPARE * joint.velocity / half, SPARE * joint.acceleration / half
                least = max(least, math.pi * size / speed, math.pi * math.sqrt(size / push))
                longest = SLOWEST * span / math.pi
                most = min(most, speed * longest, push * longest**2)
            times.append(times[-1] + min(least, SLOWEST * span))
        self._tracks = {
            n: JointOffset(times, [most * x for x in row]) for n, row in offsets.items()
        }

    def _offsets(self, frames: Sequence[Keyframe]) -> Iterator[tuple[str, list[float]]]:
        head = self._head
        # Without a neck, the eyes make the gesture.
        for role, hinge in (head.neck if head.neck.hinges else head.eyes[0]).by_role.items():
            yield hinge.joint, [getattr(frame, role) / hinge.gain for frame in frames]
        for part in ("lids", "brows", "whiskers", "antennas", "jaw"):
            for each in getattr(head, part):
                levels = (getattr(f, "brows" if part == "antennas" else part) for f in frames)
                yield each.joint, [each.position(level) - each.neutral for level in levels]


def _swings(name: str, params: NodParams) -> list[Keyframe]:
    """They fade, as a person's do."""
    count, half, frames = round(2 * params.swings), params.period / 2, []
    for i in range(count):
        way, fade = (-1) ** (i + 1), params.amplitude * (1 - 0.5 * max(i - 1, 0) / count)
        t = (i + 0.8) * half
        nod = Keyframe(t, tilt=(way - 0.5) * fade)
        frames.append(nod if name == "nod" else Keyframe(t, pan=way * fade))
    return [*frames, Keyframe(frames[-1].t + 0.8 * half)]
