"""Prints the tables of docs/how-it-works/figures.md."""

import argparse
from pathlib import Path

import numpy as np

from icu_gaze.audio.hearing import VoiceNodeParams
from icu_gaze.audio.silero import WEIGHTS
from icu_gaze.audio.sources import read_channels, read_wav
from icu_gaze.config.weights import locate

from . import duets
from .measures import activity, in_a_room, misses, talkers_in, voiced

parser = argparse.ArgumentParser(description=__doc__)
usual = Path(__file__).parents[3] / "shared" / "data"
parser.add_argument("data", type=Path, nargs="?", default=usual, help="the test recordings")
data = parser.parse_args().data
if not (meetings := sorted(data.glob("audio/*.wav"))):
    parser.error(f"{data / 'audio'} holds no .wav files")
locate(WEIGHTS)  # or every row would be the loudness rule's

print(
    "| Detector | Speech that is heard | The rest, taken for speech | Jazz | A dog | Of one core |"
)
print("|---" * 6 + "|")
for label, params, gain in (
    ("Silero", {}, 1),
    ("Silero, 20 dB quieter", {}, 0.1),
    ("Silero, with `probability` 0.5", {"probability": 0.5}, 1),
    ("The loudness rule", {"detector": "loudness"}, 1),
):
    heard, false, load = activity(meetings, VoiceNodeParams(**params), gain)
    others = (
        voiced(data / f"music/{n}.wav", VoiceNodeParams(**params), gain) for n in ("jazz", "dog")
    )
    shares = " | ".join(f"{each:.1%}" for each in (heard, false, *others, load))
    print(f"| {label} | {shares} |")
print()
duets.print_table(data)


def row(label, results):
    off, load = np.concatenate([r[0] for r in results]), np.mean([r[1] for r in results])
    cells = label, len(off), f"{np.median(off):.0f}°", f"{np.mean(off <= 15):.0%}", f"{load:.1%}"
    print("|", " | ".join(map(str, cells)), "|")


print("\n| Sound, and number of talkers | Estimates | Median error | Within 15° | Of one core |")
print("|---|---|---|---|---|")
for count in (1, 2, 3):
    files = [f for f in sorted(data.glob("microphone_array/*.wav")) if len(talkers_in(f)) == count]
    row(f"Recorded, {count} at 0.5 m", [misses(*read_channels(f), talkers_in(f)) for f in files])
speech, rate = read_wav(meetings[0])
for distance in (1, 3):
    rooms = {a: in_a_room(speech[: 15 * rate], rate, a, distance) for a in range(10, 360, 50)}
    row(f"Simulated, 1 at {distance} m", [misses(heard, rate, [a]) for a, heard in rooms.items()])
