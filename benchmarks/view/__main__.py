"""The view's CPU time, with a browser and without: `python -m benchmarks.view`.

Arguments replace those of `icu launch`, as in `puzzle` or `camera source:=/path/to/clip.mp4`.
"""

import os
import sys
import time

import psutil

from benchmarks.view.rig import chromium, launched, open_view

SETTLE, WINDOW = 4, 12  # seconds
NODES = ("view", "recorder")


def shares(processes):
    """Each process's user and system time, in all its threads, as a share of one core."""
    time.sleep(SETTLE)
    start, before = time.monotonic(), [sum(each.cpu_times()[:2]) for each in processes]
    time.sleep(WINDOW)
    after = [sum(each.cpu_times()[:2]) for each in processes]
    return [(b - a) / (time.monotonic() - start) for a, b in zip(before, after, strict=True)]


def main():
    with launched(*sys.argv[1:] or ("sim", "scenario:=demo")) as (launcher, address):
        children = psutil.Process(launcher.pid).children()
        processes = [next(c for c in children if node in c.cmdline()) for node in NODES]

        def row(case):
            figures = " | ".join(f"{share:.1%}" for share in shares(processes))
            print(f"| {case} | {figures} |", flush=True)

        print("| Share of one core | view | recorder, standing by |\n|---|---|---|")
        row("no browser yet")
        with chromium() as browser:
            open_view(browser, address)
            row("one browser")
        row("after it has closed")
    print(f"\nLoad average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
