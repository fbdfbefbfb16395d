"""Everyday waves, a real point, and dim or backlit rooms."""

import math
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from icu_gaze import Camera, Perceiver, PerceptionParams
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.video.sources import Recording

HFOV = math.radians(70)
GREETING = 105  # frames at 30 a second, for which a clip is played forth and back
LIT_CLIPS = (  # those that the thresholds were chosen on, and those left out
    ("video/face-demographics-walking-and-pause.gif", "video/classroom.gif", "video/again.mkv"),
    (
        "video/head-pose-face-detection-female.gif",
        "gestures/a13_s05_e01.mp4",
        "rgbd/color",
        "street/MOT16-09/video_960x540.mp4",
    ),
)


def watched(frames, models):
    """The people who are visible in each frame."""
    perceiver = Perceiver(PerceptionParams(), models)
    return [[each for each in perceiver.step(frame).people if each.visible] for frame in frames]


def greetings(data, kinds, left_out):
    """JHMDB's clips. The thresholds were chosen on those with odd numbers."""
    clips = (path for kind in kinds for path in sorted(data.glob(f"greetings/{kind}_*")))
    return [path for path in clips if int(path.stem[-2:]) % 2 != left_out]


def greets(path, models):
    """By our rules, and by the trivial one: a wrist above its shoulder."""
    frames = list(Recording(path).frames(HFOV, OPTICAL))
    played = islice(cycle(frames + frames[-2:0:-1]), GREETING)
    history = watched((replace(f, stamp=i / 30) for i, f in enumerate(played)), models)
    people = [person for each in history for person in each]
    return any(p.waving or p.hand_raised for p in people), any(map(has_a_hand_up, people))


def has_a_hand_up(person):
    z = {point.name: point.position.z for point in person.skeleton}
    return bool(z) and any(z[f"{side}_wrist"] > z[f"{side}_shoulder"] for side in ("left", "right"))


def pointer(data, models, has_depth, mirror=False):
    """Two people, one of whom points throughout."""
    folder = data / "rgbd"
    lens = Camera.load(folder / "cam_params_realsense.json") if has_depth else HFOV
    depth = folder / "depth" if has_depth else None
    frames = Recording(folder / "color").frames(lens, OPTICAL, 10, depth, mirror=mirror)
    return watched(frames, models)


def dimmed(frame, light, lamp=False):
    """The lamp fills 4% of the picture."""
    image = (frame.image * light).astype(np.uint8)
    if lamp:
        image[: len(image) // 4, -image.shape[1] // 6 :] = 250
    return replace(frame, image=image)


def sightings(data, name, models, light=1.0, lamp=False):
    """In each of the clip's first frames."""
    frames = islice(Recording(data / name).frames(HFOV, OPTICAL), 45)
    return [len(each) for each in watched((dimmed(f, light, lamp) for f in frames), models)]
