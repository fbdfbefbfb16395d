"""Perception on public, labelled footage."""

from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from icu_gaze import Camera, Perceiver, PerceptionParams
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels

from . import crowds, everyday, gestures

PROMPT = 1.5  # seconds
MOT, TUD = crowds.SCENES
STREETS = (  # whether it is mirrored, its scale and its first frame: looked at, and only scored
    [(MOT, False, 1, 0), (MOT, True, 0.67, 7), (TUD, False, 1, 0), (TUD, True, 1, 0)],
    [(MOT, True, 1, 13), (MOT, False, 0.8, 40), (TUD, True, 0.85, 3), (TUD, False, 1.15, 8)],
)


def print_staged(data):
    models = MediaPipeModels()
    seen = {path: gestures.sightings(path, models) for path in gestures.clips(data)}
    readings = [gestures.read(*clip) for clip in seen.items()]
    rows = (
        "Waves that read as `waving`",
        "Phone calls, drinks and claps that read as a wave or a raised hand",
        "Any of those clips that reads as `pointing`",
    )
    print("| Gestures | With the defaults | Each subject left out |\n|---|---|---|")
    columns = gestures.shares(readings), gestures.shares(gestures.left_out(seen))
    for row, ours, unseen in zip(rows, *columns, strict=True):
        print(f"| {row} | {ours:.0%} | {unseen:.0%} |")
    delays = np.array([each.delay for each in readings if each.is_wave])
    print(
        f"\n{np.mean(delays <= PROMPT):.0%} of the waves are reported within {PROMPT} s; "
        f"the median is {np.median(delays):.1f} s, and the slowest {delays.max():.1f} s.\n"
    )


def print_everyday(data):
    models = MediaPipeModels()
    print("| Everyday scenes | Thresholds chosen on | Left out | Target |\n|---|---|---|---|")
    for rows in _greetings, _points, _streets, _light:
        for row in rows(data, models):
            print("|", " | ".join(row), "|", flush=True)


def _greetings(data, models):
    for name, kinds, target in (
        ("Waves that read as a greeting", ["wave"], "70%"),
        ("Claps and pours that do", ["clap", "pour"], "10%"),
    ):
        parts = (everyday.greetings(data, kinds, left_out) for left_out in (False, True))
        found = [np.array([everyday.greets(path, models) for path in part]) for part in parts]
        yield name, *(f"{each[:, 0].sum()} of {len(each)}" for each in found), target
        trivial = "The same, if any wrist above its shoulder greets"
        yield trivial, *(f"{each[:, 1].sum()} of {len(each)}" for each in found), ""


def _points(data, models):
    def cell(history):
        frames = sum(any(person.pointing for person in people) for people in history)
        ids = {person.id for people in history for person in people}
        return f"{frames} of {len(history)}; {len(ids)} people"

    for has_depth in False, True:
        cells = (cell(everyday.pointer(data, models, has_depth, way)) for way in (False, True))
        yield f"Frames with a point{', with depth' * has_depth}", *cells, "80%; 2 people"


def _streets(data, models):
    scores = [np.array([street(data, s, models, *v) for s, *v in part]) for part in STREETS]
    names = "Near passers-by found", "Rows on nobody", "Right id"
    for index, (name, target) in enumerate(zip(names, ("80%", "7%", "85%"), strict=True)):
        shares = (each[:, index] for each in scores)
        yield name, *(f"{s.mean():.0%} ({s.min():.0%} to {s.max():.0%})" for s in shares), target


def _light(data, models):
    def counts(*light):
        return [
            np.concatenate([everyday.sightings(data, clip, models, *light) for clip in part])
            for part in everyday.LIT_CLIPS
        ]

    good = counts()
    for name, *light in ("6% of the light", 0.06), ("12% of the light, with a lamp", 0.12, True):
        pairs = zip(counts(*light), good, strict=True)
        cells = (
            f"{np.minimum(dim, lit).sum() / lit.sum():.0%} of {lit.sum()}" for dim, lit in pairs
        )
        yield f"Sightings kept at {name}", *cells, "85%"


def street(data, scene, models, mirrored=False, scale=1.0, start=0):
    perceiver, width = (
        Perceiver(PerceptionParams(), models),
        next(crowds.frames(data, scene)).camera.width,
    )

    def shown(frame):
        image = np.ascontiguousarray(frame.image[:, ::-1]) if mirrored else frame.image
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return replace(
            frame, image=image, camera=Camera.from_fov(*image.shape[1::-1], everyday.HFOV)
        )

    def placed(box):
        left = width - box.left - box.width if mirrored else box.left
        sides = (scale * each for each in (left, box.top, box.width, box.height))
        return crowds.Box(box.id, *sides, box.visibility)

    boxes = {i - start: list(map(placed, each)) for i, each in crowds.boxes(data, scene).items()}
    frames = map(shown, islice(crowds.frames(data, scene), start, None))
    return crowds.score(((frame, perceiver.step(frame)) for frame in frames), boxes)
