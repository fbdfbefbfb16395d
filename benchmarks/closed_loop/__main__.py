"""Prints the tables of docs/how-it-works/figures.md, or films what the camera saw in one run."""

import argparse
import math
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
from tqdm import tqdm

from icu_gaze.perception.overlay import annotated

from . import scenes, trial
from .drivers import Follower, Ours
from .webcam import SIZE, Rig

DATA = Path(os.environ.get("ICU_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
CASTS = {"held-out": scenes.HELD_OUT, "tuning": scenes.TUNING, "bare-wall": scenes.BARE_WALL}
SCENES = {"one": scenes.one_talker, "three": scenes.three_talkers, "walker": scenes.walking_talker}
RIGS = {
    "no delay": Rig(),
    "120 ms late": Rig(0.12),
    "250 ms late": Rig(0.25),
    "50 ms late, then 220 ms in the dark": Rig(0.05, fps=15, dark_delay=0.22),
    "a lens of 50°, 120 ms late": Rig(0.12, 50),
    "a lens of 100°, 120 ms late, 30 fps": Rig(0.12, 100, 30),
    "10 fps, 180 ms late": Rig(0.18, fps=10),
    "servos that lag 120 ms, 80 ms late": Rig(0.08, servo_lag=0.12),
    "the same, reporting nothing": Rig(0.08, servo_lag=0.12, feedback=False),
    "50°, 250 ms late and 10 fps at once": Rig(0.25, 50, 10),
}
DRIVERS = {
    "Ours, on a pan-tilt": ("bit_pan_tilt", Ours),
    "Ours, with eyes": ("bit", Ours),
    "A follower of the largest face, on a pan-tilt": ("bit_pan_tilt", Follower),
}
COLUMNS = "Camera", "One: faced", "Turning", "Three: faced", "Ids", "Walker: faced", "Measured"


def row(data, cast, rig, head, driver):
    cv2.setNumThreads(1)
    one, three, walker = (
        trial.run(make(data, cast), rig, head, driver) for make in SCENES.values()
    )
    cells = [f"{one.faced:.0%}", f"{one.turning:.1f}°/s", f"{three.faced:.0%}", ""]
    cells += f"{walker.faced:.0%}", ""
    if driver is Ours:
        cells[3], measured = str(len(three.driver.ids)), three.driver.perceiver.measurements[""]
        if measured.hfov:
            cells[5] = f"{1000 * measured.delay:.0f} ms, {math.degrees(measured.hfov):.0f}°"
    return cells


def film(path, scene, rig):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), rig.fps, SIZE)

    def draw(frame, driver):
        picture = annotated(driver.perceiver.corrected, driver.people)
        words = f"{frame.stamp:.1f} s  {driver.focus.cause}  {driver.focus.target}"
        cv2.putText(picture, words, (10, 25), 0, 0.7, (255, 255, 255), 2)
        writer.write(picture[..., ::-1])

    trial.run(scene, rig, watch=draw)
    writer.release()


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.closed_loop", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of test recordings")
    parser.add_argument("--cast", choices=CASTS, default="held-out", help="the faces and the place")
    parser.add_argument("--film", type=Path, metavar="MP4", help="film one run, 120 ms late")
    parser.add_argument("--scene", choices=SCENES, default="three", help="of the film")
    args = parser.parse_args()
    if not (args.data / "talking").is_dir():
        parser.error(f"{args.data} does not hold the folder 'talking'")
    if args.film:
        film(args.film, SCENES[args.scene](args.data, CASTS[args.cast]), RIGS["120 ms late"])
        return
    with ProcessPoolExecutor() as pool:
        tables = {
            title: [
                pool.submit(row, args.data, CASTS[args.cast], rig, *who) for rig in RIGS.values()
            ]
            for title, who in DRIVERS.items()
        }
        for title, rows in tables.items():
            waited = tqdm(rows, desc=title, leave=False, disable=None)
            cells = [[name, *each.result()] for name, each in zip(RIGS, waited, strict=True)]
            print(f"\n{title}\n")
            for line in (COLUMNS, ["---"] * len(COLUMNS), *cells):
                print("|", " | ".join(line), "|", flush=True)


if __name__ == "__main__":
    main()
