"""The CPU time of this checkout beside that of an earlier release, each measured in turn."""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import av
import cv2
import psutil

from benchmarks.perception import mosaic
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.video.sources import Recording

RELEASE = "aa7611a"
ROOT = Path(__file__).parents[1]
ICU = sys.executable, "-m", "icu_gaze.cli"
WARM_UP, SPAN, CLIP = 4, 6, 12  # seconds
FOUR = ROOT / "benchmarks" / "load" / "four.yaml"


def versions(folder):
    """The environments in which `icu` is the release, and this checkout. Both are compiled."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    for source in (folder / "src", ROOT / "src"):
        subprocess.run([sys.executable, "-m", "compileall", "-q", source], check=True)
        yield os.environ | {"PYTHONPATH": str(source)}


def write_clips(folder):
    """Without sound, which the release does not hear."""
    size = mosaic.WIDTH, mosaic.HEIGHT
    talker = list(Recording(min((mosaic.DATA / "talking").glob("*.mp*"))))
    room = list(Recording(mosaic.DATA / "video" / "people-detection.gif"))[mosaic.EMPTY_FROM :]
    for name, images in ("talker", talker), ("empty", room):
        with av.open(str(folder / f"{name}.mp4"), "w") as container:
            stream = container.add_stream("h264", mosaic.FPS)
            stream.width, stream.height = size
            for image in islice(cycle(images + images[-2:0:-1]), CLIP * mosaic.FPS):
                frame = av.VideoFrame.from_ndarray(cv2.resize(image, size), "rgb24")
                container.mux(stream.encode(frame))
            container.mux(stream.encode())


@contextmanager
def running(env, clip):
    """`icu run`, from its first look on."""
    command = *ICU, "run", "--source", clip
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            assert any(line.split()[0][0].isdigit() for line in process.stdout)
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()


def cpu_time(process):
    return sum(process.cpu_times()[:4])


def load(env, clip):
    with running(env, clip) as process:
        time.sleep(WARM_UP)
        before = cpu_time(process)
        time.sleep(SPAN)
        return (cpu_time(process) - before) / SPAN


def talker(env, folder):
    return load(env, folder / "talker.mp4")


def signer(env, _):
    return load(env, mosaic.DATA / "video" / "no.mkv")


def empty(env, folder):
    return load(env, folder / "empty.mp4")


def start(env, folder):
    with running(env, folder / "talker.mp4") as process:
        return cpu_time(process)


def simulate(env, folder):
    before = os.times()
    command = *ICU, "simulate", FOUR, "--out", folder / "run"
    subprocess.run(command, env=env, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


WORKS = {
    start: ("Start-up, to the first look", "{:.2f} s"),
    talker: ("`icu run`, one talker", "{:.1%} of a core"),
    signer: ("`icu run`, one person who signs", "{:.1%} of a core"),
    empty: ("`icu run`, an empty room", "{:.1%} of a core"),
    simulate: ("`icu simulate`, four people for 60 s", "{:.1f} s"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*(work.__name__ for work in WORKS), "six"]
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--turns", type=int, default=2, help="of each version, for each row")
    args = parser.parse_args()
    print(f"| CPU time | {RELEASE} | Now | Ratio |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        envs = list(versions(folder := Path(scratch)))
        write_clips(folder)
        for work, (name, form) in WORKS.items():
            if work.__name__ in args.only:
                turns = [[work(env, folder) for env in envs] for _ in range(args.turns)]
                then, now = map(median, zip(*turns, strict=True))
                cells = name, form.format(then), form.format(now), f"{now / then:.2f}"
                print(f"| {' | '.join(cells)} |", flush=True)
    if "six" in args.only:
        from benchmarks.perception.versus_stock import measure  # loads MediaPipe

        cv2.setNumThreads(1)
        with quietly():
            stock, ours, ratio, *_ = measure(mosaic.DATA, 6, SPAN)
        print(f"| Perception, an image of six people | {stock} (stock) | {ours} | {ratio} |")


if __name__ == "__main__":
    main()
