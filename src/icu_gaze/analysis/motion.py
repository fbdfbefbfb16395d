"""Where a run's joints, people and focus were at any moment."""

import logging
from bisect import bisect
from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.head.model import Anatomy, Head
from icu_gaze.head.profile import load_head
from icu_gaze.head.urdf import Robot
from icu_gaze.recording.runs.reader import Run

STEADY = 0.25  # seconds over which a viewer's place is smoothed, or the tracker would shake it
MOVED = 0.2  # metres; the neck alone does not carry the eyes this far


class Motion:
    """A run, for drawing it. `profile` replaces the recorded head."""

    def __init__(self, run: Run, profile: str | None = None) -> None:
        self._joints, self._focus = run.joints, run.focus
        with run.parsing():
            self.head = _head_of(run, profile)
        self._people = _tracks(run, self.head)
        self.duration = float(self._joints["t"][-1])
        self.people = list(self._people)
        """In the order in which they came."""

    def joints(self, t: float) -> dict[str, float]:
        after = int(np.searchsorted(self._joints["t"], t))
        near = {n: each[max(after - 1, 0) : after + 1] for n, each in self._joints.items()}
        return {name: float(np.interp(t, near["t"], near[name])) for name in self.head.joints}

    def focus(self, t: float) -> Vec3:
        """In the fixed frame."""
        return self._focus[max(bisect(self._focus, t, key=lambda row: row.t) - 1, 0)].position

    def eyes(self, person: str, t: float) -> Vec3:
        """In the URDF's root. Someone who is away stays where they came or went."""
        track, offsets = self._people[person], np.linspace(-2, 2, 21)
        weights, times = np.exp(-(offsets**2) / 2), t + STEADY * offsets
        along = (np.interp(times, track[0], axis) for axis in track[1:])
        place = Vec3(*(float(np.average(each, weights=weights)) for each in along))
        head = self.head
        return (head.robot.pose(head.mount_link, self.joints(t)) @ head.face_at_rest).apply(place)


def _head_of(run: Run, profile: str | None) -> Head:
    if not len(run.joints["t"]):
        raise InputError(f"{run.name} holds no motion of the joints")
    if not all(np.isfinite(each).all() for each in run.joints.values()):
        raise InputError(f"{run.name}: joints.csv holds a cell that is no finite number")
    if profile:
        head = load_head(profile)
    elif "urdf" in run.head:
        anatomy = msgspec.convert(run.head["anatomy"], Anatomy)
        head = Head(Robot(run.head["urdf"]), anatomy, Path(run.head.get("urdf_folder", "")))
    else:
        head = load_head()
        if head.joints.keys() != run.joints.keys() - {"t"}:
            raise InputError(f"{run.name} records no head: name it with --head")
        logging.warning("%s records no head, so Bit stands in; or give --head", run.name)
    if missing := sorted(head.joints.keys() - run.joints.keys()):
        raise InputError(f"{run.name} was made with another head: it lacks '{missing[0]}'")
    return head


def _tracks(run: Run, head: Head) -> dict[str, NDArray[np.float64]]:
    """Each person's times, and their places from the resting face."""
    tracks = defaultdict(list)
    for row in run.people:
        place = row.from_face or head.face_in_root.local(row.position)
        if row.from_face is None and abs(place.norm() - row.distance) > MOVED:
            cure = "make the run again, or render its bag"
            raise InputError(f"{run.name} does not record where the robot stood: {cure}")
        if place.is_finite():
            tracks[row.id].append((row.t, *place))
    return {id_: np.array(track).T.copy() for id_, track in tracks.items()}
