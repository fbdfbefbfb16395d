"""Where two runs first behave differently."""

import math
from itertools import zip_longest
from pathlib import Path

from icu_gaze.recording.runs.reader import Run

DECISION = ("target", "kind", "cause", "averted", "expression")
FORCE_TOLERANCE = 1e-4
JOINT_TOLERANCE = 0.005  # radians; machines round differently, and nobody sees less than this
IN_FOCUS = {"t": JOINT_TOLERANCE, **dict.fromkeys(DECISION, 0), "force": FORCE_TOLERANCE}


def first_difference(run: Path, reference: Path) -> str:
    """Empty if there is none."""
    found = [_in_file(name, Run(run), Run(reference)) for name in ("focus.csv", "commands.csv")]
    t, difference = min(found, key=lambda each: each[0])
    return difference and f"at {t:.2f} s, {difference}"


def _in_file(name: str, run: Run, reference: Run) -> tuple[float, str]:
    for now, before in zip_longest(run.rows(name), reference.rows(name)):
        if now is None or before is None:
            ends = "ends early" if now is None else "goes on past the reference's end"
            return float((now or before)["t"]), f"{name} {ends}"
        tolerances = IN_FOCUS if name == "focus.csv" else dict.fromkeys(before, JOINT_TOLERANCE)
        for column, tolerance in tolerances.items():
            ours, theirs = now.get(column, ""), before.get(column, "")
            if ours != theirs and not (tolerance and _close(ours, theirs, tolerance)):
                why = f" ({now['reason']})" if "reason" in now else ""
                return float(before["t"]), f"{column} is '{ours}'{why}, and was '{theirs}'"
    return math.inf, ""


def _close(one: str, other: str, tolerance: float) -> bool:
    try:
        return abs(float(one) - float(other)) <= tolerance
    except ValueError:
        return False
