"""Where a run's joints, people and focus were at any moment."""

import json
import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from icu_gaze.core.errors import InputError, located
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.system.limits import LARGEST_URDF, read_file
from icu_gaze.core.system.spreadsheets import text_of
from icu_gaze.head.model import Anatomy, Head
from icu_gaze.head.profile import load_head
from icu_gaze.head.urdf import Robot
from icu_gaze.recording.runs.reader import columns, rows
from icu_gaze.recording.runs.writer import FROM_FACE

STEADY = 0.25  # seconds over which a viewer's place is smoothed, or the tracker would shake it
MOVED = 0.2  # metres; the neck alone does not carry the eyes this far


class Motion:
    """A run's folder, read for drawing it. `profile` replaces the recorded head."""

    def __init__(self, folder: Path, name: str, profile: str | None = None) -> None:
        self.name, self._folder = name, folder
        try:
            self._joints = columns(folder / "joints.csv")
            self._focus = columns(folder / "focus.csv", "txyz")
            self.head = self._head(profile)
            self._people = self._tracks()
        except (KeyError, TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{name} is not a run that icu wrote: {error!r:.100}") from None
        self.duration = float(self._joints["t"][-1])
        self.people = list(self._people)
        """In the order in which they came."""

    def joints(self, t: float) -> dict[str, float]:
        after = int(np.searchsorted(self._joints["t"], t))
        near = {n: each[max(after - 1, 0) : after + 1] for n, each in self._joints.items()}
        return {name: float(np.interp(t, near["t"], near[name])) for name in self.head.joints}

    def focus(self, t: float) -> Vec3:
        """In the fixed frame."""
        latest = max(int(np.searchsorted(self._focus["t"], t, "right")) - 1, 0)
        return Vec3(*(float(self._focus[axis][latest]) for axis in "xyz"))

    def eyes(self, person: str, t: float) -> Vec3:
        """In the URDF's root. Someone who is away stays where they came or went."""
        track, offsets = self._people[person], np.linspace(-2, 2, 21)
        weights, times = np.exp(-(offsets**2) / 2), t + STEADY * offsets
        along = (np.interp(times, track[0], axis) for axis in track[1:])
        place = Vec3(*(float(np.average(each, weights=weights)) for each in along))
        head = self.head
        return (head.robot.pose(head.mount_link, self.joints(t)) @ head.face_at_rest).apply(place)

    def video(self) -> tuple[Path, float] | None:
        """The one that was replayed, and its camera's horizontal field of view in degrees."""
        made = _json(self._folder / "run.json")
        try:
            return Path(made["video"]), float(made["parameters"]["perception"]["hfov_deg"])
        except (KeyError, TypeError, ValueError):
            return None

    def _head(self, profile: str | None) -> Head:
        if not len(self._joints["t"]):
            raise InputError(f"{self.name} holds no motion of the joints")
        if not all(np.isfinite(each).all() for each in self._joints.values()):
            raise InputError(f"{self.name}: joints.csv holds a cell that is no finite number")
        recorded = _json(self._folder / "head.json")
        if profile:
            head = load_head(profile)
        elif "urdf" in recorded:
            anatomy = msgspec.convert(recorded["anatomy"], Anatomy)
            head = Head(Robot(recorded["urdf"]), anatomy, Path(recorded.get("urdf_folder", "")))
        else:
            head = load_head()
            if head.joints.keys() != self._joints.keys() - {"t"}:
                raise InputError(f"{self.name} records no head: name it with --head")
            logging.warning("%s records no head, so Bit stands in; or give --head", self.name)
        if missing := sorted(head.joints.keys() - self._joints.keys()):
            raise InputError(f"{self.name} was made with another head: it lacks '{missing[0]}'")
        return head

    def _tracks(self) -> dict[str, NDArray[np.float64]]:
        """Each person's times, and their places from the resting face."""
        tracks, face = defaultdict(list), self.head.face_in_root
        for row in rows(self._folder / "people.csv"):
            if FROM_FACE[0] in row:
                place = Vec3(*(float(row[axis]) for axis in FROM_FACE))
            else:
                place = face.local(Vec3(*(float(row[axis]) for axis in "xyz")))
                if abs(place.norm() - float(row["distance"])) > MOVED:
                    cure = "make the run again, or render its bag"
                    raise InputError(f"{self.name} does not record where the robot stood: {cure}")
            if place.is_finite():
                tracks[text_of(row["id"])].append((float(row["t"]), *place))
        return {id_: np.array(track).T.copy() for id_, track in tracks.items()}


def _json(path: Path) -> Any:
    with located(path):
        try:
            return json.loads(read_file(path, 2 * LARGEST_URDF)) if path.exists() else {}
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            raise InputError("it is not the JSON that icu wrote") from None
