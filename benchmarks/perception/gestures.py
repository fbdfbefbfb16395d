"""KARD's clips of one action each, scored by the label that its authors gave each clip."""

import math
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from icu_gaze import Detector, PerceptionParams, Tracker, TrackingParams, updated
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.video.sources import Recording

from .everyday import has_a_hand_up

WAVES = ("a02", "a03")
NO_GREETINGS = ("a13", "a15", "a16")  # a clap, a phone call and a drink
ALTERNATIVES = {
    "dwell": (0.2, 0.4),
    "steadiness": (0.05, 0.1),
    "wave_width": (0.05, 0.12),
    "point_slope": (0.5, 0.9),
}


class Reading(NamedTuple):
    is_wave: bool
    subject: str
    waving: bool
    hand_raised: bool
    pointing: bool
    delay: float
    """From when a wrist first passed its shoulder to the first report of a wave."""


def clips(data, pattern="*"):
    found = sorted((data / "gestures").glob(f"{pattern}.mp4"))
    return [path for path in found if path.name.startswith((*WAVES, *NO_GREETINGS))]


def sightings(path, models):
    detector, tracker, found = Detector(PerceptionParams(), models), Tracker(), []
    for frame in Recording(path).frames(math.radians(70), OPTICAL):
        found.append(replace(detector.detect(frame, tracker.tracks), source=None))
        tracker.step(found[-1])
    return found


def read(path, seen, changes=None):
    tracker = Tracker(updated(TrackingParams(), changes or {}))
    people = [(s.stamp, person) for s in seen for person in tracker.step(s).people]
    waved = next((t for t, person in people if person.waving), math.inf)
    rose = next((person.skeleton_stamp for _, person in people if has_a_hand_up(person)), 0)
    states = (any(getattr(p, state) for _, p in people) for state in Reading._fields[2:5])
    return Reading(path.name.startswith(WAVES), path.name.split("_")[1], *states, waved - rose)


def shares(readings):
    """Of waves that are seen; of the others that greet; and of all that point."""
    return (
        fmean(each.waving for each in readings if each.is_wave),
        fmean(each.waving or each.hand_raised for each in readings if not each.is_wave),
        fmean(each.pointing for each in readings),
    )


def left_out(seen):
    """Each subject's readings, under the thresholds that suit the other subjects best."""
    settings = [{f"gestures.{name}": v} for name, values in ALTERNATIVES.items() for v in values]
    trials = [[read(*clip, changes) for clip in seen.items()] for changes in (*settings, {})]

    def merit(readings, subject):
        waves, greetings, pointing = shares([r for r in readings if r.subject != subject])
        return waves - greetings - pointing

    return [
        reading
        for subject in sorted({reading.subject for reading in trials[0]})
        for reading in max(trials, key=lambda readings: merit(readings, subject))
        if reading.subject == subject
    ]
