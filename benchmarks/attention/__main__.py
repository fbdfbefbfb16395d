"""Prints the tables of docs/how-it-works/figures.md: `python -m benchmarks.attention [STUDY]`."""

import sys

from benchmarks.attention import group, idle, meetings, partner, speed

STUDIES = {"idle": idle, "partner": partner, "group": group, "meetings": meetings, "speed": speed}

for name in sys.argv[1:] or STUDIES:
    if name not in STUDIES:
        sys.exit(f"unknown study '{name}': there are {', '.join(STUDIES)}")
    STUDIES[name].main()
