"""Who spoke, of two GRID talkers side by side, in stretches of 3 s whose speaker is known."""

import math
from dataclasses import replace
from itertools import permutations
from random import Random
from typing import NamedTuple

import numpy as np
import soxr

from icu_gaze import Camera, Frame, Perceiver, PerceptionParams
from icu_gaze.audio.sources import Soundtrack
from icu_gaze.audio.voice import VoiceDetector, VoiceParams
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.networks.mediapipe_models import MediaPipeModels
from icu_gaze.perception.video.sources import Recording

TUNING = "bbaf2n", "brbk7n", "lbax4n"
LEFT_OUT = "lrwp9a", "id2_vcd_swwp2s", "lbbc2a"
FPS, RATE, CLIP = 25, 16000, 75  # and the frames of a stretch
JUDGED = range(35, 55)  # of them, in the later half of the sentence
DELAYS = -0.2, 0.0, 0.2, -0.1, 0.1, 0.0  # seconds by which each duet's sound is late
LEFT, RIGHT, THIRD = range(3)


class Stretch(NamedTuple):
    kind: str
    moving: tuple[int, ...]
    heard: int | None


STRETCHES = (
    Stretch("One talks", (LEFT,), LEFT),
    Stretch("One talks", (RIGHT,), RIGHT),
    Stretch("Both mouth, and one is heard", (LEFT, RIGHT), LEFT),
    Stretch("Both mouth, and one is heard", (LEFT, RIGHT), RIGHT),
    Stretch("One mouths in silence", (LEFT,), None),
    Stretch("One mouths, and a third is heard", (RIGHT,), THIRD),
)


def talker(data, name):
    path = data / "talking" / f"{name}.mpg"
    track = Soundtrack.of(path)
    sound = soxr.resample(track.until(CLIP / FPS).mean(axis=1), track.rate, RATE)
    return (list(Recording(path)) * 2)[:CLIP], np.resize(sound, CLIP * RATE // FPS)


def frames(talkers, stretches, late=0.0):
    silence = np.zeros_like(talkers[0][1])
    sound = np.concatenate([silence if s.heard is None else talkers[s.heard][1] for s in stretches])
    pieces = np.split(np.roll(sound, round(late * RATE) + RATE // FPS), CLIP * len(stretches))
    detector, lens = VoiceDetector(RATE, VoiceParams()), Camera.from_fov(760, 400, math.radians(70))
    for index, piece in enumerate(pieces):
        picture = np.full((400, 760, 3), 128, np.uint8)
        for side, x in enumerate((10, 390)):
            moves = side in stretches[index // CLIP].moving
            x += round(4 * math.sin(index / 15 + x))
            picture[56:344, x : x + 360] = talkers[side][0][index % CLIP if moves else -2]
        voice, loudness = detector.hear(piece), detector.loudness
        # The detector counts from the first piece, which came before the first picture.
        loudness = loudness and loudness._replace(end=loudness.end - 1 / FPS)
        yield Frame(index / FPS, picture, lens, OPTICAL, voice=voice, loudness=loudness)


def speaking(frames, models):
    """For each stretch, frame and side, whether someone there is speaking."""
    perceiver, found = Perceiver(PerceptionParams(), models), []
    for frame in frames:
        people = perceiver.step(frame).people
        found.append([any(p.speaking and p.position.y * y > 0 for p in people) for y in (1, -1)])
    return np.reshape(found, (-1, CLIP, 2))


def are_right(stretches, spoke):
    most = spoke[:, JUDGED].mean(axis=1) > 0.5
    return [
        [s.heard == LEFT, s.heard == RIGHT] == list(m) for s, m in zip(stretches, most, strict=True)
    ]


def in_a_room(sound):
    """One that rings for 0.5 s, as loudly as the direct sound, with noise 14 dB below."""
    random = np.random.default_rng(0)
    echo = random.normal(size=RATE // 2) * np.logspace(0, -3, RATE // 2)
    heard = (sound + np.convolve(sound, echo / np.linalg.norm(echo))[: len(sound)]) / 2
    return (heard + random.normal(0, 0.2 * heard.std(), len(heard))).astype(np.float32)


def trials(data, names, models, room=None, **unheard):
    """Each stretch's kind, and whether it is right, for every casting and a shuffled order."""
    talkers = [talker(data, name) for name in names]
    talkers = [(images, room(sound) if room else sound) for images, sound in talkers]
    for seed, cast in enumerate(permutations(talkers)):
        stretches = Random(seed).sample(STRETCHES, len(STRETCHES))
        shown = (replace(each, **unheard) for each in frames(cast, stretches, DELAYS[seed]))
        right = are_right(stretches, speaking(shown, models))
        yield from zip((each.kind for each in stretches), right, strict=True)


def print_table(data):
    models, kinds = MediaPipeModels(), list(dict.fromkeys(each.kind for each in STRETCHES))
    print("| Stretches that are right |", " | ".join(kinds), "| All |\n" + "|---" * 6 + "|")
    for label, names, changes in (
        ("Ours, on the faces that it was tuned on", TUNING, {}),
        ("Ours", LEFT_OUT, {}),
        ("Ours, in a room that rings", LEFT_OUT, {"room": in_a_room}),
        ("Lips, while any voice is heard", LEFT_OUT, {"loudness": None}),
        ("Lips alone", LEFT_OUT, {"loudness": None, "voice": None}),
    ):
        found = list(trials(data, names, models, **changes))
        groups = ([right for kind, right in found if each in (kind, "")] for each in (*kinds, ""))
        print(f"| {label} |", " | ".join(f"{sum(g)} of {len(g)}" for g in groups), "|", flush=True)
