"""Perception on public, labelled footage."""

from dataclasses import replace

import numpy as np

from icu_gaze import Perceiver, PerceptionParams
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels

from . import crowds, gestures

PROMPT = 1.5  # seconds


def print_tables(data):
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
    print("| Passers-by | Near people found | Rows on nobody | Right id | Ids, people |")
    print("|---" * 5 + "|")
    for scene in crowds.SCENES:
        for mirrored in (False, True):
            score = street(data, scene, models, mirrored)
            shares = " | ".join(f"{share:.0%}" for share in score[:3])
            print(f"| {scene}{', mirrored' * mirrored} | {shares} | {score.ids}, {score.people} |")


def street(data, scene, models, mirrored=False):
    perceiver, boxes = Perceiver(PerceptionParams(), models), crowds.boxes(data, scene)
    frames = crowds.frames(data, scene)
    if mirrored:
        width = next(crowds.frames(data, scene)).camera.width
        frames = (replace(f, image=np.ascontiguousarray(f.image[:, ::-1])) for f in frames)
        boxes = {
            index: [box._replace(left=width - box.left - box.width) for box in each]
            for index, each in boxes.items()
        }
    return crowds.score(((frame, perceiver.step(frame)) for frame in frames), boxes)
